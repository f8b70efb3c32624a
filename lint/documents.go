package lint

import (
	"slices"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
)

// Role is what a document is to the pack.
type Role int

// The roles.
const (
	Instructions Role = iota // a nested AGENTS.md, a CLAUDE.md and the like
	RootAgents
	State
	Decisions
)

// Document is a Markdown file under check. Its Path is the real one.
type Document struct {
	*markdown.Document
	Role Role
	// Names are the paths by which agents reach it: more than one with symlinks.
	Names []string
}

// Garbled returns the documents that are not UTF-8 text, which no other list holds.
func (p *Pass) Garbled() []*Document { return p.documents().garbled }

type documents struct {
	all, garbled []*Document
	failures     []error
}

func load(p *project.Project, name string, role Role) (*Document, error) {
	parsed, err := p.Markdown(name)
	if err != nil {
		return nil, err
	}
	return &Document{Document: parsed, Role: role, Names: []string{name}}, nil
}

// discover loads the selected of the pack's own files and its instruction files, each once
// however many links lead to it.
func discover(p *project.Project, selected []string, base string) *documents {
	found := new(documents)
	instructions, listErr := p.Instructions()
	own, roles, err := ownFiles(p, base)
	for _, failure := range []error{listErr, err} {
		if failure != nil {
			found.failures = append(found.failures, failure)
		}
	}
	names := slices.Concat(own, instructions)
	if len(selected) > 0 { // a keystroke in one file does not wait for a thousand others
		names = slices.DeleteFunc(names, func(name string) bool {
			return !isSelected(selected, name) && !isSelected(selected, p.Target(name))
		})
	}

	loaded, errs := make([]*Document, len(names)), make([]error, len(names))
	project.InParallel(len(names), func(i int) { loaded[i], errs[i] = load(p, names[i], roles[names[i]]) })

	byTarget := map[string]*Document{}
	for i, doc := range loaded {
		switch {
		case errs[i] != nil:
			if !project.IsAbsent(errs[i]) && isSelected(selected, names[i]) {
				found.failures = append(found.failures, errs[i])
			}
		case byTarget[doc.Path] != nil:
			if first := byTarget[doc.Path]; !slices.Contains(first.Names, names[i]) {
				first.Names = append(first.Names, names[i])
			}
		case doc.Garbled():
			byTarget[doc.Path], found.garbled = doc, append(found.garbled, doc)
		default:
			byTarget[doc.Path], found.all = doc, append(found.all, doc)
		}
	}
	return found
}

func isSelected(selected []string, name string) bool {
	return len(selected) == 0 || slices.ContainsFunc(selected, func(s string) bool { return project.IsUnder(name, s) })
}
