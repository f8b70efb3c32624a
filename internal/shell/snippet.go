package shell

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Snippet is the shell text of one fence, code span or bare value. Its ranges are the document's.
type Snippet struct {
	Range source.Range
	Lines []Line
	Calls []Call // a blank such as <file> is a word that is not Literal
}

// Line is what a person would type before pressing Enter. It takes several
// lines of a fence if it is continued, or is a loop.
type Line struct {
	Text    string // with no prompt, comment or remark
	Range   source.Range
	Invalid string // why the shell would refuse it, or ""
	SetsUp  bool   // it only prepares the shell for the lines below, as cd and export do
}

// IsShellFence reports whether a block says that it holds shell.
func IsShellFence(block markdown.Block) bool {
	return InList("sh bash zsh shell console terminal shell-session shellsession sh-session shellscript", block.Lang)
}

// MayHoldShell is IsShellFence that also takes a code block with no language.
func MayHoldShell(block markdown.Block) bool {
	return block.Kind == markdown.Code && (block.Lang == "" || block.Lang == "text" || IsShellFence(block))
}

// Read parses a range within one block, such as a fence or a code span. A line
// that is not shell does not hide the lines after it.
//
// Several rules ask about one range, so it is read once, and callers must not change the result.
func Read(doc *markdown.Document, r source.Range) Snippet {
	known := markdown.Derive(doc, func(*markdown.Document) *snippets { return new(snippets) })
	s, found := known.Load(r)
	if !found {
		s, _ = known.LoadOrStore(r, read(doc, r))
	}
	return s.(Snippet)
}

// snippets holds the Snippet of each range that was read in one document.
type snippets struct{ sync.Map }

func read(doc *markdown.Document, r source.Range) Snippet {
	lines, isFence := linesIn(doc, r)
	s := Snippet{Range: source.Range{Start: lines[0].Start, End: lines[len(lines)-1].End}}
	if s.Range.Len() > maxScript {
		return s
	}
	typed := typedText(doc, lines, isFence)
	s.parse(withBlanksAsGlobs(strings.ReplaceAll(typed, untyped, " ")))
	for i := range s.Lines {
		line := &s.Lines[i]
		line.Text = joinContinued(strings.ReplaceAll(typed[line.Range.Start:line.Range.End], untyped, ""))
		line.Range = shift(line.Range, s.Range.Start)
	}
	for i := range s.Calls {
		call := &s.Calls[i]
		call.Range = shift(call.Range, s.Range.Start)
		for j := range call.Words {
			call.Words[j].Range = shift(call.Words[j].Range, s.Range.Start)
		}
	}
	return s
}

// linesIn cuts a range free of the list and quote markers between its lines.
func linesIn(doc *markdown.Document, r source.Range) (lines []source.Range, isFence bool) {
	if index := doc.BlockAt(r.Start); index != markdown.None {
		isFence = doc.Blocks[index].Kind == markdown.Code
		all := doc.Blocks[index].Lines
		first, _ := slices.BinarySearchFunc(all, r.Start, func(line source.Range, at int) int { return line.End - at })
		for _, line := range all[first:] {
			if line.Start >= r.End {
				break
			}
			lines = append(lines, source.Range{Start: max(line.Start, r.Start), End: min(line.End, r.End)})
		}
	}
	if len(lines) == 0 {
		return []source.Range{{Start: r.Start, End: r.Start}}, false
	}
	return lines, isFence
}

// untyped stands for each byte that is not part of a command, so that an offset
// in the typed text is an offset in the document.
const untyped = "\x00"

func typedText(doc *markdown.Document, lines []source.Range, isFence bool) string {
	start := lines[0].Start
	text := bytes.Repeat([]byte(untyped), lines[len(lines)-1].End-start)
	hasPrompt := func(line source.Range) bool { return WithoutPrompt(doc.Slice(line)) != doc.Slice(line) }
	showsOutput := isFence && slices.ContainsFunc(lines, hasPrompt)
	continued := false
	for _, line := range lines {
		written := strings.TrimRight(doc.Slice(line), " \t")
		command, end := WithoutPrompt(written), line.Start-start+len(written)
		if isOutput := showsOutput && !continued && !hasPrompt(line); !isOutput {
			copy(text[end-len(command):], withoutRemark(command))
			continued = strings.HasSuffix(command, `\`)
		}
		if end < len(text) {
			text[end] = ' ' // a line break in a code span reads as a space
			if isFence {
				text[end] = '\n'
			}
		}
	}
	if index := doc.BlockAt(start); index != markdown.None && doc.Blocks[index].Kind == markdown.TableRow {
		return strings.ReplaceAll(string(text), `\|`, untyped+"|")
	}
	return string(text)
}

func joinContinued(text string) string {
	parts := strings.Split(text, "\\\n")
	for i := range parts {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return strings.Join(parts, " ")
}

// maxInvalidLines ends the search for commands in a fence that is plainly something else.
const maxInvalidLines = 20

// parsers keeps their buffers, which are larger than most snippets.
var parsers sync.Pool

// parse takes up again on the line after each syntax error.
func (s *Snippet) parse(text string) {
	split := newSplitter(text)
	parser, reusable := parsers.Get().(*syntax.Parser)
	if !reusable {
		parser = syntax.NewParser()
	}
	defer parsers.Put(parser)
	for invalid := 0; split.base < len(text) && invalid < maxInvalidLines; invalid++ {
		var failure error
		for stmt, err := range parser.StmtsSeq(strings.NewReader(text[split.base:])) {
			if failure = err; err == nil {
				split.addStatement(stmt)
				s.addLine(text, Line{Range: rangeOf(stmt, split.base), SetsUp: setsUp(stmt)})
			}
		}
		var parseError syntax.ParseError
		if !errors.As(failure, &parseError) {
			break
		}
		at := min(split.base+int(parseError.Pos.Offset()), len(text))
		start := strings.LastIndexByte(text[:at], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		split.base = start + len(line) + 1
		start += len(line) - len(strings.TrimLeft(line, " \t"))
		r := source.Range{Start: start, End: start + len(strings.Trim(line, " \t"))}
		s.addLine(text, Line{Range: r, Invalid: parseError.Text})
	}
	s.Calls = split.calls
}

// addLine joins statements that share a line, as in `a; b`.
func (s *Snippet) addLine(text string, line Line) {
	line.Range.End = min(line.Range.End, len(text))
	if len(s.Lines) > 0 {
		last := &s.Lines[len(s.Lines)-1]
		if line.Range.Start <= last.Range.End || !strings.Contains(text[last.Range.End:line.Range.Start], "\n") {
			last.Range.End, last.Invalid, last.SetsUp = max(last.Range.End, line.Range.End), line.Invalid, false
			return
		}
	}
	s.Lines = append(s.Lines, line)
}

func setsUp(stmt *syntax.Stmt) bool {
	if stmt.Semicolon.IsValid() {
		return false
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		return len(cmd.Args) == 0 || InList("cd pushd popd source . set unset", programOf(stmt))
	}
	return false
}

func shift(r source.Range, by int) source.Range {
	return source.Range{Start: r.Start + by, End: r.End + by}
}
