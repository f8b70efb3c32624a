package agent

import (
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// maxPath is Linux's limit on a path. A longer word names no file.
const maxPath = 4096

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// Import is an @ and the word after it.
type Import struct {
	Range source.Range // from the @ to the end of the word
	Path  string       // what the agent looks for
	Fault Fault        // set if the agent passes over it, whatever files there are
	// Accidental is set where the agent finds an import that nobody would expect, such as in code.
	Accidental bool
}

// Fault is why an import does not load.
type Fault int

// The faults.
const (
	NoFault  Fault = iota
	Absent         // no file has that name
	Attached       // text touches it: (@a.md)
	TooDeep
	Rooted     // a leading slash makes it a path on the machine
	OddStart   // the agent's paths never start with this character: @规则.md
	FileType   // Claude Code does not take this extension for text: @a.mdc
	InHTML     // it is in an HTML block, which Claude Code skips
	Emphasized // Markdown takes a part of the path for emphasis: @a/__init__.py
)

type importsKey struct {
	agent Name
	path  string
}

// importsFor lists a file's imports as the agent reads them.
func importsFor(p *project.Project, n Name, file *source.File) []Import {
	read := n.model().imports
	if read == nil || !strings.Contains(file.Text, "@") {
		return nil
	}
	memo := project.MemoSaved[[]Import]
	if p.IsBuffer(file.Path) {
		memo = project.Memo[[]Import]
	}
	imports, _ := memo(p, importsKey{n, file.Path}, func() ([]Import, error) { return read(p, file), nil })
	return imports
}

func isJavaScriptSpace(r rune) bool { return r == '\uFEFF' || r != '\u0085' && unicode.IsSpace(r) }

// ImportDir is the folder that a file's imports start from. For a symlink,
// Gemini takes the link's own folder and Claude Code its target's.
func (n Name) ImportDir(from File) string {
	if n == Gemini {
		return path.Dir(from.Name)
	}
	return path.Dir(from.Source.Path)
}

// Target is the project path that an import in a file asks for. It reports
// false for one that leaves the repository, or holds on one machine only.
func (n Name) Target(from File, written string) (string, bool) {
	target := path.Join(n.ImportDir(from), written)
	return target, isPortable(written) && filepath.IsLocal(target)
}

func isPortable(written string) bool { return !path.IsAbs(written) && !strings.HasPrefix(written, "~") }

// targets lists the paths in the repository that the agent tries for a file's imports.
func (n Name) targets(p *project.Project, from File) []string {
	var targets []string
	for _, imported := range importsFor(p, n, from.Source) {
		if target, inside := n.Target(from, imported.Path); inside && imported.Fault == NoFault {
			targets = append(targets, target)
		}
	}
	return targets
}

// ImportOf is the import that names target from a file in dir.
func ImportOf(dir, target string) string {
	relative, _ := filepath.Rel(dir, target) // it cannot fail for two project paths
	if strings.IndexByte(letters+".", relative[0]) < 0 {
		relative = "./" + relative // or some agent would not take it for a path
	}
	return "@" + strings.ReplaceAll(filepath.ToSlash(relative), " ", `\ `)
}

// Loads reports whether an agent that reads entry, such as a CLAUDE.md or a
// GEMINI.md, gets target too: the two are one file, or imports lead to it.
func Loads(p *project.Project, n Name, entry, target string) bool {
	return isReached(p, n, []string{entry}, target)
}

type reachedKey struct {
	agent   Name
	entries string
}

func isReached(p *project.Project, n Name, entries []string, target string) bool {
	reached, _ := project.Memo(p, reachedKey{n, strings.Join(entries, "\x00")}, func() (map[string]bool, error) {
		reached := map[string]bool{}
		walk(p, n, entries, func(file File) bool {
			reached[file.Source.Path] = true
			return true
		})
		return reached, nil
	})
	target, err := p.Resolve(target)
	return err == nil && reached[target]
}

// walk visits the entries and all that they import, nearest first and each file
// once, as deep as the agent goes. It follows a file's imports if visit says so.
func walk(p *project.Project, n Name, entries []string, visit func(File) bool) {
	seen := map[string]bool{}
	for hops := 0; hops <= n.MaxHops(); hops++ {
		var next []string
		for _, name := range entries {
			file, err := p.Read(name)
			if err != nil || seen[file.Path] {
				continue
			}
			seen[file.Path] = true
			if from := (File{Name: name, Source: file, Hops: hops}); visit(from) {
				next = append(next, n.targets(p, from)...)
			}
		}
		entries = next
	}
}
