package checkpoint

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/secret"
)

// maxNote keeps a note to a line or two of the list.
const maxNote = 200

// Save is the automatic save, for a passing test or a commit. It costs about one
// `git status`. If nothing changed since the latest checkpoint, it returns that one.
func Save(p *project.Project, note string, now time.Time) (*Checkpoint, error) {
	return saveChanges(p, note, now, true)
}

// SaveKept is Save for work that is about to be discarded. Nothing pushes this checkpoint out.
func SaveKept(p *project.Project, note string, now time.Time) (*Checkpoint, error) {
	return saveChanges(p, note, now, false)
}

func saveChanges(p *project.Project, note string, now time.Time, automatic bool) (*Checkpoint, error) {
	return saveWith(p, func(s *store) (*Checkpoint, error) {
		present, err := s.snapshot(p, s.readCache(), nil)
		if err != nil {
			return nil, err
		}
		defer s.writeCache(present.cache)
		if last := latest(s.all); last != nil && last.tree == present.tree && (automatic || !last.Automatic) {
			return last, nil
		}
		c := present.checkpoint(note, now)
		c.Automatic = automatic
		return c, s.add(c)
	})
}

// SaveNamed is the save that a person asks for. It makes a checkpoint even of
// unchanged files, so that its note is kept, and nothing pushes it out.
func SaveNamed(p *project.Project, note string, now time.Time) (*Checkpoint, error) {
	if refusal := secret.Refusal(note); refusal != "" {
		return nil, fmt.Errorf("the note %s, so nothing was saved; leave it out", refusal)
	}
	return saveWith(p, func(s *store) (*Checkpoint, error) {
		present, err := s.snapshot(p, cache{}, nil)
		if err != nil {
			return nil, err
		}
		defer s.writeCache(present.cache)
		c := present.checkpoint(note, now)
		return c, s.add(c)
	})
}

// SaveText keeps the texts of files, by path, that are about to be replaced, and
// nothing else. They may be ignored or look secret. Nothing pushes it out.
func SaveText(p *project.Project, note string, now time.Time, texts map[string]string) (*Checkpoint, error) {
	var files []git.TreeEntry
	modes := map[string]fs.FileMode{}
	for name, text := range texts {
		target, err := p.Resolve(name)
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(p.Abs(target)); err == nil {
			modes[target] = permissions(info)
		}
		files = append(files, git.TreeEntry{Path: target, Mode: treeMode(modes[target]), Text: text})
	}
	return saveWith(p, func(s *store) (*Checkpoint, error) {
		return s.addFiles(&Checkpoint{Note: oneLine(note), Time: now, Branch: p.Git.Branch(), modes: modes}, files)
	})
}

// addFiles makes c a checkpoint of these files alone, unless there is one already.
func (s *store) addFiles(c *Checkpoint, files []git.TreeEntry) (_ *Checkpoint, err error) {
	if c.tree, err = s.objects.WriteTree("", files); err != nil {
		return nil, err
	}
	isSame := func(old Checkpoint) bool { return old.only != nil && old.tree == c.tree }
	if i := slices.IndexFunc(s.all, isSame); i >= 0 {
		return &s.all[i], nil
	}
	for _, file := range files {
		c.only = append(c.only, file.Path)
	}
	return c, s.add(c)
}

// saveWith returns no checkpoint with an error, so that no caller shows the ID of one that was not saved.
func saveWith(p *project.Project, save func(*store) (*Checkpoint, error)) (saved *Checkpoint, err error) {
	err = withStore(p, func(s *store) error {
		saved, err = save(s)
		return err
	})
	if err != nil {
		return nil, err
	}
	return saved, nil
}

// oneLine keeps a note from being read as the fields below it.
func oneLine(note string) string {
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	words := strings.FieldsFunc(secret.Redact(note), isGap)
	return display.Shorten(cmp.Or(strings.Join(words, " "), "no note"), maxNote)
}

// cache is what one snapshot leaves for the next, which then need not read HEAD's
// tree, or every converted file, again. Losing it costs only time.
type cache struct {
	tree  string
	head  string
	dirty []string // paths at which tree may not hold what head would put on disk
}

func (s *store) cacheFile() string { return filepath.Join(s.dir, "cache") }

// readCache trusts it only if it is of the latest checkpoint. Other trees may have been compacted away.
func (s *store) readCache() cache {
	text, _ := os.ReadFile(s.cacheFile())
	fields := strings.Split(string(text), "\x00")
	if last := latest(s.all); len(fields) < 2 || last == nil || last.tree != fields[0] {
		return cache{}
	}
	return cache{tree: fields[0], head: fields[1], dirty: fields[2:]}
}

func (s *store) writeCache(c cache) {
	_ = s.drafts.Write(s.cacheFile(), strings.Join(append([]string{c.tree, c.head}, c.dirty...), "\x00"))
}
