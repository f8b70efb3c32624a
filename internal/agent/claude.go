package agent

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentpack/agentpack/internal/project"
)

// Claude is Anthropic's Claude Code.
const Claude Name = "claude"

func claude() model {
	return model{name: Claude, title: "Claude Code", load: (*loader).loadClaude, imports: claudeImports, maxHops: 4}
}

// ClaudeFiles lists the two places for a folder's shared CLAUDE.md.
func ClaudeFiles(dir string) []string {
	return []string{path.Join(dir, project.ClaudeFile), path.Join(dir, ".claude", project.ClaudeFile)}
}

// claudeKind is how Claude Code came to a file. An import has the kind of the file that names it.
type claudeKind int

const (
	claudeShared   claudeKind = iota // CLAUDE.md
	claudeRule                       // in .claude/rules
	claudePrivate                    // CLAUDE.local.md
	claudeFallback                   // AGENTS.md, where there is no CLAUDE.md
)

type claudeLoader struct {
	*loader
	excludes    []string
	seen        map[string]bool // by real path, loaded or not
	ruleTexts   map[string]bool
	hasClaudeMD bool // one that says something
	parts       []claudePart
	folder      string // where the file belongs that is being loaded with its imports
}

type claudePart struct {
	File
	text, folder string
}

func (l *loader) loadClaude() {
	c := claudeLoader{loader: l, seen: map[string]bool{}, ruleTexts: map[string]bool{}}
	const shared, private = ".claude/settings.json", ".claude/settings.local.json"
	for _, name := range []string{path.Join(l.Dir, shared), path.Join(l.Dir, private), private} {
		var settings struct{ ClaudeMdExcludes []string }
		l.readSettings(name, &settings)
		c.excludes = append(c.excludes, settings.ClaudeMdExcludes...)
	}
	folders := downward(l.Dir)
	for _, dir := range folders {
		for _, name := range ClaudeFiles(dir) {
			c.load(name, 0, claudeShared)
		}
		for _, name := range l.filesUnder(path.Join(dir, ".claude/rules"), ".md", map[string]bool{}) {
			c.load(name, 0, claudeRule)
		}
		c.load(path.Join(dir, "CLAUDE.local.md"), 0, claudePrivate)
	}
	if c.hasClaudeMD {
		l.leaveOutAgents(folders, "is not imported, and a CLAUDE.md stops Claude Code from reading it unasked")
	} else {
		for _, dir := range folders {
			c.loadFallback(dir)
		}
	}
	var texts []string
	l.Files = nil // loadFallback may have changed the order
	for _, part := range c.parts {
		l.Files, texts = append(l.Files, part.File), append(texts, part.text)
	}
	l.setText(texts)
}

// loadFallback puts a folder's AGENTS.md before the first rule that belongs to a deeper folder.
func (c *claudeLoader) loadFallback(dir string) {
	var deeper []claudePart
	if i := slices.IndexFunc(c.parts, func(p claudePart) bool { return isBelow(p.folder, dir) }); i >= 0 {
		c.parts, deeper = slices.Clip(c.parts[:i]), c.parts[i:]
	}
	c.load(path.Join(dir, project.AgentsFile), 0, claudeFallback)
	c.load(path.Join(dir, ".claude", project.AgentsFile), 0, claudeFallback)
	c.parts = append(c.parts, deeper...)
}

func isBelow(name, dir string) bool { return name != dir && project.IsUnder(name, dir) }

// load adds a file, and then what it imports.
func (c *claudeLoader) load(name string, hops int, kind claudeKind) {
	file := File{Name: name, Source: c.read(name), Hops: hops}
	if file.Source == nil || c.seen[file.Source.Path] {
		return
	}
	if reason := c.refusal(file, kind); reason != "" {
		c.leaveOut(name, reason)
		return
	}
	c.seen[file.Source.Path] = true
	if hops == 0 && kind == claudeRule {
		file.Name = file.Source.Path // Claude Code knows a linked rule by its target
	}
	if hops == 0 {
		folder, _, _ := strings.Cut("./"+path.Dir(file.Name)+"/", "/.claude/")
		c.folder = path.Clean(folder)
	}
	doc, err := c.project.Markdown(name)
	if err != nil {
		c.err = err
		return
	}
	if front, _ := claudeFrontMatter(doc.File); kind == claudeRule && isScoped(front) {
		c.leaveOut(name, "loads later, once a file that matches its paths is used")
	} else {
		c.addText(file, claudeText(doc), kind)
	}
	c.loadImports(file, kind)
}

func (c *claudeLoader) loadImports(file File, kind claudeKind) {
	for _, imported := range importsFor(c.project, Claude, file.Source) {
		target, inside := Claude.Target(file, imported.Path)
		if fromRoot, ok := strings.CutPrefix(imported.Path, filepath.ToSlash(c.project.Root)+"/"); ok {
			target, inside = path.Clean(fromRoot), filepath.IsLocal(path.Clean(fromRoot)) // on this machine it loads
		}
		switch {
		case imported.Fault == FileType && inside && c.exists(target):
			c.leaveOut(target, "has an extension that Claude Code does not import")
		case imported.Fault != NoFault:
		case inside:
			c.load(target, file.Hops+1, kind)
		default:
			remark(&c.Unknown, imported.Path, "is outside the repository, so it was not read")
		}
	}
}

func (c *claudeLoader) addText(file File, text string, kind claudeKind) {
	file.Kept = len(text)
	text = strings.TrimFunc(decode(text), isJavaScriptSpace)
	if text == "" {
		return
	}
	label := "project instructions, checked into the codebase"
	switch kind {
	case claudeFallback:
		if c.ruleTexts[text] {
			c.leaveOut(file.Name, "says the same as a rule")
			return
		}
	case claudeRule:
		c.ruleTexts[text] = true
	case claudePrivate:
		c.hasClaudeMD, label = true, "user's private project instructions, not checked in"
	case claudeShared:
		c.hasClaudeMD = true
	}
	c.add(file)
	text = fmt.Sprintf("Contents of %s (%s):\n\n%s", c.project.Abs(file.Name), label, text)
	c.parts = append(c.parts, claudePart{file, text, c.folder})
}

// refusal says why a file that exists is not loaded, if it is not.
func (c *claudeLoader) refusal(file File, kind claudeKind) string {
	isOutside := !isBelow(file.Name, c.Dir) || !isBelow(file.Source.Path, c.Dir)
	isLinkedRule := kind == claudeRule && file.Hops == 0 && file.Name != file.Source.Path
	full := filepath.ToSlash(c.project.Abs(file.Name))
	switch {
	case file.Hops > Claude.MaxHops():
		return tooDeep(Claude)
	case file.Hops > 0 && isOutside, isLinkedRule && !isBelow(file.Source.Path, c.Dir):
		return "is outside the start folder, so it needs an approval that `claude -p` never asks for"
	case isLinkedRule && !isClaudeText(file.Source.Path):
		return "leads to a file with an extension that Claude Code does not import"
	case slices.ContainsFunc(c.excludes, func(glob string) bool { return doublestar.MatchUnvalidated(glob, full) }):
		return "matches claudeMdExcludes in the settings"
	}
	return ""
}
