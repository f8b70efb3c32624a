package guard

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// maxShown keeps a path or a title from crowding a message.
const maxShown = 200

const askAPerson = "If the change is needed, leave it to a person: say what and why, and go on without it."

func shown(text string) string { return display.Line(display.Shorten(text, maxShown)) }

// protect refuses a write to a protected file, and one that rewrites a sealed decision.
func (g *guard) protect() Verdict {
	if g.action.uninstalls {
		return refuse("the hook settings are protected, since they set these guardrails. " + askAPerson)
	}
	for _, write := range g.action.writes {
		for _, name := range g.touched(write) {
			if why := g.objection(name, write); why != "" {
				return refuse(why)
			}
		}
	}
	return Verdict{}
}

// touched lists the project paths that a write reaches: the one that it names,
// where that leads if it is a symlink, and the files in a folder that it removes.
func (g *guard) touched(write Write) []string {
	p := g.project
	var names []string
	if dir, err := p.Rel(filepath.Dir(write.Path)); err == nil {
		names = append(names, path.Join(dir, filepath.Base(write.Path)))
	}
	info, err := os.Lstat(write.Path)
	switch {
	case err != nil && write.Removes:
		return nil
	case err != nil || write.name == "":
	case info.IsDir() && write.Removes:
		return g.guardedUnder(write.name)
	case info.Mode()&os.ModeSymlink != 0 && !write.Removes:
		names = append(names, write.name)
	}
	return names
}

// guardedUnder lists the files in a folder that may be protected. It asks git only
// for the user's globs, and then leaves out ignored files, such as a build's.
func (g *guard) guardedUnder(dir string) []string {
	p := g.project
	var names []string
	for _, name := range append(g.ownFiles(), p.DecisionsPath()) {
		if _, err := os.Lstat(p.Abs(name)); err == nil && (dir == "." || strings.HasPrefix(name, dir+"/")) {
			names = append(names, name)
		}
	}
	if len(p.Config.Guard.Protect) == 0 {
		return names
	}
	if tree, err := p.Tree(); !g.failed(err) {
		for _, file := range tree.Under(dir) {
			names = append(names, file.Path)
		}
	}
	return names
}

// ownFiles are those through which an agent could loosen its guardrails.
func (g *guard) ownFiles() []string {
	names := []string{g.project.ConfigPath()}
	for _, name := range g.settings {
		names = append(names, name, g.project.FromPack(name))
	}
	return names
}

// objection says why the file may not be written, or "".
func (g *guard) objection(name string, write Write) string {
	inPack, ok := g.project.InPack(name)
	switch {
	case slices.Contains(g.ownFiles(), name):
		return fmt.Sprintf("%s is protected, since it sets these guardrails. %s", shown(name), askAPerson)
	case g.isLog(name):
		return g.rewriting(name, write)
	case ok && !g.isHandoff(name) && config.Match(g.project.Config.Guard.Protect, inPack):
		return fmt.Sprintf("%s is protected by guard.protect in %s. %s", shown(name), config.FileName, askAPerson)
	}
	return ""
}

// isLog reports whether the file is the decision log or an archive of it.
func (g *guard) isLog(name string) bool {
	return g.project.Config.Handoff && (g.isAt(name, g.project.DecisionsPath()) || pack.IsArchive(g.project.DecisionsPath(), name))
}

func (g *guard) isHandoff(name string) bool {
	return g.isAt(name, g.project.StatePath()) || g.isLog(name)
}

// isAt reports whether name is the configured path, or where its symlinks lead.
func (g *guard) isAt(name, configured string) bool {
	target, _ := g.project.Resolve(configured) // "" if it leads nowhere
	return name == configured || name == target && name != ""
}

// rewriting names the sealed decision that a write would change. A write whose
// result cannot be told is taken to keep nothing.
func (g *guard) rewriting(name string, write Write) string {
	file, err := g.project.Read(name)
	if write.Appends || project.IsAbsent(err) || g.failed(err) {
		return ""
	}
	proposed := ""
	if write.Apply != nil {
		proposed = write.Apply(file.Text)
	}
	if strings.HasPrefix(proposed, file.Text) {
		return ""
	}
	lost, err := history.WouldRewrite(g.project, file.Path, proposed)
	if g.failed(err) || len(lost) == 0 {
		return ""
	}
	harm := fmt.Sprintf("this would rewrite the sealed decision %q", shown(lost[0].Sealed.Name()))
	if proposed == "" && !write.Removes {
		harm = "this command could rewrite a sealed decision; to revise an entry that is not sealed yet, use your editing tool"
	}
	return fmt.Sprintf("%s is append-only, and %s. Add a new entry instead: `agentpack decide` with --supersedes or --amends.", shown(name), harm)
}
