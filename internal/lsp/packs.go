package lsp

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/lint"
)

// maxEdits bounds memory: a project remembers an answer for each path that was
// ever half typed. It is replaced at the first pause after this many edits.
const maxEdits = 1000

// pack is a project that is kept from one keystroke to the next.
type pack struct {
	project *project.Project
	broken  error  // why the config cannot be used
	uri     string // of the repository's root
	disk    *disk

	edits    int  // tells a refresh that its buffers are out of date
	outdated bool // files other than the edited one may have other findings now
	relist   bool // the client saw a file come or go
	skipped  []lint.Skip
}

// isActive keeps the server quiet, and idle, while only other Markdown is open.
func (s *server) isActive(pk *pack) bool {
	return slices.ContainsFunc(s.documents, func(doc *document) bool { return doc.pack == pk && doc.covered })
}

func (s *server) activePacks() []*pack {
	return slices.DeleteFunc(slices.Collect(maps.Values(s.packs)), func(pk *pack) bool { return !s.isActive(pk) })
}

// touch records that a text in the pack's repository changed.
func (s *server) touch(pk *pack) {
	for _, other := range s.packs {
		if pk != nil && other.project.Root == pk.project.Root {
			other.edits++
			other.outdated = true
		}
	}
	s.touched = time.Now()
	s.paused.Reset(pause)
}

// reopen replaces a pack with a new view of the disk. Its documents look for
// their pack again, since a config or a repository may have come or gone.
func (s *server) reopen(old *pack) {
	maps.DeleteFunc(s.packs, func(_ string, pk *pack) bool { return pk == old })
	for _, doc := range s.documents {
		if doc.pack == old {
			s.attach(doc)
			s.touch(doc.pack)
		}
	}
	if pk := s.packs[old.dir()]; pk != nil {
		pk.skipped = old.skipped
	}
	s.dropUnused()
}

func (pk *pack) dir() string { return pk.project.Abs(pk.project.PackDir) }

// dropUnused frees the packs that nothing is open in, and takes back the
// diagnostics that nothing would keep true any more.
func (s *server) dropUnused() {
	maps.DeleteFunc(s.packs, func(_ string, pk *pack) bool {
		return !slices.ContainsFunc(s.documents, func(doc *document) bool { return doc.pack == pk })
	})
	for uri, shown := range s.shown {
		if !s.isActive(s.packs[shown.pack]) {
			s.publish(uri, published{})
		}
	}
}

// didChangeWatchedFiles acts at once on a file that a verdict rests on. Other
// news waits for the next poll, because a build can bring thousands of events.
func (s *server) didChangeWatchedFiles(p params) {
	for _, pk := range s.activePacks() {
		root := filePath(pk.uri + "/")
		pk.relist = pk.relist || slices.ContainsFunc(p.Changes, func(event fileEvent) bool {
			name, inside := strings.CutPrefix(filePath(event.URI), root)
			return inside && changesListing(filepath.ToSlash(name), event.Type)
		})
		if pk.disk.changed(false) {
			s.reopen(pk)
		}
	}
}

func changesListing(name string, kind int) bool {
	return !strings.HasPrefix(name, ".git/") && (kind != fileChanged || path.Base(name) == ".gitignore")
}

func (s *server) poll() {
	if time.Since(s.touched) < pause { // in a large pack it would hold up a keystroke
		return
	}
	for _, pk := range s.activePacks() {
		if pk.relist || pk.disk.changed(true) {
			s.reopen(pk)
		}
	}
}

// publishEdited checks the edited documents alone, which is all that a keystroke waits for.
func (s *server) publishEdited() {
	for _, doc := range s.documents {
		if doc.edited && doc.covered {
			c := s.checkDocument(doc)
			s.publish(doc.uri, published{c.pack.dir(), s.diagnostics(c)[doc.uri]})
		}
		doc.edited = false
	}
}

// checkDocument looks at the disk after the check, when it knows all that the
// verdict rests on, and checks once more if any of that has changed.
func (s *server) checkDocument(doc *document) *check {
	c := s.newCheck(doc.pack, doc.name).run()
	if !doc.pack.disk.changedAtKeystroke() && doc.pack.edits < 2*maxEdits {
		return c
	}
	if s.reopen(doc.pack); doc.pack == nil {
		return c
	}
	c = s.newCheck(doc.pack, doc.name).run()
	doc.pack.disk.changed(false) // takes the new stamps; the next look acts on them
	return c
}

// startRefresh checks the whole of one outdated pack, without holding up a keystroke.
func (s *server) startRefresh() {
	for _, pk := range s.activePacks() {
		switch {
		case s.refreshing || !pk.outdated:
		case pk.edits >= maxEdits:
			s.reopen(pk)
		default:
			s.refreshing, pk.outdated = true, false
			c := s.newCheck(pk)
			go func() { s.refreshed <- c.run() }()
		}
	}
}

func (s *server) finishRefresh(c *check) {
	s.refreshing = false
	s.paused.Reset(pause) // another pack may be waiting
	switch pk := c.pack; {
	case !s.isActive(pk) || pk.edits != c.edits:
	case pk.disk.changed(true):
		s.reopen(pk)
	default:
		s.publishPack(c)
	}
}
