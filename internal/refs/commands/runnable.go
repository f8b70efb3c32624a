package commands

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// proseWords are words that reports of testing use and command lines do not.
const proseWords = "a an the and or but is are was were be been it its we you this that these there not no none nothing " +
	"yet n/a na tbd todo unknown see ask sure of by via please should will have has with without to " +
	"tested works worked working passed passes passing verified checked looks seems fine good ok okay green " +
	"manual manually locally everything later above below same"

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
	calls = slices.DeleteFunc(calls, func(c Call) bool { return len(c.Words) == 0 || c.changesDir() })
	return len(calls) > 0 && !readsAsProse(calls[0].Unwrapped(), text)
}

func readsAsProse(call Call, text string) bool {
	program := call.program()
	lower := strings.ToLower(strings.TrimRight(program, ".!"))
	switch {
	case inList(proseWords, lower) || inList(commonWords, lower):
		return true
	case strings.HasPrefix(program, "$") || strings.HasPrefix(program, "."):
		return program == "$" || strings.Trim(program, ".") == "" && len(call.Words) == 1
	case !isProgramName(program):
		return true
	case strings.ContainsAny(program, `/\`) || path.Ext(lower) != "" || inList("echo printf", program):
		return false
	case unicode.IsUpper(rune(program[0])) && !inList("R Rscript MSBuild", program) && !strings.Contains(program, "-"):
		return true
	}
	for _, word := range call.Words[1:] {
		if word.Range.Len() != len(word.Text) || strings.ContainsAny(strings.TrimRight(word.Text, "."), "-/=:.") {
			return false // a quote, an option or a path: what follows is the program's business
		}
		if isProseWord(text[word.Range.Start:word.Range.End]) {
			return true
		}
	}
	return false
}

func isProgramName(name string) bool {
	if strings.Contains(name, "/") && !strings.ContainsAny(name, "，。：；") {
		return true
	}
	return strings.ContainsFunc(name, unicode.IsLetter) && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`-_.+\`, r)
	})
}

func isProseWord(word string) bool {
	return inList(proseWords, strings.ToLower(strings.TrimRight(word, ".!"))) || strings.HasSuffix(word, ",") ||
		strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}
