package testrun

import (
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// Suite is an instruction file's tests as one command.
type Suite struct {
	Command string       // "" if it gives none
	Range   source.Range // of the first part
	LeftOut []string     // its alternatives and examples
}

// SuiteOf joins the commands that pack.Outline.TestSuite chooses.
func SuiteOf(doc *markdown.Document) (suite Suite) {
	chosen := pack.ReadAgents(doc).TestSuite()
	var parts []string
	for i, written := range chosen.Run {
		if i == 0 {
			suite.Range = written.Range
		}
		// Each part starts in the same folder, and && must not bind to a piece of it.
		needsSubshell := strings.ContainsAny(strings.ReplaceAll(written.Text, "&&", ""), ";|&\n") ||
			strings.Contains(" "+written.Text, " cd ")
		if len(chosen.Run) > 1 && needsSubshell && !written.SetsUp {
			written.Text = subshell(written.Text)
		}
		parts = append(parts, written.Text)
	}
	suite.Command = strings.Join(parts, " && ")
	for _, written := range chosen.LeftOut {
		suite.LeftOut = append(suite.LeftOut, written.Text)
	}
	return suite
}

func subshell(script string) string {
	if strings.HasPrefix(script, "(") || strings.Contains(script, "<<") { // "((" is arithmetic
		return "( " + script + "\n)"
	}
	return "(" + script + ")"
}

// PackSuite returns the suite of the pack's AGENTS.md.
func PackSuite(p *project.Project) (Suite, error) {
	doc, err := p.Markdown(p.AgentsPath())
	if project.IsAbsent(err) {
		return Suite{}, nil
	}
	if err != nil {
		return Suite{}, err
	}
	if doc.Garbled() {
		return Suite{}, fmt.Errorf("%s is not UTF-8, so its test command cannot be read; save it as UTF-8", doc.Path)
	}
	return SuiteOf(doc), nil
}

// CardCommand returns the card's last passing test, if it has one that a shell could run.
func CardCommand(c *pack.Card) (pack.Written, bool) {
	written, ok := c.TestCommand()
	return written, ok && shell.IsRunnable(written.Text)
}

// CardDirectory returns the project path in which the card's last passing test
// ran. It refuses one that is absent or that leads outside the repository.
func CardDirectory(p *project.Project, c *pack.Card) (string, error) {
	written, _ := c.TestDirectory()
	name := written
	if !path.IsAbs(name) {
		name = p.FromPack(name)
	}
	dir, err := p.Resolve(name)
	if err == nil {
		if info, err := os.Stat(p.Abs(dir)); err == nil && info.IsDir() {
			return dir, nil
		}
	}
	return "", fmt.Errorf("the test's directory %q is not a folder in this repository", written)
}
