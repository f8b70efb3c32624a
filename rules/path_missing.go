package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/commands"
	"github.com/agentpack/agentpack/internal/refs/paths"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func pathMissing() *lint.Rule {
	return &lint.Rule{
		Name:     "path-missing",
		Summary:  "A path or a relative link names nothing",
		Severity: lint.Warning,
		Fixable:  true,
		Check:    checkPaths,
	}
}

type deadPathsKey struct{ ofRun *lint.Document } // each run loads its documents anew

// deadPaths is shared with command-broken, which tells what became of a command's missing path.
func deadPaths(pass *lint.Pass) (paths.Verdict, error) {
	if len(pass.Documents()) == 0 {
		return paths.Verdict{}, nil
	}
	return project.Memo(pass.Project, deadPathsKey{pass.Documents()[0]}, func() (paths.Verdict, error) {
		var docs []*paths.Document
		for _, doc := range pass.Documents() {
			if doc.Role != lint.Decisions && pass.Selected(doc.Path) {
				docs = append(docs, scopeForPaths(pass.Project, doc))
			}
		}
		return paths.Check(pass.Project, docs)
	})
}

func checkPaths(pass *lint.Pass) {
	verdict, err := deadPaths(pass)
	if err != nil {
		pass.Fail(err)
	}
	if verdict.Unproven {
		pass.Skip("this clone lacks the history that shows which bare names and short paths were removed; " +
			"run `git fetch --unshallow` to check those too")
	}
	for _, dead := range verdict.Dead {
		if !isPackFile(pass.Project, dead.Place()) && !isInBrokenCommand(pass, dead) {
			d := deadPathFinding(dead)
			// History plays no part, so that a shallow clone has the same errors. A section
			// such as "Project structure" was not written to be held to this.
			if dead.Plain && dead.InOwnMap {
				d.Severity = lint.Error
			}
			pass.Report(d)
		}
	}
}

func scopeForPaths(p *project.Project, doc *lint.Document) *paths.Document {
	scoped := &paths.Document{Document: doc.Document, Names: doc.Names}
	if doc.Role != lint.State {
		for _, part := range pack.ReadAgents(doc.Document).All(pack.DirectoryMap) {
			// Before `init`, a section has our title only by chance, and was not written to our rules.
			if scoped.Maps = append(scoped.Maps, part.Body); part.Exact && !p.IsFirstSight() {
				scoped.Own = append(scoped.Own, part.Body)
			}
		}
		return scoped
	}
	card := pack.ReadCard(doc.Document)
	for _, part := range card.Parts {
		// These speak of the past or the future. The last test's command and directory are command-broken's.
		notPresent := []pack.Section{pack.Workspace, pack.CurrentDiff, pack.LastTest, pack.NextSteps}
		if slices.Contains(notPresent, part.Section) {
			scoped.Skip = append(scoped.Skip, part.Body)
		}
	}
	if card.Status().Ended() {
		scoped.Skip = []source.Range{{End: len(doc.Text)}}
	}
	return scoped
}

// isPackFile leaves the pack's own files to file-missing. A team's folders come with their first file.
func isPackFile(p *project.Project, place string) bool {
	own := append(lint.PackFiles(p), path.Dir(p.StatePath()))
	if p.Config.Team {
		own = append(own, p.TasksDir(), p.DecisionsDir())
	}
	return p.Config.Handoff && slices.Contains(own, place)
}

// isInBrokenCommand reports whether command-broken reports the text around a dead path.
func isInBrokenCommand(pass *lint.Pass, dead paths.Dead) bool {
	i := slices.IndexFunc(pass.Documents(), func(doc *lint.Document) bool { return doc.Document == dead.Doc.Document })
	return slices.ContainsFunc(judgeCommands(pass, pass.Documents()[i]).Problems, func(problem commands.Problem) bool {
		return problem.Range.Overlaps(dead.Range)
	})
}

func deadPathFinding(dead paths.Dead) lint.Diagnostic {
	d := lint.Diagnostic{
		File:    dead.Doc.File,
		Range:   dead.Range,
		Message: fmt.Sprintf("%q does not exist", dead.Path),
		Help:    "correct the path or drop the mention; if a tool writes it, list it in .gitignore",
	}
	if dead.Form == paths.Link {
		d.Message = fmt.Sprintf("the link to %q leads to nothing", dead.Path)
	}
	explainDeadPath(&d, dead)
	return d
}

// explainDeadPath adds what git knows of the path, and the repair.
func explainDeadPath(d *lint.Diagnostic, dead paths.Dead) {
	if removal := dead.Removal; removal != nil {
		when := "by a change that is not committed"
		if removal.Commit != "" {
			when = fmt.Sprintf("in %s (%s, %q)", git.ShortID(removal.Commit), removal.Date, removal.Subject)
		}
		d.Details = []string{fmt.Sprintf("%q was removed %s", removal.Path, when)}
		d.Help = "name what took its place, or drop the mention"
	}
	repair := dead.Repair
	switch repair.Cause {
	case paths.WrongCase:
		d.Help = fmt.Sprintf("the letter case differs: it is %q", repair.Path)
	case paths.Renamed:
		d.Help = fmt.Sprintf("git shows that it was renamed to %q", repair.Path)
	case paths.Namesake:
		d.Help = fmt.Sprintf("did you mean %q?", cmp.Or(repair.Text, repair.Path))
	}
	if repair.Text != "" {
		d.Fixes = []lint.Fix{{
			Title: "Change to " + repair.Text,
			Safe:  repair.Sure,
			File:  dead.Doc.File,
			Edits: []source.Edit{{Range: dead.Range, Text: repair.Text}},
		}}
	}
}
