package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/history/removed"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/source"
)

func filesToAskAbout(checkers []*checker) (files []string) {
	for _, c := range checkers {
		if len(c.suspects) > 0 {
			files = append(files, c.doc.files()...)
		}
	}
	return files
}

// files lists where a document's text may once have been. It often moves from
// CLAUDE.md to AGENTS.md, and leaves an import or a symlink behind.
func (d *Document) files() []string {
	files := appendNew([]string{d.Path}, d.Names...)
	if name := files[min(1, len(files)-1)]; project.IsInstructionName(name) {
		dir := path.Dir(name)
		files = appendNew(files, path.Join(dir, project.AgentsFile), path.Join(dir, project.ClaudeFile))
	}
	return files
}

// prove gives a Removal to each suspect that history shows to be dead. It reports whether git had every old text.
func prove(log *removed.Log, checkers []*checker) bool {
	var tails []string
	for _, c := range checkers {
		for _, d := range c.suspects {
			tails = append(tails, d.tail)
		}
	}
	namesakes, texts := log.Namesakes(tails), &removed.OldTexts{Log: log}
	defer texts.Close()
	project.InParallel(len(checkers), func(i int) {
		c := checkers[i]
		for _, d := range c.suspects {
			removal, start, isExact := c.removalOf(d, namesakes[path.Base(d.tail)])
			if removal != nil && !c.isMadeNow(texts, removal) && c.stillClaims(d, texts, removal, isExact) {
				d.Removal, d.start = removal, start
			}
		}
	})
	return !texts.Lacking
}

// removalOf returns the removed path that a suspect most likely meant, and the folder that leads there.
// It is exact if the text gives that very place, and is not just a short form of it.
func (c *checker) removalOf(d *Dead, namesakes []*removed.Removal) (_ *removed.Removal, start string, isExact bool) {
	namesakes = slices.DeleteFunc(slices.Clone(namesakes), func(r *removed.Removal) bool {
		return !endsIn(r.Path, strings.ReplaceAll(d.tail, "../", "")) || !d.mayName(r) ||
			c.project.Kind(r.Path) != project.Missing || !d.Entry && d.Form != Link && c.wasEmptied(r)
	})
	mayBeTerm := !isSource(d.tail) && !d.Entry
	if len(namesakes) == 0 || mayBeTerm && !namesakes[0].IsFolder && prose.IsTerm(c.doc.Text, d.tail) {
		return nil, "", false
	}
	starts := d.starts
	if c.resolves(starts, d.tail) { // what a folder further up has can only have left the document's own
		starts = c.homes
	}
	for _, start := range append(c.namedFolders(d), starts...) {
		place := path.Join(start, d.tail)
		if kind := c.project.Kind(place); kind == project.File || kind == project.Dir {
			return nil, "", false
		}
		i := slices.IndexFunc(namesakes, func(r *removed.Removal) bool { return r.Path == place })
		if i >= 0 && !c.fitsAnother(d, start, namesakes[i]) {
			return namesakes[i], start, true
		}
	}
	isForeign := func(r *removed.Removal) bool { // a command may be for users, who have what a sample had
		return project.IsInFolder(r.Path, project.NotOwn) ||
			d.Form == Code && project.IsInFolder(r.Path, project.Samples)
	}
	isMadeThere := func(start string) bool { return !hasExtension(d.tail) && c.isIgnored(path.Join(start, d.tail)) }
	if namesakes = slices.DeleteFunc(namesakes, isForeign); len(namesakes) == 0 || !d.mayBeShortForm() ||
		c.isShortForm(d, ".") || slices.ContainsFunc(d.starts, isMadeThere) {
		return nil, "", false
	}
	named := append(prose.Folders(c.doc.Document, d.Range), path.Base(d.Under))
	i := max(0, slices.IndexFunc(namesakes, func(r *removed.Removal) bool {
		return slices.ContainsFunc(named, func(name string) bool { return strings.Contains("/"+r.Path, "/"+name+"/") })
	}))
	// A part that left whole, and is still described, may live on in a repository of its own.
	// A folder's bare name is too little to tie it to such a part.
	start = path.Clean(strings.TrimSuffix(namesakes[i].Path, d.tail))
	isBareFolder := namesakes[i].IsFolder && !strings.Contains(d.tail, "/")
	if !c.isDir(start) && (isBareFolder || c.isAboutElsewhere(d)) {
		return nil, "", false
	}
	return namesakes[i], start, false
}

// mayBeShortForm is false for what gives its whole place, for the top line of a
// tree, which is the project itself, and for words such as "client/server".
func (d *Dead) mayBeShortForm() bool {
	isMarked := d.Form == Span || d.Entry && d.Form != Code
	isShaped := !d.Entry && (hasExtension(d.tail) || d.isFolder())
	givesPlace := d.Form == Link || path.IsAbs(d.Path) || isOutside(d.tail)
	return !givesPlace && !d.isLoneWord() && (isMarked || isShaped)
}

