package commands

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// Problem is a command that would not do what its document says.
type Problem struct {
	File          *source.File
	Range         source.Range // the simple command
	Message, Help string
	// Mild is set if the fault is likely and not certain to matter: the command
	// works in another folder, may only show how to enter a folder or run one test, names a path
	// of which no part is here, or may be the oddly named binary of a dependency.
	Mild bool
	// Replacement, if set, is a guess at the right text for Replaced.
	Replaced    source.Range
	Replacement string

	paths    []string // it is no problem if git ignores one of these
	lockedTo string
}

// Verdict is what is known of a document's commands.
type Verdict struct {
	Problems  []Problem // pass them through WithoutIgnored
	Manifests []string  // those that were asked: one that cannot be read leaves commands unjudged
}

// Broken returns the problems that Judge finds.
func Broken(p *project.Project, doc *markdown.Document, names []string) []Problem {
	return Judge(p, doc, names).Problems
}

// Judge finds the commands of an instruction file that are not valid shell or
// that name what does not exist. names are the paths that agents reach the file by.
func Judge(p *project.Project, doc *markdown.Document, names []string) Verdict {
	c := newChecker(p, doc, names, folder.run)
	problems := c.check()
	for _, written := range c.labelled {
		problems = append(problems, syntaxProblems(doc, shell.Read(doc, written.Range).Lines)...)
	}
	for _, s := range c.snippets {
		if !s.isShell {
			continue
		}
		for _, problem := range syntaxProblems(doc, s.Lines) {
			if !c.isLabelled(problem.Range) && isMeantAsShell(doc, problem.Range) {
				problems = append(problems, problem)
			}
		}
	}
	return Verdict{problems, c.consulted}
}

// JudgeCard judges the last passing test, in its own Directory and with no excuses.
func JudgeCard(p *project.Project, card *pack.Card) Verdict {
	written, ok := card.TestCommand()
	if !ok || !shell.IsMeantAsCommand(written.Text) {
		return Verdict{}
	}
	doc := card.Doc
	r := written.Range
	if block := blockOf(doc, r); block.Kind == markdown.Code {
		r = block.Range
	}
	s := snippet{Snippet: shell.Read(doc, r)}
	problems := syntaxProblems(doc, s.Lines)
	dir, dirRange := card.TestDirectory()
	if len(pack.Blanks(doc, doc.LineAt(dirRange.Start))) > 0 {
		return Verdict{Problems: problems}
	}
	w := walker{p: p, file: doc.File, judge: folder.run, exact: true}
	start := Word{Text: dir, Range: dirRange, Literal: !strings.HasPrefix(dir, "~") && !strings.ContainsAny(dir, "$%")}
	missing := folder{p: p, dir: p.PackDir}.inside([]Word{start}, func(f folder) *fault {
		dead, _ := w.walk(s, []string{f.dir})
		for _, d := range dead {
			problems = append(problems, w.problem(s, d))
		}
		return nil
	})
	if missing != nil && !strings.Contains(dir, " ") { // with a space it is a description
		problems = append(problems, Problem{File: doc.File, Range: dirRange, Message: missing.message,
			paths: []string{missing.path},
			Help:  "give the folder that the test runs in, from the pack's root, or run `agentpack handoff`"})
	}
	return Verdict{problems, w.consulted}
}

// WithoutIgnored drops the problems that are about files which git ignores,
// such as build output.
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

// likeliest picks the fault to show: the one from the folder that was most likely meant.
func (d deadCall) likeliest() *fault {
	i := slices.IndexFunc(d.faults, func(f *fault) bool { return f.anchored && !f.doubtful })
	if i < 0 {
		i = slices.IndexFunc(d.faults, func(f *fault) bool { return !f.doubtful })
	}
	return d.faults[max(i, 0)]
}

func (w *walker) problem(s snippet, d deadCall) Problem {
	shown, words := d.likeliest(), s.Calls[d.index].Words
	command := source.Range{Start: words[0].Range.Start, End: words[len(words)-1].Range.End}
	problem := Problem{File: w.file, Range: command, Message: shown.message, Help: shown.advice}
	problem.lockedTo = shown.lockedTo
	if near := shown.nearest(w.p); near != "" {
		problem.Help = `did you mean "` + near + `"?`
		if w.file.Slice(shown.word.Range) == shown.word.Text && !strings.ContainsAny(near, " `'\"$;&|<>()") {
			problem.Replaced, problem.Replacement = shown.word.Range, near
		}
	}
	for _, f := range d.faults {
		problem.paths = appendNew(problem.paths, f.path)
	}
	return problem
}
