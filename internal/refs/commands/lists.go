package commands

import (
	"slices"

	"github.com/agentpack/agentpack/internal/shell"
)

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

// Word and inList go by short names, since nearly every line of a resolver has one.
type Word = shell.Word

func inList(list, word string) bool { return shell.InList(list, word) }
