package history

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// repository is one reading of the history. It needs two processes, which start
// together: one lists the commits with their changes to the pack's files, and the
// other hands out objects.
type repository struct {
	*graph
	project *project.Project
	objects *git.Objects
	// err is the first read that failed. Later ones come back empty, so that it
	// can be checked once, at the end.
	err error

	tips    []string // the revisions whose history is listed
	watched watchList
	horizon string // the commit that stands for all before the pack; empty if the history is whole
	head    *commit
	reached commitSet // HEAD and its ancestors

	configs map[string]*config.Config // by blob
	links   map[string]string         // by blob
	cards   map[string]*cardText      // by blob
}

// errNoObject is how a partial clone shows, which lists commits whose files it lacks.
var errNoObject = errors.New("an object is missing")

func (r *repository) read(name string) git.Object {
	object, err := r.objects.Read(name)
	r.err = cmp.Or(r.err, err)
	return object
}

// blob returns a file's content, which is empty past the size limit.
func (r *repository) blob(id string) string {
	object := r.read(id)
	if object.ID == "" {
		r.err = cmp.Or(r.err, errNoObject)
	}
	return object.Content
}

// resolve returns the ID of the commit that a revision names, or "".
func (r *repository) resolve(revision string) string {
	if revision == "" {
		return ""
	}
	id, err := r.objects.Commit(revision)
	r.err = cmp.Or(r.err, err)
	return id
}

// commits returns the listed commits that the revisions name.
func (r *repository) commits(revisions ...string) []*commit {
	var found []*commit
	for _, revision := range revisions {
		if c := r.byID[r.resolve(revision)]; c != nil && !slices.Contains(found, c) {
			found = append(found, c)
		}
	}
	return found
}

// list reads the graph. It does so again if an old config or symlink shows that
// the card or the log was once at a path that was not being watched.
func (r *repository) list() error {
	for {
		listed, err := r.listSincePackBegan()
		if err != nil {
			return err
		}
		r.graph = newGraph(listed)
		if r.head = r.byID[r.read("HEAD").ID]; r.head == nil {
			return cmp.Or(r.err, ErrNoCommits)
		}
		known := len(r.watched.pathspecs)
		r.watchFormerPaths()
		if len(r.watched.pathspecs) == known {
			break
		}
	}
	r.reached = r.ancestors(r.head)
	for _, c := range r.order {
		if parent := c.firstParent(); parent != nil {
			c.files = parent.files
		} else if c.ID != r.horizon {
			header, _, _ := strings.Cut(r.read(c.ID).Content, "\n\n")
			c.boundary = strings.Contains(header, "\nparent ")
		}
		c.files = c.files.after(c.Changes, &r.watched)
	}
	return r.err
}
