package scaffold

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/source"
)

// since forgives what was done to a log before anyone promised to only append
// to it. It must not become a way to excuse a later rewrite.
func (p *planner) since() error {
	log := p.project.DecisionsPath()
	if p.project.Git == nil || p.project.Config.Decisions.Since != "" || p.project.Kind(log) != project.File {
		return nil
	}
	if adopted, err := p.isAdopted(); adopted || err != nil {
		return err
	}
	commit, err := history.AdoptionPoint(p.project)
	if commit == "" {
		return err
	}
	file, ok := p.open(p.project.ConfigPath())
	if !ok {
		return nil
	}
	text, ok := withSince(file.File, commit)
	if !ok {
		p.notef("old entries of %s were changed; set decisions.since to %q in %s before you commit the pack", log, commit, file.Path)
		return nil
	}
	p.write(file, text, "sets decisions.since")
	p.notef("old entries of %s were changed in the past, so it counts as append-only from commit %s on", log, git.ShortID(commit))
	return nil
}

// isAdopted reports whether the committed pack speaks of agentpack, as every
// file that init writes does.
func (p *planner) isAdopted() (bool, error) {
	objects, err := p.project.Git.OpenObjects(safefile.MaxSize)
	if err != nil {
		return false, err
	}
	defer objects.Close()
	for _, name := range []string{p.project.AgentsPath(), p.project.StatePath(), p.project.DecisionsPath()} {
		resolved, err := p.project.Resolve(name)
		if err != nil {
			continue // reported when the file is opened
		}
		if object, err := objects.Read("HEAD:" + resolved); err != nil || strings.Contains(object.Content, "agentpack") {
			return err == nil, err
		}
	}
	return false, nil
}

// withSince inserts the setting in the first way that the config's own style
// allows: as a new table, under the table's header, or as a dotted key.
func withSince(file *source.File, commit string) (string, bool) {
	setting := fmt.Sprintf("since = %q", commit)
	ways := []string{withAdditions(file, addition{offset: len(file.Text), text: "[decisions]\n" + setting})}
	for n := 1; n <= file.LineCount(); n++ {
		if line := file.Trim(file.Line(n)); strings.HasPrefix(file.Slice(line), "[") && strings.Contains(file.Slice(line), "decisions") {
			ways = append(ways, source.Apply(file.Text, []source.Edit{source.Insert(file.Line(n).End, file.Newline()+setting)}))
		}
	}
	ways = append(ways, source.Apply(file.Text, []source.Edit{source.Insert(file.Start(), "decisions."+setting+file.Newline())}))
	for _, text := range ways {
		if settings, err := config.Parse(source.New(file.Path, text)); err == nil && settings.Decisions.Since == commit {
			return text, true
		}
	}
	return "", false
}
