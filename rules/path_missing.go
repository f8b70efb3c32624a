package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/paths"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func pathMissing() *lint.Rule {
	return &lint.Rule{
		Name:     "path-missing",
		Summary:  "A path or a relative link names nothing",
		Severity: lint.Warning,
		Fixable:  true,
		Check:    checkPaths,
	}
}

func checkPaths(pass *lint.Pass) {
	var docs []*paths.Document
	outlines := map[*paths.Document]pack.Outline{}
	for _, doc := range pass.Documents() {
		if doc.Role != lint.Decisions && pass.Selected(doc.Path) {
			scoped, outline := scopeForPaths(doc)
			docs, outlines[scoped] = append(docs, scoped), outline
		}
	}
	found, err := paths.Check(pass.Project, docs)
	if err != nil {
		pass.Fail(err)
	}
	statePath, _ := pass.Project.Resolve(pass.Project.StatePath())
	for _, dead := range found {
		if isReportedElsewhere(pass.Project, dead, outlines[dead.Doc]) {
			continue
		}
		d := deadPathFinding(dead, dead.Doc.Path == statePath)
		if misleadsMap(pass.Project, dead) {
			d.Severity = lint.Error
		}
		pass.Report(d)
	}
}

func scopeForPaths(doc *lint.Document) (*paths.Document, pack.Outline) {
	scoped := &paths.Document{Document: doc.Document, Names: doc.Names}
	if doc.Role != lint.State {
		outline := pack.ReadAgents(doc.Document)
		for _, part := range outline.All(pack.DirectoryMap) {
			if scoped.Maps = append(scoped.Maps, part.Body); part.Exact {
				scoped.Own = append(scoped.Own, part.Body)
			}
		}
		scoped.InPack = len(scoped.Own) > 0
		return scoped, outline
	}
	// These speak of the past or the future. The last test's command and
	// directory are command-broken's.
	outline := pack.ReadCard(doc.Document).Outline
	scoped.Skip = sectionBodies(outline, pack.Workspace, pack.CurrentDiff, pack.LastTest, pack.NextSteps)
	scoped.InPack = true
	return scoped, outline
}

func sectionBodies(outline pack.Outline, sections ...pack.Section) []source.Range {
	var bodies []source.Range
	for _, part := range outline.Parts {
		if slices.Contains(sections, part.Section) {
			bodies = append(bodies, part.Body)
		}
	}
	return bodies
}

// isReportedElsewhere leaves a script or a plain-text argument among the commands
// to command-broken, and the pack's own files to file-missing.
func isReportedElsewhere(p *project.Project, dead paths.Dead, outline pack.Outline) bool {
	isScript := strings.HasPrefix(dead.Path, "./") || strings.HasSuffix(dead.Path, ".sh")
	if (dead.Form == paths.Bare || dead.Form == paths.Span && isScript) && slices.ContainsFunc(sectionBodies(outline, pack.Commands), dead.Range.Overlaps) {
		return true
	}
	own := append(lint.PackFiles(p), path.Dir(p.StatePath()))
	return p.Config.Handoff && slices.ContainsFunc(dead.Places(), func(place string) bool { return slices.Contains(own, place) })
}

// misleadsMap reports whether a dead path in a map is an error. A section such
// as "Structure" was not written to be held to this, so there it takes a root
// file's own entry. Whether the pack is adopted plays no part, or adopting it
// would bring new errors.
func misleadsMap(p *project.Project, dead paths.Dead) bool {
	atRoot := slices.ContainsFunc(dead.Doc.Names, func(name string) bool { return path.Dir(name) == p.PackDir })
	return dead.InOwnMap || dead.InMap && atRoot && dead.Entry && dead.Plain && strings.Contains(dead.Path, "/")
}

// deadPathFinding offers no safe fix in the card, where any edit counts as an
// update and would make a stale card look fresh.
func deadPathFinding(dead paths.Dead, inCard bool) lint.Diagnostic {
	d := lint.Diagnostic{
		File:    dead.Doc.File,
		Range:   dead.Range,
		Message: fmt.Sprintf("%q does not exist", dead.Path),
		Help:    "correct the path or drop the mention; if a tool writes it, list it in .gitignore",
	}
	if dead.Form == paths.Link {
		d.Message = fmt.Sprintf("the link to %q leads to nothing", dead.Path)
	}
	repair := dead.Repair
	switch repair.Cause {
	case paths.WrongCase:
		d.Help = fmt.Sprintf("the letter case differs: it is %q", repair.Path)
	case paths.Renamed:
		d.Help = fmt.Sprintf("git shows that it was renamed to %q", repair.Path)
	case paths.Similar:
		d.Help = fmt.Sprintf("did you mean %q?", cmp.Or(repair.Text, repair.Path))
	}
	if repair.Text != "" {
		d.Fixes = []lint.Fix{{
			Title: "Change to " + repair.Text,
			Safe:  repair.Cause != paths.Similar && !inCard,
			File:  dead.Doc.File,
			Edits: []source.Edit{{Range: dead.Range, Text: repair.Text}},
		}}
	}
	return d
}
