package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/lint"
)

const (
	// maxShown keeps a terminal usable. The machine formats list every finding.
	maxShown = 200
	// Real lines reach 47 KB, so a snippet shows only the bytes near the finding.
	snippetContext, snippetFocus = 60, 120
	// maskContext reaches from the last line of the longest private key in use to its first.
	maskContext = 4 << 10
)

func writeConcise(out io.Writer, result *lint.Result, options Options) error {
	var text strings.Builder
	for _, d := range result.Findings {
		paint := options.Palette.severity(d.Severity)
		fmt.Fprintf(&text, "%s: %s: %s", location(d), paint(d.Severity.String()), display.Line(d.Message))
		if d.Help != "" {
			fmt.Fprintf(&text, "; %s", display.Line(d.Help))
		}
		fmt.Fprintf(&text, " [%s]\n", d.Rule)
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func writeText(out io.Writer, result *lint.Result, options Options) error {
	var text strings.Builder
	for _, d := range result.Findings[:min(len(result.Findings), maxShown)] {
		writeFinding(&text, d, options.Palette)
	}
	if hidden := len(result.Findings) - maxShown; hidden > 0 {
		fmt.Fprintf(&text, "%d more not shown; --format concise lists them all.\n", hidden)
	}
	writeSkipped(&text, result.Skipped, options.Palette)
	text.WriteString(summary(result, options.Palette) + "\n")
	_, err := io.WriteString(out, text.String())
	return err
}

func (p Palette) severity(s lint.Severity) func(string) string {
	if s == lint.Error {
		return p.Bad
	}
	return p.Warn
}

func writeFinding(out *strings.Builder, d lint.Diagnostic, p Palette) {
	paint := p.severity(d.Severity)
	number := strconv.Itoa(d.File.LineNumber(d.Range.Start))
	margin := strings.Repeat(" ", len(number))
	fmt.Fprintf(out, "%s %s\n", paint(d.Severity.String()+"["+d.Rule+"]:"), p.Bold(display.Line(d.Message)))
	fmt.Fprintf(out, "%s%s %s\n", margin, p.Dim("-->"), location(d))
	if d.Range.Len() > 0 {
		before, focus, after := snippet(d)
		fmt.Fprintf(out, "%s %s%s%s\n", p.Dim(number+" |"), before, focus, after)
		indent, carets := strings.Repeat(" ", display.Width(before)), strings.Repeat("^", max(display.Width(focus), 1))
		fmt.Fprintf(out, "%s %s%s\n", p.Dim(margin+" |"), indent, paint(carets))
	}
	for _, detail := range d.Details {
		fmt.Fprintf(out, "%s %s\n", p.Dim(margin+" ="), display.Line(detail))
	}
	if d.Help != "" {
		fmt.Fprintf(out, "%s %s %s\n", p.Dim(margin+" ="), p.Hint("help:"), display.Line(d.Help))
	}
	out.WriteByte('\n')
}

// snippet splits the finding's first line around the part to underline.
func snippet(d lint.Diagnostic) (before, focus, after string) {
	line := d.File.LineAt(d.Range.Start)
	start := min(max(d.Range.Start, line.Start), line.End)
	end := min(max(d.Range.End, start), line.End, d.File.RuneStart(start+snippetFocus))
	from := max(line.Start, d.File.RuneStart(start-snippetContext))
	to := min(line.End, d.File.RuneStart(end+snippetContext))
	// A credential is known by what stands near it, and masking the whole of a long file would take a while.
	near := d.File.LineAt(max(line.Start-maskContext, 0)).Start
	masked := secret.Mask(d.File.Text[near:d.File.LineAt(min(line.End+snippetContext, len(d.File.Text))).End])
	show := func(start, end int) string { return display.Line(masked[start-near : end-near]) }
	before, focus, after = show(from, start), show(start, end), show(end, max(to, end))
	if from > line.Start {
		before = "…" + before
	}
	if to < line.End {
		after += "…"
	}
	return before, focus, after
}

// writeSkipped gives each reason once, with the rules that it kept from running.
func writeSkipped(out *strings.Builder, skipped []lint.Skip, p Palette) {
	var reasons []string
	rules := map[string][]string{}
	for _, skip := range skipped {
		if rules[skip.Reason] == nil {
			reasons = append(reasons, skip.Reason)
		}
		rules[skip.Reason] = append(rules[skip.Reason], skip.Rule)
	}
	for _, reason := range reasons {
		fmt.Fprintf(out, "%s %s: %s\n", p.Warn("Skipped"), strings.Join(rules[reason], ", "), display.Line(reason))
	}
}

func summary(result *lint.Result, p Palette) string {
	checked := "Checked " + display.Count(len(result.Files), "file") + ": "
	var counts []string
	for _, severity := range []lint.Severity{lint.Error, lint.Warning} {
		if n := result.Count(severity); n > 0 {
			counts = append(counts, p.severity(severity)(display.Count(n, severity.String())))
		}
	}
	if len(result.Failures) > 0 {
		counts = append(counts, p.Bad("the check is incomplete"))
	}
	if len(counts) == 0 {
		return checked + p.Good("no problems") + "."
	}
	text := checked + strings.Join(counts, ", ") + "."
	if fixable := result.Fixable(); fixable > 0 {
		text += fmt.Sprintf(" `agentpack lint --fix` fixes %d.", fixable)
	}
	if len(result.Findings) > 0 {
		text += " `agentpack explain RULE` says more."
	}
	return text
}
