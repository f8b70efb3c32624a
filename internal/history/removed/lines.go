package removed

import (
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// Question asks where a document had a word when a path was removed.
type Question struct {
	Document, Word string
	Removal        Removal
}

// Answer is the lines that held the word, trimmed, on each side of the removal.
type Answer struct {
	Before []string
	After  []string // empty if the removal is not committed
	// Recurs is set if the path had gone and come back twice before. A revert explains once.
	Recurs bool
}

// Ask answers the questions with at most one process. It is not complete if the clone lacks an old text.
func (l *Log) Ask(questions []Question) (answers []Answer, complete bool) {
	if len(questions) == 0 {
		return nil, true
	}
	defer l.answers.Save()
	texts := &oldTexts{Log: l}
	defer texts.close()
	for _, q := range questions {
		answer := Answer{Before: texts.lines(q, q.Removal.Parent, q.Removal.age)}
		if len(answer.Before) > 0 && q.Removal.Commit != "" {
			answer.After = texts.lines(q, q.Removal.Commit, q.Removal.age-1)
		}
		answer.Recurs = len(answer.Before) > 0 && texts.timesGoneBefore(q.Removal) >= 2
		answers = append(answers, answer)
	}
	return answers, !texts.lacking
}

// LinesWith returns, trimmed, the lines of text that have word as a whole name.
func LinesWith(text, word string) []string {
	isInName := func(at int) bool {
		const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
		return at >= 0 && at < len(text) && strings.IndexByte(letters, text[at]) >= 0
	}
	var lines []string
	for at := 0; at < len(text) && word != ""; {
		i := strings.Index(text[at:], word)
		if i < 0 {
			break
		}
		start := at + i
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

// oldTexts starts git when the first text is needed.
type oldTexts struct {
	*Log
	objects *git.Objects
	lacking bool
}

// lines looks in a commit, which is the parent of the turnover of the given age.
func (t *oldTexts) lines(q Question, commit string, age int) []string {
	var lines []string
	for _, life := range t.documents[q.Document] {
		for _, file := range life.filesBefore(age) {
			object := commit + ":" + file
			key := object + "\x00" + q.Word
			answer, known := t.answers.Get(key)
			if !known {
				text, err := t.read(object)
				if err != nil || text.ID == "" {
					t.lacking = true
					continue
				}
				answer = strings.Join(LinesWith(text.Content, q.Word), "\n")
				t.answers.Put(key, answer)
			}
			if answer != "" {
				lines = append(lines, strings.Split(answer, "\n")...)
			}
		}
	}
	return lines
}

// timesGoneBefore leaves out the times that a folder only lost some of its files.
func (t *oldTexts) timesGoneBefore(removal Removal) (times int) {
	for _, turnover := range removal.earlier {
		object := turnover.Commit + ":" + removal.Path
		id, known := t.answers.Get(object)
		if !known {
			found, err := t.read(object)
			if id, t.lacking = found.ID, t.lacking || err != nil; err == nil {
				t.answers.Put(object, id)
			}
		}
		if id == "" {
			times++
		}
	}
	return times
}

type oldTextKey string

func (t *oldTexts) read(name string) (git.Object, error) {
	return project.MemoSaved(t.project, oldTextKey(name), func() (git.Object, error) {
		if t.objects == nil {
			objects, err := t.project.Git.OpenObjects(safefile.MaxSize)
			if err != nil {
				return git.Object{}, err
			}
			t.objects = objects
		}
		return t.objects.Read(name)
	})
}

func (t *oldTexts) close() {
	if t.objects != nil {
		t.objects.Close()
	}
}
