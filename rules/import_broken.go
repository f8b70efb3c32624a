package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func importBroken() *lint.Rule {
	return &lint.Rule{
		Name:     "import-broken",
		Summary:  "An @import will not load: its file is absent, it is too deep, or punctuation touches it",
		Severity: lint.Error,
		Fixable:  true,
		Check:    checkImports,
	}
}

func checkImports(pass *lint.Pass) {
	p := pass.Project
	var absent []agent.BrokenImport
	var targets []string
	mender := importMender{project: p, imported: map[string]map[string]bool{}}
	for _, b := range agent.BrokenImports(p, pass.Selected) {
		doc, err := p.Markdown(b.From.Name)
		// The card and the log quote names from the past and the future, and a sealed entry cannot be mended.
		if err != nil || b.From.Name == p.DecisionsPath() || b.From.Name == p.StatePath() && !b.IsAlone(doc.File) {
			continue
		}
		d := lint.Diagnostic{File: doc.File, Range: b.Range}
		switch b.Fault {
		case agent.Absent:
			isPackFile := p.Config.Handoff && slices.Contains(lint.PackFiles(p), b.Target)
			if claimsFile(doc, b) && !isPackFile { // file-missing speaks for those
				absent, targets = append(absent, b), append(targets, b.Target)
			}
			continue
		case agent.Attached:
			d.Range = importRange(b)
			d.Message = fmt.Sprintf("%s will not load @%s, because punctuation or other text touches it", b.Agent.Title(), b.Written)
			d.Help = "give the import a line of its own, or put it in backticks if it is only a mention"
			d.Fixes = mender.detach(doc, b)
		case agent.TooDeep:
			d.Message = fmt.Sprintf("%s will not load @%s: it follows imports only %d files deep", b.Agent.Title(), b.Written, b.Agent.MaxHops())
			d.Help = "import it from a file nearer the top of the chain"
		case agent.Rooted:
			d.Message = fmt.Sprintf("%s will not load @%s: a leading slash means the root of the disk", b.Agent.Title(), b.Written)
			d.Help = "write " + agent.ImportOf(path.Dir(b.From.Name), b.Target)
		}
		pass.Report(d)
	}
	// An import of an ignored file is how people add notes of their own.
	ignored, err := p.Ignored(targets...)
	if err != nil {
		pass.Fail(err)
		return
	}
	for _, b := range absent {
		if !ignored[b.Target] {
			pass.Report(absentImport(p, b))
		}
	}
}

func claimsFile(doc *markdown.Document, b agent.BrokenImport) bool {
	if prose.IsTemplate(doc.Path) || strings.Contains(path.Base(b.Written), ".local.") || doc.InCode(b.Range.Start) || doc.InComment(b.Range.Start) {
		return false
	}
	if b.IsAlone(doc.File) {
		return !strings.ContainsAny(b.Written, "<>{}*$")
	}
	return !prose.IsStandIn(b.Written) && prose.StanceOf(doc, importRange(b)) == prose.Asserted
}

// importRange is the @ and the path, without what is attached.
func importRange(b agent.BrokenImport) source.Range {
	return source.Range{Start: b.Range.Start, End: b.Range.Start + len("@"+b.Written) + strings.Count(b.Written, " ")}
}

func absentImport(p *project.Project, b agent.BrokenImport) lint.Diagnostic {
	d := lint.Diagnostic{
		File: b.From.Source, Range: importRange(b),
		Message: fmt.Sprintf("@%s imports nothing: there is no %s", b.Written, b.Target),
		Help:    "correct the path or take the import out; in backticks it is only a mention",
	}
	dir, meant := path.Dir(b.From.Name), ""
	if tree, err := p.Tree(); err == nil {
		meant = display.Nearest(path.Base(b.Target), tree.Children(path.Dir(b.Target)))
	}
	if fromRoot := p.FromPack(b.Written); p.Kind(fromRoot) == project.File && fromRoot != b.From.Name {
		d.Help = "an import starts from its own file's folder: write " + agent.ImportOf(dir, fromRoot)
	} else if meant = path.Join(path.Dir(b.Target), meant); p.Kind(meant) == project.File && meant != b.From.Name {
		text := agent.ImportOf(dir, meant)
		d.Help = "did you mean " + text + "?"
		d.Fixes = []lint.Fix{{Title: "Change to " + text, Safe: strings.EqualFold(meant, b.Target), File: d.File, Edits: []source.Edit{{Range: d.Range, Text: text}}}}
	}
	return d
}

// importMender makes the fixes for attached text, so that together they import no file twice.
type importMender struct {
	project  *project.Project
	imported map[string]map[string]bool // the paths that each file imports
}

// detach only inserts: the words stay, as code, and the import follows on a line of its own.
func (m importMender) detach(doc *markdown.Document, b agent.BrokenImport) []lint.Fix {
	if m.imported[doc.Path] == nil {
		m.imported[doc.Path] = map[string]bool{}
		for _, other := range agent.Imports(m.project, b.Agent, doc.File) {
			if !other.Glued {
				m.imported[doc.Path][path.Clean(other.Path)] = true
			}
		}
	}
	r, i := importRange(b), doc.BlockAt(b.Range.Start)
	if i == markdown.None || doc.Blocks[i].Kind == markdown.HTML || doc.Blocks[i].Kind == markdown.Code {
		return nil // backticks would be plain text there
	}
	edits := []source.Edit{source.Insert(r.Start, "`"), source.Insert(r.End, "`")}
	if !m.imported[doc.Path][path.Clean(b.Written)] {
		m.imported[doc.Path][path.Clean(b.Written)] = true
		edits = append(edits, paragraphAfter(doc, i, doc.Slice(r)))
	}
	return []lint.Fix{{Title: "Give " + doc.Slice(r) + " a line of its own", Safe: true, File: doc.File, Edits: edits}}
}

// paragraphAfter adds a paragraph below a block, or below the list, quote or table that holds it.
func paragraphAfter(doc *markdown.Document, block int, text string) source.Edit {
	isTop := func(b markdown.Block) bool {
		return b.Item == markdown.None && !b.Quoted && b.Kind != markdown.TableRow
	}
	if rest := doc.Blocks[block:]; !isTop(rest[0]) {
		block += cmp.Or(max(slices.IndexFunc(rest, isTop), 0), len(rest)) - 1
	}
	end := doc.Blocks[block].Range.End
	if next := doc.NextLineStart(end); next > end && doc.Trim(doc.LineAt(next)).Len() > 0 {
		text += "\n"
	}
	return source.Insert(end, doc.WithNewlines("\n\n"+text))
}
