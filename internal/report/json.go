package report

import (
	"encoding/json"
	"io"

	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/lint"
)

type jsonFinding struct {
	Rule      string   `json:"rule"`
	Severity  string   `json:"severity"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	Column    int      `json:"column"`
	EndLine   int      `json:"end_line"`
	EndColumn int      `json:"end_column"`
	Message   string   `json:"message"`
	Help      string   `json:"help"`
	Fixable   bool     `json:"fixable"`
	Details   []string `json:"details,omitempty"`
}

type jsonSkip struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

func writeJSON(out io.Writer, result *lint.Result, _ Options) error {
	report := struct {
		Findings []jsonFinding `json:"findings"`
		Skipped  []jsonSkip    `json:"skipped"`
		Files    []string      `json:"files"`
	}{[]jsonFinding{}, []jsonSkip{}, append([]string{}, result.Files...)}
	for _, d := range result.Findings {
		start, end := positions(d)
		_, fixable := d.SafeFix()
		finding := jsonFinding{
			Rule: d.Rule, Severity: d.Severity.String(), File: d.File.Path,
			Line: start.Line, Column: start.Column, EndLine: end.Line, EndColumn: end.Column,
			Message: secret.Redact(d.Message), Help: secret.Redact(d.Help), Fixable: fixable,
		}
		for _, detail := range d.Details {
			finding.Details = append(finding.Details, secret.Redact(detail))
		}
		report.Findings = append(report.Findings, finding)
	}
	for _, skip := range result.Skipped {
		report.Skipped = append(report.Skipped, jsonSkip(skip))
	}
	return JSON(out, report)
}

// JSON writes a value as every command of ours does: indented, with <, > and & as they are.
func JSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
