// Package report writes results for people and for machines. It is the only
// importer of fatih/color.
package report

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

// Options is what a format may need besides the result.
type Options struct {
	Palette Palette
	Rules   []*lint.Rule
	Page    func(rule string) string // a rule's documentation, in Markdown
	Version string
	Notes   io.Writer // takes the skipped checks if the format has no place for them
}

// Format writes a result in one of the forms that --format names.
type Format func(out io.Writer, result *lint.Result, options Options) error

type namedFormat struct {
	name  string
	write Format
}

func formats() []namedFormat {
	return []namedFormat{
		{"text", writeText}, {"concise", notingSkipped(writeConcise)}, {"json", writeJSON},
		{"sarif", writeSARIF}, {"github", notingSkipped(writeGitHub)}, {"gitlab", notingSkipped(writeGitLab)},
	}
}

// notingSkipped keeps a check that could not run from looking like one that passed.
func notingSkipped(write Format) Format {
	return func(out io.Writer, result *lint.Result, options Options) error {
		var notes strings.Builder
		writeSkipped(&notes, result.Skipped, Palette{})
		_, err := io.WriteString(options.Notes, notes.String())
		return errors.Join(err, write(out, result, options))
	}
}

// FormatNames lists the values of --format.
func FormatNames() []string {
	var names []string
	for _, format := range formats() {
		names = append(names, format.name)
	}
	return names
}

// FindFormat returns the format with this name.
func FindFormat(name string) (Format, error) {
	for _, format := range formats() {
		if strings.EqualFold(format.name, name) {
			return format.write, nil
		}
	}
	return nil, fmt.Errorf("unknown format %q; %s", name, display.OneOf(name, FormatNames()))
}

func positions(d lint.Diagnostic) (start, end source.Position) {
	return d.File.Position(d.Range.Start), d.File.Position(d.Range.End)
}

func location(d lint.Diagnostic) string {
	start, _ := positions(d)
	return fmt.Sprintf("%s:%d:%d", display.Line(d.File.Path), start.Line, start.Column)
}

// Describe gives all that a finding says, a line each and with secrets hidden,
// for places that have only one field for it.
func Describe(d lint.Diagnostic) string {
	lines := append([]string{d.Message}, d.Details...)
	if d.Help != "" {
		lines = append(lines, "help: "+d.Help)
	}
	return display.Text(strings.Join(lines, "\n"))
}

// fingerprints gives each finding an identity that survives moved lines. Equal
// faults are numbered, because code hosts merge findings that share one.
func fingerprints(findings []lint.Diagnostic) []string {
	all, seen := make([]string, len(findings)), map[string]int{}
	for i, d := range findings {
		fingerprint := lint.Fingerprint(d)
		seen[fingerprint]++
		all[i] = fmt.Sprintf("%s:%d", fingerprint, seen[fingerprint])
	}
	return all
}
