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
	var suspects []*Dead
	var tails []string
	for _, c := range checkers {
		for _, d := range c.suspects {
			suspects, tails = append(suspects, d), append(tails, d.tail)
		}
	}
	namesakes := log.Namesakes(tails)
	likely := make([]*removed.Removal, len(suspects))
	project.InParallel(len(suspects), func(i int) {
		likely[i] = suspects[i].checker.removalOf(suspects[i], namesakes[path.Base(tails[i])])
	})
	var asked []*Dead
	var questions []removed.Question
	for i, d := range suspects {
		if likely[i] != nil && isSaved(d.checker.project, d) && !d.checker.isMadeNow(likely[i].Path) {
			asked = append(asked, d)
			questions = append(questions, removed.Question{Document: d.Doc.Path, Word: d.word(), Removal: *likely[i]})
		}
	}
	answers, complete := log.Ask(questions)
	for i, d := range asked {
		if len(answers[i].Before) > 0 && d.stillClaims(answers[i]) {
			d.recurs = answers[i].Recurs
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
	// Whoever wrote the line later may have meant a path that is there.
	isNew := func(line string) bool { return !slices.Contains(then.Before, line) }
	return stance == prose.Asserted && !slices.ContainsFunc(then.After, isNew) && !d.fitsAnother
}

// isSaved is false for a word that is still being typed. No commit holds it, so git is not asked.
func isSaved(p *project.Project, d *Dead) bool {
	if !p.IsBuffer(d.Doc.Path) {
		return true
	}
	saved, err := p.WithBuffers(nil).Read(d.Doc.Path)
	return err == nil && len(removed.LinesWith(saved.Text, d.word())) > 0
}

// removalOf returns the removed path that a suspect most likely meant, or nil.
func (c *checker) removalOf(d *Dead, namesakes []*removed.Removal) *removed.Removal {
	var gone []*removed.Removal // newest first
	for _, removal := range namesakes {
		if d.mayName(removal) && !c.isThere(removal.Path) {
			gone = append(gone, removal)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	names := c.namesAround(d)
	if c.isInNamedFolder(d, names) {
		return nil
	}
	// While another path fits it as well, it takes the very place that the text gives.
	d.fitsAnother = c.isShortForm(d)
	for _, start := range slices.Concat(d.starts, c.foldersNamed(names)) {
		place := path.Join(start, d.tail)
		i := slices.IndexFunc(gone, func(r *removed.Removal) bool { return r.Path == place })
		if i >= 0 && (!d.fitsAnother || !d.isTrueOfNamesake(gone[i])) {
			return gone[i]
		}
	}
	if d.fitsAnother || !d.mayBeShortForm() {
		return nil
	}
	for _, removal := range gone {
		above, found := strings.CutSuffix(removal.Path, d.tail)
		if found && !project.IsInFolder(above+"file", project.NotOwn) {
			// A part that left whole, and is still described, may live on in a repository of its own.
			// A folder's bare name in a sentence is too little to tie it to such a part.
			isBareFolder := removal.IsFolder && !d.Entry && !strings.Contains(d.tail, "/")
			if !c.isDir(path.Clean(above)) && (isBareFolder || c.isAboutElsewhere(d)) {
				return nil
			}
			return removal
		}
	}
	return nil
}

// mayBeShortForm is false for what gives its whole place or is hardly a path, and for
// the top line of a tree, which is the project itself.
func (d *Dead) mayBeShortForm() bool {
	isDoubtfulCode := d.Form == Code && (d.Entry || !looksLikePath(d.Path))
	return d.Form != Link && !path.IsAbs(d.Path) && !d.isLoneWord() && !isDoubtfulCode
}

// isTrueOfNamesake reports whether a name without a folder outlives a removal: its file has
// only moved, or it is a name that many have, such as src/, Makefile or package.json.
func (d *Dead) isTrueOfNamesake(removal *removed.Removal) bool {
	isUnderOne := d.Under != "" && !strings.ContainsAny(d.Under, "{<*") // {name}_server/ stands for many
	givesPlace := d.Form == Link || isUnderOne || strings.Contains(strings.TrimSuffix(d.Path, "/"), "/")
	return !givesPlace && (!isCode(d.tail) || removal.KeptItsName())
}

// isLoneWord reports whether a reference has nothing of a path about it, as "handlers" has not.
func (d *Dead) isLoneWord() bool { return !strings.ContainsAny(d.Path, "/.") && !isBuildFile(d.Path) }

// mayName holds a trailing slash and a lone word to folders. With a slash in front and
// nothing of a file or a folder behind, as in /review, it is a command or a route.
func (d *Dead) mayName(removal *removed.Removal) bool {
	isRoute := path.IsAbs(d.Path) && !d.isFolder() && removal.IsFolder && d.Form != Link && !d.InMap
	fitsKind := removal.IsFolder || !d.isFolder() && !d.isLoneWord()
	return endsIn(removal.Path, strings.ReplaceAll(d.tail, "../", "")) && fitsKind && !isRoute
}

// isMadeNow reports whether a removed path only left git, and is ignored as a tool's output.
// A rule for all files of its kind says nothing of that, if others of them are tracked.
func (c *checker) isMadeNow(place string) bool {
	dir, ext := path.Dir(place), path.Ext(place)
	tree, _ := c.project.Tree() // Check has it
	isAlike := func(name string) bool { return name != path.Base(place) && name[0] != '.' && path.Ext(name) == ext }
	if !c.isIgnored(place) {
		return false
	}
	return !c.isIgnored(path.Join(dir, "any"+ext)) || !slices.ContainsFunc(tree.Children(dir), isAlike)
}
