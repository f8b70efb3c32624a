package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/lint"
	"github.com/agentpack/agentpack/rules"
)

func (s System) explainCommand() *cli.Command {
	return &cli.Command{
		Name:        "explain",
		Usage:       "list the rules, or show one rule's page",
		ArgsUsage:   "[RULE]",
		Description: "Examples:\n   agentpack explain\n   agentpack explain state-stale",
		Action:      s.explain,
	}
}

func (s System) explain(c *cli.Context) error {
	if err := atMost(c, 1); err != nil {
		return err
	}
	if name := c.Args().First(); name != "" {
		page := rules.Page(strings.ToLower(name))
		if page == "" {
			return fmt.Errorf("unknown rule %q; %s", name, display.OneOf(name, lint.Names(rules.All())))
		}
		return s.print(page)
	}
	var list strings.Builder
	for _, rule := range rules.All() {
		name := s.palette(s.Stdout).Bold(fmt.Sprintf("%-25s", rule.Name))
		fmt.Fprintf(&list, "%s %-8s %s\n", name, rule.Severity, rule.Summary)
	}
	return s.print(list.String())
}
