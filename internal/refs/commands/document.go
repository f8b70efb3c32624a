package commands

import (
	"path"
	"slices"
	"sort"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// snippet is the commands of one code span, fence or bare value.
type snippet struct {
	shell.Snippet
	isShell bool // a fence that says so
}

// instructions is the commands that an instruction file gives.
type instructions struct {
	snippets []snippet
	outline  pack.Outline
	labelled []pack.Written // the values of Install, Test, Check and Run in Commands, in order
}

// readInstructions is shared by the rules that read commands.
func readInstructions(doc *markdown.Document) *instructions {
	return markdown.Derive(doc, func(doc *markdown.Document) *instructions {
		in := &instructions{outline: pack.ReadAgents(doc)}
		in.addLabelled(doc)
		slices.SortFunc(in.labelled, func(a, b pack.Written) int { return a.Range.End - b.Range.End })
		in.addSpans(doc)
		in.addFences(doc)
		in.snippets = slices.DeleteFunc(in.snippets, func(s snippet) bool { return in.isIn(pack.Forbidden, s.Range) })
		slices.SortFunc(in.snippets, func(a, b snippet) int { return a.Range.Start - b.Range.Start })
		return in
	})
}

func (in *instructions) isIn(section pack.Section, r source.Range) bool {
	part, ok := in.outline.At(r.Start)
	return ok && part.Section == section
}

func (in *instructions) isLabelled(r source.Range) bool {
	i := sort.Search(len(in.labelled), func(i int) bool { return in.labelled[i].Range.End > r.Start })
	return i < len(in.labelled) && in.labelled[i].Range.Overlaps(r)
}

func (in *instructions) addLabelled(doc *markdown.Document) {
	for _, part := range in.outline.All(pack.Commands) {
		for _, value := range in.outline.Fields(part) {
			commands := value.Commands()
			// A subheading over many commands is a topic, not a label.
			isHeading := blockOf(doc, value.Label).Kind == markdown.HeadingLine
			if len(commands) == 0 || len(commands) > 1 && isHeading {
				continue
			}
			in.labelled = append(in.labelled, commands[0])
			if commands[0].Bare && namesTool(commands[0].Text) {
				in.snippets = append(in.snippets, snippet{Snippet: shell.Read(doc, commands[0].Range)})
			}
		}
	}
}

func (in *instructions) addSpans(doc *markdown.Document) {
	for _, span := range doc.Spans {
		if !namesTool(span.Text) {
			continue
		}
		inCommands := in.isIn(pack.Commands, span.Range)
		// Any other lone word is a tool's name, or a path for path-missing to judge.
		isScript := strings.HasPrefix(span.Text, "./") || strings.HasSuffix(span.Text, ".sh")
		isLabelledName := !strings.Contains(span.Text, "/") && in.isLabelled(span.Range)
		if strings.Contains(strings.TrimSpace(span.Text), " ") || inCommands && isScript || isLabelledName {
			in.snippets = append(in.snippets, snippet{Snippet: shell.Read(doc, span.Range)})
		}
	}
}

func (in *instructions) addFences(doc *markdown.Document) {
	for _, block := range doc.Blocks {
		namesOne := func(line source.Range) bool { return namesTool(doc.Slice(line)) }
		isListing := len(block.Lines) > 0 && strings.HasPrefix(doc.Slice(block.Lines[0]), "#!") // of a script
		if shell.MayHoldShell(block) && !isListing && slices.ContainsFunc(block.Lines, namesOne) {
			s := snippet{Snippet: shell.Read(doc, block.Range), isShell: shell.IsShellFence(block)}
			in.snippets = append(in.snippets, s)
		}
	}
}

// namesTool is a quick test, on unparsed text, for a command that a resolver may judge.
func namesTool(text string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(shell.WithoutPrompt(text), "( \t"), " ")
	leadsUpToOne := shell.IsWrapper(first) || inList("cd pushd", first) || strings.Contains(first, "=") ||
		strings.Contains(text, "&&")
	isScript := strings.Contains(first, "./") || strings.HasSuffix(first, ".sh") || isScriptFolder(path.Dir(first))
	return resolverFor(path.Base(first)) != nil || leadsUpToOne || isScript
}

func blockOf(doc *markdown.Document, r source.Range) markdown.Block {
	return doc.Blocks[doc.BlockAt(r.Start)]
}
