// Package toolchain reads what a repository defines: scripts, targets, recipes,
// tasks and packages. It reads text only, and says so when text cannot tell.
package toolchain

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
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
	return !n.Open && !n.Has(name) && !slices.ContainsFunc(n.Patterns, func(pattern string) bool {
		return Match(pattern, name)
	})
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

// Find returns the path of the first of the named files that is in dir, or "".
func Find(p *project.Project, dir string, names ...string) string {
	tree, _ := p.Tree() // a failure leaves it empty, and lint reports that once
	for _, name := range names {
		file := path.Join(dir, name)
		if _, listed := tree.File(file); listed && p.Kind(file) != project.Missing {
			return file
		}
	}
	return ""
}

// FindUp is Find in dir and then in each folder above it.
func FindUp(p *project.Project, dir string, names ...string) string {
	for _, at := range project.Upward(dir) {
		if file := Find(p, at, names...); file != "" {
			return file
		}
	}
	return ""
}

// Children lists the names below dir that fit a pattern such as "cmd/*". A folder's ends in a slash.
func Children(p *project.Project, dir, pattern string) []string {
	tree, _ := p.Tree()
	return slices.DeleteFunc(tree.Children(path.Join(dir, path.Dir(pattern))), func(name string) bool {
		return !Match(path.Base(pattern), name)
	})
}

type (
	namedKey string
	textKey  string
)

// Named lists every file of the repository that has this base name.
func Named(p *project.Project, base string) []string {
	return remember(p, namedKey(base), func() (files []string) {
		tree, _ := p.Tree()
		suffix := "/" + base
		for _, file := range tree.Files {
			if file.Path == base || strings.HasSuffix(file.Path, suffix) {
				files = append(files, file.Path)
			}
		}
		return files
	})
}

// Text returns a file's content with LF endings, or "" if it is blank, is not
// text or cannot be read: in each case nothing can be judged from it.
func Text(p *project.Project, name string) string {
	return remember(p, textKey(name), func() string {
		file, err := p.Read(name)
		if err != nil || file.IsBlank() || strings.Contains(file.Text, "\x00") {
			return ""
		}
		return strings.ReplaceAll(file.Content(), "\r\n", "\n")
	})
}

// Unreadable says why nothing can be judged from a manifest, or "" if it can be read.
func Unreadable(p *project.Project, name string) string {
	file, err := p.Read(name)
	switch {
	case name == "" || p.Kind(name) == project.Missing: // it defines nothing
	case errors.Is(err, fs.ErrNotExist):
		return "it is not in this checkout"
	case err != nil:
		return err.Error()
	case file.IsBlank():
		return "it is empty"
	case Text(p, name) == "":
		return "it is not UTF-8 text"
	case IsData(name):
		if _, err := load(p, name); err != nil {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			return reason
		}
	}
	return ""
}

func remember[T any](p *project.Project, key any, compute func() T) T {
	value, _ := project.MemoSaved(p, key, func() (T, error) { return compute(), nil })
	return value
}
