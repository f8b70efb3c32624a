package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
)

func (s System) checkpointCommand() *cli.Command {
	return &cli.Command{
		Name:  "checkpoint",
		Usage: "save the files as they are, and go back to them later",
		Description: "A checkpoint holds the tracked files and the untracked ones that are not ignored.\n" +
			"It never moves HEAD or a branch, and never touches the index or the stash.\n\n" +
			"Examples:\n" +
			"   agentpack checkpoint save \"parser works\"\n" +
			"   agentpack checkpoint diff latest\n" +
			"   agentpack checkpoint restore 3f9c2a71d0",
		Subcommands: []*cli.Command{
			{
				Name: "save", Usage: "save a checkpoint, and print its ID last", ArgsUsage: "[NOTE]",
				Action: s.saveCheckpoint,
			},
			{Name: "list", Usage: "list this worktree's checkpoints, newest first", Action: s.listCheckpoints},
			{
				Name: "diff", Usage: "show what changed since a checkpoint", ArgsUsage: "ID", Action: s.diffCheckpoint,
				Flags: []cli.Flag{&cli.BoolFlag{Name: "stat", Usage: "show only which files changed, and by how much"}},
			},
			{
				Name: "restore", Usage: "save the present, then bring a checkpoint's files back", ArgsUsage: "ID",
				Action: s.restoreCheckpoint,
			},
			{Name: "drop", Usage: "delete a checkpoint for good", ArgsUsage: "ID", Action: s.dropCheckpoint},
		},
	}
}

func (s System) saveCheckpoint(c *cli.Context) error {
	p, err := s.openProject()
	if err != nil {
		return err
	}
	saved, err := checkpoint.SaveNamed(p, strings.Join(c.Args().Slice(), " "), s.Now())
	if err != nil {
		return err
	}
	if len(saved.LeftOut) > 0 {
		s.notef("%s", describeLeftOut(saved, s.palette(s.Stderr)))
	}
	return s.print(saved.ID + "\n")
}

func (s System) listCheckpoints(c *cli.Context) error {
	if err := atMost(c, 0); err != nil {
		return err
	}
	p, err := s.openProject()
	if err != nil {
		return err
	}
	all, err := checkpoint.List(p)
	if err != nil {
		return err
	}
	if len(all) == 0 {
		s.notef("No checkpoints yet; `agentpack checkpoint save` makes one.")
	}
	return s.print(describeCheckpoints(all, s.palette(s.Stdout)))
}

func (s System) diffCheckpoint(c *cli.Context) error {
	p, from, err := s.findCheckpoint(c)
	if err != nil {
		return err
	}
	patch, err := checkpoint.Diff(p, from, c.Bool("stat"))
	if err != nil {
		return err
	}
	if patch == "" {
		s.notef("Nothing has changed since checkpoint %s.", from.ID)
	}
	return s.print(report.DiffForTerminal(patch, s.palette(s.Stdout)))
}

func (s System) restoreCheckpoint(c *cli.Context) error {
	p, to, err := s.findCheckpoint(c)
	if err != nil {
		return err
	}
	outcome, err := checkpoint.Restore(p, to, s.Now())
	if err != nil {
		return err
	}
	return s.print(describeRestore(to, outcome, s.palette(s.Stdout)))
}

func (s System) dropCheckpoint(c *cli.Context) error {
	p, found, err := s.findCheckpoint(c)
	if err != nil {
		return err
	}
	if err := checkpoint.Drop(p, found); err != nil {
		return err
	}
	return s.print(fmt.Sprintf("Dropped checkpoint %s (%s).\n", found.ID, display.Line(found.Note)))
}

func (s System) findCheckpoint(c *cli.Context) (*project.Project, *checkpoint.Checkpoint, error) {
	if err := atMost(c, 1); err != nil {
		return nil, nil, err
	}
	if !c.Args().Present() {
		return nil, nil, fmt.Errorf("give a checkpoint's ID, or %q; `agentpack checkpoint list` shows them",
			checkpoint.LatestID)
	}
	p, err := s.openProject()
	if err != nil {
		return nil, nil, err
	}
	found, err := checkpoint.Find(p, c.Args().First())
	return p, found, err
}
