package cli

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/history/seal"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/scaffold"
)

func (s System) decideCommand() *cli.Command {
	return &cli.Command{
		Name:      "decide",
		Usage:     "add a decision to the log",
		ArgsUsage: "TITLE",
		Description: "At a terminal it asks for whatever is missing. " +
			"An earlier entry is named by its title, with or without its date.\n\n" +
			"Example:\n" +
			"   agentpack decide \"Store cents\" --choice \"int64 cents\" --rejected float64 \\\n" +
			"     --reason \"long sums drifted\" --revisit \"a currency needs three decimals\"",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "choice", Usage: "what was chosen (`TEXT`)"},
			&cli.StringFlag{Name: "rejected", Usage: "what was turned down (`TEXT`)"},
			&cli.StringFlag{Name: "reason", Usage: "why (`TEXT`)"},
			&cli.StringFlag{Name: "revisit", Usage: "what would reopen the question (`TEXT`)"},
			&cli.StringSliceFlag{Name: "supersedes", Usage: "the `ENTRY` that this one replaces"},
			&cli.StringSliceFlag{Name: "amends", Usage: "the sealed `ENTRY` whose one edit or removal this explains"},
		},
		Action: s.decide,
	}
}

func (s System) decide(c *cli.Context) error {
	if err := atMost(c, 1); err != nil {
		return err
	}
	p, err := s.openProject()
	if err != nil {
		return err
	}
	if !p.Config.Handoff {
		return errors.New("this project keeps no decision log: .agentpack.toml says handoff = false")
	}
	language := s.packLanguage(p)
	draft, err := s.readDraft(c, language)
	if err != nil {
		return err
	}
	appender := edit.Appender{Project: p, Now: s.Now(), Language: language, EmptyLog: scaffold.EmptyLog(language)}
	// Which of several cards is this branch's does not matter to a decision.
	card, err := history.FindCard(p, "")
	if appender.OnTeamBranch = card.OnBranch; err != nil && !card.OnBranch {
		return err
	}
	if len(draft.Amends) > 0 {
		if appender.Sealed, err = seal.Sealed(p, ""); err != nil {
			return err
		}
	}
	added, err := appender.Append(draft)
	if err != nil {
		return err
	}
	return s.print(fmt.Sprintf(language.Pick("%s \"%s\" to %s\n", "%s“%s”，位于 %s\n"),
		s.palette(s.Stdout).Good(language.Pick("Added", "已添加")), display.Line(added.Name), display.Line(added.File)))
}

// readDraft takes the flags, and asks a person for the rest. An agent or a script
// cannot answer, so it is told what is missing.
func (s System) readDraft(c *cli.Context, language pack.Language) (edit.Draft, error) {
	var missing []string
	answers := bufio.NewScanner(s.Stdin)
	require := func(given, name, prompt string) string {
		for strings.TrimSpace(given) == "" && len(missing) == 0 && isTerminal(s.Stdin) {
			_, _ = fmt.Fprint(s.Stderr, prompt+language.Colon()) // a prompt that cannot be shown can still be answered
			if !answers.Scan() {
				s.notef("")
				break
			}
			given = answers.Text()
		}
		if strings.TrimSpace(given) == "" {
			missing = append(missing, name)
		}
		return given
	}
	draft := edit.Draft{
		Title:      require(c.Args().First(), "TITLE", language.Pick("Title", "标题")),
		Fields:     map[pack.Field]string{},
		Supersedes: c.StringSlice("supersedes"),
		Amends:     c.StringSlice("amends"),
	}
	flags := map[pack.Field]string{
		pack.Choice: "choice", pack.Rejected: "rejected", pack.Reason: "reason", pack.RevisitIf: "revisit",
	}
	for _, field := range pack.RequiredDecisionFields() {
		flag := flags[field]
		draft.Fields[field] = require(c.String(flag), "--"+flag, field.Label(language))
	}
	if len(missing) > 0 {
		return draft, fmt.Errorf(language.Pick("nothing was written: a decision needs %s (\"None\" is a valid answer)",
			"未写入任何内容：这条决策还缺 %s（可以填“无”）"), strings.Join(missing, ", "))
	}
	return draft, nil
}
