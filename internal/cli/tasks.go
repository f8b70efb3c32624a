package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/report"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/task"
	"github.com/agentpack/agentpack/internal/task/tasklist"
)

func (s System) tasksCommand() *cli.Command {
	return &cli.Command{
		Name:  "tasks",
		Usage: "list the open tasks, here and on other branches",
		Description: "It reads local and remote-tracking branches as they were last fetched.\n\n" +
			"Examples:\n" +
			"   agentpack tasks\n" +
			"   agentpack tasks --all --format json",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "add the tasks that have ended, newest first"},
			&cli.BoolFlag{Name: "prune", Usage: "first delete a team's cards that have reached the base"},
			textOrJSONFlag(),
		},
		Action: s.tasks,
	}
}

func (s System) tasks(c *cli.Context) error {
	asJSON, err := wantsJSON(c)
	if err = cmp.Or(err, atMost(c, 0)); err != nil {
		return err
	}
	p, err := s.openProject()
	if err != nil {
		return err
	}
	if !p.HasPack() {
		return errors.New("there is no handoff pack here; run `agentpack init` first")
	}
	notes := &advice{language: s.packLanguage(p), palette: s.palette(s.Stderr)}
	defer s.printAdvice(notes)
	if c.Bool("prune") {
		if err := s.prune(p, notes); err != nil {
			return err
		}
	}
	find := tasklist.Open
	if c.Bool("all") {
		find = tasklist.All
	}
	list, err := find(p)
	if err != nil {
		return err
	}
	for _, fault := range list.Unreadable {
		notes.warn("%v", "%v", fault)
	}
	if asJSON {
		return report.JSON(s.Stdout, tasksJSON(list.Tasks))
	}
	return s.print(describeTasks(list.Tasks, notes.language, s.palette(s.Stdout)))
}

func (s System) prune(p *project.Project, notes *advice) error {
	removed, saved, err := task.Prune(p, s.Now())
	notes.onSaved(saved)
	switch {
	case len(removed) > 0:
		notes.note("removed %[1]s from %[3]s; commit that on its own", "已从 %[3]s 删除 %[2]d 张已结束的状态卡；请单独提交",
			display.Count(len(removed), "finished card"), len(removed), p.TasksDir())
	case err == nil:
		notes.note("no finished card is left to remove", "没有可删除的状态卡")
	}
	return err
}

func tasksJSON(tasks []tasklist.Task) any {
	type row struct {
		Goal    string   `json:"goal"`
		Status  string   `json:"status"`
		Branch  string   `json:"branch"`
		File    string   `json:"file"`
		By      string   `json:"by"`
		Updated string   `json:"updated"`
		Next    []string `json:"next"`
	}
	rows := []row{}
	for _, t := range tasks {
		hide := secret.Redact
		r := row{hide(t.Goal), t.Status.String(), hide(t.Branch), hide(t.File), hide(t.By), t.Day, []string{}}
		if t.IsExact {
			r.Updated = t.Updated.Format(time.RFC3339)
		}
		for _, step := range t.Next {
			r.Next = append(r.Next, hide(step))
		}
		rows = append(rows, r)
	}
	return map[string]any{"tasks": rows}
}

// describeTasks gives a task a line, and an open one its next step below. A star marks this branch's.
func describeTasks(tasks []tasklist.Task, l pack.Language, palette report.Palette) string {
	if len(tasks) == 0 {
		return l.Pick("No task is open. `agentpack start GOAL` opens one.\n",
			"没有进行中的任务。可用 `agentpack start 目标` 开始一个。\n")
	}
	short := func(text string, limit int) string { return display.Shorten(display.Line(text), limit) }
	rows := make([][]string, len(tasks))
	widths := make([]int, 4)
	for i, t := range tasks {
		rows[i] = []string{
			t.Status.Word(l), cmp.Or(t.Day, "-"), short(cmp.Or(t.Branch, "-"), 40), short(cmp.Or(t.By, "-"), 20),
		}
		for column, cell := range rows[i] {
			widths[column] = max(widths[column], display.Width(cell))
		}
	}
	var out strings.Builder
	for i, t := range tasks {
		facts := "  "
		if t.Here {
			facts = "* "
		}
		for column, cell := range rows[i] {
			facts += display.Pad(cell, widths[column]+2)
		}
		fmt.Fprintln(&out, palette.Dim(facts)+short(cmp.Or(t.Goal, l.Pick("(no goal)", "（未写目标）")), 100))
		if t.Status == pack.Open && len(t.Next) > 0 {
			indent := display.Pad("", display.Width(facts))
			fmt.Fprintln(&out, indent+palette.Dim(l.Pick("next: ", "下一步："))+short(t.Next[0], 100))
		}
	}
	return out.String()
}
