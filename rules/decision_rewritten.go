package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

// A finding quotes this many blocks of each text, and this many characters of each block.
const quotedBlocks, quotedLength = 8, 160

func decisionRewritten() *lint.Rule {
	return &lint.Rule{
		Name:         "decision-rewritten",
		Summary:      "A sealed decision was changed or removed",
		Severity:     lint.Error,
		NeedsHandoff: true,
		Guarded:      true,
		Config:       baseSettings,
		Check: func(pass *lint.Pass) {
			p := pass.Project
			h := openHistory(pass, logOrArchive(pass))
			if h == nil {
				return
			}
			if gap := h.LogUnavailable(); gap != nil {
				pass.Skip(gap.Reason)
				return
			}
			log, err := pack.LoadLog(p, p.DecisionsPath())
			if err != nil && !project.IsAbsent(err) {
				pass.Skip(err.Error()) // reported as not-utf8, or as a file that cannot be read
				return
			}
			rewrites, err := h.Rewrites(p)
			switch {
			case err != nil:
				pass.Fail(err)
			case log == nil && len(rewrites) > 0:
				pass.Report(removedLog(p.DecisionsPath(), rewrites))
			default:
				for _, rewrite := range rewrites {
					pass.Report(rewrittenEntry(log, rewrite))
				}
			}
		},
	}
}

// logOrArchive returns the log, unless the run is about one of its archives.
func logOrArchive(pass *lint.Pass) string {
	log := pass.Project.DecisionsPath()
	if i := slices.IndexFunc(pass.Paths, func(name string) bool { return pack.IsArchive(log, name) }); i >= 0 {
		return pass.Paths[i]
	}
	return log
}

func changedWhere(rewrite history.Rewrite) string {
	if rewrite.ChangedIn == nil {
		return "in the working tree"
	}
	return "in " + shortID(rewrite.ChangedIn)
}

func rewrittenEntry(log *pack.Log, rewrite history.Rewrite) lint.Diagnostic {
	name := display.Shorten(rewrite.Sealed.Name(), quotedLength)
	removed, added := rewrite.Difference()
	for i := range min(len(removed), len(added)) {
		removed[i], added[i] = fromDifference(removed[i], added[i])
	}
	finding := lint.Diagnostic{
		File: log.Doc.File, Range: opening(log.Doc),
		Message: fmt.Sprintf("the decision %q, sealed in %s, was removed %s", name, shortID(rewrite.SealedIn), changedWhere(rewrite)),
		Details: slices.Concat(quoted("was: ", removed), quoted("now: ", added)),
		Help: "restore its text, and record a change of mind with `agentpack decide --supersedes`; " +
			"if the edit must stay (a typo, a secret), record it with `agentpack decide --amends`",
	}
	original := rewrite.Sealed.Doc.Slice(rewrite.Sealed.Range)
	edit := reinsertion(log, rewrite.Sealed, original)
	if present := rewrite.Present; present != nil {
		finding.File, finding.Range, edit = present.Doc.File, present.Head, source.Edit{Range: present.Range, Text: original}
		finding.Message = fmt.Sprintf("the decision %q, sealed in %s, was changed %s: %s", name, shortID(rewrite.SealedIn), changedWhere(rewrite), gist(removed, added))
	}
	edit.Text = finding.File.WithNewlines(edit.Text)
	finding.Fixes = restoration(finding.File, edit)
	return finding
}

// reinsertion puts a row back below the last row, and any other entry at the end.
func reinsertion(log *pack.Log, sealed *pack.Entry, text string) source.Edit {
	for _, entry := range slices.Backward(log.Entries) {
		if sealed.Kind == pack.Row && entry.Kind == pack.Row {
			return source.Insert(entry.Range.End, "\n"+text)
		}
	}
	if !strings.HasSuffix(log.Doc.Text, "\n") {
		text = "\n" + text
	}
	return source.Insert(len(log.Doc.Text), "\n"+text+"\n")
}

// restoration is never safe: the edit may be the one that was wanted. A leaked
// secret is not offered back.
func restoration(file *source.File, edit source.Edit) []lint.Fix {
	if len(secret.Find(edit.Text)) > 0 {
		return nil
	}
	return []lint.Fix{{Title: "Restore the sealed text", File: file, Edits: []source.Edit{edit}}}
}

// removedLog is one finding, however many entries went with the file.
func removedLog(name string, rewrites []history.Rewrite) lint.Diagnostic {
	var names []string
	for _, rewrite := range rewrites {
		names = append(names, rewrite.Sealed.Name())
	}
	last := rewrites[len(rewrites)-1]
	from := "HEAD"
	if last.ChangedIn != nil {
		from = shortID(last.ChangedIn) + "^"
	}
	return lint.Diagnostic{
		File:    source.New(name, ""),
		Message: fmt.Sprintf("the log was removed %s, with %s", changedWhere(last), display.Count(len(rewrites), "sealed decision")),
		Details: quoted("was: ", names),
		Help:    fmt.Sprintf("put it back (`git show %s:%s` prints it); if it has moved, set decisions.path", from, name),
	}
}

// fromDifference drops a long common start, so that the change is in the part that is quoted.
func fromDifference(before, after string) (string, string) {
	const context = quotedLength / 4
	a, b := []rune(secret.Redact(before)), []rune(secret.Redact(after)) // a cut secret would not be recognised
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same < 2*context {
		return before, after
	}
	return "…" + string(a[same-context:]), "…" + string(b[same-context:])
}

func gist(removed, added []string) string {
	first := func(blocks []string) string {
		return fmt.Sprintf("%q", display.Shorten(blocks[0], quotedLength))
	}
	switch {
	case len(removed) == 0:
		return first(added) + " was added"
	case len(added) == 0:
		return first(removed) + " is gone"
	}
	return first(removed) + " became " + first(added)
}

func quoted(label string, blocks []string) []string {
	var lines []string
	for _, block := range blocks[:min(len(blocks), quotedBlocks)] {
		lines = append(lines, label+display.Shorten(block, quotedLength))
	}
	if rest := len(blocks) - quotedBlocks; rest > 0 {
		lines = append(lines, fmt.Sprintf("%s… and %d more", label, rest))
	}
	return lines
}
