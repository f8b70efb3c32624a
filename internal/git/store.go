package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Store is a folder of git objects that no ref names, so no push sends them, and
// that git does not know of, so no gc prunes them.
//
// It holds every object of its trees, since the repository may prune any of its
// own. That costs little, because it takes the repository's packs as hard links,
// and copies only what is in none of them. When a gc deletes a pack, the link
// still holds the data; Compact then copies what is needed of it, and lets go.
//
// The caller keeps other processes from using the folder at the same time.
type Store struct {
	*Repo        // sees the store and the repository
	alone  *Repo // sees only the store, for git does not write an object that it can see
	dir    string
	linked []string // the packs that the repository still has, without their extension
}

const (
	linkPrefix = "linked-"
	// maxOwnPacks is how many trees are written between compactions: each leaves a
	// pack, and a compaction reads all the trees.
	maxOwnPacks = 10
)

// OpenStore opens or makes a store in dir, and links the repository's present packs.
func (r *Repo) OpenStore(dir string) (*Store, error) {
	objects := filepath.Join(r.sharedDir(), "objects")
	seeing := func(others string) *Repo {
		env := []string{"GIT_OBJECT_DIRECTORY=" + dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES=" + others}
		return &Repo{Root: r.Root, env: slices.Concat(r.env, env, []string{"GIT_NO_REPLACE_OBJECTS=1"})}
	}
	s := &Store{Repo: seeing(quotePath(objects)), alone: seeing(""), dir: dir}
	if err := os.MkdirAll(s.pack(""), 0o777); err != nil {
		return nil, err
	}
	for _, name := range packsIn(filepath.Join(objects, "pack")) {
		from, to := filepath.Join(objects, "pack", name), s.pack(linkPrefix+name)
		// Where no link can be made, Add copies the objects.
		if link(from+".pack", to+".pack") == nil && link(from+".idx", to+".idx") == nil {
			s.linked = append(s.linked, linkPrefix+name)
		}
	}
	return s, nil
}

func (s *Store) pack(name string) string { return filepath.Join(s.dir, "pack", name) }

func packsIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // a new repository may have no such folder
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".idx"); ok && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	return names
}

// link also replaces a mere copy, which is what to is after a gc wrote the same pack again.
func link(from, to string) error {
	source, err := os.Stat(from)
	if present, _ := os.Stat(to); err != nil || os.SameFile(source, present) {
		return err
	}
	_ = os.Remove(to + ".new") // left by a killed process
	if err := os.Link(from, to+".new"); err != nil {
		return err
	}
	return os.Rename(to+".new", to)
}

// Add takes trees of the repository into the store. It passes over what they
// share with held, which are trees that the store has.
func (s *Store) Add(trees []string, held ...string) error {
	for _, tree := range held {
		trees = append(slices.Clip(trees), "^"+tree)
	}
	_, err := s.writePacks(trees)
	return err
}

// writePacks copies the objects of trees that are in no linked pack, and names the new packs.
func (s *Store) writePacks(trees []string) ([]string, error) {
	// A partial clone lacks the files outside its sparse checkout. A search for deltas would take most of the time.
	args := []string{"pack-objects", "--revs", "--quiet", "--non-empty", "--missing=allow-any", "--window=0"}
	for _, name := range s.linked {
		args = append(args, "--keep-pack="+name+".pack")
	}
	out, err := s.runWithInput(strings.Join(trees, "\n")+"\n", append(args, s.pack("pack"))...)
	var names []string
	for hash := range strings.FieldsSeq(out) {
		names = append(names, "pack-"+hash)
	}
	return names, err
}

// IsUntidy reports whether it is time to Compact.
func (s *Store) IsUntidy() bool {
	own := slices.DeleteFunc(packsIn(s.pack("")), func(name string) bool { return slices.Contains(s.linked, name) })
	holdsDeletedPack := slices.ContainsFunc(own, func(name string) bool { return strings.HasPrefix(name, linkPrefix) })
	return holdsDeletedPack || len(own) > maxOwnPacks
}

// Compact gives back the space of all that the trees do not need.
func (s *Store) Compact(trees []string) error {
	written, err := s.writePacks(trees)
	if err != nil {
		return err
	}
	needed := slices.Concat(written, s.linked)
	packs, err := os.ReadDir(s.pack(""))
	for _, file := range packs {
		if !slices.Contains(needed, strings.TrimSuffix(file.Name(), filepath.Ext(file.Name()))) {
			err = errors.Join(err, os.Remove(s.pack(file.Name())))
		}
	}
	folders, listErr := os.ReadDir(s.dir)
	for _, loose := range folders {
		if loose.Name() != "pack" {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.dir, loose.Name())))
		}
	}
	return errors.Join(err, listErr)
}
