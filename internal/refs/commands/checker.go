// Package commands judges the commands that documents give against what the
// repository defines. It never runs anything.
//
// Take `npm run dev` in web/AGENTS.md. It may be meant for web/ or for the root,
// so the walker tries it in both. The resolver for npm looks for the script in
// each folder's package.json, and gives a fault where it is certainly absent. If
// every folder gives one, the call is dead. The excuses then ask whether the
// document really tells anyone to run it; what is left is a Problem.
//
// To add a tool, write a file like task.go and add its case to resolverFor.
package commands

import (
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/source"
)

// checker judges the commands of one instruction file.
type checker struct {
	*instructions
	walker
	doc    *markdown.Document
	homes  []string // the folders that the file is in
	starts []string // those and the folders above them
}

func newChecker(p *project.Project, doc *markdown.Document, names []string, judge judge) *checker {
	c := &checker{instructions: new(instructions), walker: walker{p: p, file: doc.File, judge: judge}, doc: doc}
	if inPack, _ := p.InPack(doc.Path); !prose.IsTemplate(inPack) {
		c.instructions = readInstructions(doc)
	}
	for _, name := range names {
		// A file in .github or .claude speaks for the folder above.
		home := path.Dir(name)
		if inList(".github .claude .gemini .codex", path.Base(home)) {
			home = path.Dir(home)
		}
		c.homes, c.starts = appendNew(c.homes, home), union(c.starts, project.Upward(home))
	}
	return c
}

func (c *checker) check() (problems []Problem) {
	lostUnder := map[int]bool{} // the headings under which a cd led to some other project
	for _, s := range c.snippets {
		heading := blockOf(c.doc, s.Range).Heading
		starts := c.starts
		if c.isDeclared(s.Range) {
			starts = []string{c.p.PackDir}
		}
		dead, lost := c.walk(s, starts)
		if len(dead) > 0 {
			// Reading prose costs more than a look-up, so it comes second.
			if wider := c.withNamedFolders(starts, s, dead); len(wider) > len(starts) {
				dead, _ = c.walk(s, wider)
			}
		}
		for _, d := range dead {
			isElsewhere := lostUnder[heading] && !c.isDeclared(s.Calls[d.index].Range)
			if problem, ok := c.weigh(s, d); ok && !isElsewhere {
				problems = append(problems, problem)
			}
		}
		lostUnder[heading] = lostUnder[heading] || lost
	}
	return problems
}

func (c *checker) withNamedFolders(starts []string, s snippet, dead []deadCall) []string {
	starts = slices.Clone(starts)
	for _, d := range dead {
		for _, name := range prose.Folders(c.doc, s.Calls[d.index].Range) {
			for _, base := range c.starts {
				if dir := path.Join(base, name); len(starts) < maxPlaces && c.p.Kind(dir) == project.Dir {
					starts = appendNew(starts, dir)
				}
			}
		}
	}
	return starts
}

// isDeclared reports whether a command is one of the pack's own Install, Test,
// Check and Run, which an agent will type just as it stands.
func (c *checker) isDeclared(r source.Range) bool {
	return c.isLabelled(r) && slices.Contains(c.homes, c.p.PackDir)
}
