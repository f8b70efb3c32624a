// Package replaced keeps the text that a command takes out of a card.
//
// Say that `start` clears a card which was never committed. Its whole text first goes
// into a checkpoint or, where none can be made, into .replaced/ beside the card.
// `tasks --all` later finds the finished task there.
package replaced

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
)

// File is a file that is about to be changed or removed.
type File struct {
	Path, Text string
	Lost       []string // the lines that it will no longer have
}

// Saved is where replaced text went. It is zero if commits hold all of it.
type Saved struct {
	Checkpoint string // its ID
	Folder     string // with a copy of each file, where no checkpoint can be made
	ByHand     bool   // some of the text may have been typed into the file, not given by a flag
}

// Save keeps each file that is about to lose a line which no commit holds.
// If it fails, the files must not be written.
func Save(p *project.Project, now time.Time, files ...File) (saved Saved, err error) {
	if files, err = uncommitted(p, files); err != nil || len(files) == 0 {
		return saved, err
	}
	texts := map[string]string{}
	for _, file := range files {
		texts[file.Path] = file.Text
		saved.ByHand = saved.ByHand || len(edit.LinesNotIn(file.Lost, ownLines(p))) > 0
	}
	note := "replaced text of " + display.List(slices.Sorted(maps.Keys(texts)), 2)
	if made, err := checkpoint.SaveText(p, note, now, texts); err == nil {
		saved.Checkpoint = made.ID
		return saved, nil
	}
	// There is no repository, or a sandbox guards it.
	saved.Folder = folder(p)
	put := func(name, text string) {
		content := func(string) (string, error) { return text, nil }
		err = cmp.Or(err, safefile.Update(p.Root, path.Join(saved.Folder, name), content))
	}
	if p.Git != nil {
		put(".gitignore", "*\n")
	}
	for name, text := range texts {
		hash := sha256.Sum256([]byte(text)) // two copies may be made in one second
		put(fmt.Sprintf("%s-%.4x-%s", now.Format("20060102-150405"), hash, path.Base(name)), text)
	}
	if err != nil {
		return Saved{}, fmt.Errorf("the text to be replaced could not be saved, so nothing was changed: %w", err)
	}
	return saved, nil
}

func folder(p *project.Project) string { return path.Join(path.Dir(p.StatePath()), ".replaced") }

// uncommitted narrows the files, and their lost lines, to what no commit holds.
func uncommitted(p *project.Project, files []File) ([]File, error) {
	files = slices.DeleteFunc(slices.Clone(files), losesNothing)
	if p.Git == nil || len(files) == 0 {
		return files, nil
	}
	objects, err := p.Git.OpenObjects(safefile.MaxSize)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	// In a conflict the other side's commit counts too.
	for _, commit := range []string{"HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"} {
		for i, file := range files {
			version, _ := objects.Read(commit + ":" + file.Path) // what cannot be read holds nothing
			files[i].Lost = edit.LinesNotIn(file.Lost, version.Content)
		}
		files = slices.DeleteFunc(files, losesNothing)
	}
	return files, nil
}

func losesNothing(file File) bool { return len(file.Lost) == 0 }

// Versions returns the texts that Save has kept of a file, newest first.
func Versions(p *project.Project, name string) (texts []string, err error) {
	if p.Git != nil {
		texts, err = checkpoint.Texts(p, name)
	}
	copies, _ := os.ReadDir(p.Abs(folder(p))) // there is seldom such a folder
	for _, entry := range slices.Backward(copies) {
		if strings.HasSuffix(entry.Name(), "-"+path.Base(name)) {
			text, readErr := safefile.Read(p.Root, path.Join(folder(p), entry.Name()))
			texts, err = append(texts, text), cmp.Or(err, readErr)
		}
	}
	return texts, err
}

// NoteWrite remembers which lines of a card are the tool's own: those that this write
// added, and those that were its own before. Losing that record costs only a needless note.
func NoteWrite(p *project.Project, before, after string) {
	if p.Git == nil {
		return
	}
	byHand := edit.LinesNotIn(strings.Split(before, "\n"), ownLines(p))
	own := edit.LinesNotIn(strings.Split(after, "\n"), byHand...)
	_ = os.MkdirAll(filepath.Dir(ownLinesFile(p)), 0o777)
	_ = os.WriteFile(ownLinesFile(p), []byte(strings.Join(own, "\n")), 0o600)
}

func ownLines(p *project.Project) string {
	if p.Git == nil {
		return ""
	}
	text, _ := os.ReadFile(ownLinesFile(p))
	return string(text)
}

func ownLinesFile(p *project.Project) string {
	return filepath.Join(p.Git.Dir(), "agentpack", "card-lines")
}
