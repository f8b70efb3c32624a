// Package report writes results for people and for machines. It is the only
// importer of fatih/color.
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/suggest"
	"github.com/agentpack/agentpack/lint"
)

// Options is what a format may need besides the result.
type Options struct {
	Palette Palette
	Rules   []*lint.Rule
	Version string
}

// Format writes a result. Write errors are left to the caller's buffer.
type Format func(out io.Writer, result *lint.Result, options Options) error

type namedFormat struct {
	name  string
	write Format
}

func formats() []namedFormat {
	return []namedFormat{{"text", writeText}, {"concise", writeConcise}, {"json", writeJSON}}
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
	return nil, fmt.Errorf("unknown format %q; %s", name, suggest.OneOf(name, FormatNames()))
}

func positions(d lint.Diagnostic) (start, end source.Position) {
	return d.File.Position(d.Range.Start), d.File.Position(d.Range.End)
}

func location(d lint.Diagnostic) string {
	start, _ := positions(d)
	return fmt.Sprintf("%s:%d:%d", display.Line(d.File.Path), start.Line, start.Column)
}
