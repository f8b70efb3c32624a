package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// SuppressionUnused names the rule whose findings the runner makes itself,
// because they depend on what every other rule found.
const SuppressionUnused = "suppression-unused"

// The comments that silence a rule.
const (
	DisableNextLine = "agentpack-disable-next-line"
	DisableFile     = "agentpack-disable-file"
)

type suppression struct {
	file    *source.File
	comment source.Range
	covers  source.Range
	rule    string
	reason  string
	used    bool
}

// suppress drops the findings that comments silence, and adds one for each
// comment that does not earn its place.
func suppress(findings []Diagnostic, docs []*Document, passes []*Pass, ran []bool) []Diagnostic {
	byFile := map[string][]*suppression{}
	for _, doc := range docs {
		byFile[doc.Path] = suppressionsIn(doc.Document)
	}
	// A finding may be in a document that was only reached through an import.
	for _, d := range findings {
		if _, known := byFile[d.File.Path]; !known && strings.HasSuffix(d.File.Path, ".md") {
			byFile[d.File.Path] = nil
			if doc, err := passes[0].Project.Markdown(d.File.Path); err == nil {
				byFile[d.File.Path] = suppressionsIn(doc)
			}
		}
	}
	rules := make([]*Rule, len(passes))
	for i, pass := range passes {
		rules[i] = pass.rule
	}
	names := Names(rules)
	findings = slices.DeleteFunc(findings, func(d Diagnostic) bool {
		silenced := false
		for _, s := range byFile[d.File.Path] {
			if s.rule == d.Rule && s.covers.Contains(d.Range.Start) && !rules[slices.Index(names, d.Rule)].Guarded {
				s.used, silenced = true, true
			}
		}
		return silenced
	})

	own := slices.Index(names, SuppressionUnused)
	if own < 0 || !ran[own] {
		return findings
	}
	pass := passes[own]
	for _, doc := range docs {
		for _, s := range byFile[doc.Path] {
			if message, help := s.fault(rules, ran); message != "" {
				pass.Report(Diagnostic{File: s.file, Range: s.comment, Message: message, Help: help})
			}
		}
	}
	pass.applySeverity(pass.Project.Config)
	return append(findings, pass.result.Findings...)
}

func (s *suppression) fault(rules []*Rule, ran []bool) (message, help string) {
	i := slices.Index(Names(rules), s.rule)
	switch {
	case s.rule == "":
		return "this suppression names no rule", "write it as <!-- " + DisableNextLine + " RULE: reason -->"
	case i < 0:
		return fmt.Sprintf("there is no rule %q to suppress", s.rule),
			cmp.Or(display.DidYouMean(s.rule, Names(rules)), "`agentpack explain` lists the rules")
	case rules[i].Guarded:
		return s.rule + " cannot be silenced from the file that it guards",
			"remove the comment; `agentpack explain " + s.rule + "` says how to clear the finding"
	case !s.used && ran[i]:
		return "this suppression of " + s.rule + " silences nothing", "remove the comment"
	case s.reason == "":
		return "this suppression of " + s.rule + " gives no reason",
			"add one after the rule: `" + s.rule + ": why it is fine here`"
	}
	return "", ""
}

func suppressionsIn(doc *markdown.Document) []*suppression {
	var found []*suppression
	for _, comment := range doc.Comments {
		body := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(doc.Slice(comment), "<!--"), "-->"))
		covers := source.Range{End: len(doc.Text) + 1}
		rest, ok := cutPrefixFold(body, DisableFile)
		if !ok {
			if rest, ok = cutPrefixFold(body, DisableNextLine); !ok {
				continue
			}
			covers = nextLine(doc, comment)
		}
		list, reason, _ := strings.Cut(strings.Replace(rest, "：", ":", 1), ":")
		rules := strings.FieldsFunc(strings.ToLower(list), func(r rune) bool {
			return strings.ContainsRune(",，、 \t\r\n\u3000", r)
		})
		if len(rules) == 0 {
			rules = []string{""}
		}
		for _, rule := range rules {
			found = append(found, &suppression{
				file: doc.File, comment: comment, covers: covers, rule: rule, reason: strings.TrimSpace(reason),
			})
		}
	}
	return found
}

// nextLine skips blank lines, which formatters put after a comment, and other
// comments. No comment can stand inside a fence or a table, so one above either
// covers all of it.
func nextLine(doc *markdown.Document, comment source.Range) source.Range {
	for start := doc.NextLineStart(comment.End); start < len(doc.Text); start = doc.NextLineStart(start) {
		line := doc.LineAt(start)
		text := doc.Trim(line)
		if text.Len() == 0 || doc.IsComment(text) {
			continue
		}
		if i := doc.BlockAt(start); i != markdown.None {
			if doc.Blocks[i].Kind == markdown.Code {
				line.End = doc.Blocks[i].Range.End
			}
			for _, row := range doc.Blocks[i:] {
				if row.Kind != markdown.TableRow || row.Header != i {
					break
				}
				line.End = row.Range.End
			}
		}
		return source.Range{Start: line.Start, End: line.End + 1}
	}
	return source.Range{}
}

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}
