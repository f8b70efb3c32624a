package removed

import (
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/source"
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
	read := func(commit string, age int) (lines []string) {
		for _, document := range documents {
			for _, name := range t.files[document].pathsBefore(age) {
				lines = append(lines, t.linesWith(word, commit, name)...)
			}
		}
		return lines
	}
	if removal.Commit != "" {
		after = read(removal.Commit, removal.age-1)
	}
	return read(removal.Parent, removal.age), after
}

// linesWith returns the lines of a commit's document that have a word.
func (t *OldTexts) linesWith(word, commit, document string) []string {
	answer, found := t.ask(commit+":"+document, word, func(text git.Object) string {
		return strings.Join(source.LinesWith(text.Content, word), "\n")
	})
	t.Lacking = t.Lacking || !found
	return strings.FieldsFunc(answer, func(r rune) bool { return r == '\n' })
}

// IsAsBefore reports whether a file has the text that it had just before a removal.
func (t *OldTexts) IsAsBefore(removal *Removal, file *source.File) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	id, found := t.ask(removal.Parent+":"+file.Path, "", func(text git.Object) string { return text.ID })
	return found && git.IsBlob(id, []byte(file.Text))
}

// Close ends the process and saves the answers.
func (t *OldTexts) Close() {
	if t.objects != nil {
		t.objects.Close()
		t.answers.Save()
	}
}

type oldTextKey string

// ask answers a question about an object, from the cache if it can.
func (t *OldTexts) ask(object, question string, answerFrom func(git.Object) string) (answer string, found bool) {
	key := object + "\x00" + question
	if answer, found = t.answers.Get(key); found {
		return answer, true
	}
	text := t.read(object)
	if text.ID == "" {
		return "", false
	}
	answer = answerFrom(text)
	t.answers.Put(key, answer)
	return answer, true
}

// read returns an object, with no ID if git cannot give it.
func (t *OldTexts) read(object string) git.Object {
	text, _ := project.MemoSaved(t.project, oldTextKey(object), func() (git.Object, error) {
		if t.objects == nil {
			objects, err := t.project.Git.OpenObjects(safefile.MaxSize)
			if err != nil {
				return git.Object{}, err
			}
			t.objects = objects
		}
		return t.objects.Read(object)
	})
	return text
}
