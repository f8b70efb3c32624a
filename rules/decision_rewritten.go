package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/history/seal"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/shell"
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
		Check:        checkRewrites,
	}
}

func checkRewrites(pass *lint.Pass) {
	p := pass.Project
	if !isAboutLog(pass) || history.NeverHadPack(p, pass.Base) {
		return
	}
	sealed, err := seal.Open(p, pass.Base)
	if !wasRead(pass, err) || !sealed.Settings.Handoff {
		return
	}
	if gap := sealed.LogUnavailable(); gap != nil {
		pass.Skip(gap.Reason)
		return
	}
	rewrites, err := sealed.Rewrites(p)
	if err != nil {
		pass.Skip(err.Error()) // reported as not-utf8, or as a file that cannot be read
		return
	}
	log, _ := pack.LoadLog(p, p.DecisionsPath()) // nil for a folder, and for a log that is gone
	var goneWithLog []seal.Rewrite
	for _, rewrite := range rewrites {
		switch {
		case rewrite.Present != nil:
			pass.Report(rewrittenEntry(rewrite, rewrite.Present.Doc.File))
		case rewrite.Sealed.OwnFile:
			reportRemovedFile(pass, rewrite)
		case log != nil:
			pass.Report(removedEntry(rewrite, log))
		case rewrite.Removed:
			goneWithLog = append(goneWithLog, rewrite)
		}
	}
	if len(goneWithLog) > 0 {
		pass.Report(removedLog(p.DecisionsPath(), goneWithLog))
	}
}

func changedWhere(rewrite seal.Rewrite) string {
	if rewrite.ChangedIn == nil {
		return "in the working tree"
	}
	return "in " + shortID(rewrite.ChangedIn)
}

// rewrittenEntry describes a rewrite. It has a place and a fix only if the entry is still there.
func rewrittenEntry(rewrite seal.Rewrite, file *source.File) lint.Diagnostic {
	var was, now []string
	for i, edit := range rewrite.Edits {
		edit.Was, edit.Now = fromDifference(edit.Was, edit.Now)
		was, now, rewrite.Edits[i] = append(was, edit.Was), append(now, edit.Now), edit
	}
	what := "changed " + changedWhere(rewrite) + ": " + gist(rewrite.Edits[0])
	if rewrite.Removed {
		what = "removed " + changedWhere(rewrite)
	}
	finding := lint.Diagnostic{
		File: file,
		Message: fmt.Sprintf("the decision %q, sealed in %s, was %s",
			display.Shorten(rewrite.Sealed.Name(), quotedLength), shortID(rewrite.SealedIn), what),
		Details: slices.Concat(quoted("was: ", was), quoted("now: ", now)),
		Help: "restore its text, and record a change of mind with `agentpack decide --supersedes`; " +
			"if the edit must stay (a typo, a secret), record it with `agentpack decide --amends`",
	}
	if present := rewrite.Present; present != nil {
		finding.Range = present.Head
		finding.Fixes = restoration(rewrite, file, source.Edit{Range: present.Range, Text: sealedText(rewrite)})
	}
	return finding
}

func sealedText(rewrite seal.Rewrite) string {
	return strings.ReplaceAll(rewrite.Sealed.Doc.Slice(rewrite.Sealed.Range), "\r\n", "\n")
}

// removedEntry offers a row back below the last row of its table, and an entry with a heading at the end.
func removedEntry(rewrite seal.Rewrite, log *pack.Log) lint.Diagnostic {
	finding := rewrittenEntry(rewrite, log.Doc.File)
	finding.Range = opening(log.Doc)
	sealed, text := rewrite.Sealed, "\n"+sealedText(rewrite)
	if sealed.HasHeading() {
		if !strings.HasSuffix(log.Doc.Text, "\n") {
			text = "\n" + text
		}
		finding.Fixes = restoration(rewrite, finding.File, source.Insert(len(log.Doc.Text), text+"\n"))
		return finding
	}
	for _, entry := range slices.Backward(log.Entries) {
		if sealed.Kind == pack.Row && entry.Kind == pack.Row && entry.Section == sealed.Section {
			finding.Fixes = restoration(rewrite, finding.File, source.Insert(entry.Range.End, text))
			break
		}
	}
	return finding
}

func reportRemovedFile(pass *lint.Pass, rewrite seal.Rewrite) {
	name := rewrite.Sealed.Doc.Path
	tree, _ := pass.Project.Tree() // the runner reports a failure
	if listed, _ := tree.File(name); listed.Sparse {
		pass.Skip(fmt.Sprintf("%s: %v", name, project.ErrSparse))
		return
	}
	finding := rewrittenEntry(rewrite, source.New(name, ""))
	finding.Help = putBack(shortID(rewrite.WordedIn), name) +
		"; if it must go, record that with `agentpack decide --amends`"
	pass.Report(finding)
}

func putBack(commit, name string) string {
	word, _ := shell.Quote(commit + ":" + name) // it fails only for a NUL, which no path has
	return fmt.Sprintf("put it back (`git show %s` prints it)", word)
}

// restoration is never safe: the edit may be the one that was wanted. A leaked
// secret is not offered back.
func restoration(rewrite seal.Rewrite, file *source.File, edit source.Edit) []lint.Fix {
	if !rewrite.Restorable || len(secret.Find(edit.Text)) > 0 {
		return nil
	}
	edit.Text = file.WithNewlines(edit.Text)
	return []lint.Fix{{Title: "Restore the sealed text", File: file, Edits: []source.Edit{edit}}}
}

// removedLog is one finding, however many entries went with the file.
func removedLog(name string, rewrites []seal.Rewrite) lint.Diagnostic {
	var names []string
	for _, rewrite := range rewrites {
		names = append(names, rewrite.Sealed.Name())
	}
	last := rewrites[len(rewrites)-1]
	from := "HEAD"
	if last.ChangedIn != nil {
		from = shortID(last.ChangedIn) + "^"
	}
	count := display.Count(len(rewrites), "sealed decision")
	return lint.Diagnostic{
		File:    source.New(name, ""),
		Message: fmt.Sprintf("the log was removed %s, with %s", changedWhere(last), count),
		Details: quoted("was: ", names),
		Help:    putBack(from, name) + "; if it has moved, set decisions.path",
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

func gist(edit seal.Edit) string {
	was, now := display.Shorten(edit.Was, quotedLength), display.Shorten(edit.Now, quotedLength)
	switch {
	case edit.Was == "":
		return fmt.Sprintf("%q was added", now)
	case edit.Now == "":
		return fmt.Sprintf("%q is gone", was)
	case edit.Moved:
		return fmt.Sprintf("%q was moved", was)
	}
	return fmt.Sprintf("%q became %q", was, now)
}

func quoted(label string, blocks []string) []string {
	blocks = slices.DeleteFunc(blocks, func(block string) bool { return block == "" })
	var lines []string
	for _, block := range blocks[:min(len(blocks), quotedBlocks)] {
		lines = append(lines, label+display.Shorten(block, quotedLength))
	}
	if rest := len(blocks) - quotedBlocks; rest > 0 {
		lines = append(lines, fmt.Sprintf("%s… and %d more", label, rest))
	}
	return lines
}
