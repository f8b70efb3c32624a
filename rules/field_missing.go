package rules

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/lint"
)

func fieldMissing() *lint.Rule {
	return &lint.Rule{
		Name:         "field-missing",
		Summary:      "The last passing test lacks its command, directory, result or time",
		Severity:     lint.Error,
		NeedsHandoff: true,
		CheckFile:    onCards(checkTestFields),
	}
}

func checkTestFields(pass *lint.Pass, card *pack.Card) {
	part, ok := card.Find(pack.LastTest)
	if !ok || !card.HasContent(part) {
		return // section-missing says so
	}
	finding := lint.Diagnostic{File: card.Doc.File, Range: part.Heading.Range}
	if card.NoTestYet() {
		// A team's tests are in its branches' cards, so its STATE.md may never hold a task.
		isIdle := pass.Project.Config.Team && (card.Status() != pack.Open || !isCurrent(pass, card))
		if isIdle || hasNothingToTest(pass.Project, card) {
			return
		}
		finding.Severity = lint.Warning
		finding.Message = "no test has passed yet, so the next agent has nothing to check the work against"
		finding.Help = "run `agentpack handoff` once there is a test; it records the run"
		pass.Report(finding)
		return
	}
	fields := card.Fields(part)
	var missing []string
	for _, field := range pack.RequiredTestFields() {
		if !fields.Has(field) {
			missing = append(missing, field.Label(card.Language))
		}
	}
	if len(missing) > 0 {
		finding.Message = "the last passing test lacks " + strings.Join(missing, ", ")
		finding.Help = "add a line such as `- " + missing[0] + card.Language.Colon() +
			"…` for each, or run `agentpack handoff`"
		pass.Report(finding)
	}
}

// hasNothingToTest reports whether the tool wrote the card before any work was done, as `start` does.
func hasNothingToTest(p *project.Project, card *pack.Card) bool {
	facts := pack.ReadFacts(card)
	isWork := func(line pack.DiffLine) bool { return p.IsWork(p.Config, p.FromPack(line.Path)) }
	tellsOfWork := len(card.Items(pack.DoNotRedo)) > 0 || slices.ContainsFunc(pack.ReadDiff(card), isWork)
	return facts.HasWork && facts.Attempt == nil && !tellsOfWork
}

// isCurrent tells this branch's card from the default branch's, which only a handoff there can mend.
func isCurrent(pass *lint.Pass, card *pack.Card) bool {
	file, _ := history.FindCard(pass.Project, pass.Base) // the run reports that it cannot be found
	target, _ := pass.Project.Resolve(file.Path)
	return file.Path != "" && target == card.Doc.Path
}
