package lsp

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

// maxDiagnostics is as many as VS Code draws in one file.
const maxDiagnostics = 500

// published is the diagnostics of one URI, with the folder of the pack that they came from.
type published struct {
	pack        string
	diagnostics []diagnostic
}

func (s *server) publish(uri string, next published) {
	params := publishParams{URI: uri, Diagnostics: append([]diagnostic{}, next.diagnostics...)}
	if doc := s.document(uri); doc != nil {
		params.Version = &doc.version
	}
	s.notify("textDocument/publishDiagnostics", params)
	if s.shown[uri] = next; len(next.diagnostics) == 0 {
		delete(s.shown, uri)
	}
}

// publishPack sends what a check of the whole pack has changed.
func (s *server) publishPack(c *check) {
	dir, all := c.pack.dir(), s.diagnostics(c)
	for uri, shown := range s.shown {
		if shown.pack == dir && all[uri] == nil {
			all[uri] = nil
		}
	}
	for _, uri := range slices.Sorted(maps.Keys(all)) {
		// Where packs nest, an open file hears only from its own.
		doc := s.document(uri)
		foreign := doc != nil && doc.covered && doc.pack != c.pack
		if !foreign && !slices.Equal(all[uri], s.shown[uri].diagnostics) {
			s.publish(uri, published{dir, all[uri]})
		}
	}
	for _, skip := range c.result.Skipped {
		if !slices.Contains(c.pack.skipped, skip) {
			s.log(messageInfo, "skipped "+skip.Rule+" in "+dir+": "+skip.Reason)
		}
	}
	c.pack.skipped = c.result.Skipped
}

// diagnostics sorts what a check found by URI.
func (s *server) diagnostics(c *check) map[string][]diagnostic {
	all := map[string][]diagnostic{}
	add := func(name string, d diagnostic) {
		for _, uri := range s.uris(c.pack, name) {
			if len(all[uri]) < maxDiagnostics {
				all[uri] = append(all[uri], d)
			}
		}
	}
	for _, failure := range append(slices.Clone(c.result.Failures), c.err) {
		if failure != nil {
			s.placeFailure(c, failure.Error(), add)
		}
	}
	var file *source.File
	var g grid
	for _, finding := range c.result.Findings {
		if finding.File != file {
			file, g = finding.File, s.grid(c, finding.File)
		}
		add(file.Path, newDiagnostic(finding, g))
	}
	return all
}

func newDiagnostic(finding lint.Diagnostic, g grid) diagnostic {
	d := diagnostic{
		Range: g.textRange(finding.Range), Severity: severityWarning, Code: finding.Rule,
		Source: "agentpack", Message: report.Describe(finding),
	}
	if finding.Severity == lint.Error {
		d.Severity = severityError
	}
	return d
}

// placeFailure shows why a check could not run, so that it does not look like a
// pass. The reason goes to the file that it starts with, as in "FILE:LINE: ...",
// and to every open document unless it concerns only one of them.
func (s *server) placeFailure(c *check, reason string, add func(name string, d diagnostic)) {
	d := diagnostic{
		Severity: severityError, Source: "agentpack", Message: display.Text("agentpack could not run: " + reason),
	}
	name, rest, _ := strings.Cut(reason, ":")
	isDocument := lint.Covers(c.view, name)
	if isDocument || name == c.view.ConfigPath() {
		located := d
		number, _, _ := strings.Cut(rest, ":")
		if line, err := strconv.Atoi(number); err == nil {
			located.Range = textRange{position{Line: line - 1}, position{Line: line}}
		}
		add(name, located)
	}
	told := map[string]bool{}
	for _, doc := range s.documents {
		if !isDocument && doc.pack == c.pack && doc.covered && !told[doc.name] {
			told[doc.name] = true
			add(doc.name, d)
		}
	}
}

// grid measures a file as the client has it. Editors hide the BOM of a file that they load.
func (s *server) grid(c *check, file *source.File) grid {
	if c.view.IsBuffer(file.Path) {
		return newGrid(file.Text, 0, s.encoding)
	}
	return newGrid(file.Text, file.Start(), s.encoding)
}

// uris names a file as the client knows it: it may be open through several symlinks.
func (s *server) uris(pk *pack, name string) []string {
	var uris []string
	for _, doc := range s.documentsNear(pk) {
		if doc.name == name {
			uris = append(uris, doc.uri)
		}
	}
	if uris == nil {
		return []string{joinURI(pk.uri, name)}
	}
	return uris
}
