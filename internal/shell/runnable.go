package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// proseWords are words that reports of testing use and command lines do not.
const proseWords = "a an the and or but is are was were be been it its we you this that these there not no none " +
	"nothing yet n/a na tbd todo unknown see ask sure of by via please should will have has with without to tested " +
	"works worked working passed passes passing verified checked looks seems fine good ok okay green manual " +
	"manually locally everything later above below same"

// commonWords may be a target or a subcommand, but no program is named so.
const commonWords = "all tests unit run ran use open click try check smoke pass done yes success"

// IsRunnable reports whether text is a command that a shell could run, as
// opposed to prose ("tested, works"), a blank or invalid shell. A program that
// it has never heard of counts as a command unless the words read as a sentence.
func IsRunnable(text string) bool {
	calls, err := Split(text)
	if err != nil {
		return false
	}
	calls = slices.DeleteFunc(calls, func(c Call) bool { return len(c.Words) == 0 || c.ChangesDir() })
	return len(calls) > 0 && !calls[0].ReadsAsProse()
}

// IsMeantAsCommand is IsRunnable that also takes invalid shell if it starts as a
// command does: that is a broken command, not prose.
func IsMeantAsCommand(text string) bool {
	if _, err := parse(text); err == nil {
		return IsRunnable(text)
	}
	start := text[:max(strings.IndexAny(text, `"'()<>|&;$`+"`"), 0)]
	startsWithCd := strings.HasPrefix(strings.TrimPrefix(text, "("), "cd ")
	return startsWithCd || strings.Contains(start, " ") && IsRunnable(start+"x")
}

// ReadsAsProse reports whether the words are a sentence, as "make sure it builds" is.
func (c Call) ReadsAsProse() bool {
	call := c.Unwrapped()
	program := call.Program()
	lower := strings.ToLower(strings.TrimRight(program, ".!"))
	switch {
	case InList(proseWords, lower) || InList(commonWords, lower):
		return true
	case strings.HasPrefix(program, "$") || strings.HasPrefix(program, "."):
		return program == "$" || strings.Trim(program, ".") == "" && len(call.Words) == 1
	case !IsProgramName(program):
		return true
	case strings.ContainsAny(program, `/\`) || path.Ext(lower) != "" || InList("echo printf", program):
		return false
	case unicode.IsUpper(rune(program[0])) && !InList("R Rscript MSBuild", program) && !strings.Contains(program, "-"):
		return true
	}
	for _, word := range call.Words[1:] {
		if word.Range.Len() != len(word.Text) || strings.ContainsAny(strings.TrimRight(word.Text, "."), "-/=:.") {
			return false // a quote, an option or a path: what follows is the program's business
		}
		if isProseWord(word.Text) {
			return true
		}
	}
	return false
}

// IsProgramName reports whether a word has only what the names and paths of programs have.
func IsProgramName(name string) bool {
	if strings.Contains(name, "/") && !strings.ContainsAny(name, "，。：；") {
		return true
	}
	return strings.ContainsFunc(name, unicode.IsLetter) && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`-_.+\`, r)
	})
}

func isProseWord(word string) bool {
	return InList(proseWords, strings.ToLower(strings.TrimRight(word, ".!"))) || strings.HasSuffix(word, ",") ||
		strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}
