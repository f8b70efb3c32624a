// Package agent models what each coding agent loads from a repository: which
// files, in what order, and where it cuts. With a CLAUDE.md that says
// "Read @AGENTS.md, then start.", Load gives both files for Claude Code,
// AGENTS.md alone for Codex, and nothing for Gemini CLI.
//
// It reads through a project, so it answers for unsaved buffers too, and it
// never reads outside the repository. To add an agent, write a file like
// opencode.go and add its line to models.
package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// Name is an agent as --agent spells it.
type Name string

// model is all that sets one agent apart.
type model struct {
	name  Name
	title string
	load  func(*loader)

	// These are for an agent that follows imports.
	imports func(*project.Project, *source.File) []Import
	maxHops int
}

func models() []model {
	return []model{
		codex(),
		claude(),
		gemini(),
		copilot(),
		openCode(),
	}
}

func (n Name) model() model {
	all := models()
	return all[slices.IndexFunc(all, func(m model) bool { return m.name == n })]
}

// Names lists the values of --agent.
func Names() []string {
	var names []string
	for _, m := range models() {
		names = append(names, string(m.name))
	}
	return names
}

// Parse reads a value of --agent.
func Parse(text string) (Name, error) {
	if name := strings.ToLower(text); slices.Contains(Names(), name) {
		return Name(name), nil
	}
	return "", fmt.Errorf("unknown agent %q; %s", text, display.OneOf(text, Names()))
}

// Title is the name that the agent's makers use.
func (n Name) Title() string { return n.model().title }

// MaxHops is the length of the longest chain of imports that the agent follows.
func (n Name) MaxHops() int { return n.model().maxHops }

// Context is what an agent has from the repository before the first prompt.
type Context struct {
	Agent Name
	Dir   string // where it was started
	Files []File // in load order; an import follows the file that names it
	Text  string // all that the model gets from those files

	Budget   int // zero if the agent has none
	LeftOut  []Remark
	Unknown  []Remark // files that the agent loads and that Text lacks
	Settings []Remark // settings that apply on some machines only
}

// File is one file in the load order.
type File struct {
	Name   string // the path by which the agent reached it; Source has the real one
	Source *source.File
	Hops   int    // imports followed to reach it
	Kept   int    // bytes that reach the model
	Cut    bool   // the budget ran out before its end
	Note   string // what else a reader should know
}

// Remark says something about a file.
type Remark struct{ Name, Text string }

// Load returns what an agent started in dir loads. Like the agent, it sees
// ignored files too.
func Load(p *project.Project, name Name, dir string) (*Context, error) {
	l := &loader{Context: &Context{Agent: name, Dir: dir}, project: p, loaded: map[string]bool{}}
	name.model().load(l)
	return l.Context, l.err
}

// Kept is the number of bytes that reach the model, without separators.
func (c *Context) Kept() int {
	total := 0
	for _, file := range c.Files {
		total += file.Kept
	}
	return total
}

// Lost is the number of bytes past the budget.
func (c *Context) Lost() int {
	total := 0
	for _, file := range c.Files {
		if file.Cut {
			total += len(file.Source.Text) - file.Kept
		}
	}
	return total
}

// Last is the file that is loaded last. There must be one.
func (c *Context) Last() File { return c.Files[len(c.Files)-1] }

// FirstCut returns the file in which the budget runs out, if it does.
func (c *Context) FirstCut() (File, bool) {
	if i := slices.IndexFunc(c.Files, func(f File) bool { return f.Cut }); i >= 0 {
		return c.Files[i], true
	}
	return File{}, false
}

// Has reports whether the file with this real path is in the load order.
func (c *Context) Has(target string) bool {
	return slices.ContainsFunc(c.Files, func(f File) bool { return f.Source.Path == target })
}
