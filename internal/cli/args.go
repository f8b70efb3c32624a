package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
)

// flagsFirst moves a command's flags ahead of its arguments, because urfave/cli
// stops reading flags at the first argument.
func flagsFirst(commands []*cli.Command, args []string) []string {
	var command *cli.Command
	start := 1
	for ; start < len(args); start++ {
		i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(args[start]) })
		if i < 0 {
			break
		}
		command, commands = commands[i], commands[i].Subcommands
	}
	if command == nil || command.SkipFlagParsing || len(commands) > 0 {
		return args
	}
	var flags, operands []string
	for i := start; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, arg)
		case !takesValue(command, arg):
			flags = append(flags, arg)
		case i+1 == len(args): // left last, so that the parser names the missing value
			return slices.Concat(args[:start], flags, args[i:])
		default:
			flags, i = append(flags, arg, args[i+1]), i+1
		}
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		operands = nil // they would be read as help topics
	}
	return slices.Concat(args[:start], flags, []string{"--"}, operands)
}

func takesValue(command *cli.Command, arg string) bool {
	for _, flag := range command.Flags {
		if slices.Contains(flag.Names(), strings.TrimLeft(arg, "-")) {
			valued, ok := flag.(cli.DocGenerationFlag)
			return ok && valued.TakesValue()
		}
	}
	return false
}

func usageError(c *cli.Context, err error, _ bool) error {
	seeHelp := fmt.Sprintf("see `%s --help`", c.Command.HelpName)
	if name, ok := strings.CutPrefix(err.Error(), "flag needs an argument: -"); ok {
		return fmt.Errorf("--%s needs a value; %s", name, seeHelp)
	}
	name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !ok {
		return fmt.Errorf("%w; %s", err, seeHelp)
	}
	var names []string
	for _, flag := range c.Command.Flags {
		names = append(names, flag.Names()[0])
	}
	if nearest := display.Nearest(name, names); nearest != "" {
		return fmt.Errorf("unknown flag --%s; did you mean --%s?", name, nearest)
	}
	return fmt.Errorf("unknown flag --%s; %s", name, seeHelp)
}

// atMost refuses arguments beyond those that a command takes.
func atMost(c *cli.Context, limit int) error {
	if c.NArg() > limit {
		return fmt.Errorf("unexpected argument %q; put text with spaces in quotes, and see `%s --help`",
			c.Args().Get(limit), c.Command.HelpName)
	}
	return nil
}

func textOrJSONFlag() cli.Flag {
	return &cli.StringFlag{Name: "format", Value: "text", Usage: "`FORMAT`: text or json"}
}

func wantsJSON(c *cli.Context) (bool, error) {
	format := strings.ToLower(c.String("format"))
	if format != "text" && format != "json" {
		return false, fmt.Errorf("unknown format %q; use text or json", c.String("format"))
	}
	return format == "json", nil
}
