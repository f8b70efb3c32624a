package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/lint"
)

const maxAnnotations = 10

// writeGitHub writes one workflow command for each finding.
func writeGitHub(out io.Writer, result *lint.Result, _ Options) error {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	var text strings.Builder
	for _, d := range result.Findings {
		start, end := positions(d)
		fmt.Fprintf(&text, "::%s file=%s,line=%d", d.Severity, property.Replace(d.File.Path), start.Line)
		if start.Line == end.Line { // GitHub takes columns only within one line
			fmt.Fprintf(&text, ",col=%d,endColumn=%d", start.Column, end.Column)
		}
		// The job's log shows only the message, so that names the place too.
		fmt.Fprintf(&text, ",endLine=%d,title=agentpack %s::%s\n",
			end.Line, d.Rule, message.Replace(location(d)+": "+Describe(d)))
	}
	// GitHub draws ten annotations of each severity and drops the rest without a word.
	// A notice has a count of its own, so the total is always seen.
	if errors, warnings := result.Count(lint.Error), result.Count(lint.Warning); max(errors, warnings) > maxAnnotations {
		fmt.Fprintf(&text, "::notice title=agentpack::%s and %s in all. "+
			"GitHub draws only %d of each; the log has every one.\n",
			display.Count(errors, "error"), display.Count(warnings, "warning"), maxAnnotations)
	}
	_, err := io.WriteString(out, text.String())
	return err
}
