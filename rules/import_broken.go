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
		Summary:  "An @import will not load: its file is absent, it is too deep, or the agent does not see it",
		Severity: lint.Error,
		Fixable:  true,
		Check:    checkImports,
	}
}

// importersOfSelected lists the instruction files to start from. Any of them may import a selected
// document, but a selected instruction file is reached soonest from its own folder or one above.
func importersOfSelected(pass *lint.Pass) []string {
	names, _ := pass.Project.Instructions() // the runner reports a failure to list them
	isOther := func(selected string) bool { return !project.IsInstructionName(selected) }
	if len(pass.Paths) == 0 || slices.ContainsFunc(pass.Paths, isOther) {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool {
		folder := name[:strings.LastIndexByte(name, '/')+1]
		isBelow := func(selected string) bool { return strings.HasPrefix(selected, strings.TrimSuffix(folder, ".claude/")) }
		return !slices.ContainsFunc(pass.Paths, isBelow)
	})
}

func checkImports(pass *lint.Pass) {
	p := pass.Project
	var absent []agent.BrokenImport
	var targets []string
	mended := map[[2]string]bool{} // by file and target: one line that imports it clears every mention
	for _, b := range agent.BrokenImports(p, importersOfSelected(pass), pass.Selected) {
		doc, err := p.Markdown(b.From.Name)
		// The card and the log quote names from the past and the future, and a sealed entry cannot be mended.
		if err != nil || b.From.Name == p.DecisionsPath() || b.From.Name == p.StatePath() && !b.IsAlone() {
			continue
		}
		if b.Fault == agent.Absent {
			isPackFile := p.Config.Handoff && slices.Contains(lint.PackFiles(p), b.Target)
			if claimsFile(doc, b) && !isPackFile { // file-missing speaks for those
				absent, targets = append(absent, b), append(targets, b.Target)
			}
			continue
		}
		d := unloadedImport(doc, b)
		key := [2]string{doc.Path, b.Target}
		if mended[key] {
			d.Fixes = nil
		}
		mended[key] = len(d.Fixes) > 0 || mended[key]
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

// unloadedImport explains an import whose file exists.
func unloadedImport(doc *markdown.Document, b agent.BrokenImport) lint.Diagnostic {
	d := lint.Diagnostic{File: doc.File, Range: b.Range}
	d.Message = fmt.Sprintf("%s will not load @%s", b.Agent.Title(), b.Written)
	correct := agent.ImportOf(b.Agent.ImportDir(b.From), b.Target)
	isMeant := b.IsSurelyMeant()
	switch b.Fault {
	case agent.Attached:
		d.Range = importRange(b)
		d.Message += ", because punctuation or other text touches it"
		d.Help = "give the import a line of its own, or put it in backticks if it is only a mention"
		d.Fixes = detach(doc, d.Range, correct, isMeant)
	case agent.OddStart:
		d.Range = importRange(b)
		d.Message += ": it takes no path that starts with this character"
		d.Help = "write " + correct
		d.Fixes = replaceImport(d, correct, isMeant)
	case agent.FileType:
		d.Message += ": it imports no " + path.Ext(b.Written) + " file"
		d.Help = "import a symlink to it whose name ends in .md, or put the path in backticks and say when to read it"
	case agent.InHTML:
		d.Message += ": it skips HTML blocks"
		d.Help = "put a blank line above the import"
	case agent.Emphasized:
		d.Message += ": it takes the underscores for emphasis"
		d.Help = "write it as a list item, where Claude Code ignores emphasis: - " + correct
	case agent.TooDeep:
		d.Message += fmt.Sprintf(": it follows imports only %d files deep", b.Agent.MaxHops())
		d.Help = "import it from a file nearer the top of the chain"
	case agent.Rooted:
		d.Message += ": a leading slash means the root of the disk"
		d.Help = "write " + correct
	}
	if !isMeant && b.Fault != agent.TooDeep {
		d.Severity = lint.Warning
	}
	return d
}

func replaceImport(d lint.Diagnostic, text string, safe bool) []lint.Fix {
	edits := []source.Edit{{Range: d.Range, Text: text}}
	return []lint.Fix{{Title: "Change to " + text, Safe: safe, File: d.File, Edits: edits}}
}

func claimsFile(doc *markdown.Document, b agent.BrokenImport) bool {
	// As a link's label it is the page's name, and path-missing checks where the link leads.
	isQuoted := doc.InCode(b.Range.Start) || doc.InComment(b.Range.Start) || doc.InLink(b.Range.Start)
	if isQuoted || prose.IsTemplate(doc.Path) || strings.Contains(path.Base(b.Written), ".local.") {
		return false
	}
	if b.IsAlone() {
		return !strings.ContainsAny(b.Written, "<>{}*$")
	}
	return !prose.IsStandIn(b.Written) && !prose.IsTerm(doc.Text, "@"+b.Written) &&
		prose.StanceOf(doc, importRange(b)) == prose.Asserted
}

// importRange is the @ and the path, without what is attached.
func importRange(b agent.BrokenImport) source.Range {
	backslashes := strings.Count(b.Written, " ")
	return source.Range{Start: b.Range.Start, End: b.Range.Start + len("@"+b.Written) + backslashes}
}

func absentImport(p *project.Project, b agent.BrokenImport) lint.Diagnostic {
	d := lint.Diagnostic{
		File: b.From.Source, Range: importRange(b),
		Message: fmt.Sprintf("@%s imports nothing: there is no %s", b.Written, b.Target),
		Help:    "correct the path or take the import out; in backticks it is only a mention",
	}
	if !b.IsSurelyMeant() && !strings.Contains(b.Written, "/") {
		d.Severity = lint.Warning // the @ may be a part of a name
	}
	dir, meant := b.Agent.ImportDir(b.From), ""
	if tree, err := p.Tree(); err == nil {
		meant = display.Nearest(path.Base(b.Target), tree.Children(path.Dir(b.Target)))
	}
	if fromRoot := p.FromPack(b.Written); p.Kind(fromRoot) == project.File && fromRoot != b.From.Name {
		d.Help = "an import starts from its own file's folder: write " + agent.ImportOf(dir, fromRoot)
	} else if meant = path.Join(path.Dir(b.Target), meant); p.Kind(meant) == project.File && meant != b.From.Name {
		text := agent.ImportOf(dir, meant)
		d.Help = "did you mean " + text + "?"
		d.Fixes = replaceImport(d, text, strings.EqualFold(meant, b.Target))
	}
	return d
}

// detach only inserts: the words stay, as code, and the import follows on a line of its own.
func detach(doc *markdown.Document, r source.Range, line string, safe bool) []lint.Fix {
	i := doc.BlockAt(r.Start)
	if i == markdown.None || doc.Blocks[i].Kind == markdown.HTML || doc.Blocks[i].Kind == markdown.Code {
		return nil // backticks would be plain text there
	}
	edits := []source.Edit{source.Insert(r.Start, "`"), source.Insert(r.End, "`"), paragraphAfter(doc, i, line)}
	return []lint.Fix{{Title: "Give " + doc.Slice(r) + " a line of its own", Safe: safe, File: doc.File, Edits: edits}}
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
