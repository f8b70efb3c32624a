package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func agentsNotLoaded() *lint.Rule {
	return &lint.Rule{
		Name:     "agents-not-loaded",
		Summary:  "Claude Code or Codex will not load an AGENTS.md",
		Severity: lint.Error,
		Fixable:  true,
		Check:    checkAgentsLoaded,
	}
}

func checkAgentsLoaded(pass *lint.Pass) {
	p := pass.Project
	names, _ := p.Instructions() // the runner reports a failure to list them
	selected := selectedFolders(pass, names)
	// Outside a pack, a file for each agent is a choice, and only an import that fails is a fault.
	inPack := p.HasPack()
	var unpaired []string
	for _, name := range names {
		if path.Base(name) != project.AgentsFile || !selected[path.Dir(name)] {
			continue
		}
		isRoot := name == p.AgentsPath()
		if !isRoot && prose.IsTemplate(name) || agent.IsInSkill(p, name) {
			continue
		}
		agents, err := p.Read(name)
		if err != nil {
			continue
		}
		report := func(d lint.Diagnostic) {
			if !isRoot {
				d.Severity = lint.Warning
			}
			pass.Report(d)
		}
		if override, ok := agent.BlankOverride(p, path.Dir(name)); ok && inPack {
			report(lint.Diagnostic{File: override,
				Message: "this blank override hides " + name + " from Codex, which reads one file a folder",
				Help:    "rename the override, or write in it the rules that Codex should follow"})
		}
		own, all := agent.SharedClaudeFiles(p, path.Dir(name))
		switch {
		case slices.ContainsFunc(all, func(claude string) bool { return agent.Loads(p, agent.Claude, claude, name) }):
		case len(own) > 0:
			if d, ok := missingImport(p, own[0], name, agents); ok && (inPack || triesToLoad(p, own[0])) {
				report(d)
			}
		case inPack && (isRoot || len(all) > 0):
			unpaired = append(unpaired, path.Join(path.Dir(name), project.ClaudeFile))
		}
	}
	reportUnpaired(pass, unpaired)
}

// maxPointerWords is about a sentence. A longer file that shows the import in code is explaining it.
const maxPointerWords = 20

// triesToLoad reports whether a CLAUDE.md was meant to bring AGENTS.md in, as a symlink or by an import.
func triesToLoad(p *project.Project, claude string) bool {
	doc, err := p.Markdown(claude)
	if err != nil {
		return true // a link that leads nowhere
	}
	words := strings.Fields(doc.Content())
	if len(words) == 1 && path.Base(words[0]) == project.AgentsFile {
		return true // a link that became text
	}
	at := strings.LastIndex(doc.Text, "@"+project.AgentsFile)
	isShown := doc.InCode(at) || doc.InComment(at)
	return at >= 0 && (!isShown || len(words) <= maxPointerWords)
}

// selectedFolders holds each folder with an instruction file whose findings would be shown.
func selectedFolders(pass *lint.Pass, names []string) map[string]bool {
	selected := map[string]bool{}
	for _, name := range names {
		if pass.Selected(name) || pass.Selected(pass.Project.Target(name)) {
			selected[path.Dir(name)] = true
			selected[path.Dir(path.Dir(name))] = true // for .claude/CLAUDE.md
		}
	}
	return selected
}

// reportUnpaired warns of each AGENTS.md that lacks one of these CLAUDE.md files.
func reportUnpaired(pass *lint.Pass, claudes []string) {
	p := pass.Project
	ignored, err := p.Ignored(claudes...)
	if err != nil {
		pass.Fail(err)
		return
	}
	for _, claude := range claudes {
		name := path.Join(path.Dir(claude), project.AgentsFile)
		agents, _ := p.Read(name) // the caller has read it
		d := lint.Diagnostic{Severity: lint.Warning, File: agents, Range: agents.Line(1),
			Message: "Claude Code will not see " + name + ": a CLAUDE.md above it turns off its reading of AGENTS.md files",
			Help:    "add " + claude + " with the one line @AGENTS.md"}
		if name == p.AgentsPath() {
			d.Message = "there is no CLAUDE.md, so Claude Code misses AGENTS.md before version 2.1.277, " +
				"and for anyone with a CLAUDE.local.md"
		}
		if _, err := p.Read(claude); ignored[claude] {
			d.Help += ", and take it out of .gitignore"
		} else if project.IsAbsent(err) {
			d.Fixes = []lint.Fix{{Title: "Create " + claude, Safe: true, File: source.New(claude, ""),
				Edits: []source.Edit{source.Insert(0, agents.WithNewlines("@AGENTS.md\n"))}}}
		}
		pass.Report(d)
	}
}

