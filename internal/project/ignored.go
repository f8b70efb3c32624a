package project

import "sync"

type ignoreAnswersKey struct{}

type ignoreAnswers struct {
	sync.Mutex
	known map[string]bool
}

// Ignored reports which of the paths the ignore rules match, as a file or as a
// folder, whether or not they exist. Each call with a new path starts git once,
// so ask for many at a time, and only for paths whose Kind is Missing.
func (p *Project) Ignored(names ...string) (map[string]bool, error) {
	answers, _ := MemoSaved(p, ignoreAnswersKey{}, func() (*ignoreAnswers, error) {
		return &ignoreAnswers{known: map[string]bool{}}, nil
	})
	answers.Lock()
	defer answers.Unlock()

	var questions []string
	for _, name := range names {
		if _, ok := answers.known[name]; !ok {
			questions = append(questions, name, name+"/")
		}
	}
	if len(questions) > 0 && p.Git != nil {
		matched, err := p.Git.Ignored(questions)
		if err != nil {
			return nil, err
		}
		for _, question := range questions {
			answers.known[question] = false
		}
		for _, question := range matched {
			answers.known[question] = true
		}
	}
	ignored := make(map[string]bool, len(names))
	for _, name := range names {
		ignored[name] = answers.known[name] || answers.known[name+"/"]
	}
	return ignored, nil
}
