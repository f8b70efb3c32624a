package command

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/command/manifest"
	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/mention"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// Problem is a command that would not do what its document says.
type Problem struct {
	File          *source.File
	Range         source.Range // the simple command
	Message, Help string
	// Mild is set if the fault is likely and not certain to matter: the command
	// works in another folder, only shows how to run one test file, or may be the
	// oddly named binary of a dependency.
	Mild bool
	// Replacement, if set, is a guess at the right text for Replaced.
	Replaced    source.Range
	Replacement string

	paths    []string // it is no problem if git ignores one of these
	lockedTo string
}

// Broken returns the commands of an instruction file that are not valid shell
// or that name what does not exist. names are the paths that agents reach the
// file by. Pass the result through WithoutIgnored.
func Broken(p *project.Project, doc *markdown.Document, names []string) []Problem {
	c := newChecker(p, doc, names, folder.run)
	problems := c.check()
	for _, s := range c.snippets {
		for _, line := range s.invalid {
			if c.isMeantAsShell(s, line) {
				problems = append(problems, line.problem(doc.File))
			}
		}
	}
	return problems
}

// BrokenInCard judges the last passing test, in its own Directory and with no excuses.
func BrokenInCard(p *project.Project, card *handoff.Card) []Problem {
	written, ok := card.TestCommand()
	if !ok || !IsMeantAsCommand(written.Text) {
		return nil
	}
	doc := card.Doc
	block := &doc.Blocks[doc.BlockAt(written.Range.Start)]
	lines := linesOf(block, written.Range)
	if block.Kind == markdown.Code {
		lines = block.Lines
	}
	s := readSnippet(doc, lines, block.Kind == markdown.Code)
	if _, err := Split(written.Text); err != nil && len(s.invalid) > 0 {
		return []Problem{s.invalid[0].problem(doc.File)}
	}
	var problems []Problem
	dir, dirRange := card.TestDirectory()
	if len(handoff.Blanks(doc, doc.LineAt(dirRange.Start))) > 0 {
		return nil
	}
	missing := folder{p, p.PackDir}.inside([]Word{{Text: dir, Range: dirRange, Literal: true}}, func(f folder) *fault {
		dead, _ := walker{p, doc.File, folder.run, true}.walk(s, []string{f.dir})
		for _, d := range dead {
			problems = append(problems, d.problem(doc.File, s))
		}
		return nil
	})
	if missing != nil && !strings.Contains(dir, " ") { // with a space it is a description
		problems = append(problems, Problem{File: doc.File, Range: dirRange, Message: missing.message, paths: []string{missing.path},
			Help: "give the folder that the test runs in, from the pack's root, or run `agentpack handoff`"})
	}
	return problems
}

// IsMeantAsCommand is IsRunnable that also takes invalid shell if it starts
// with a known tool: that is a broken command, not prose.
func IsMeantAsCommand(text string) bool {
	if _, err := parse(text); err != nil {
		return startsWithTool(text)
	}
	return IsRunnable(text)
}

func startsWithTool(text string) bool {
	words := strings.Fields(text)
	return len(words) > 1 && !isProseWord(words[1]) && (resolverFor(words[0]) != nil || words[0] == "cd" || strings.HasPrefix(words[0], "./"))
}

// WithoutIgnored drops the problems that are about files which git ignores,
// such as build output. It starts git once, and only if there is a need.
func WithoutIgnored(p *project.Project, problems []Problem) ([]Problem, error) {
	var paths []string
	for i, problem := range problems {
		problems[i].paths = nil
		for _, name := range problem.paths {
			if target, err := p.Resolve(name); err == nil && p.Kind(target) == project.Missing {
				problems[i].paths, paths = append(problems[i].paths, target), append(paths, target)
			}
		}
	}
	ignored, err := p.Ignored(paths...)
	return slices.DeleteFunc(problems, func(problem Problem) bool {
		return slices.ContainsFunc(problem.paths, func(name string) bool { return ignored[name] })
	}), err
}

func (line invalidLine) problem(file *source.File) Problem {
	return Problem{File: file, Range: file.Trim(line.Range), Message: "this is not valid shell: " + line.reason,
		Help: "write it as you would type it, and put any remark after a `#`"}
}

// telling picks the fault to show: the first that is not merely a missing manifest.
func (d deadCall) telling() *fault {
	return d.faults[max(slices.IndexFunc(d.faults, func(f *fault) bool { return !f.doubtful }), 0)]
}

func (d deadCall) problem(file *source.File, s snippet) Problem {
	shown, words := d.telling(), s.calls[d.index].Words
	problem := Problem{File: file, Range: source.Range{Start: words[0].Range.Start, End: words[len(words)-1].Range.End},
		Message: shown.message, Help: shown.advice, lockedTo: shown.lockedTo}
	if near := shown.nearest(); near != "" {
		problem.Help = `did you mean "` + near + `"?`
		if file.Slice(shown.word.Range) == shown.word.Text && !strings.ContainsAny(near, " `'\"$;&|<>()") {
			problem.Replaced, problem.Replacement = shown.word.Range, near
		}
	}
	for _, f := range d.faults {
		problem.paths = appendNew(problem.paths, f.path)
	}
	return problem
}

// checker judges the commands of one instruction file.
type checker struct {
	*instructions
	walker
	doc    *markdown.Document
	homes  []string // the folders that the file is in
	starts []string // those and the folders above them
}

func newChecker(p *project.Project, doc *markdown.Document, names []string, judge func(folder, []Word) *fault) *checker {
	c := &checker{instructions: new(instructions), walker: walker{p: p, file: doc.File, judge: judge}, doc: doc}
	if inPack, _ := p.InPack(doc.Path); !mention.IsTemplate(inPack) {
		c.instructions = readInstructions(p, doc)
	}
	for _, name := range names {
		// A file in .github or .claude speaks for the folder above.
		home := path.Dir(name)
		if inList(".github .claude .gemini .codex", path.Base(home)) {
			home = path.Dir(home)
		}
		c.homes, c.starts = appendNew(c.homes, home), union(c.starts, manifest.Upward(home))
	}
	return c
}

func (c *checker) check() (problems []Problem) {
	lostUnder := markdown.None - 1 // the heading under which a cd led to some other project
	for _, s := range c.snippets {
		heading := c.doc.Blocks[c.doc.BlockAt(s.Range.Start)].Heading
		dead, lost := c.walk(s, c.starts)
		if len(dead) > 0 {
			// Reading prose costs more than a look-up, so it comes second.
			dead, _ = c.walk(s, c.withNamedFolders(s, dead))
		}
		for _, d := range dead {
			if problem, ok := c.weigh(s, d); ok && (heading != lostUnder || c.isDeclared(s.calls[d.index].Range)) {
				problems = append(problems, problem)
			}
		}
		if lost {
			lostUnder = heading
		}
	}
	return problems
}

func (c *checker) withNamedFolders(s snippet, dead []deadCall) []string {
	starts := slices.Clone(c.starts)
	for _, d := range dead {
		for _, name := range mention.Folders(c.doc, s.calls[d.index].Range) {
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

func (c *checker) isMeantAsShell(s snippet, line invalidLine) bool {
	text := strings.TrimSpace(c.doc.Slice(line.Range))
	text = text[promptLength(text):]
	return (s.isShell || c.isLabelled(line.Range)) && startsWithTool(text) && !strings.ContainsAny(text, "<[…") && !strings.Contains(text, "...") &&
		mention.StanceOf(c.doc, line.Range) == mention.Asserted
}
