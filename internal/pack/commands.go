package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// Written is a command as a document gives it. Whether it is shell or prose is
// for the shell package to say.
type Written struct {
	Text   string       // ready to run: no prompt, and after any cd or export lines above it in its fence
	Range  source.Range // its own text in the document
	Bare   bool         // in neither a code span nor a fence
	SetsUp bool         // a code span that only prepares the shell, as cd and export do
}

// Commands returns what a value gives as commands: its code spans and the lines
// of its fences, or else its bare text up to a remark.
func (v Value) Commands() []Written {
	inCode := commandsIn(v.doc, v.Range)
	line := v.doc.Trim(source.Range{Start: v.Range.Start, End: min(v.Range.End, v.doc.LineAt(v.Range.Start).End)})
	bare, _, _ := strings.Cut(v.doc.Slice(line), "<!--")
	if len(inCode) > 0 && strings.HasPrefix(bare, "`") && !IsNone(bare) { // as most are, so the line is not parsed too
		return inCode
	}
	line.End = line.Start + len(bare)
	text := bare
	if lines := shell.Read(v.doc, line).Lines; len(lines) > 0 {
		text, line = lines[0].Text, lines[0].Range
	}
	switch {
	case text == "" || IsNone(text):
		return nil
	case len(inCode) > 0:
		isBelow := inCode[0].Range.Start > v.doc.LineAt(line.Start).End && !v.onLabelLine()
		onlyLeadsUp := !strings.Contains(text, " ")
		if inCode[0].Range.Start < line.End || isBelow || onlyLeadsUp {
			return inCode
		}
	}
	return []Written{{Text: text, Range: line, Bare: true}}
}

func (v Value) onLabelLine() bool { return v.Range.Start <= v.doc.LineAt(v.Label.Start).End }

func inFence(doc *markdown.Document, r source.Range) bool {
	index := doc.BlockAt(r.Start)
	return index != markdown.None && doc.Blocks[index].Kind == markdown.Code
}

func commandsIn(doc *markdown.Document, r source.Range) []Written {
	var found []Written
	for _, span := range doc.SpansIn(r) {
		for _, line := range shell.Read(doc, span.Range).Lines {
			found = append(found, Written{Text: line.Text, Range: span.Range, SetsUp: line.SetsUp})
		}
	}
	for _, block := range doc.BlocksIn(source.Range{Start: doc.LineAt(r.Start).Start, End: r.End}) {
		if shell.MayHoldShell(block) {
			found = append(found, fenceCommands(doc, block)...)
		}
	}
	slices.SortFunc(found, func(a, b Written) int { return a.Range.Start - b.Range.Start })
	return found
}

func fenceCommands(doc *markdown.Document, block markdown.Block) []Written {
	var found []Written
	setUp := ""
	for _, line := range shell.Read(doc, block.Range).Lines {
		if line.SetsUp {
			setUp += line.Text + " && "
		} else {
			found = append(found, Written{Text: setUp + line.Text, Range: line.Range})
		}
	}
	return found
}

// TestCommands returns the test commands of an instruction file, best first:
// those labelled as such, or else those in Commands or Testing that name a test
// runner or a test target and are not forbidden.
func (o Outline) TestCommands() []Written {
	return slices.Clone(markdown.Derive(o.Doc, func(*markdown.Document) []Written { return o.findTestCommands() }))
}

// testParts returns the sections that may give a test command, best first.
func (o Outline) testParts() []Part {
	return putFirst(slices.Concat(o.All(Commands), o.All(Testing)), isOwnCommands)
}

// mainCommand returns the command of a Test field, if it surely gives one.
func mainCommand(value Value, part Part) (Written, bool) {
	if value.Field != TestCommand {
		return Written{}, false
	}
	commands := value.Commands()
	if i := slices.IndexFunc(commands, runsTests); i >= 0 {
		return commands[i], true
	}
	if len(commands) > 0 && value.onLabelLine() || len(commands) == 1 && !commands[0].Bare {
		return commands[0], isOwnCommands(part)
	}
	// Under the pack's own label, a fence or a list of steps needs no known runner.
	if len(commands) > 1 && value.Exact && isOwnCommands(part) {
		return commands[0], true
	}
	return Written{}, false
}

// LabelledTests returns those of TestCommands that a label gives.
func (o Outline) LabelledTests() []Written {
	labelled, _ := o.sortTestCommands()
	return labelled
}

func (o Outline) sortTestCommands() (labelled, others []Written) {
	for _, part := range o.testParts() {
		for _, value := range o.Fields(part) {
			if written, isSure := mainCommand(value, part); isSure {
				labelled = append(labelled, written)
			} else if written.Text != "" {
				others = append(others, written)
			}
		}
		unlabelled := slices.DeleteFunc(commandsIn(o.Doc, part.Body), func(w Written) bool { return !runsTests(w) })
		others = append(unlabelled, others...)
	}
	return labelled, others
}

func (o Outline) findTestCommands() []Written {
	labelled, others := o.sortTestCommands()
	if len(labelled) == 0 {
		others = slices.DeleteFunc(others, o.forbids)
		slices.SortStableFunc(others, func(a, b Written) int { return a.Range.Start - b.Range.Start })
		labelled = putFirst(others, runsTests)
	}
	seen := map[source.Range]bool{}
	return slices.DeleteFunc(labelled, func(w Written) bool {
		repeated := seen[w.Range]
		seen[w.Range] = true
		return repeated
	})
}

// isOwnCommands reports whether a part is Commands under agentpack's own title.
func isOwnCommands(part Part) bool { return part.Section == Commands && part.Exact }

// putFirst moves to the front all that pass the test, and otherwise keeps the order.
func putFirst[T any](all []T, test func(T) bool) []T {
	first := slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !test(item) })
	return append(first, slices.DeleteFunc(all, test)...)
}

func runsTests(w Written) bool { return shell.RunsTests(w.Text) }
