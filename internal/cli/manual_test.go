package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/rules"
)

func manualPages(t *testing.T) []*markdown.Document {
	var pages []*markdown.Document
	for _, pattern := range []string{"../../*.md", "../../docs/*.md", "../../rules/docs/*.md"} {
		names, _ := filepath.Glob(pattern)
		if len(names) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			page, err := markdown.Parse(source.New(name, string(text)))
			if err != nil {
				t.Fatal(err)
			}
			pages = append(pages, page)
		}
	}
	return pages
}

func TestManualUsesRealCommandsAndFlags(t *testing.T) {
	for _, page := range manualPages(t) {
		var examples []string
		for _, span := range page.Spans {
			examples = append(examples, span.Text)
		}
		for _, block := range page.Blocks {
			if block.Lang == "sh" || block.Lang == "console" {
				examples = append(examples, strings.Split(strings.ReplaceAll(page.PlainText(block), "\\\n", ""), "\n")...)
			}
		}
		for _, example := range examples {
			if rest, ok := strings.CutPrefix(strings.TrimPrefix(example, "$ "), "agentpack "); ok {
				if word := firstUnknownWord(System{}.commands(), strings.Fields(rest)); word != "" {
					t.Errorf("%s: %q: there is no %s", page.Path, example, word)
				}
			}
		}
	}
}

func firstUnknownWord(commands []*cli.Command, words []string) string {
	flags := []string{"help", "version"}
	for _, word := range words {
		word, _, _ = strings.Cut(strings.Trim(word, "[]."), "=")
		name, isFlag := strings.CutPrefix(word, "--")
		switch {
		case slices.Contains([]string{"|", "&&", "||", "#", ">"}, word):
			return ""
		case isFlag && !slices.Contains(flags, name):
			return word
		case !isFlag && len(commands) > 0 && word == strings.ToLower(word):
			name, _, _ = strings.Cut(word, "|")
			i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.Name == name })
			if i < 0 {
				return word
			}
			for _, flag := range commands[i].Flags {
				flags = append(flags, flag.Names()...)
			}
			commands = commands[i].Subcommands
		}
	}
	return ""
}

func TestManualLinksAndConfigsWork(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, link := range page.Links {
			target, _, _ := strings.Cut(link.Dest, "#")
			if _, err := os.Stat(filepath.Join(filepath.Dir(page.Path), target)); err != nil && !strings.Contains(target, "://") {
				t.Errorf("%s: %v", page.Path, err)
			}
		}
		for _, block := range page.Blocks {
			// The editors' page shows other programs' TOML.
			if block.Lang != "toml" || filepath.Base(page.Path) == "editors.md" || strings.Contains(block.Info, "=") {
				continue
			}
			settings, err := config.Parse(source.New(page.Path, page.PlainText(block)))
			if err == nil {
				err = settings.CheckRules(lint.Names(rules.All()))
			}
			if err != nil {
				t.Error(err)
			}
		}
	}
}
