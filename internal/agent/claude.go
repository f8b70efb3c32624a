package agent

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

const claudeLocalFile = "CLAUDE.local.md"

// ClaudeFiles lists the two places for a folder's shared CLAUDE.md.
func ClaudeFiles(dir string) []string {
	return []string{path.Join(dir, project.ClaudeFile), path.Join(dir, ".claude", project.ClaudeFile)}
}

// SharedClaudeFiles lists the CLAUDE.md files that a clone has for dir: its own,
// and those together with the ones above it, nearest first.
func SharedClaudeFiles(p *project.Project, dir string) (own, all []string) {
	own = slices.DeleteFunc(ClaudeFiles(dir), func(name string) bool { return !isShared(p, name) })
	if dir == "." {
		return own, own
	}
	above, _ := project.Memo(p, claudeFilesKey(path.Dir(dir)), func() ([]string, error) {
		_, above := SharedClaudeFiles(p, path.Dir(dir))
		return above, nil
	})
	return own, slices.Concat(own, above)
}

type claudeFilesKey string

type claudeLoader struct {
	*loader
	excludes []string
	parts    []string
}

func (l *loader) loadClaude() {
	var settings struct {
		Excludes []string `json:"claudeMdExcludes"`
	}
	l.readSettings(path.Join(l.Dir, ".claude/settings.json"), &settings)
	claude := claudeLoader{loader: l, excludes: settings.Excludes}

	folders := Folders(l.Dir)
	// AGENTS.md is read without an import only where no CLAUDE.md of any kind is in sight.
	native := !slices.ContainsFunc(folders, func(dir string) bool {
		return slices.ContainsFunc(append(ClaudeFiles(dir), path.Join(dir, claudeLocalFile)), l.exists)
	})
	for _, dir := range folders {
		names := ClaudeFiles(dir)
		if native {
			names = []string{path.Join(dir, project.AgentsFile), path.Join(dir, ".claude", project.AgentsFile)}
		}
		for _, name := range names {
			claude.load(name, 0, false)
		}
		for _, name := range l.filesUnder(path.Join(dir, ".claude/rules"), ".md") {
			claude.load(name, 0, true)
		}
		claude.load(path.Join(dir, claudeLocalFile), 0, false)
	}
	l.leaveOutAgents(folders, "is not imported, and a CLAUDE.md stops Claude Code from reading it unasked")
	l.setText(claude.parts)
}

// leaveOutAgents names each AGENTS.md on the way down that did not load.
func (l *loader) leaveOutAgents(folders []string, reason string) {
	for _, dir := range folders {
		name := path.Join(dir, project.AgentsFile)
		explained := slices.ContainsFunc(l.LeftOut, func(r Remark) bool { return r.Name == name })
		if file, err := l.project.Read(name); err == nil && !l.loaded[file.Path] && !explained {
			l.leaveOut(name, reason)
		}
	}
}

func (c *claudeLoader) load(name string, hops int, isRule bool) {
	file := c.read(name)
	if file == nil || c.loaded[file.Path] {
		return
	}
	if reason := c.refusal(name, file, hops); reason != "" {
		c.leaveOut(name, reason)
		return
	}
	doc, err := c.project.Markdown(name)
	if err != nil {
		c.err = err
		return
	}
	if isRule && isScoped(doc) {
		c.leaveOut(name, "loads later, once a file that matches its paths is used")
		return
	}
	text := withoutHiddenParts(doc, isRule)
	loaded := File{Name: name, Source: file, Hops: hops, Kept: len(text)}
	if hops > 0 && c.Dir != "." && !strings.HasPrefix(file.Path, c.Dir+"/") {
		loaded.Note = "only once approved: it is outside the start folder"
	}
	c.add(loaded)
	c.parts = append(c.parts, decode(text))
	c.eachImport(name, file, func(_ Import, target string) { c.load(target, hops+1, false) })
}

func (c *claudeLoader) refusal(name string, file *source.File, hops int) string {
	full := filepath.ToSlash(c.project.Abs(name))
	switch {
	case hops > Claude.MaxHops():
		return tooDeep(Claude)
	case strings.Contains(file.Text, "\x00"):
		return "is not text"
	case slices.ContainsFunc(c.excludes, func(glob string) bool { return doublestar.MatchUnvalidated(glob, full) }):
		return "matches claudeMdExcludes in .claude/settings.json"
	}
	return ""
}

func tooDeep(n Name) string { return fmt.Sprintf("is more than %d imports deep", n.MaxHops()) }

// eachImport visits the imports that the agent sees and that stay in the repository.
func (l *loader) eachImport(name string, file *source.File, visit func(imported Import, target string)) {
	for _, imported := range Imports(l.project, l.Agent, file) {
		target, inside := l.Agent.Target(l.project, File{Name: name, Source: file}, imported.Path)
		switch {
		case imported.Glued:
		case inside:
			visit(imported, target)
		case l.Agent == Claude:
			remark(&l.Unknown, imported.Path, "is outside the repository, so it was not read")
		}
	}
}

// isScoped reports whether a rule file applies to some paths only. One whose
// front matter does not parse loads always.
func isScoped(doc *markdown.Document) bool {
	var front struct{ Paths any }
	return yaml.Unmarshal([]byte(doc.Slice(doc.FrontMatter)), &front) == nil && front.Paths != nil
}

// withoutHiddenParts removes block comments, and a rule file's front matter.
func withoutHiddenParts(doc *markdown.Document, isRule bool) string {
	var edits []source.Edit
	if isRule {
		edits = append(edits, source.Edit{Range: doc.FrontMatter})
	}
	for _, comment := range doc.Comments {
		if i := doc.BlockAt(comment.Start); i == markdown.None || doc.Blocks[i].Kind != markdown.HTML {
			continue
		}
		if doc.LineAt(comment.Start).Start == comment.Start && doc.LineAt(comment.End).End == comment.End {
			comment.End = doc.NextLineStart(comment.End)
		}
		edits = append(edits, source.Edit{Range: comment})
	}
	return source.Apply(doc.Text, edits)
}
