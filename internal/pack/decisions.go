package pack

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// IsArchive reports whether name is a DECISIONS-*.md beside the log at logPath.
func IsArchive(logPath, name string) bool {
	stem := strings.TrimSuffix(logPath, path.Ext(logPath))
	rest, ok := strings.CutPrefix(name, stem+"-")
	return ok && !strings.Contains(rest, "/") && path.Ext(name) == path.Ext(logPath)
}

type (
	archivesKey struct{}
	catalogKey  struct{}
)

// LoadLog returns one file's entries.
func LoadLog(p *project.Project, name string) (*Log, error) {
	doc, err := p.Markdown(name)
	if err != nil {
		return nil, err
	}
	if doc.Garbled() {
		return nil, fmt.Errorf("%s is not UTF-8; save it as UTF-8", doc.Path)
	}
	return ReadLog(doc), nil
}

// LoadDecisions returns the entries of the archives and then of the log, which may be absent.
func LoadDecisions(p *project.Project) (*Catalog, error) {
	return project.Memo(p, catalogKey{}, func() (*Catalog, error) {
		archives, err := Archives(p)
		if err != nil {
			return nil, err
		}
		var entries []*Entry
		for _, name := range append(slices.Clone(archives), p.DecisionsPath()) {
			log, err := LoadLog(p, name)
			if project.IsAbsent(err) {
				continue
			}
			if err != nil {
				return nil, err
			}
			entries = append(entries, log.Entries...)
		}
		return NewCatalog(entries), nil
	})
}

// Archives lists the DECISIONS-*.md files beside the log. It reads the one folder,
// since listing a large tree would cost `decide` and the hooks more than all else.
func Archives(p *project.Project) ([]string, error) {
	return project.MemoSaved(p, archivesKey{}, func() ([]string, error) { return findArchives(p) })
}

func findArchives(p *project.Project) ([]string, error) {
	dir := path.Dir(p.DecisionsPath())
	names, err := listFolder(p, dir)
	var archives []string
	for _, name := range names {
		if name = path.Join(dir, name); IsArchive(p.DecisionsPath(), name) {
			archives = append(archives, name)
		}
	}
	return archives, err
}

func listFolder(p *project.Project, dir string) ([]string, error) {
	target, err := p.Resolve(dir)
	if project.IsAbsent(err) {
		return nil, nil
	}
	if p.IsStaged() {
		tree, err := p.Tree()
		return tree.Children(target), err
	}
	entries, err := os.ReadDir(p.Abs(target))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, err
}
