// Package toolchain reads what a repository defines: scripts, targets, recipes,
// tasks and packages. It reads text only, and says so when text cannot tell.
//
// For a Makefile with the rules `test:` and `docker-%:`, Make gives Names that
// have "test" and lack "lint". They neither have nor lack "docker-web". If the
// file also includes one that cannot be read, they lack nothing.
//
// Detect uses the same readers to propose a project's commands.
package toolchain

import (
	"slices"
	"strings"
)

// Names are the things that one manifest, with all that it includes, defines.
type Names struct {
	File     string
	Sources  []string // the other files that it takes names from
	List     []string
	Patterns []string // in which * stands for any text
	// Open is set if there may be more: the file is empty or unreadable, or it
	// makes names at run time.
	Open bool
	// Computed is set if a Makefile has a rule for files whose names only make knows.
	Computed bool
}

// Has reports whether name is spelt out in the manifest.
func (n *Names) Has(name string) bool { return slices.Contains(n.List, name) }

// Lacks reports whether name is certainly not defined.
func (n *Names) Lacks(name string) bool {
	fits := func(pattern string) bool { return Match(pattern, name) }
	return !n.Open && !n.Has(name) && !slices.ContainsFunc(n.Patterns, fits)
}

// Include adds the names of another manifest.
func (n *Names) Include(other *Names) {
	n.List, n.Open = append(n.List, other.List...), n.Open || other.Open
	n.Sources = append(append(n.Sources, other.File), other.Sources...)
}

func (n *Names) add(name string) {
	switch {
	case strings.Contains(name, "*"):
		n.Patterns = append(n.Patterns, name)
	case name != "":
		n.List = append(n.List, name)
	}
}

// Match reports whether name fits a pattern in which * stands for any text.
func Match(pattern, name string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == name
	}
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(name, parts[0])
	if !ok {
		return false
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
