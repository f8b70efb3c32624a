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
	"github.com/agentpack/agentpack/internal/history/seal"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// maxShown keeps a path or a title from crowding a message.
const maxShown = 200

const askAPerson = "If the change is needed, leave it to a person: say what and why, and go on without it."

// printable makes a user's text fit for one line of a message.
func printable(text string) string { return display.Line(display.Shorten(text, maxShown)) }

// protect refuses a write to a protected file, and one that rewrites a sealed decision.
func (g *guard) protect() Verdict {
	if g.action.uninstalls {
		return refuse("the hook settings are protected, since they set these guardrails. %s", askAPerson)
	}
	for _, write := range g.action.writes {
		for _, p := range g.packsOf(write.Path) {
			for _, name := range g.touched(p, write) {
				if why := g.objection(p, name, write); why != "" {
					return refuse("%s", why)
				}
			}
		}
	}
	return Verdict{}
}

// touched lists the project paths that a write reaches: the one that it names,
// where that leads if it is a symlink, and the files in a folder that it removes.
func (g *guard) touched(p *project.Project, write Write) (names []string) {
	target := nameIn(p, write.Path)
	info, err := os.Lstat(write.Path)
	isLink := err == nil && info.Mode()&os.ModeSymlink != 0
	switch {
	case target == "" || write.Removes && isLink: // only the link goes
	case write.Removes && isFolder(p.Abs(target)):
		return g.guardedUnder(p, target)
	case !write.Removes || exists(p.Abs(target)):
		names = append(names, target)
	}
	if !isLink {
		return names
	}
	if dir := nameIn(p, filepath.Dir(write.Path)); dir != "" {
		names = append(names, path.Join(dir, filepath.Base(write.Path)))
	}
	return names
}

// guardedUnder lists the files in a folder that may be protected. It asks git only
// for the user's globs, and then leaves out ignored files, such as a build's.
func (g *guard) guardedUnder(p *project.Project, dir string) []string {
	logFiles, err := pack.LogFiles(p)
	g.failed(err)
	var names []string
	for _, name := range append(g.ownFiles(p), logFiles...) {
		if project.IsUnder(name, dir) && exists(p.Abs(name)) {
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
func (g *guard) ownFiles(p *project.Project) []string {
	names := []string{p.ConfigPath()}
	for _, name := range g.settings {
		names = append(names, name, p.FromPack(name))
	}
	return names
}

// objection says why the file may not be written, or "".
func (g *guard) objection(p *project.Project, name string, write Write) string {
	isThisFile := func(own string) bool { return own == name || ignoresCase(p) && strings.EqualFold(own, name) }
	inPack, ok := p.InPack(name)
	switch {
	case slices.ContainsFunc(g.ownFiles(p), isThisFile):
		return fmt.Sprintf("%s is protected, since it sets these guardrails. %s", printable(name), askAPerson)
	case isLog(p, name):
		return g.rewriting(p, name, write)
	case ok && matches(p, p.Config.Guard.Protect, inPack) && !isCard(p, name):
		return fmt.Sprintf("%s is protected by guard.protect in %s. %s", printable(name), config.FileName, askAPerson)
	}
	return ""
}

// rewriting names the sealed decision that a write would change. A write whose
// result cannot be told is taken to keep nothing, unless it only appends.
func (g *guard) rewriting(p *project.Project, name string, write Write) string {
	file, err := p.Read(name)
	if project.IsAbsent(err) || g.failed(err) {
		return ""
	}
	proposed := ""
	switch {
	case write.Appends && write.Apply == nil:
		return ""
	case write.Appends:
		proposed = file.Text + write.Apply("")
	case write.Apply != nil:
		proposed = write.Apply(file.Text)
	}
	lost, err := seal.WouldRewrite(p, file.Path, proposed)
	if g.failed(err) || len(lost) == 0 {
		return ""
	}
	harm := fmt.Sprintf("this would rewrite the sealed decision %q", printable(lost[0].Sealed.Name()))
	if proposed == "" && !write.Removes {
		harm = "this command could rewrite a sealed decision; to revise one that is not sealed, use your editing tool"
	}
	return fmt.Sprintf("%s is append-only, and %s. Add a new entry instead: "+
		"`agentpack decide` with --supersedes or --amends.", printable(name), harm)
}
