// Package shell is the one reader of shell text. It runs nothing.
//
// [Split] takes a script apart into simple commands, and [Options] takes one
// command's arguments apart:
//
//	cd web && CI=1 sudo make -C api test >log
//
// is two calls. The second has Dir "web" and writes "log". Unwrapped, it is
// `make -C api test`, and with -C known to take a value its operand is "test".
//
// [Read] does the same for a part of a document, where people also write
// prompts, output, blanks and remarks. Whatever checks a document's command and
// whatever runs it both start from Read, so they cannot disagree.
package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxScript bounds the parser, whose stack grows with nesting. It is the whole
// of an agent's budget for instructions.
const maxScript = 32 << 10

var errTooLong = errors.New("the command is longer than 32 KiB")

func parse(text string) (*syntax.File, error) {
	if len(text) > maxScript {
		return nil, errTooLong
	}
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// Quote returns text as one word of a POSIX shell. It fails on control characters.
func Quote(text string) (string, error) { return syntax.Quote(text, syntax.LangPOSIX) }

// InList reports whether word is in a list that spaces separate. Such lists are
// constants, so they cost nothing when the program starts.
func InList(list, word string) bool {
	if !strings.Contains(list, word) {
		return false
	}
	for item := range strings.FieldsSeq(list) {
		if item == word {
			return true
		}
	}
	return false
}
