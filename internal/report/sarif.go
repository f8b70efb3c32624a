package report

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/lint"
)

// object is a piece of a SARIF log. The log is only ever written, and nests so
// deeply that literals show its shape better than a dozen types would.
type object = map[string]any

// writeSARIF writes SARIF 2.1.0 with every property that GitHub code scanning requires.
func writeSARIF(out io.Writer, result *lint.Result, options Options) error {
	rules, results := []object{}, []object{}
	for _, rule := range options.Rules {
		rules = append(rules, sarifRule(rule, options.Page(rule.Name)))
	}
	names := lint.Names(options.Rules)
	for i, fingerprint := range fingerprints(result.Findings) {
		d := result.Findings[i]
		results = append(results, object{
			"ruleId":    d.Rule,
			"ruleIndex": slices.Index(names, d.Rule),
			"level":     d.Severity.String(),
			"message":   sarifMessage(Describe(d)),
			"locations": []object{sarifLocation(d)},
			// GitHub's upload step fills in primaryLocationLineHash, and warns if it finds another value there.
			"partialFingerprints": object{"agentpack/v1": fingerprint},
		})
	}
	return JSON(out, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "agentpack", "version": options.Version, "rules": rules}},
			"invocations": []object{sarifInvocation(result)},
			"columnKind":  "unicodeCodePoints",
			"results":     results,
		}},
	})
}

func sarifRule(rule *lint.Rule, page string) object {
	// A page opens with its title and then a paragraph that says what the rule does.
	_, body, _ := strings.Cut(page, "\n\n")
	opening, _, _ := strings.Cut(body, "\n\n")
	const maxDescription = 1024 // GitHub's limit
	return object{
		"id":                   rule.Name,
		"shortDescription":     object{"text": rule.Summary},
		"fullDescription":      object{"text": display.Shorten(opening, maxDescription)},
		"help":                 object{"text": page, "markdown": page},
		"defaultConfiguration": object{"level": rule.Severity.String()},
	}
}

func sarifLocation(d lint.Diagnostic) object {
	start, end := positions(d)
	return object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: d.File.Path}).String(), "uriBaseId": "%SRCROOT%"},
		"region": object{
			"startLine": start.Line, "startColumn": start.Column, "endLine": end.Line, "endColumn": end.Column,
		},
	}}
}

func sarifInvocation(result *lint.Result) object {
	notes := []object{}
	for _, skip := range result.Skipped {
		message := display.Line("skipped " + skip.Rule + ": " + skip.Reason)
		notes = append(notes, object{"level": "note", "message": sarifMessage(message)})
	}
	for _, failure := range result.Failures {
		notes = append(notes, object{"level": "error", "message": sarifMessage(display.Text(failure.Error()))})
	}
	return object{"executionSuccessful": len(result.Failures) == 0, "toolExecutionNotifications": notes}
}

// sarifMessage keeps a document's text from being read as a placeholder or a link.
func sarifMessage(text string) object {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}
