package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/rules"
	"github.com/agentpack/agentpack/scaffold"
	"github.com/agentpack/agentpack/templates"
)

func shells() []string { return []string{"bash", "zsh", "fish"} }

func (s System) completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print the completion script for bash, zsh or fish",
		ArgsUsage: "SHELL",
		Description: "Examples:\n" +
			"   eval \"$(agentpack completion bash)\"   in ~/.bashrc\n" +
			"   eval \"$(agentpack completion zsh)\"    in ~/.zshrc, after compinit\n" +
			"   agentpack completion fish | source    in ~/.config/fish/config.fish",
		Action: s.completion,
	}
}

func (s System) completion(c *cli.Context) error {
	if err := atMost(c, 1); err != nil {
		return err
	}
	shell := c.Args().First()
	if shell == "" {
		return fmt.Errorf("name a shell: %s", strings.Join(shells(), ", "))
	}
	if !slices.Contains(shells(), shell) {
		return fmt.Errorf("unknown shell %q; %s", shell, display.OneOf(shell, shells()))
	}
	root := &cli.Command{Subcommands: s.commands(), Flags: []cli.Flag{cli.VersionFlag}}
	return s.print(templates.Render("completion."+shell, "", completionsOf("agentpack", root)))
}

// completions is what may follow one command. The scripts are made from the
// command tree, so they cannot fall behind it and never start agentpack.
type completions struct {
	Path  string // such as "agentpack checkpoint save"
	Words []completionWord
	Flags []completionFlag
}

type completionWord struct{ Text, Help string }

type completionFlag struct {
	Name, Help string
	TakesValue bool
	Values     []string // empty for free text or a file
}

// completionsOf lists a command and then every command below it.
func completionsOf(path string, command *cli.Command) []completions {
	all := []completions{{Path: path, Words: operandsOf(command.Name)}}
	for _, flag := range command.VisibleFlags() {
		name, doc := flag.Names()[0], flag.(cli.DocGenerationFlag)
		offered := completionFlag{name, quotable(doc.GetUsage()), doc.TakesValue(), valuesOf(command.Name, name)}
		all[0].Flags = append(all[0].Flags, offered)
	}
	for _, sub := range command.VisibleCommands() {
		all[0].Words = append(all[0].Words, completionWord{sub.Name, quotable(sub.Usage)})
		all = append(all, completionsOf(path+" "+sub.Name, sub)...)
	}
	return all
}

func operandsOf(command string) []completionWord {
	var words []completionWord
	switch command {
	case "explain":
		for _, rule := range rules.All() {
			words = append(words, completionWord{rule.Name, quotable(rule.Summary)})
		}
	case "completion":
		for _, shell := range shells() {
			words = append(words, completionWord{Text: shell})
		}
	}
	return words
}

func valuesOf(command, flag string) []string {
	switch {
	case flag == "format" && command == "lint":
		return report.FormatNames()
	case flag == "format":
		return []string{"text", "json"}
	case flag == "agent":
		return agent.Names()
	case flag == "lang":
		return []string{pack.English.String(), pack.Chinese.String()}
	case flag == "ci":
		return scaffold.CINames()
	}
	return nil
}

// quotable makes help text safe between single quotes in every shell.
func quotable(text string) string {
	return strings.NewReplacer("`", "", `\`, "", "'", "’").Replace(text)
}
