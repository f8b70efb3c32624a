package rules

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/lint"
)

// lintWith runs every rule, and holds each finding to what all rules promise.
func lintWith(t *testing.T, repo *testrepo.Repo, options lint.Options) *lint.Result {
	t.Helper()
	if options.Now.IsZero() {
		options.Now = testrepo.Now()
	}
	result, err := lint.Run(repo.Project(), All(), options)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Failures) > 0 {
		t.Fatalf("lint failed: %v", result.Failures)
	}
	for _, d := range result.Findings {
		if d.Message == "" || d.Help == "" || strings.Contains(d.Message+d.Help, "\n") {
			t.Errorf("%s needs a message and a help, each of one line: %q, %q", d.Rule, d.Message, d.Help)
		}
		if d.Range.Start < 0 || d.Range.Len() < 0 || d.Range.End > len(d.File.Text) {
			t.Fatalf("%s: range %v is outside %s", d.Rule, d.Range, d.File.Path)
		}
		if _, safe := d.SafeFix(); safe && !ruleNamed(d.Rule).Fixable {
			t.Errorf("%s offers a safe fix but is not declared Fixable", d.Rule)
		}
		if slices.ContainsFunc(d.Fixes, func(fix lint.Fix) bool { return fix.Title == "" || fix.File == nil || len(fix.Edits) == 0 }) {
			t.Errorf("%s offers a fix without a title, a file or an edit", d.Rule)
		}
	}
	return result
}

func ruleNamed(name string) *lint.Rule { return All()[slices.Index(lint.Names(All()), name)] }

// only keeps the findings of one rule.
func only(result *lint.Result, rule string) []lint.Diagnostic {
	if !slices.Contains(lint.Names(All()), rule) {
		panic("no rule is named " + rule)
	}
	return slices.DeleteFunc(slices.Clone(result.Findings), func(d lint.Diagnostic) bool { return d.Rule != rule })
}

// findings lints the repository and returns what one rule found. A rule that was
// skipped found nothing too, so that fails the test.
func findings(t *testing.T, repo *testrepo.Repo, rule string) []lint.Diagnostic {
	t.Helper()
	result := lintWith(t, repo, lint.Options{})
	for _, skip := range result.Skipped {
		if skip.Rule == rule {
			t.Fatalf("%s did not run: %s", rule, skip.Reason)
		}
	}
	return only(result, rule)
}

// expect checks a rule's findings against one substring each of their descriptions.
// With no substrings, the rule must be quiet.
func expect(t *testing.T, repo *testrepo.Repo, rule string, want ...string) []lint.Diagnostic {
	t.Helper()
	found := findings(t, repo, rule)
	got := describeAll(found)
	if !slices.EqualFunc(got, want, strings.Contains) {
		t.Fatalf("%s:\n got: %s\nwant: %s", rule, strings.Join(got, "\n      "), strings.Join(want, "\n      "))
	}
	return found
}

// describeAll gives each finding as `FILE:LINE SEVERITY RULE «underlined» message; help; details`.
func describeAll(found []lint.Diagnostic) []string {
	var lines []string
	for _, d := range found {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s «%s» %s", d.File.Path, d.File.LineNumber(d.Range.Start), d.Severity, d.Rule,
			d.File.Slice(d.Range), strings.Join(append([]string{d.Message, d.Help}, d.Details...), "; ")))
	}
	return lines
}

// applyFix writes a fix into the repository.
func applyFix(repo *testrepo.Repo, fix lint.Fix) {
	repo.Write(testrepo.Files{fix.File.Path: source.Apply(fix.File.Text, fix.Edits)})
}
