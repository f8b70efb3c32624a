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

// LogLayout says which files make up a decision log. It is one of:
//
//	DECISIONS.md, its archives DECISIONS-*.md, and a file for each decision in decisions/ beside them
//	a folder of ADRs
type LogLayout struct {
	Path string // decisions.path, as a project path
	Team bool
}

// layoutOf returns the layout of the project's log.
func layoutOf(p *project.Project) LogLayout { return LogLayout{p.DecisionsPath(), p.Config.Team} }

// teamDir is the folder for the decisions that a team's branches make.
func (l LogLayout) teamDir() string { return path.Join(path.Dir(l.Path), "decisions") }

// IsArchive reports whether name is a DECISIONS-*.md beside the log at logPath.
func IsArchive(logPath, name string) bool {
	ext := path.Ext(logPath)
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(logPath, ext)+"-")
	return ok && ext != "" && !strings.Contains(rest, "/") && path.Ext(name) == ext
}

// IsEntryFile reports whether name is a file that holds one decision.
func (l LogLayout) IsEntryFile(name string) bool {
	if !isEntryFileName(path.Base(name)) {
		return false
	}
	if strings.HasPrefix(name, l.Path+"/") {
		return true
	}
	// What `decide` wrote stays in the log if the team setting is taken back.
	inTeamDir := path.Ext(l.Path) != "" && strings.HasPrefix(name, l.teamDir()+"/")
	return inTeamDir && (l.Team || isNamedByDate(path.Base(name)))
}

// isEntryFileName leaves out a folder's index, its template and its instructions for agents.
func isEntryFileName(base string) bool {
	stem, isMarkdown := strings.CutSuffix(strings.TrimSuffix(strings.ToLower(base), "x"), ".md") // or .mdx
	isGuide := strings.HasPrefix(stem, "readme") || stem == "skill" || project.IsInstructionName(base)
	if !isMarkdown || strings.HasPrefix(stem, ".") || isGuide {
		return false
	}
	bare := strings.TrimLeft(strings.TrimPrefix(letters(stem), "adr"), "0nx") // as in 0000- and NNNN-
	isNumbered := strings.ContainsAny(bare, "123456789")
	isTemplate := strings.HasPrefix(bare, "template") || strings.HasSuffix(bare, "template") && !isNumbered
	return !isTemplate && bare != "index" && bare != "toc"
}

func isNamedByDate(base string) bool {
	c := cursor{text: base}
	for _, digits := range []int{4, 2, 2} {
		if _, ok := c.number(digits, digits); !ok || !c.accept("-") {
			return false
		}
	}
	return true
}

// IsLogFile reports whether a project path belongs to the decision log, or would
// if it were written. It goes by the name alone, and follows the log's own symlink.
func IsLogFile(p *project.Project, name string) bool {
	layout := layoutOf(p)
	if name == layout.Path || IsArchive(layout.Path, name) || layout.IsEntryFile(name) {
		return true
	}
	target, err := p.Resolve(layout.Path)
	linked := LogLayout{target, layout.Team}
	return err == nil && (name == target || IsArchive(target, name) || linked.IsEntryFile(name))
}

// IsLogFolder reports whether decisions.path is a folder of ADRs, which need not exist yet.
func IsLogFolder(p *project.Project) bool {
	if _, err := p.Read(p.DecisionsPath()); !project.IsAbsent(err) {
		return false
	}
	names, _ := ListFolder(p, p.DecisionsPath()) // LogFiles reports the error
	return len(names) > 0 || path.Ext(p.DecisionsPath()) == ""
}

type (
	savedLogFilesKey struct{}
	catalogKey       struct{}
)

// LogFiles lists the log's files that exist, in the order of their entries:
// archives, the log itself, and then the files of one decision each. It reads only
// their folders, since listing a large tree would cost `decide` and the hooks more than all else.
func LogFiles(p *project.Project) ([]string, error) {
	names, err := project.MemoSaved(p, savedLogFilesKey{}, func() ([]string, error) { return savedLogFiles(p) })
	names, layout := slices.Clone(names), layoutOf(p)
	for name := range p.Buffers() {
		if (IsArchive(layout.Path, name) || layout.IsEntryFile(name)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if _, err := p.Read(layout.Path); !project.IsAbsent(err) {
		names = slices.Insert(names, 0, layout.Path)
	}
	return putFirst(names, func(name string) bool { return IsArchive(layout.Path, name) }), err
}

// savedLogFiles lists the archives and the entry files.
func savedLogFiles(p *project.Project) ([]string, error) {
	layout := layoutOf(p)
	if IsLogFolder(p) {
		return entryFilesUnder(p, layout.Path)
	}
	archives, err := Archives(p)
	entryFiles, entryErr := entryFilesUnder(p, layout.teamDir())
	return append(archives, entryFiles...), errors.Join(err, entryErr)
}

// Archives lists the DECISIONS-*.md files beside the log.
func Archives(p *project.Project) ([]string, error) {
	names, err := ListFolder(p, path.Dir(p.DecisionsPath()))
	return slices.DeleteFunc(names, func(name string) bool { return !IsArchive(p.DecisionsPath(), name) }), err
}

func entryFilesUnder(p *project.Project, dir string) ([]string, error) {
	target, err := p.Resolve(dir)
	if project.IsAbsent(err) {
		return nil, nil
	}
	var names []string
	layout := layoutOf(p)
	add := func(inDir string) {
		if name := path.Join(dir, inDir); layout.IsEntryFile(name) {
			names = append(names, name)
		}
	}
	if p.IsStaged() {
		tree, err := p.Tree()
		for _, file := range tree.Under(target) {
			add(strings.TrimPrefix(file.Path, target+"/"))
		}
		return names, err
	}
	if info, _ := os.Stat(p.Abs(target)); info == nil || !info.IsDir() { // most packs have no such folder
		return nil, nil
	}
	err = fs.WalkDir(os.DirFS(p.Abs(target)), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			add(name)
		}
		return err
	})
	return names, err
}

// ListFolder returns the project paths of what a folder holds, and none if it is no folder.
func ListFolder(p *project.Project, dir string) ([]string, error) {
	target, err := p.Resolve(dir)
	if project.IsAbsent(err) {
		return nil, nil
	}
	var names []string
	if p.IsStaged() {
		tree, err := p.Tree()
		for _, name := range tree.Children(target) {
			names = append(names, path.Join(dir, name))
		}
		return names, err
	}
	entries, err := os.ReadDir(p.Abs(target))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		names = append(names, path.Join(dir, entry.Name()))
	}
	return names, err
}

// LoadLog returns the entries of one of the log's files.
func LoadLog(p *project.Project, name string) (*Log, error) {
	doc, err := p.Markdown(name)
	if err != nil {
		return nil, err
	}
	if doc.Garbled() {
		return nil, fmt.Errorf("%s is not UTF-8; save it as UTF-8", doc.Path)
	}
	if layoutOf(p).IsEntryFile(name) {
		return ReadEntryFile(doc), nil
	}
	return ReadLog(doc), nil
}

// LoadDecisions returns the entries of all the log's files. There may be none.
func LoadDecisions(p *project.Project) (*Catalog, error) {
	return project.Memo(p, catalogKey{}, func() (*Catalog, error) {
		names, err := LogFiles(p)
		if err != nil {
			return nil, err
		}
		var logs []*Log
		for _, name := range names {
			log, err := LoadLog(p, name)
			if project.IsAbsent(err) {
				continue
			}
			if err != nil {
				return nil, err
			}
			logs = append(logs, log)
		}
		return catalogOf(logs...), nil
	})
}
