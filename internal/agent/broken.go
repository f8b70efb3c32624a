package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/project"
)

// maxBroken bounds the findings in one file, since each costs a reading of its
// paragraph. The rest show once these are mended.
const maxBroken = 200

// Fault is why an import does not load.
type Fault int

// The faults.
const (
	Absent   Fault = iota // no file has that name
	Attached              // the file exists, and text touches the import
	TooDeep
	Rooted // a leading slash makes it a path on the machine
)

// BrokenImport is an import that looks meant and will not load.
type BrokenImport struct {
	Import
	Fault   Fault
	Agent   Name
	From    File
	Written string // the path without what is attached to it
	Target  string // the project path that Written names
}

// BrokenImports checks the pack's instruction files and the documents that they
// import, in those files that wanted accepts. An Absent target may yet be
// ignored by git, or be explained by the prose around it.
func BrokenImports(p *project.Project, wanted func(name string) bool) []BrokenImport {
	names, _ := p.Instructions() // the linter reports a failure to list them
	checked := map[string]bool{}
	var broken []BrokenImport
	// Each file is judged for the first agent that reads it. AGENTS.md comes
	// after CLAUDE.md, because an import of it counts towards the depth.
	for _, start := range []struct {
		agent Name
		base  string
	}{{Claude, project.ClaudeFile}, {Claude, project.AgentsFile}, {Gemini, project.GeminiFile}} {
		entries := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return path.Base(name) != start.base })
		var files []File
		walk(p, start.agent, entries, func(file File) bool {
			if checked[file.Source.Path] || file.Hops > 0 && !isOwnDocument(p, file.Name) {
				return false
			}
			files, checked[file.Source.Path] = append(files, file), true
			return true
		})
		for _, file := range files {
			if !wanted(file.Source.Path) {
				continue
			}
			broken = append(broken, slices.DeleteFunc(BrokenImportsIn(p, start.agent, file), func(b BrokenImport) bool {
				return b.Fault == TooDeep && isReached(p, start.agent, entries, b.Target) // by a shorter way
			})...)
		}
	}
	return broken
}

// BrokenImportsIn checks one file.
func BrokenImportsIn(p *project.Project, n Name, file File) []BrokenImport {
	var broken []BrokenImport
	for _, imported := range Imports(p, n, file.Source) {
		if b := (BrokenImport{Import: imported, Agent: n, From: file}); len(broken) < maxBroken && b.judge(p) {
			broken = append(broken, b)
		}
	}
	return broken
}

func isOwnDocument(p *project.Project, name string) bool {
	inPack, ok := p.InPack(name)
	return ok && isDocument(name) && p.Kind(name) == project.File && !config.Match(p.Config.Exclude, inPack)
}

// judge fills in the fault, and reports whether there is one.
func (b *BrokenImport) judge(p *project.Project) bool {
	if b.Glued && !b.isGluedByMistake(b.From.Source) {
		return false
	}
	for _, b.Written = range append([]string{b.Path}, b.barePaths()...) {
		var inside bool
		if b.Target, inside = b.Agent.Target(p, b.From, b.Written); !inside {
			b.Fault, b.Target = Rooted, path.Clean("."+b.Written)
			if !b.Glued && path.IsAbs(b.Written) && isDocument(b.Written) && p.Kind(b.Target) == project.File {
				return true
			}
			continue
		}
		switch kind := p.Kind(b.Target); {
		case kind == project.Missing:
			b.Fault = Absent
		case kind != project.File:
			return false
		case b.Glued || b.Written != b.Path:
			b.Fault = Attached
			return strings.ContainsAny(b.Written, "./") || b.IsAlone(b.From.Source)
		default:
			b.Fault = TooDeep
			return b.From.Hops == b.Agent.MaxHops()
		}
	}
	return b.Fault == Absent && !b.Glued && b.looksLikeFile(p)
}

// looksLikeFile also accepts a source file whose top folder is here.
func (b *BrokenImport) looksLikeFile(p *project.Project) bool {
	if strings.Contains(b.Written, "://") {
		return false
	}
	top, rest, _ := strings.Cut(b.Written, "/")
	extension := strings.TrimPrefix(path.Ext(rest), ".")
	hasExtension := extension != "" && len(extension) <= len("swift") && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == ""
	return canOnlyBeFile(b.Written) || hasExtension && p.Kind(path.Join(path.Dir(b.From.Name), top)) == project.Dir
}
