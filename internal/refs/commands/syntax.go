package commands

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/source"
)

// invalidLine is a line that the shell parser refuses.
type invalidLine struct {
	Range  source.Range
	reason string
}

func (line invalidLine) problem(file *source.File) Problem {
	return Problem{File: file, Range: file.Trim(line.Range), Message: "this is not valid shell: " + line.reason,
		Help: "write it as you would type it, and put any remark after a `#`"}
}

// IsMeantAsCommand is IsRunnable that also takes invalid shell if it starts as a
// command does: that is a broken command, not prose.
func IsMeantAsCommand(text string) bool {
	if _, err := parse(text); err == nil {
		return IsRunnable(text)
	}
	start := text[:max(strings.IndexAny(text, `"'()<>|&;$`+"`"), 0)]
	return strings.Contains(start, " ") && IsRunnable(start+"x") || strings.HasPrefix(text, "cd ") || strings.HasPrefix(text, "(cd ")
}

// syntaxProblems holds a labelled command to the shell's grammar with no
// allowance but for blanks, since it is run just as it stands.
func syntaxProblems(doc *markdown.Document, written pack.Written) []Problem {
	var invalid syntax.ParseError
	if _, err := parse(written.Text); !errors.As(err, &invalid) || hasBlank(written.Text) || !IsMeantAsCommand(written.Text) {
		return nil
	}
	// One line of a fence may be part of a loop or of a long string.
	if block := doc.Blocks[doc.BlockAt(written.Range.Start)]; block.Kind == markdown.Code && len(readSnippet(doc, block.Lines, true).invalid) == 0 {
		return nil
	}
	return []Problem{invalidLine{written.Range, invalid.Text}.problem(doc.File)}
}

// isMeantAsShell tells a broken command in a fence from output, a usage line or a sentence.
func isMeantAsShell(doc *markdown.Document, line source.Range) bool {
	text := strings.TrimSpace(doc.Slice(line))
	text = text[promptLength(text):]
	program, _, _ := strings.Cut(text, " ")
	return (resolverFor(program) != nil || program == "cd" || strings.HasPrefix(program, "./")) && IsMeantAsCommand(text) &&
		!hasBlank(text) && prose.StanceOf(doc, line) == prose.Asserted
}

func hasBlank(text string) bool {
	start := strings.IndexAny(text, "<[")
	return start >= 0 && blankLength(text[start:]) > 0 || strings.Contains(text, "…") || strings.Contains(text, " ...")
}
