package commands

import (
	"slices"
	"strings"
)

// inList reports whether word is in a list that single spaces separate. Word
// lists are constants, so that they cost nothing when the program starts.
func inList(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for at := 0; ; at++ {
		i := strings.Index(list[at:], word)
		if i < 0 {
			return false
		}
		at += i
		if end := at + len(word); (at == 0 || list[at-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
}

// appendNew adds an item that is neither empty nor there already.
func appendNew(list []string, item string) []string {
	if item == "" || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func union(a, b []string) []string {
	all := slices.Clone(a)
	for _, item := range b {
		all = appendNew(all, item)
	}
	return all
}

// when gives the text if the condition holds, and otherwise "".
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func orElse(list, other []string) []string {
	if len(list) > 0 {
		return list
	}
	return other
}
