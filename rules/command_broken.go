package rules

import (
	"slices"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/commands"
	"github.com/agentpack/agentpack/internal/refs/paths"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/toolchain"
	"github.com/agentpack/agentpack/lint"
)

func commandBroken() *lint.Rule {
	return &lint.Rule{
		Name:     "command-broken",
		Summary:  "A command is not valid shell, or names a script, target, package or path that does not exist",
		Severity: lint.Error,
		Check:    checkCommands,
	}
}

type commandsKey struct{ *lint.Document }

// judgeCommands is shared with path-missing, which leaves a broken command's path to this rule.
func judgeCommands(pass *lint.Pass, doc *lint.Document) commands.Verdict {
	verdict, _ := project.Memo(pass.Project, commandsKey{doc}, func() (commands.Verdict, error) {
		if doc.Role == lint.State {
			return commands.JudgeCard(pass.Project, pack.ReadCard(doc.Document)), nil
		}
		return commands.Judge(pass.Project, doc.Document, doc.Names), nil
	})
	return verdict
}

func checkCommands(pass *lint.Pass) {
	var problems []commands.Problem
	var manifests []string
	for _, doc := range pass.Documents() {
		if pass.Selected(doc.Path) && doc.Role != lint.Decisions { // the log speaks of the past
			verdict := judgeCommands(pass, doc)
			problems, manifests = append(problems, verdict.Problems...), append(manifests, verdict.Manifests...)
		}
	}
	slices.Sort(manifests)
	for _, name := range slices.Compact(manifests) {
		if cause := toolchain.Unreadable(pass.Project, name); cause != "" {
			reason := "the commands that " + name + " defines are not checked until it can be read: " + cause
			pass.Skip(display.Line(reason))
		}
	}
	problems, err := commands.WithoutIgnored(pass.Project, problems)
	if err != nil {
		pass.Fail(err)
		return
	}
	var dead []paths.Dead
	if len(problems) > 0 {
		verdict, _ := deadPaths(pass) // path-missing reports its failure
		dead = verdict.Dead
	}
	for _, problem := range problems {
		d := commandFinding(problem)
		for _, path := range dead {
			if path.Removal != nil && path.Doc.File == problem.File && path.Range.Overlaps(problem.Range) {
				d.Fixes = nil            // git knows better than a guess by spelling
				path.Repair.Sure = false // the command may be out of date in more ways
				explainDeadPath(&d, path)
			}
		}
		pass.Report(d)
	}
}

func commandFinding(problem commands.Problem) lint.Diagnostic {
	d := lint.Diagnostic{File: problem.File, Range: problem.Range, Message: problem.Message, Help: problem.Help}
	if problem.Mild {
		d.Severity = lint.Warning
	}
	// The nearest name is a guess, so a person picks it and --fix does not.
	if problem.Replacement != "" {
		d.Fixes = []lint.Fix{{
			Title: "Change to " + problem.Replacement,
			File:  problem.File,
			Edits: []source.Edit{{Range: problem.Replaced, Text: problem.Replacement}},
		}}
	}
	return d
}
