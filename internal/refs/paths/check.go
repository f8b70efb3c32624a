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

	tail   string   // Path, cleaned
	starts []string // the folders that it may be read from, whatever the prose says
	start  string   // the one that it is most likely read from
	isLate bool     // it was first named after its removal, or its line was reworded with it
}

// Place returns the project path that the reference most likely means.
func (d *Dead) Place() string { return path.Join(d.start, d.tail) }

// Verdict is what Check found.
type Verdict struct {
	Dead []Dead
	// Unproven is set if this clone lacks history that might show more.
	Unproven bool
}

// Check judges the references of the documents. It reads history only if some name nothing.
func Check(p *project.Project, docs []*Document) (Verdict, error) {
	tree, err := p.Tree()
	if err != nil {
		return Verdict{}, err
	}
	files := finder{p, tree}
	checkers := make([]*checker, len(docs))
	project.InParallel(len(docs), func(i int) { checkers[i] = newChecker(files, docs[i]) })

	// Shapes need no history, so they are judged while it is read.
	var log *removed.Log
	jobs := []func(){
		func() { log = removed.Read(p, tree, filesToAskAbout(checkers)) },
		func() { project.InParallel(len(docs), func(i int) { checkers[i].judgeShapes() }) },
	}
	project.InParallel(len(jobs), func(i int) { jobs[i]() })

	verdict := Verdict{Unproven: !prove(log, checkers) || log.Cut}
	for _, c := range checkers {
		verdict.Dead = append(verdict.Dead, c.dead()...)
	}
	files.addRepairs(log, verdict.Dead)
	return verdict, nil
}

// checker judges the references of one document.
type checker struct {
	finder
	doc   *Document
	homes []string // the folders that hold the document, under each of its names
	bases []string // where a path may start: homes, the pack's folder, and the folders above homes

	suspects  []*Dead // the references that lead nowhere from their starts
	live      int     // how many with a slash lead somewhere from the document's own folder
	mapFits   bool    // one of those is in a map, which is then a map of this project
	pasts     map[mention]pastOfMention
	elsewhere map[int]bool    // by heading, what isAboutElsewhere has answered
	sections  map[int][]*Dead // by heading, the files and folders that are named with a slash
}

func newChecker(files finder, doc *Document) *checker {
	c := &checker{finder: files, doc: doc,
		pasts: map[mention]pastOfMention{}, elsewhere: map[int]bool{}, sections: map[int][]*Dead{}}
	for _, name := range slices.Concat([]string{doc.Path}, doc.Names) {
		c.homes = appendNew(c.homes, path.Dir(name))
	}
	c.bases = appendNew(slices.Clone(c.homes), c.project.PackDir)
	for _, home := range c.homes {
		c.bases = appendNew(c.bases, project.Upward(home)...)
	}
	for _, ref := range doc.references() {
		d := &Dead{Reference: ref, Doc: doc, tail: path.Clean(strings.TrimPrefix(ref.Path, "/"))}
		d.starts = c.startsOf(d)
		hasSlash := strings.Contains(d.Path, "/")
		if hasSlash && d.isFileOrFolder() {
			c.sections[d.heading()] = append(c.sections[d.heading()], d)
		}
		// A README.md or a src/config.ts that only the root has may have left the document's own folder.
		isAtHome := c.resolves(c.homes, d.tail)
		mayHaveLeft := d.Under == "" && !isAtHome && path.Ext(d.tail) != ".lock" // which a workspace shares
		if !c.resolves(d.starts, d.tail) || mayHaveLeft {
			c.suspects = append(c.suspects, d)
		} else if hasSlash && isAtHome {
			c.live, c.mapFits = c.live+1, c.mapFits || d.InMap
		}
	}
	return c
}

func (c *checker) startsOf(d *Dead) []string {
	switch {
	case d.Form == Link && path.IsAbs(d.Path):
		return []string{".", c.project.PackDir}
	case d.Form == Link: // an agent tries the root too, which a web page would not
		return appendNew(slices.Clone(c.homes), c.project.PackDir)
	case d.Under == "":
		return c.bases
	}
	// The top line of a tree may be the repository's own name. {name}_server/ stands for many folders.
	top, below, _ := strings.Cut(d.Under, "/")
	if _, isName := pathIn(top); !isName || c.resolves(c.bases, top) {
		return c.fromBases(d.Under)
	}
	return c.fromBases(d.Under, below)
}

// namedFolders returns what the prose around a reference may be naming as its start, nearest first.
func (c *checker) namedFolders(d *Dead) []string {
	if d.Form == Link || d.Under != "" || path.IsAbs(d.Path) {
		return nil
	}
	return c.fromBases(prose.Folders(c.doc.Document, d.Range)...)
}

func (c *checker) fromBases(names ...string) (places []string) {
	for _, name := range names {
		for _, base := range c.bases {
			places = appendNew(places, path.Join(base, name))
		}
	}
	return places
}

// dead returns the suspects that have evidence against them.
func (c *checker) dead() (found []Dead) {
	plain := 0 // history must not decide whether a clone has an error
	for _, d := range c.suspects {
		if d.Plain {
			plain++
		}
	}
	// A template is about the project that will be made from it, unless it mostly names real files.
	inPack, _ := c.project.InPack(c.doc.Path)
	isTemplate := prose.IsTemplate(inPack) && c.live <= max(plain, 2)
	var last Dead
	for _, d := range c.suspects {
		d.Plain = d.Plain && !isTemplate
		isProven := d.Removal != nil && (!isTemplate || slices.Contains(d.starts, d.start))
		if (d.Plain || isProven) && !d.isDrawnUnder(last) {
			found, last = append(found, *d), *d
		}
	}
	return found
}

// isAboutElsewhere reports whether most of the paths under a reference's heading are unknown
// here. Such a section describes another repository, or what a program makes as it runs.
func (c *checker) isAboutElsewhere(d *Dead) bool {
	if _, isKnown := c.elsewhere[d.heading()]; !isKnown {
		paths, unknown := c.sections[d.heading()], 0
		for _, ref := range paths {
			if first, _, _ := strings.Cut(ref.tail, "/"); !c.resolves(ref.starts, first) && !c.isShortForm(ref, ".") {
				unknown++
			}
		}
		c.elsewhere[d.heading()] = unknown > max(len(paths)/2, 1)
	}
	return c.elsewhere[d.heading()]
}

func appendNew(list []string, names ...string) []string {
	for _, name := range names {
		if !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}
