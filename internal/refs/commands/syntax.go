package commands

import (
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// syntaxProblems returns the lines that are meant as commands and are not valid shell.
func syntaxProblems(doc *markdown.Document, lines []shell.Line) (problems []Problem) {
	for _, line := range lines {
		if line.Invalid != "" && !shell.HasBlank(line.Text) && shell.IsMeantAsCommand(line.Text) {
			problems = append(problems, Problem{
				File: doc.File, Range: line.Range, Message: "this is not valid shell: " + line.Invalid,
				Help: "write it as you would type it, and put any remark after a `#`",
			})
		}
	}
	return problems
}

// isMeantAsShell tells a broken command in a fence from output, a usage line or a sentence.
func isMeantAsShell(doc *markdown.Document, line source.Range) bool {
	program, _, _ := strings.Cut(doc.Slice(line), " ")
	isKnown := resolverFor(program) != nil || program == "cd" || strings.HasPrefix(program, "./")
	return isKnown && prose.StanceOf(doc, line) == prose.Asserted
}
