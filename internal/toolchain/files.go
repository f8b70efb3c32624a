package toolchain

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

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

// glob is Children with project paths.
func glob(p *project.Project, dir, pattern string) []string {
	files := Children(p, dir, pattern)
	for i, name := range files {
		files[i] = path.Join(dir, path.Dir(pattern), name)
	}
	return files
}

// Named lists every file of the repository that has this base name.
func Named(p *project.Project, base string) []string {
	return remember(p, memoKey{"named", base}, func() (files []string) {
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
	return remember(p, memoKey{"text", name}, func() string {
		file, err := p.Read(name)
		if err != nil || file.IsBlank() || strings.Contains(file.Text, "\x00") {
			return ""
		}
		return source.Plain(file.Text)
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
	case isData(name):
		if _, err := load(p, name); err != nil {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			return reason
		}
	}
	return ""
}

// memoKey is a question and its arguments.
type memoKey [3]string

func remember[T any](p *project.Project, key memoKey, compute func() T) T {
	value, _ := project.MemoSaved(p, key, func() (T, error) { return compute(), nil })
	return value
}
