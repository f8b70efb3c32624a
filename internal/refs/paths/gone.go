package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/history/removed"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
)

// prove gives a Removal to each suspect that its document already named when the
// path was removed. Asking that, and not who last touched the line, keeps the
// proof when the line is reworded or moved. It reports whether git had every old text.
func prove(log *removed.Log, checkers []*checker) bool {
	var asked []*Dead
	var questions []removed.Question
	for _, c := range checkers {
		for _, d := range c.suspects {
			if removal, found := c.removalOf(log, d); found && isSaved(c.project, d) && !c.isMadeNow(removal.Path) {
				asked = append(asked, d)
				questions = append(questions, removed.Question{Document: c.doc.Path, Word: d.word(), Removal: removal})
			}
		}
	}
	answers, complete := log.Ask(questions)
	for i, d := range asked {
		if len(answers[i].Before) > 0 && d.stillClaims(answers[i]) {
			d.Removal = &questions[i].Removal
			d.start = d.startFor(d.Removal.Path)
		}
	}
	return complete
}

// startFor returns the folder from which a reference leads to place.
func (d *Dead) startFor(place string) string {
	for _, start := range d.starts {
		if path.Join(start, d.tail) == place {
			return start
		}
	}
	if above, found := strings.CutSuffix(place, d.tail); found {
		return path.Clean(above)
	}
	return "" // it climbs out of a folder that the prose names
}

// word is what to look for in another version of the document.
func (d *Dead) word() string {
	return strings.TrimSuffix(strings.TrimPrefix(d.Doc.Slice(d.Range), "./"), "/")
}

// stillClaims reports whether the prose says that a removed path is there.
func (d *Dead) stillClaims(then removed.Answer) bool {
	stance := d.stance()
	if slices.Contains(then.Before, strings.TrimSpace(d.Doc.Slice(d.Doc.LineAt(d.Range.Start)))) {
		// It was here, so it is neither still to be made nor another project's.
		return stance == prose.Asserted || stance == prose.Planned || stance == prose.Foreign
	}
	// Whoever removed the path and rewrote its line in one go meant to keep the name.
	isNew := func(line string) bool { return !slices.Contains(then.Before, line) }
	return stance == prose.Asserted && !slices.ContainsFunc(then.After, isNew)
}

// isSaved is false for a word that is still being typed. No commit holds it, so git is not asked.
func isSaved(p *project.Project, d *Dead) bool {
	if !p.IsBuffer(d.Doc.Path) {
		return true
	}
	saved, err := p.WithBuffers(nil).Read(d.Doc.Path)
	return err == nil && len(removed.LinesWith(saved.Text, d.word())) > 0
}

// removalOf returns the removed path that a suspect most likely meant.
func (c *checker) removalOf(log *removed.Log, d *Dead) (removed.Removal, bool) {
	var gone []removed.Removal // newest first
	for _, name := range slices.Concat(c.listedAs(d), log.Named(path.Base(d.tail))) {
		if removal, found := log.Of(name); found && d.mayName(removal) {
			gone = append(gone, removal)
		}
	}
	if len(gone) == 0 {
		return removed.Removal{}, false
	}
	names := c.namesAround(d)
	if c.isInNamedFolder(d, names) {
		return removed.Removal{}, false
	}
	// While another path fits it as well, it takes the very place that the text gives.
	isAmbiguous := c.isShortForm(d)
	for _, start := range slices.Concat(d.starts, c.foldersNamed(names)) {
		i := slices.IndexFunc(gone, func(r removed.Removal) bool { return r.Path == path.Join(start, d.tail) })
		if i >= 0 && (!isAmbiguous || !d.isTrueOfNamesake(gone[i])) {
			return gone[i], true
		}
	}
	if isAmbiguous || d.Form == Link || d.isLoneWord() {
		return removed.Removal{}, false
	}
	for _, removal := range gone {
		above := strings.TrimSuffix(removal.Path, d.tail)
		if endsIn(removal.Path, d.tail) && !project.IsInFolder(above+"file", project.NotOwn) {
			return removal, true
		}
	}
	return removed.Removal{}, false
}

// listedAs returns paths that git lists and a suspect may mean, since one may be deleted on
// the disk alone. Of a name that many files have, only the first few are looked at.
func (c *checker) listedAs(d *Dead) []string {
	var listed []string
	for name := range indexOf(c.project).endingIn(d.tail) {
		if listed = append(listed, name); len(listed) == crowded {
			break
		}
	}
	for _, start := range d.starts {
		listed = appendNew(listed, path.Join(start, d.tail))
	}
	return listed
}

const manifests = "package.json tsconfig.json pyproject.toml Cargo.toml go.mod .env.example"

// isTrueOfNamesake reports whether a name without a folder outlives a removal: its file has
// only moved, or it is a name that many have, such as src/ or that of the product's own config.
func (d *Dead) isTrueOfNamesake(removal removed.Removal) bool {
	givesPlace := d.Form == Link || d.Under != "" || strings.Contains(d.tail, "/")
	isOwn := isCode(d.tail) || isBuildFile(d.tail) || hasWord(manifests, d.tail)
	return !givesPlace && (!isOwn || removal.KeptItsName())
}

// isLoneWord reports whether a reference has nothing of a path about it, as "handlers" has not.
func (d *Dead) isLoneWord() bool { return !strings.ContainsAny(d.Path, "/.") && !isBuildFile(d.Path) }

// mayName holds a trailing slash and a lone word to folders.
func (d *Dead) mayName(removal removed.Removal) bool {
	return removal.IsFolder || !d.isFolder() && !d.isLoneWord()
}

// isMadeNow reports whether a removed path only left git, and is ignored as a tool's output.
// A rule that also matches the tracked files beside it says nothing of the kind.
func (c *checker) isMadeNow(place string) bool {
	if !c.isIgnored(place) {
		return false
	}
	tree, _ := c.project.Tree() // Check has it
	return !slices.ContainsFunc(tree.Children(path.Dir(place)), func(name string) bool {
		beside := path.Join(path.Dir(place), name)
		isAlike := beside != place && name[0] != '.' && path.Ext(name) == path.Ext(place)
		return isAlike && c.isIgnored(beside)
	})
}
