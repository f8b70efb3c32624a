package task

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/task/tasklist"
)

// Prune deletes from the work tree the cards that have reached the base, and returns their paths.
func Prune(p *project.Project, now time.Time) (removed []string, saved Saved, err error) {
	if !p.Config.Team {
		return nil, saved, errors.New("only a team pack has cards to prune; this one keeps only " + p.StatePath())
	}
	all, err := tasklist.All(p)
	if err != nil {
		return nil, saved, err
	}
	files := map[string]replacedFile{}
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
		files[task.File], removed = replacedFile{text, strings.Split(text, "\n")}, append(removed, task.File)
	}
	if saved, err = saveUncommitted(p, files, now); err != nil {
		return nil, saved, err
	}
	for i, name := range removed {
		if err := os.Remove(p.Abs(name)); err != nil {
			return removed[:i], saved, fmt.Errorf("%w; %d cards were removed before it", err, i)
		}
	}
	return removed, saved, nil
}
