// Package paths finds the paths that a document names, and tells the dead ones
// from the many that only look dead.
//
// Most text that is shaped like a path and names nothing is fine: it is a route,
// a package, or a file of another project. So a finding needs evidence. Take
//
//	Requests pass through proxy.go and `auth/check.go`, unlike in `client.py`.
//
// where none of the three exists.
//
//   - A commit removed handlers/proxy.go, and the document named proxy.go before
//     that commit. History proves it dead, whatever its form (gone.go).
//   - History knows nothing of auth/check.go, but it is a source file and the
//     folder auth exists. It is dead by its shape (plain.go).
//   - client.py has neither kind of evidence, and is left alone.
package paths

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/history/removed"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
)

// Dead is a reference that names nothing.
type Dead struct {
	Reference
	Doc *Document
	// Plain is set if its shape shows that it is dead, so that every clone reports it.
	Plain bool
	// Removal is set if the document named it when it was removed.
	Removal *removed.Removal
	Repair  Repair

	checker     *checker
	start       string   // the folder that it is most likely read from
	tail        string   // Path, cleaned
	starts      []string // the folders that it may be read from, whatever the prose says
	fitsAnother bool     // it is also the short form of a path that exists
	recurs      bool     // history shows it coming and going
}

// Place returns the project path that the reference most likely means.
func (d *Dead) Place() string {
	if d.Removal != nil {
		return d.Removal.Path
	}
	return path.Join(d.start, d.tail)
}

// Verdict is what Check found.
type Verdict struct {
	Dead []Dead
	// Unproven is set if this clone lacks history that might show more.
	Unproven bool
}

// Check judges the references of the documents. It reads history only if some name nothing.
func Check(p *project.Project, docs []*Document) (Verdict, error) {
	if _, err := p.Tree(); err != nil {
		return Verdict{}, err
	}
	checkers := make([]*checker, len(docs))
	project.InParallel(len(docs), func(i int) { checkers[i] = newChecker(p, docs[i]) })
	asking := map[string][]string{}
	for _, c := range checkers {
		if slices.ContainsFunc(c.suspects, func(d *Dead) bool { return isSaved(p, d) }) {
			asking[c.doc.Path] = c.doc.Names
		}
	}
	// Shapes need no history, so they are judged while it is read.
	var log *removed.Log
	jobs := []func(){
		func() { log = removed.Read(p, asking) },
		func() { project.InParallel(len(docs), func(i int) { checkers[i].judgeShapes() }) },
	}
	project.InParallel(len(jobs), func(i int) { jobs[i]() })

	complete := prove(log, checkers)
	verdict := Verdict{Unproven: log.Cut || !complete}
	for _, c := range checkers {
		verdict.Dead = append(verdict.Dead, c.dead()...)
	}
	addRepairs(p, log, verdict.Dead)
	return verdict, nil
}

// checker judges the references of one document.
type checker struct {
	project *project.Project
	doc     *Document
	homes   []string // the folders that hold the document, under each of its names
	bases   []string // where a path may start: homes, the pack's folder, and the folders above homes
	mkdirs  string   // the arguments of its mkdir commands, a line for each

	passages map[int]*passage // by heading

	suspects []*Dead // the references that lead nowhere from the bases
	live     int     // how many with a slash do lead somewhere
	mapFits  bool    // one of those is in a map, which is then a map of this project
}

func newChecker(p *project.Project, doc *Document) *checker {
	c := &checker{project: p, doc: doc, passages: map[int]*passage{}}
	for _, name := range slices.Concat([]string{doc.Path}, doc.Names) {
		c.homes = appendNew(c.homes, path.Dir(name))
	}
	c.bases = appendNew(slices.Clone(c.homes), p.PackDir)
	for _, home := range c.homes {
		c.bases = appendNew(c.bases, project.Upward(home)...)
	}
	for _, rest := range strings.Split(doc.Text, "mkdir ")[1:] {
		c.mkdirs += cutAny(rest[:min(len(rest), maxPath)], "`&;#\n") + "\n"
	}
	for _, ref := range doc.references() {
		d := &Dead{Reference: ref, Doc: doc, checker: c, tail: path.Clean(strings.TrimPrefix(ref.Path, "/"))}
		c.addToPassage(d)
		if d.starts = c.startsOf(d); !c.resolves(d.starts, d.tail) || c.isOnlyAbove(d) {
			c.suspects = append(c.suspects, d)
		} else if strings.Contains(ref.Path, "/") && c.resolves(c.homes, d.tail) {
			c.live, c.mapFits = c.live+1, c.mapFits || ref.InMap
		}
	}
	return c
}

