package commands

import (
	"slices"
	"strings"
)

// grammar lists a tool's options. The word after any other option may be that
// option's value, so it is never judged.
type grammar struct{ valued, switches string }

type option struct {
	name  string
	value Word
}

type arguments struct {
	options  []option
	operands []Word
	passed   []Word // what follows "--"
}

// parse takes options anywhere before "--".
func (g grammar) parse(words []Word) arguments { return g.read(words, len(words)) }

// parseLeading takes options up to the first operand; the rest are that operand's.
func (g grammar) parseLeading(words []Word) arguments {
	a := g.read(words, 1)
	a.operands = append(a.operands, a.passed...)
	return a
}

func (g grammar) read(words []Word, maxOperands int) (a arguments) {
	unsure := false
	for i := 0; i < len(words); i++ {
		word := words[i]
		name, _, hasValue := strings.Cut(word.Text, "=")
		wasUnsure := unsure
		unsure = false
		switch {
		case len(a.operands) == maxOperands:
			a.operands = append(a.operands, words[i:]...)
			return a
		case name == "--":
			a.passed = words[i+1:]
			return a
		case len(name) < 2 || name[0] != '-':
			word.Literal = word.Literal && !wasUnsure
			a.operands = append(a.operands, word)
		case hasValue:
			a.options = append(a.options, option{name, word.part(len(name)+1, len(word.Text))})
		case inList(g.valued, name) && i+1 < len(words):
			i++
			a.options = append(a.options, option{name, words[i]})
		case len(name) > 2 && inList(g.valued, name[:2]) && !inList(g.switches, name):
			a.options = append(a.options, option{name[:2], word.part(2, len(word.Text))})
		default:
			a.options, unsure = append(a.options, option{name: name}), !inList(g.switches, name)
		}
	}
	return a
}

func (a arguments) has(names string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool { return inList(names, o.name) })
}

func (a arguments) values(names string) (values []Word) {
	for _, o := range a.options {
		if inList(names, o.name) && o.value.Text != "" {
			values = append(values, o.value)
		}
	}
	return values
}

// listed is values for options that take comma-separated lists.
func (a arguments) listed(names string) (items []Word) {
	for _, value := range a.values(names) {
		start := 0
		for item := range strings.SplitSeq(strings.ReplaceAll(value.Text, " ", ","), ",") {
			items, start = append(items, value.part(start, start+len(item))), start+len(item)+1
		}
	}
	return items
}

// subcommand splits off the first operand. Its text is "" if that is absent or unsure.
func (a arguments) subcommand() (Word, []Word) {
	if len(a.operands) == 0 || !a.operands[0].Literal {
		return Word{}, nil
	}
	return a.operands[0], a.operands[1:]
}

// withOptionsOf reads the options that follow a subcommand such as "run".
func (a arguments) withOptionsOf(g grammar, subcommands string) (_ arguments, isExplicit bool) {
	verb, rest := a.subcommand()
	if !inList(subcommands, verb.Text) {
		return a, false
	}
	inner := g.parseLeading(rest)
	inner.options = slices.Concat(a.options, inner.options)
	return inner, true
}

// part returns a piece of a word. A quoted word keeps its whole range.
func (w Word) part(from, to int) Word {
	if w.Range.Len() == len(w.Text) {
		w.Range.Start, w.Range.End = w.Range.Start+from, w.Range.Start+to
	}
	w.Text = w.Text[from:to]
	return w
}

// before returns the word up to the first separator.
func (w Word) before(separator string) Word {
	text, _, _ := strings.Cut(w.Text, separator)
	return w.part(0, len(text))
}
