package project

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"sync"
)

// ignoreProbe is a file name to ask about inside a folder. Asking about "dir/"
// will not do: git takes a blank line of a CRLF .gitignore to match it.
const ignoreProbe = "/agentpack-probe"

type ignoreAnswersKey struct{}

type ignoreAnswers struct {
	sync.Mutex
	known map[string]bool
}

// Ignored reports which of the paths the ignore rules match, as a file or as a
// folder, whether or not they exist. Only the rules that a clone would have
// count, so that the answer is the same on every machine. Each call with a new
// path starts git once, so ask for many at a time, and only for paths whose
// Kind is Missing.
func (p *Project) Ignored(names ...string) (map[string]bool, error) {
	answers, _ := MemoSaved(p, ignoreAnswersKey{}, func() (*ignoreAnswers, error) {
		return &ignoreAnswers{known: map[string]bool{}}, nil
	})
	answers.Lock()
	defer answers.Unlock()

	var unknown []string
	for _, name := range names {
		if _, ok := answers.known[name]; !ok {
			unknown = append(unknown, name)
		}
	}
	if err := p.askIgnored(unknown, answers.known); err != nil {
		return nil, err
	}
	ignored := make(map[string]bool, len(names))
	for _, name := range names {
		ignored[name] = answers.known[name]
	}
	return ignored, nil
}

func (p *Project) askIgnored(names []string, answers map[string]bool) error {
	if len(names) == 0 || p.Git == nil {
		return nil
	}
	tree, err := p.Tree()
	if err != nil {
		return err
	}
	var questions, askedFor []string
	for _, name := range names {
		for _, question := range p.ignoreQuestions(tree, name) {
			questions, askedFor = append(questions, question), append(askedFor, name)
		}
	}
	if len(questions) == 0 {
		return nil
	}
	sources, err := p.Git.IgnoreSources(questions)
	if err != nil {
		return err
	}
	for _, name := range names {
		answers[name] = false
	}
	for i, question := range questions {
		if _, shared := tree.File(sources[question]); shared {
			answers[askedFor[i]] = true
		}
	}
	return nil
}

// ignoreQuestions follows the project's own symlinks and stops at any other,
// which git refuses to look behind.
func (p *Project) ignoreQuestions(tree *Tree, name string) []string {
	target, err := p.follow(tree, name)
	if err != nil || strings.ContainsRune(target, 0) {
		return nil
	}
	at := ""
	for part := range strings.SplitSeq(target, "/") {
		at = path.Join(at, part)
		info, err := os.Lstat(p.Abs(at))
		if err != nil {
			break
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			return []string{at}
		}
	}
	return []string{target, target + ignoreProbe}
}