// isOnlyAbove spots a README.md that the root has and the document's own folder has not, or no longer.
func (c *checker) isOnlyAbove(d *Dead) bool {
	return d.Form != Link && d.Under == "" && path.Base(d.Path) == d.Path && !c.resolves(c.homes, d.tail)
}

// dead returns the suspects that have evidence against them.
func (c *checker) dead() []Dead {
	var found []Dead
	var last Dead
	for _, d := range c.suspects {
		if !d.Plain && d.Removal == nil || d.isDrawnUnder(last) {
			continue
		}
		last = *d
		// Shape alone decides what a map or a link gets, so that every clone has the same errors.
		isMadeByReader := len(removed.LinesWith(c.mkdirs, d.tail)) > 0
		if !isMadeByReader && (!d.recurs || d.Plain && (d.InMap || d.Form == Link)) {
			found = append(found, *d)
		}
	}
	// A template is about the project that will be made from it, unless it mostly names real files.
	if inPack, _ := c.project.InPack(c.doc.Path); prose.IsTemplate(inPack) && c.live <= max(len(found), 2) {
		return nil
	}
	return found
}

func (c *checker) startsOf(d *Dead) []string {
	switch {
	case d.Form == Link && path.IsAbs(d.Path):
		return []string{".", c.project.PackDir}
	case d.Form == Link:
		return c.homes
	case d.Under != "":
		top, below, _ := strings.Cut(d.Under, "/")
		if slices.ContainsFunc(c.foldersNamed([]string{top}), c.isDir) {
			return c.foldersNamed([]string{d.Under})
		}
		return c.foldersNamed([]string{d.Under, below}) // the top line may be the repository's own name
	}
	return c.bases
}

// namesAround returns what the prose may be naming as the folder of a reference.
func (c *checker) namesAround(d *Dead) []string {
	if d.Form == Link {
		return nil
	}
	return slices.DeleteFunc(prose.Folders(c.doc.Document, d.Range), func(name string) bool {
		return name == prose.Root || extension(name) != ""
	})
}

// isInNamedFolder reports whether a reference exists in one of the folders, which may be short forms themselves.
func (c *checker) isInNamedFolder(d *Dead, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		isIn := func(base string) bool {
			folder := path.Join(base, name)
			return c.isThere(folder) && c.isThere(path.Join(folder, d.tail))
		}
		return slices.ContainsFunc(c.bases, isIn) || c.isAnyThere(indexOf(c.project).endingIn(path.Join(name, d.tail)))
	})
}

func (c *checker) foldersNamed(names []string) []string {
	var folders []string
	for _, name := range names {
		for _, base := range c.bases {
			folders = appendNew(folders, path.Join(base, name))
		}
	}
	return folders
}

// resolves reports whether tail is in one of the folders, or leads to where nothing can be known.
func (c *checker) resolves(folders []string, tail string) bool {
	inside := false
	for _, folder := range folders {
		if place := path.Join(folder, tail); !isOutside(place) {
			if inside = true; c.project.Kind(place) != project.Missing {
				return true
			}
		}
	}
	return !inside
}

func (c *checker) isThere(place string) bool {
	return !isOutside(place) && c.project.Kind(place) != project.Missing
}

func (c *checker) isAnyThere(places iter.Seq[string]) bool {
	for place := range places {
		if c.isThere(place) {
			return true
		}
	}
	return false
}

func (c *checker) isDir(place string) bool { return c.project.Kind(place) == project.Dir }

func (c *checker) isIgnored(place string) bool {
	ignored, _ := c.project.Ignored(place) // it fails only without the tree, which Check has
	return ignored[place]
}

func isOutside(place string) bool { return project.IsUnder(place, "..") }

func appendNew(list []string, names ...string) []string {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}
