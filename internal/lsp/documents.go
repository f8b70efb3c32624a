package lsp

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/lint"
)

// document is a file that the client has open.
type document struct {
	uri     string
	text    string
	version int
	edited  bool // its diagnostics are yet to be published

	pack    *pack  // nil if it lies in none
	name    string // its real project path
	covered bool   // it is one of the pack's documents
}

func (s *server) document(uri string) *document {
	if i := slices.IndexFunc(s.documents, func(d *document) bool { return d.uri == uri }); i >= 0 {
		return s.documents[i]
	}
	return nil
}

func (s *server) forget(doc *document) {
	s.documents = slices.DeleteFunc(s.documents, func(d *document) bool { return d == doc })
}

func (s *server) didOpen(p params) {
	if filePath(p.TextDocument.URI) == "" {
		return
	}
	s.forget(s.document(p.TextDocument.URI))
	doc := &document{uri: p.TextDocument.URI, text: p.TextDocument.Text, version: p.TextDocument.Version}
	s.attach(doc)
	s.edited(doc)
}

func (s *server) didChange(p params) {
	doc := s.document(p.TextDocument.URI)
	if doc == nil {
		return
	}
	for _, change := range p.ContentChanges {
		doc.text = change.applyTo(doc.text, s.encoding)
	}
	doc.version = p.TextDocument.Version
	s.edited(doc)
}

// didSave starts afresh, so that saving always shows what the command line would.
func (s *server) didSave(p params) {
	if doc := s.document(p.TextDocument.URI); doc != nil && doc.covered {
		s.reopen(doc.pack)
		s.edited(doc)
	}
	s.poll()
}

func (s *server) didClose(p params) {
	if doc := s.document(p.TextDocument.URI); doc != nil {
		s.forget(doc)
		s.touch(doc.pack)
		s.dropUnused()
	}
}

func (s *server) edited(doc *document) {
	s.forget(doc)
	s.documents, doc.edited = append(s.documents, doc), true
	s.touch(doc.pack)
}

// attach finds a document's pack, and opens it if it is the first there.
func (s *server) attach(doc *document) {
	file := filePath(doc.uri)
	doc.pack, doc.covered = nil, false
	p, broken := project.Open(filepath.Dir(file), s.Env)
	if p == nil {
		return
	}
	name, err := p.Rel(file)
	if err != nil {
		return
	}
	dir := p.Abs(p.PackDir)
	if s.packs[dir] == nil {
		if broken != nil {
			p.Config = config.Default() // only to tell which files should hear of it
		}
		s.packs[dir] = &pack{project: p, broken: broken, uri: rootURI(doc.uri, name, p.Root), disk: newDisk(p)}
	}
	doc.pack, doc.name = s.packs[dir], name
	doc.covered = lint.Covers(doc.pack.project, name)
}

// buffers gathers the open texts that a pack's rules may read. Manifests count
// only once saved, because the project remembers what it makes of them.
func (s *server) buffers(pk *pack) map[string]string {
	buffers := map[string]string{}
	for _, doc := range s.documentsNear(pk) {
		if doc.covered || strings.EqualFold(path.Ext(doc.name), ".md") {
			buffers[doc.name] = doc.text
		}
	}
	return buffers
}

// documentsNear lists the open documents of a pack's repository, which may hold other packs.
func (s *server) documentsNear(pk *pack) []*document {
	return slices.DeleteFunc(slices.Clone(s.documents), func(doc *document) bool {
		return doc.pack == nil || doc.pack.project.Root != pk.project.Root
	})
}
