package lint_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
	"github.com/agentpack/agentpack/lint"
)

// replacing is a rule that reports each occurrence of old and offers to replace it.
func replacing(old, text string, safe bool) *lint.Rule {
	return &lint.Rule{Name: "has-" + old, Severity: lint.Error, CheckFile: func(pass *lint.Pass, doc *lint.Document) {
		for i := range len(doc.Text) {
			if at := (source.Range{Start: i, End: i + len(old)}); strings.HasPrefix(doc.Text[i:], old) {
				fix := lint.Fix{Title: old, Safe: safe, File: doc.File, Edits: []source.Edit{{Range: at, Text: text}}}
				pass.Report(lint.Diagnostic{File: doc.File, Range: at, Fixes: []lint.Fix{fix}})
			}
		}
	}}
}

func TestFixes(t *testing.T) {
	t.Parallel()
	guard := replacing("stale", "", false)
	guard.Guarded = true
	failing := &lint.Rule{Name: "failing", Check: func(*lint.Pass) { panic("a bug") }}
	for _, c := range []struct {
		name, text, want string
		rules            []*lint.Rule
	}{
		{"all at once", "a x a", "bb x bb", []*lint.Rule{replacing("a", "bb", true)}},
		{"unsafe", "a", "a", []*lint.Rule{replacing("a", "b", false)}},
		{"the first of two that overlap", "abc", "Xc", []*lint.Rule{replacing("bc", "Y", true), replacing("ab", "X", true)}},
		{"one uncovers another", "a", "c", []*lint.Rule{replacing("a", "b", true), replacing("b", "c", true)}},
		{"two undo each other", "a", "a", []*lint.Rule{replacing("a", "b", true), replacing("b", "a", true)}},
		{"a guarded rule reports on the file", "stale x", "stale x", []*lint.Rule{guard, replacing("x", "y", true)}},
		{"a guarded rule is content", "fresh x", "fresh y", []*lint.Rule{guard, replacing("x", "y", true)}},
		{"a rule failed", "x", "x", []*lint.Rule{failing, replacing("x", "y", true)}},
	} {
		t.Run(c.name, func(t *testing.T) {
			repo := testrepo.Plain(t, testrepo.Files{testrepo.Agents: c.text})
			changes, err := lint.Fixes(repo.Project(), c.rules, lint.Options{})
			got := c.text
			for _, change := range changes {
				got = change.New
			}
			if err != nil || got != c.want || len(changes) > 0 && got == c.text {
				t.Errorf("got %+v, %v; want %q", changes, err, c.want)
			}
			if repo.Read(testrepo.Agents) != c.text {
				t.Error("the file was written")
			}
		})
	}
}

func TestFixesKeepEveryOtherByte(t *testing.T) {
	t.Parallel()
	p := testrepo.Plain(t, nil).Project()
	seeded.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"bad", "\r\n", "\n", " ", "潮", "🌊", source.BOM}), 0, 12).Draw(t, "pieces")
		text := "bad" + strings.Join(pieces, "")
		view := p.WithBuffers(map[string]string{testrepo.Agents: text})
		changes, err := lint.Fixes(view, []*lint.Rule{replacing("bad", "right", true)}, lint.Options{})
		if err != nil || len(changes) != 1 || changes[0].Old != text || changes[0].New != strings.ReplaceAll(text, "bad", "right") {
			t.Fatalf("got %+v, %v", changes, err)
		}
	})
}
