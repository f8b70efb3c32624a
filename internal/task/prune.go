package task

import (
	"errors"
	"os"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/task/replaced"
	"github.com/agentpack/agentpack/internal/task/tasklist"
)

// Prune deletes from the work tree the cards that have reached the base, and returns their paths.
func Prune(p *project.Project, now time.Time) (removed []string, saved replaced.Saved, err error) {
	if !p.Config.Team {
		return nil, saved, errors.New("only a team pack has cards to prune; this one keeps only " + p.StatePath())
	}
	all, err := tasklist.All(p)
	if err != nil {
		return nil, saved, err
	}
	var files []replaced.File
	for _, task := range all.Tasks {
		if !task.Landed {
			continue
		}
		text, err := safefile.Read(p.Root, task.File)
		if project.IsAbsent(err) {
			continue
		}
		if err != nil {
			return nil, saved, err
		}
		files = append(files, replaced.File{Path: task.File, Text: text, Lost: strings.Split(text, "\n")})
	}
	if saved, err = replaced.Save(p, now, files...); err != nil {
		return nil, saved, err
	}
	for _, file := range files {
		if err := os.Remove(p.Abs(file.Path)); err != nil {
			return removed, saved, err
		}
		removed = append(removed, file.Path)
	}
	return removed, saved, nil
}
