package checkpoint

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/secret"
)

// maxNote keeps a note to a line or two of the list.
const maxNote = 200

// Save is the automatic save, for a passing test or a commit. It costs about one
// `git status`. If nothing changed since the newest checkpoint, it returns that one.
func Save(p *project.Project, note string, now time.Time) (*Checkpoint, error) {
	return saveWork(p, note, now, false)
}

// SaveAlways is the save that a person asks for. It makes a checkpoint even of
// unchanged files, so that its note is kept, and it does not use the cache.
func SaveAlways(p *project.Project, note string, now time.Time) (*Checkpoint, error) {
	if found := secret.Find(note); len(found) > 0 {
		return nil, errors.New("the note holds a credential (" + found[0].Kind + "), so nothing was saved; leave it out")
	}
	return saveWork(p, note, now, true)
}

func saveWork(p *project.Project, note string, now time.Time, always bool) (saved *Checkpoint, err error) {
	err = withStore(p, func(s *store) error {
		if always {
			s.cache = cache{}
		}
		present, err := s.snapshot(note, now)
		if err != nil {
			return err
		}
		if !always && len(s.all) > 0 && s.all[0].ref.Tree == present.ref.Tree {
			saved = &s.all[0]
			return nil
		}
		saved = &present.Checkpoint
		return s.add(saved, "")
	})
	if err != nil {
		return nil, err
	}
	return saved, nil
}

// SaveKept saves the work before something discards it. Nothing pushes this checkpoint out.
func SaveKept(p *project.Project, note string, now time.Time) (*Checkpoint, error) {
	return saveWork(p, note, now, true)
}

// SaveText keeps the text of files, by path, that is about to be replaced.
func SaveText(p *project.Project, note string, now time.Time, _ map[string]string) (*Checkpoint, error) {
	return saveWork(p, note, now, true)
}

// Diff shows what changed since a checkpoint, as a patch or a summary of one.
func Diff(p *project.Project, from *Checkpoint, summary bool) (string, error) {
	present, err := (&store{project: p}).snapshot("", from.Time)
	if err != nil {
		return "", err
	}
	return p.Git.Patch(from.ref.Tree, present.ref.Tree, p.PackDir, summary)
}

// store is one pack's checkpoints in one worktree.
type store struct {
	project *project.Project
	all     []Checkpoint // newest first
	cache   cache
}

// withStore runs work while no other process saves or restores here.
func withStore(p *project.Project, work func(*store) error) error {
	if p.Git == nil {
		return ErrNoRepository
	}
	return safefile.Update(p.Git.Dir(), "agentpack/"+storeName(p)+".cache", func(old string) (string, error) {
		all, err := List(p)
		if err != nil {
			return "", err
		}
		s := &store{project: p, all: all}
		// Only the newest checkpoint's tree is sure to have outlived a gc.
		if last := parseCache(old); len(all) > 0 && last.tree == all[0].ref.Tree {
			s.cache = last
		}
		err = work(s)
		return s.cache.String(), err
	})
}

// add makes c the newest checkpoint and drops the oldest, but never the one with the ID spare.
func (s *store) add(c *Checkpoint, spare string) error {
	next := 1
	if len(s.all) > 0 {
		next += sequence(s.all[0].ref)
	}
	c.ref.Name = namespace(s.project) + strconv.Itoa(next)
	var drop []string
	for _, old := range slices.Backward(s.all) {
		if len(s.all)-len(drop) >= Keep && old.ID != spare {
			drop = append(drop, old.ref.Name)
		}
	}
	return s.project.Git.ReplaceRefs(c.ref, drop)
}

// oneLine keeps a note from being read as the fields below it.
func oneLine(note string) string {
	words := strings.FieldsFunc(note, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return display.Shorten(cmp.Or(strings.Join(words, " "), "no note"), maxNote)
}

// cache is what one snapshot leaves for the next, so that it need not read
// every converted file again. Losing it costs only time.
type cache struct {
	tree  string
	head  string
	dirty []string // paths at which tree may not hold what head would put on disk
}

const cacheVersion = "1"

func parseCache(text string) cache {
	fields := strings.Split(text, "\x00")
	if len(fields) < 3 || fields[0] != cacheVersion {
		return cache{}
	}
	return cache{tree: fields[1], head: fields[2], dirty: fields[3:]}
}

func (c cache) String() string {
	text := strings.Join(append([]string{cacheVersion, c.tree, c.head}, c.dirty...), "\x00")
	if len(text) > safefile.MaxSize {
		return ""
	}
	return text
}
