package report

import (
	"io"

	"github.com/agentpack/agentpack/lint"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end"`
		} `json:"lines"`
	} `json:"location"`
}

// writeGitLab writes a Code Quality report.
func writeGitLab(out io.Writer, result *lint.Result, _ Options) error {
	issues := []gitlabIssue{}
	for i, fingerprint := range fingerprints(result.Findings) {
		d := result.Findings[i]
		issue := gitlabIssue{Description: Describe(d), CheckName: d.Rule, Fingerprint: fingerprint, Severity: "minor"}
		if d.Severity == lint.Error {
			issue.Severity = "major"
		}
		start, end := positions(d)
		issue.Location.Path, issue.Location.Lines.Begin, issue.Location.Lines.End = d.File.Path, start.Line, end.Line
		issues = append(issues, issue)
	}
	return JSON(out, issues)
}
