package removed

import (
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// OldTexts reads the documents of a Log as they once were, through at most one process.
type OldTexts struct {
	*Log
	// Lacking is set once a text is asked for that the clone does not have.
	Lacking bool
	mutex   sync.Mutex
	objects *git.Objects
}

// Around returns the lines of some documents that held a word just before a removal, and just after it.
func (t *OldTexts) Around(removal *Removal, documents []string, word string) (before, after []string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, document := range documents {
		for _, name := range t.files[document].pathsBefore(removal.age) {
			before = append(before, t.linesWith(removal.Parent+":"+name, word)...)
		}
		for _, name := range t.files[document].pathsBefore(removal.age - 1) {
			if removal.Commit != "" {
				after = append(after, t.linesWith(removal.Commit+":"+name, word)...)
			}
		}
	}
	return before, after
}

// Close ends the process and saves the answers.
func (t *OldTexts) Close() {
	if t.objects != nil {
		t.objects.Close()
		t.answers.Save()
	}
}

type oldTextKey string

func (t *OldTexts) linesWith(object, word string) []string {
	key := object + "\x00" + word
	answer, known := t.answers.Get(key)
	if !known {
		text, err := project.MemoSaved(t.project, oldTextKey(object), func() (git.Object, error) {
			if t.objects == nil {
				objects, err := t.project.Git.OpenObjects(safefile.MaxSize)
				if err != nil {
					return git.Object{}, err
				}
				t.objects = objects
			}
			return t.objects.Read(object)
		})
		if err != nil || text.ID == "" {
			t.Lacking = true
			return nil
		}
		answer = strings.Join(LinesWith(text.Content, word), "\n")
		t.answers.Put(key, answer)
	}
	return strings.FieldsFunc(answer, func(r rune) bool { return r == '\n' })
}

// LinesWith returns, trimmed, the lines of text that have word as a whole name.
func LinesWith(text, word string) (lines []string) {
	isInName := func(at int) bool {
		const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
		return at >= 0 && at < len(text) && strings.IndexByte(letters, text[at]) >= 0
	}
	for at := 0; word != "" && strings.Contains(text[at:], word); {
		start := at + strings.Index(text[at:], word)
		at = start + len(word)
		if isInName(start-1) || isInName(at) || strings.HasPrefix(text[at:], ".") && isInName(at+1) {
			continue
		}
		rest, _, _ := strings.Cut(text[at:], "\n")
		at += len(rest)
		lines = append(lines, strings.TrimSpace(text[strings.LastIndexByte(text[:start], '\n')+1:at]))
	}
	return lines
}