// missingImport explains why a CLAUDE.md does not load the AGENTS.md of its folder.
func missingImport(p *project.Project, claude, name string, agents *source.File) (lint.Diagnostic, bool) {
	line := agent.ImportOf(path.Dir(claude), name)
	doc, err := p.Markdown(claude)
	if err != nil {
		return lint.Diagnostic{File: source.New(claude, ""),
			Message: claude + " leads to no file in the repository, so it does not load " + name,
			Help:    "point the link at " + line[1:] + ", or make it a file with the one line " + line}, project.IsAbsent(err)
	}
	d := lint.Diagnostic{File: doc.File, Range: doc.Line(1), Message: claude + " does not load " + name,
		Help: "add " + line + " on a line of its own, outside any code"}
	at := strings.Index(doc.Text, line)
	if at < 0 {
		at = strings.Index(doc.Text, project.AgentsFile)
	}
	if at >= 0 {
		folder, _, _ := strings.Cut(doc.Text[at:], project.AgentsFile)
		d.Range = source.Range{Start: at, End: at + len(folder) + len(project.AgentsFile)}
	}
	broken := agent.BrokenImportsIn(p, agent.Claude, agent.File{Name: claude, Source: doc.File})
	isAttached := func(b agent.BrokenImport) bool { return b.Fault == agent.Attached && b.Target == name }
	misplaced := slices.IndexFunc(broken, func(b agent.BrokenImport) bool { // @AGENTS.md in .claude/CLAUDE.md
		return b.Fault == agent.Absent && b.IsAlone() && path.Clean(b.Written) == project.AgentsFile
	})
	switch {
	case doc.Garbled():
		return d, false // not-utf8 says why
	case doc.Path == claude && p.IsLinkAsText(doc.File):
		d.Message += ": it is a symlink that was checked out as a text file"
		d.Help = "set core.symlinks to true and check it out again, or commit a plain file with the one line " + line
		return d, true
	case doc.Text == agents.Text:
		d.Severity, d.Message = lint.Warning, d.Message+": it is a copy, which the next edit will leave behind"
		d.Help = "keep the text in AGENTS.md alone, and make this file the one line " + line
		return d, true
	case slices.ContainsFunc(broken, isAttached):
		d.Message += ": text touches the import"
		return d, true // import-broken has the fix
	case misplaced >= 0 && doc.Path == claude:
		d.Range = importRange(broken[misplaced])
		d.Fixes = replaceImport(d, line, true)
		return d, true
	case at < 0:
	case doc.InCode(at) || doc.InComment(at):
		d.Message += ": Claude Code skips code and comments"
	case doc.Text[at] != '@':
		d.Message += ": a link or a mention is not an import"
	}
	if doc.Path == claude { // through a symlink, the line would land in another folder's file
		d.Fixes = []lint.Fix{{Title: "Add " + line, Safe: true, File: doc.File, Edits: []source.Edit{importFirst(doc, line)}}}
	}
	return d, true
}

// importFirst puts the import above the text, where no fence can be open.
func importFirst(doc *markdown.Document, line string) source.Edit {
	at := max(doc.Start(), doc.FrontMatter.End)
	if at > doc.Start() && doc.Text[at-1] != '\n' {
		line = "\n" + line
	}
	if doc.Trim(doc.LineAt(at)).Len() > 0 && at < len(doc.Text) {
		line += "\n"
	}
	return source.Insert(at, doc.WithNewlines(line+"\n"))
}
