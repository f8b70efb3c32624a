package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/prose"
)

// Dead is a reference that names nothing.
type Dead struct {
	Reference
	Doc *Document
	// Plain is set if the text can hardly be read in another way: a link, a path
	// into a folder that exists, or a line of a map whose other lines are true.
	Plain  bool
	Repair Repair

	// The reference would be alive if tail were in any of the bases, which are
	// in order of likelihood.
	bases []string
	tail  string
}

func (d *Dead) isFolder() bool { return strings.HasSuffix(d.Path, "/") }

// Places returns the project paths that the reference may mean, likeliest first.
func (d *Dead) Places() []string {
	places := make([]string, len(d.bases))
	for i, base := range d.bases {
		places[i] = path.Join(base, d.tail)
	}
	return places
}

// Check returns the dead references of the documents. It starts git only if some
// reference looks dead, and then once for all of them.
func Check(p *project.Project, docs []*Document) ([]Dead, error) {
	tree, err := p.Tree()
	if err != nil {
		return nil, err
	}
	var suspects []Dead
	for _, doc := range docs {
		suspects = append(suspects, newChecker(p, tree, doc).suspects()...)
	}
	var places []string
	for i := range suspects {
		places = append(places, suspects[i].Places()...)
	}
	ignored, err := p.Ignored(places...)
	if err != nil {
		return nil, err
	}
	dead := slices.DeleteFunc(suspects, func(d Dead) bool {
		return slices.ContainsFunc(d.Places(), func(place string) bool { return ignored[place] })
	})
	addRepairs(p, tree, dead)
	return dead, nil
}

// checker judges the references of one document.
type checker struct {
	project *project.Project
	tree    *project.Tree
	doc     *Document
	homes   []string // the folders that hold the document, under each of its names
	bases   []string // homes, the pack's folder, then the other folders above them

	liveEntries map[int]int // by section, how many entries name something
	series      map[int]int // by series, how many more references exist than are missing
	live        int         // how many references lead from homes to something
	drawnFiles  int         // how many files of the tree in hand exist
	mapFits     bool        // one of those is in a map
}

func newChecker(p *project.Project, tree *project.Tree, doc *Document) *checker {
	c := &checker{project: p, tree: tree, doc: doc, liveEntries: map[int]int{}, series: map[int]int{}}
	for _, name := range slices.Concat([]string{doc.Path}, doc.Names) {
		c.homes = appendNew(c.homes, path.Dir(name))
	}
	c.bases = appendNew(slices.Clone(c.homes), p.PackDir)
	for _, home := range c.homes {
		for _, dir := range project.Upward(home) {
			c.bases = appendNew(c.bases, dir)
		}
	}
	return c
}

func appendNew(list []string, name string) []string {
	if slices.Contains(list, name) {
		return list
	}
	return append(list, name)
}

func (c *checker) index() *index { return indexOf(c.project, c.tree) }

func (c *checker) suspects() []Dead {
	var found []Dead
	// What is alive is evidence about the rest, so it is all seen first.
	for _, ref := range slices.DeleteFunc(c.doc.references(), c.isSettled) {
		judge := c.judgePath
		if ref.Form == Link {
			judge = c.judgeLink
		}
		if dead, missing := judge(ref); missing {
			found = append(found, dead)
		}
	}
	found = c.withoutLoose(append(c.withoutExcused(c.withoutStrayLists(found)), c.drawnSuspects()...))
	// A template that mostly names real files is this repository's own document.
	if inPack, _ := c.project.InPack(c.doc.Path); prose.IsTemplate(inPack) && c.live <= max(len(found), 2) {
		return nil
	}
	for i := range found {
		found[i].Plain = found[i].Plain || found[i].InMap && c.mapFits
	}
	return found
}

func (c *checker) section(d Dead) int {
	return c.doc.Blocks[c.doc.BlockAt(d.Range.Start)].Heading
}

// withoutStrayLists drops lists of lone names of which under a quarter exist. They are about
// something else: branch prefixes, a user's notes, what a program writes.
func (c *checker) withoutStrayLists(found []Dead) []Dead {
	isLone := func(d Dead) bool {
		return d.Entry && !c.doc.InPack && !d.InMap && !d.Plain && !c.isVouchedFor(d) && !strings.Contains(d.tail, "/")
	}
	lone := map[int]int{}
	for _, d := range found {
		if isLone(d) {
			lone[c.section(d)]++
		}
	}
	return slices.DeleteFunc(found, func(d Dead) bool { return isLone(d) && lone[c.section(d)] > 3*c.liveEntries[c.section(d)] })
}

// withoutExcused drops the references that the prose does not assert. A path
// that one sentence creates or makes optional is excused in the others too.
func (c *checker) withoutExcused(found []Dead) []Dead {
	excused := map[string]bool{}
	found = slices.DeleteFunc(found, func(d Dead) bool {
		whole := d.Range
		if d.Form == Link { // its label is a title, not prose
			whole.Start = max(strings.LastIndexByte(c.doc.Text[:whole.Start], '['), 0)
		}
		stance := prose.StanceOf(c.doc.Document, whole)
		if stance == prose.Planned || stance == prose.Conditional || stance == prose.Foreign {
			excused[d.tail] = true
		}
		return stance != prose.Asserted && (d.Form != Link || stance == prose.Example || excused[d.tail])
	})
	return slices.DeleteFunc(found, func(d Dead) bool { return excused[d.tail] && !d.InMap && d.Form != Link })
}

// resolves reports whether tail is in one of the bases, or leads to where nothing can be known.
func (c *checker) resolves(bases []string, tail string) bool {
	inside := false
	for _, base := range bases {
		if place := path.Join(base, tail); !isOutside(place) {
			if inside = true; c.project.Kind(place) != project.Missing {
				return true
			}
		}
	}
	return !inside
}

func isOutside(place string) bool { return place == ".." || strings.HasPrefix(place, "../") }

func (c *checker) isDir(place string) bool { return c.project.Kind(place) == project.Dir }

// anchor returns the first of the bases that holds the folder that tail starts with.
func (c *checker) anchor(bases []string, tail string) string {
	first, _, nested := strings.Cut(tail, "/")
	for _, base := range bases {
		if nested && c.isDir(path.Join(base, first)) {
			return base
		}
	}
	return ""
}

// deepest splits base/tail into the last folder that exists and the rest.
func (c *checker) deepest(base, tail string) (dir, rest string) {
	for {
		first, after, nested := strings.Cut(tail, "/")
		if !nested || !c.isDir(path.Join(base, first)) {
			return base, tail
		}
		base, tail = path.Join(base, first), after
	}
}