// fitsAnother reports whether a name is still true of a path other than the removed one. It is if its file has
// only moved, or if it is a custom, as src/ and package.json are, but not in another package than the document's.
func (c *checker) fitsAnother(d *Dead, start string, removal *removed.Removal) bool {
	within := "."
	if start == c.homes[0] || d.Entry && c.isDir(start) {
		within = start
	}
	// A document that names apps/web/ knows that its src/ has moved there.
	isKnown := func(whole string) bool { return strings.Contains(c.doc.Text, strings.TrimSuffix(whole, d.tail)) }
	isInFull := start == c.homes[0] && strings.Contains(strings.TrimSuffix(d.Path, "/"), "/") &&
		!slices.ContainsFunc(EndingIn(c.project, d.tail), isKnown)
	givesPlace := isInFull || d.Form == Link || d.Form == Drawn || path.IsAbs(d.Path)
	saysRoot := start == "." && slices.Contains(prose.Folders(c.doc.Document, d.Range), prose.Root)
	isCustom := removal.IsFolder || !isCode(d.tail) && !saysRoot && len(EndingIn(c.project, d.tail)) > 1
	return !givesPlace && (isCustom || removal.KeptItsName()) && c.isShortForm(d, within)
}

// isLoneWord reports whether a reference has nothing of a path about it, as "handlers" has not.
func (d *Dead) isLoneWord() bool { return !strings.ContainsAny(d.Path, "/.") && !isBuildFile(d.Path) }

// mayName holds a trailing slash and a lone word to folders. One word after a slash, as in /review
// or GET /users/, is a command or a route.
func (d *Dead) mayName(removal *removed.Removal) bool {
	if removal.IsFolder {
		isRoute := path.IsAbs(d.Path) && (d.Form == Code || !strings.Contains(d.Path[1:], "/"))
		return !isRoute || d.Form == Link || d.InMap
	}
	return !d.isFolder() && !d.isLoneWord()
}

// wasEmptied reports whether a folder's last files were notes or data, and did not move. Git keeps no
// empty folder, so docs/plans/ goes whenever it is cleared out, and "plans go in docs/plans/" still holds.
func (f finder) wasEmptied(r *removed.Removal) bool {
	if !r.IsFolder {
		return false
	}
	added := r.AddedNames()
	wasMore := func(file string) bool {
		return project.IsUnder(file, r.Path) && (isSource(file) || added[path.Base(file)])
	}
	return !slices.ContainsFunc(r.Removed, wasMore) && !slices.ContainsFunc(f.tree.Deleted, wasMore)
}

// isMadeNow reports whether a removed path only left git, and lives on as an ignored file. A pattern
// that already matched it while it was tracked says nothing of that, if others of its kind still are.
func (c *checker) isMadeNow(texts *removed.OldTexts, removal *removed.Removal) bool {
	if !c.isIgnored(removal.Path) {
		return false
	}
	dir := path.Dir(removal.Path)
	isAlike := func(name string) bool { return path.Ext(name) == path.Ext(removal.Path) }
	rulesItOut := func(dir string) bool {
		rules, err := c.project.Read(path.Join(dir, ".gitignore"))
		return err == nil &&
			(source.LinesWith(rules.Text, path.Base(removal.Path)) != nil || !texts.IsAsBefore(removal, rules))
	}
	return removal.IsFolder || !slices.ContainsFunc(c.tree.Children(dir), isAlike) ||
		slices.ContainsFunc(project.Upward(dir), rulesItOut)
}

// mention is a word that named a removed path.
type mention struct {
	word    string
	removal *removed.Removal
}

// pastOfMention is what a document said of the path.
type pastOfMention struct {
	lines  map[string]bool // those that had the word just before the removal
	isKept bool            // whoever removed the path rewrote such a line in one go, and so meant to keep the name
}

func (c *checker) pastOf(m mention, texts *removed.OldTexts) pastOfMention {
	past, isKnown := c.pasts[m]
	if !isKnown {
		before, after := texts.Around(m.removal, c.doc.files(), m.word)
		past.lines = map[string]bool{}
		for _, line := range before {
			past.lines[line] = true
		}
		past.isKept = slices.ContainsFunc(after, func(line string) bool { return !past.lines[line] })
		c.pasts[m] = past
	}
	return past
}

// stillClaims reports whether the document named a path when it was removed, and says that it is there.
// Asking that, and not who last touched the line, keeps the proof when the line is reworded or moved.
func (c *checker) stillClaims(d *Dead, texts *removed.OldTexts, removal *removed.Removal, isExact bool) bool {
	word := strings.TrimSuffix(strings.TrimPrefix(c.doc.Slice(d.Range), "./"), "/")
	past, stance := c.pastOf(mention{word, removal}, texts), d.stance()
	if past.lines[strings.TrimSpace(c.doc.Slice(c.doc.LineAt(d.Range.Start)))] {
		// It was here, so it is neither still to be made nor another project's. Any project may have a config.json.
		// "Never put code in old/" holds all the better once that folder is gone.
		isOverruled := stance == prose.Unsure && !removal.IsFolder || stance == prose.Planned || stance == prose.Foreign
		return stance == prose.Asserted || isOverruled && (isCode(d.tail) || strings.Contains(d.Path, "/"))
	}
	// An entry or a file's path that gives the very place was copied from somewhere older, or rebased.
	isFilePath := hasExtension(d.tail) && strings.Contains(d.tail, "/")
	d.isLate = len(past.lines) == 0 || past.isKept
	wasNamed := len(past.lines) > 0 || isExact && (d.Entry && !d.isLoneWord() || isFilePath)
	isMeant := past.isKept && (!d.Entry || removal.IsFolder) // a list of files has no use for one that is gone
	// Whoever wrote the line later may have meant a path that is there.
	return stance == prose.Asserted && wasNamed && !isMeant && !c.isShortForm(d, ".")
}
