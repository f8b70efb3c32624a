package task

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
)

// Saved is where replaced text went. Both are empty if a commit holds all of it.
type Saved struct {
	Checkpoint string // its ID
	Folder     string // with a copy of each file, where no checkpoint can be made
}

// replacedFile is a file's whole text, and the lines that it is about to lose.
type replacedFile struct {
	text  string
	lines []string
}

// saveUncommitted saves each file that is about to lose a line which no commit holds.
// If it fails, the file must not be written.
func saveUncommitted(p *project.Project, files map[string]replacedFile, now time.Time) (Saved, error) {
	texts, err := uncommitted(p, files)
	if err != nil || len(texts) == 0 {
		return Saved{}, err
	}
	note := "replaced text of " + display.List(slices.Sorted(maps.Keys(texts)), 2)
	if saved, err := checkpoint.SaveText(p, note, now, texts); err == nil {
		return Saved{Checkpoint: saved.ID}, nil
	}
	// There is no repository, or a sandbox guards it.
	folder := path.Join(path.Dir(p.StatePath()), ".replaced")
	put := func(name, text string) {
		content := func(string) (string, error) { return text, nil }
		err = cmp.Or(err, safefile.Update(p.Root, path.Join(folder, name), content))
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
	return Saved{Folder: folder}, nil
}

func uncommitted(p *project.Project, files map[string]replacedFile) (map[string]string, error) {
	texts := map[string]string{}
	for name, file := range files {
		texts[name] = file.text
	}
	if p.Git == nil {
		return texts, nil
	}
	objects, err := p.Git.OpenObjects(safefile.MaxSize)
	if err != nil {
		return nil, err
	}
	defer objects.Close()
	for name, file := range files {
		missing := file.lines
		// In a conflict the other side's commit counts too.
		for _, commit := range []string{"HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"} {
			if len(missing) > 0 {
				version, _ := objects.Read(commit + ":" + name) // what cannot be read holds nothing
				missing = edit.LinesNotIn(missing, version.Content)
			}
		}
		if len(missing) == 0 {
			delete(texts, name)
		}
	}
	return texts, nil
}

// withoutMarkers returns the lines of a conflicted file that git did not add.
func withoutMarkers(text string) []string {
	return slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		marker, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		return slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, marker)
	})
}
