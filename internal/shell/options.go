package shell

import (
	"slices"
	"strings"
)

// Options lists a program's options, with spaces between them. The word after an
// option in neither list may be that option's value, so as an operand it is not Literal.
type Options struct {
	Valued   string // they take a value: "-C dir", "-Cdir" or "--dir=dir"
	Switches string // they take none
	// Getopt is for the standard utilities: "-rf" is "-r -f", and Valued is
	// complete, so any other option is a switch.
	Getopt bool
}

// Option is an option as a command gives it.
type Option struct {
	Name  string
	Value Word
}

// Arguments are the words after a program's name.
type Arguments struct {
	Options  []Option
	Operands []Word
	Passed   []Word // what follows "--"
}

// Parse takes options anywhere before "--".
func (o Options) Parse(words []Word) Arguments { return o.read(words, len(words)) }

// ParseLeading takes options up to the first operand; the rest are that operand's.
func (o Options) ParseLeading(words []Word) Arguments {
	a := o.read(words, 1)
	a.Operands = append(a.Operands, a.Passed...)
	return a
}

func (o Options) read(words []Word, maxOperands int) (a Arguments) {
	mayBeValue := false
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case len(a.Operands) == maxOperands:
			a.Operands = append(a.Operands, words[i:]...)
			return a
		case word.Text == "--":
			a.Passed = words[i+1:]
			return a
		case len(word.Text) < 2 || word.Text[0] != '-':
			word.Literal = word.Literal && !mayBeValue
			a.Operands, mayBeValue = append(a.Operands, word), false
		default:
			options, hasValue := o.optionsIn(word)
			last := &options[len(options)-1]
			if !hasValue && InList(o.Valued, last.Name) && i+1 < len(words) {
				i++
				last.Value, hasValue = words[i], true
			}
			mayBeValue = !hasValue && !o.Getopt && !InList(o.Switches, last.Name)
			a.Options = append(a.Options, options...)
		}
	}
	return a
}

// optionsIn reads one word, and reports whether it holds its last option's value too.
func (o Options) optionsIn(word Word) (options []Option, hasValue bool) {
	text := word.Text
	rest := func(from int) Word { return word.Part(from, len(text)) }
	name, _, hasEquals := strings.Cut(text, "=")
	switch {
	case InList(o.Valued, text) || InList(o.Switches, text):
	case o.Getopt && text[1] != '-':
		for i := 1; i < len(text); i++ {
			letter := "-" + text[i:i+1]
			if InList(o.Valued, letter) && i+1 < len(text) {
				return append(options, Option{letter, rest(i + 1)}), true
			}
			options = append(options, Option{Name: letter})
		}
		return options, false
	case hasEquals:
		return []Option{{name, rest(len(name) + 1)}}, true
	case InList(o.Valued, text[:2]):
		return []Option{{text[:2], rest(2)}}, true
	}
	return []Option{{Name: text}}, false
}

// Has reports whether one of the named options is given.
func (a Arguments) Has(names string) bool {
	return slices.ContainsFunc(a.Options, func(o Option) bool { return InList(names, o.Name) })
}

// Values returns what the named options are given.
func (a Arguments) Values(names string) (values []Word) {
	for _, o := range a.Options {
		if InList(names, o.Name) && o.Value.Text != "" {
			values = append(values, o.Value)
		}
	}
	return values
}

// Listed is Values for options that take lists with commas or spaces.
func (a Arguments) Listed(names string) (items []Word) {
	for _, value := range a.Values(names) {
		start := 0
		for item := range strings.SplitSeq(strings.ReplaceAll(value.Text, " ", ","), ",") {
			items, start = append(items, value.Part(start, start+len(item))), start+len(item)+1
		}
	}
	return items
}

// Subcommand splits off the first operand. Its text is "" if that is absent or not Literal.
func (a Arguments) Subcommand() (Word, []Word) {
	if len(a.Operands) == 0 || !a.Operands[0].Literal {
		return Word{}, nil
	}
	return a.Operands[0], a.Operands[1:]
}

// After skips one of the subcommands, such as "run", and reads the options that follow it.
func (a Arguments) After(subcommands string, o Options) (_ Arguments, found bool) {
	verb, rest := a.Subcommand()
	if !InList(subcommands, verb.Text) {
		return a, false
	}
	inner := o.ParseLeading(rest)
	inner.Options = slices.Concat(a.Options, inner.Options)
	return inner, true
}

// Part returns a piece of a word. A quoted word keeps its whole range.
func (w Word) Part(from, to int) Word {
	if w.Range.Len() == len(w.Text) {
		w.Range.Start, w.Range.End = w.Range.Start+from, w.Range.Start+to
	}
	w.Text = w.Text[from:to]
	return w
}

// Before returns the word up to the first separator.
func (w Word) Before(separator string) Word {
	text, _, _ := strings.Cut(w.Text, separator)
	return w.Part(0, len(text))
}
