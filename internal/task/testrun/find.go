package testrun

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

// Commands returns an instruction file's test commands that a shell could run, best first.
func Commands(doc *markdown.Document) []pack.Written {
	return slices.DeleteFunc(pack.ReadAgents(doc).TestCommands(), func(w pack.Written) bool { return !shell.IsRunnable(w.Text) })
}

// PackCommand returns the test command of the pack's AGENTS.md, or "" if it has none yet.
func PackCommand(p *project.Project) (string, error) {
	doc, err := p.Markdown(p.AgentsPath())
	if project.IsAbsent(err) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if doc.Garbled() {
		return "", fmt.Errorf("%s is not UTF-8, so its test command cannot be read; save it as UTF-8", doc.Path)
	}
	return wholeSuite(Commands(doc)), nil
}

// wholeSuite is the first command. In a monorepo, where each starts with a `cd`,
// it is the first for each folder: one folder's pass is not the project's.
func wholeSuite(commands []pack.Written) string {
	var folders, parts []string
	for _, written := range commands {
		folder, _, _ := strings.Cut(written.Text, " && ")
		if !strings.HasPrefix(folder, "cd ") {
			break
		}
		if !slices.Contains(folders, folder) {
			folders, parts = append(folders, folder), append(parts, "("+written.Text+")")
		}
	}
	switch {
	case len(parts) > 1:
		return strings.Join(parts, " && ")
	case len(commands) > 0:
		return commands[0].Text
	}
	return ""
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
