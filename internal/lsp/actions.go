package lsp

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

// recheck checks a document again if it shows diagnostics, so that no edit or
// range is ever made for an older text. It returns nil otherwise.
func (s *server) recheck(uri string) (*check, grid) {
	doc := s.document(uri)
	if doc == nil || doc.pack == nil || len(s.shown[uri].diagnostics) == 0 {
		return nil, grid{}
	}
	return s.checkDocument(doc), newGrid(doc.text, 0, s.encoding)
}

// hover shows the page of each rule that reports on the text under the cursor.
func (s *server) hover(p params) any {
	c, g := s.recheck(p.TextDocument.URI)
	if c == nil {
		return nil
	}
	offset := g.offset(p.Position)
	var pages []string
	var at source.Range
	for _, finding := range c.result.Findings {
		// A finding about a whole file has no width, so its line stands for it.
		onItsLine := finding.Range.Len() == 0 && g.position(finding.Range.Start).Line == p.Position.Line
		under := finding.Range.Contains(offset) || onItsLine
		if page := s.Page(finding.Rule); under && !slices.Contains(pages, page) {
			pages, at = append(pages, page), finding.Range
		}
	}
	if pages == nil {
		return nil
	}
	kind := "markdown"
	if formats := s.client.TextDocument.Hover.ContentFormat; len(formats) > 0 && !slices.Contains(formats, kind) {
		kind = "plaintext"
	}
	return object{"contents": object{"kind": kind, "value": strings.Join(pages, "\n---\n\n")}, "range": g.textRange(at)}
}

// codeActions offers the fixes of the findings on the selected lines, safe or not.
func (s *server) codeActions(p params) any {
	actions := []codeAction{}
	c, g := s.recheck(p.TextDocument.URI)
	if c == nil {
		return actions
	}
	if asksFor(p.Context.Only, kindFixAll) {
		actions = append(actions, s.fixAll(c)...)
	}
	if len(p.Context.Only) > 0 && !asksFor(p.Context.Only, kindQuickFix) {
		return actions
	}
	for _, finding := range c.result.Findings {
		if at := g.textRange(finding.Range); at.End.Line < p.Range.Start.Line || at.Start.Line > p.Range.End.Line {
			continue
		}
		for _, fix := range finding.Fixes {
			if edit := s.workspaceEdit(c, fix); edit != nil {
				actions = append(actions, codeAction{
					Title: display.Line(fix.Title), Kind: kindQuickFix, IsPreferred: fix.Safe,
					Diagnostics: []diagnostic{newDiagnostic(finding, g)}, Edit: edit,
				})
			}
		}
	}
	return actions
}

// asksFor follows the hierarchy of kinds: "source" includes "source.fixAll".
func asksFor(only []string, kind string) bool {
	return slices.ContainsFunc(only, func(asked string) bool { return strings.HasPrefix(kind+".", asked+".") })
}

// fixAll is --fix for the checked document alone, as editors run it on save.
func (s *server) fixAll(c *check) []codeAction {
	if c.err != nil {
		return nil
	}
	changes, _ := lint.Fixes(c.view, c.rules, c.options) // it fails only as the check would have
	i := slices.IndexFunc(changes, func(change lint.Change) bool { return slices.Contains(c.options.Paths, change.Path) })
	if i < 0 {
		return nil
	}
	fix := lint.Fix{File: source.New(changes[i].Path, changes[i].Old)}
	for _, edit := range udiff.Lines(changes[i].Old, changes[i].New) {
		fix.Edits = append(fix.Edits, source.Edit{Range: source.Range{Start: edit.Start, End: edit.End}, Text: edit.New})
	}
	return []codeAction{{Title: "Make all of agentpack's safe fixes", Kind: kindFixAll, Edit: s.workspaceEdit(c, fix)}}
}

// workspaceEdit returns nil for a fix that this client cannot make.
func (s *server) workspaceEdit(c *check, fix lint.Fix) object {
	// The last URI is that of the buffer which the check has read.
	uris := s.uris(c.pack, fix.File.Path)
	uri := uris[len(uris)-1]
	g := s.grid(c, fix.File)
	var edits []textEdit
	for _, edit := range fix.Edits {
		edits = append(edits, textEdit{g.textRange(edit.Range), edit.Text})
	}
	can := s.client.Workspace.WorkspaceEdit
	var steps []object
	if _, err := c.view.Read(fix.File.Path); err != nil {
		if !can.DocumentChanges || !slices.Contains(can.ResourceOperations, "create") {
			return nil
		}
		steps = append(steps, object{"kind": "create", "uri": uri})
	}
	if !can.DocumentChanges {
		return object{"changes": object{uri: edits}}
	}
	target := object{"uri": uri, "version": nil}
	if doc := s.document(uri); doc != nil {
		target["version"] = doc.version
	}
	return object{"documentChanges": append(steps, object{"textDocument": target, "edits": edits})}
}
