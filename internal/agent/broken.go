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

// BrokenImport is an import that looks meant and will not load.
type BrokenImport struct {
	Import
	Agent   Name
	From    File
	Written string // the path without what is attached to it
	Target  string // the project path that Written names
}

// BrokenImports checks the named instruction files and the documents that they
// import, in those files that wanted accepts. An Absent target may yet be
// ignored by git, or be explained by the prose around it.
func BrokenImports(p *project.Project, names []string, wanted func(name string) bool) []BrokenImport {
	checked := map[string]bool{}
	var broken []BrokenImport
	// Each file is judged for the first agent that reads it. AGENTS.md comes
	// after CLAUDE.md, because an import of it counts towards the depth.
	for _, start := range []struct {
		agent Name
		base  string
	}{{Claude, project.ClaudeFile}, {Claude, project.AgentsFile}, {Gemini, project.GeminiFile}} {
		isOther := func(name string) bool { return path.Base(name) != start.base }
		entries := slices.DeleteFunc(slices.Clone(names), isOther)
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
			for _, b := range BrokenImportsIn(p, start.agent, file) {
				if b.Fault != TooDeep || !isReached(p, start.agent, entries, b.Target) { // by a shorter way
					broken = append(broken, b)
				}
			}
		}
	}
	return broken
}

// BrokenImportsIn checks one file.
func BrokenImportsIn(p *project.Project, n Name, file File) []BrokenImport {
	var broken []BrokenImport
	for _, imported := range importsFor(p, n, file.Source) {
		b := BrokenImport{Import: imported, Agent: n, From: file}
		if len(broken) < maxBroken && b.judge(p) && !b.loadsAnyway(p) {
			broken = append(broken, b)
		}
	}
	return broken
}

// loadsAnyway reports whether another import brings the file, so that this one is only a mention.
func (b *BrokenImport) loadsAnyway(p *project.Project) bool {
	if b.Fault == Absent || b.Fault == TooDeep {
		return false
	}
	fromTop := b.Agent == Claude && isReached(p, Claude, ClaudeFiles(p.PackDir), b.Target)
	return fromTop || Loads(p, b.Agent, b.From.Name, b.Target)
}

func isOwnDocument(p *project.Project, name string) bool {
	inPack, ok := p.InPack(name)
	return ok && isDocument(name) && p.Kind(name) == project.File && !config.Match(p.Config.Exclude, inPack)
}

// judge fills in the fault, and reports whether there is one that a person would want to mend.
func (b *BrokenImport) judge(p *project.Project) bool {
	isGlued := b.Fault == Attached
	if b.Accidental || isGlued && !b.isGluedByMistake(b.From.Source) {
		return false
	}
	// The first spelling that names something decides.
	for _, b.Written = range append([]string{b.Path}, b.barePaths()...) {
		var inside bool
		if b.Target, inside = b.Agent.Target(b.From, b.Written); !inside {
			b.Target = path.Clean("." + b.Written)
			isFromRoot := path.IsAbs(b.Written) && isDocument(b.Written) && p.Kind(b.Target) == project.File
			if isFromRoot && !isGlued {
				b.Fault = Rooted
				return true
			}
		} else if kind := p.Kind(b.Target); kind != project.Missing {
			return kind == project.File && b.judgeExisting()
		}
	}
	_, inside := b.Agent.Target(b.From, b.Written)
	wouldBeTried := b.Fault == NoFault || b.Fault == FileType || b.Fault == OddStart
	b.Fault = Absent
	return inside && wouldBeTried && b.looksLikeFile(p)
}

// judgeExisting is judge for an import whose file is there.
func (b *BrokenImport) judgeExisting() bool {
	isAlone := b.IsAlone()
	switch {
	case b.Agent == Claude && !isClaudeText(b.Written):
		// In a sentence, people point at code and pictures this way and expect no more.
		b.Fault = FileType
		return isAlone
	case b.Fault == InHTML || b.Fault == Emphasized:
		return isAlone
	case b.Fault == Attached || b.Written != b.Path:
		b.Fault = Attached
		return isAlone || isDocument(b.Written)
	case b.Fault == OddStart:
		return isAlone || isDocument(b.Written)
	}
	b.Fault = TooDeep
	return b.From.Hops == b.Agent.MaxHops()
}

// looksLikeFile also accepts a source file whose top folder is here.
func (b *BrokenImport) looksLikeFile(p *project.Project) bool {
	if strings.Contains(b.Written, "://") {
		return false
	}
	top, rest, _ := strings.Cut(b.Written, "/")
	ending := strings.TrimPrefix(path.Ext(rest), ".")
	isShortWord := len(ending) <= len("swift") && strings.Trim(ending, strings.ToLower(letters)) == ""
	topIsHere := p.Kind(path.Join(b.Agent.ImportDir(b.From), top)) == project.Dir
	return canOnlyBeFile(b.Written) || ending != "" && isShortWord && topIsHere
}
