package history

import (
	"cmp"
	"slices"
	"sync"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// Reader reads git objects for one goroutine. All the open Readers of a project
// share one process, which starts with the first read and ends with the last Close.
type Reader struct {
	*History
	// Err is the first read that failed. A failed read comes back empty, so that
	// Err can be checked once, at the end. Close returns it.
	Err error

	process *objectProcess
}

// objectProcess is the `git cat-file` that Readers share.
type objectProcess struct {
	sync.Mutex
	readers int
	objects *git.Objects // nil until the first read
}

type objectProcessKey struct{}

// Reader opens a Reader, which must be closed.
func (h *History) Reader() *Reader {
	process, _ := project.MemoSaved(h.Project, objectProcessKey{}, func() (*objectProcess, error) {
		return new(objectProcess), nil
	})
	process.Lock()
	defer process.Unlock()
	process.readers++
	return &Reader{History: h, process: process}
}

// Hold keeps the process alive until release is called, so that several questions in a row start it once.
func Hold(p *project.Project) (release func()) {
	r := objectReader(p)
	return func() { _ = r.Close() } // it read nothing
}

// Close returns Err, which is an *Unavailable if a partial clone caused it.
func (r *Reader) Close() error {
	r.process.Lock()
	defer r.process.Unlock()
	if r.process.readers--; r.process.readers == 0 && r.process.objects != nil {
		r.process.objects.Close()
		r.process.objects = nil
	}
	return explainPartialClone(r.Err)
}

// ask gives one question the process to itself.
func ask[T any](r *Reader, question func(*git.Objects, string) (T, error), name string) (answer T) {
	r.process.Lock()
	defer r.process.Unlock()
	if r.process.objects == nil {
		objects, err := r.Project.Git.OpenObjects(safefile.MaxSize)
		if err != nil {
			r.fail(err)
			return answer
		}
		r.process.objects = objects
	}
	answer, err := question(r.process.objects, name)
	r.fail(err)
	return answer
}

func (r *Reader) fail(err error) { r.Err = cmp.Or(r.Err, err) }

// Object returns what a name such as "HEAD:README.md" stands for. Its ID is empty if there is none.
func (r *Reader) Object(name string) git.Object { return ask(r, (*git.Objects).Read, name) }

// Blob returns a file's content, which is empty past the size limit.
func (r *Reader) Blob(id string) string {
	object := r.Object(id)
	if object.ID == "" {
		r.fail(errNoObject)
	}
	return object.Content
}

// Resolve returns the ID of the commit that a revision names, or "".
func (r *Reader) Resolve(revision string) string {
	if revision == "" {
		return ""
	}
	return ask(r, (*git.Objects).Commit, revision)
}

// Commits returns the commits of the graph that the revisions name.
func (r *Reader) Commits(revisions ...string) []*Commit {
	var found []*Commit
	for _, revision := range revisions {
		if c := r.ByID[r.Resolve(revision)]; c != nil && !slices.Contains(found, c) {
			found = append(found, c)
		}
	}
	return found
}
