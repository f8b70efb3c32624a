// Package brief words what the next agent needs to carry on. It writes nothing.
//
// Read gathers three things: the card, how it stands against the files, and the
// last run that the card does not tell of. Say that the card's next step is "add
// moon.go", and Claude then wrote that file and ran out of quota. The brief opens
// with what Claude was last asked, lists moon.go as changed since the card, and
// marks the step [recheck].
//
// A brief has a fixed size. Each part is a passage with a share of the room; see fit.
package brief

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/task/recovery"
	"github.com/agentpack/agentpack/internal/task/tasklist"
)

// Kind is a kind of drift. The values are part of the JSON output.
type Kind string

// The kinds of drift.
const (
	noCard        Kind = "no-card"
	unverifiable  Kind = "unverifiable"
	conflict      Kind = "conflict"
	filesChanged  Kind = "changed"
	workMissing   Kind = "missing"
	newCommits    Kind = "commits"
	otherBranch   Kind = "branch"
	evidenceStale Kind = "evidence-stale"
	testFailed    Kind = "test-failed"
)

// Drift is one way in which the card is not true of the tree.
type Drift struct {
	Kind    Kind     `json:"kind"`
	Message string   `json:"message"`
	Paths   []string `json:"paths"`
}

// Report is a card and how it stands against the tree. Its words are in the card's language.
type Report struct {
	Drift           []Drift
	Notes           []string // worth knowing, but no drift
	history.Changes          // all empty unless there is work in hand
	Rerun           *Rerun   // nil without --run

	project   *project.Project
	language  pack.Language
	status    *git.WorkStatus
	last      recovery.Found
	card      *pack.Card      // nil if there is none to read
	elsewhere []tasklist.Task // known only when no task is open here

	// These are known only for a card with work in hand.
	facts    pack.Facts
	snapshot *fingerprint.Snapshot
	ages     ages
}

// Verified reports whether the card is true of the tree.
func (r *Report) Verified() bool { return len(r.Drift) == 0 }

// Read gathers a report. asking is the transcript of the run that will read it, if a hook knows that.
func Read(p *project.Project, asking string) (*Report, error) {
	r := &Report{project: p, status: &git.WorkStatus{}}
	defer history.Hold(p)()
	r.loadCard()
	var searches sync.WaitGroup
	searches.Go(func() { r.last = recovery.Find(p, r.card, asking) })
	var err, unlisted error
	if r.hasWork() {
		searches.Go(func() { r.ages = agesOf(p, r.card) })
		err = r.verify()
	} else if p.Git != nil {
		searches.Go(func() { r.elsewhere, unlisted = tasklist.Elsewhere(p) })
		r.status, err = p.Git.WorkStatus(p.PackDir)
	}
	searches.Wait()
	if err != nil {
		return nil, fmt.Errorf(r.say("nothing was verified: %w", "什么都没有验证：%w"), err)
	}
	if unlisted != nil {
		r.note("The tasks on other branches could not be listed: %v", "无法列出其他分支上的任务：%v", unlisted)
	}
	if r.last.Unreadable != "" {
		r.note("A transcript could not be read, or its format is not understood: %s.",
			"有一份会话记录无法读取，或格式无法识别：%s。", code(r.last.Unreadable))
	}
	return r, nil
}

func (r *Report) loadCard() {
	p := r.project
	file, err := history.FindCard(p, "")
	if err == nil && file.Path != "" { // a team's branch may have no card yet, and then has no task
		r.card, err = pack.LoadCard(p, file.Path)
	}
	r.language = languageOf(p, r.card)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		r.drift(noCard, nil,
			"nothing was verified: %s does not exist; `agentpack init` writes the pack, "+
				"and `agentpack handoff` records the work",
			"什么都没有验证：%s 不存在；`agentpack init` 生成交接包，`agentpack handoff` 记录工作", file.Path)
	case err != nil:
		r.drift(noCard, nil, "nothing was verified: %v", "什么都没有验证：%v", err)
	case r.card != nil && r.card.Conflicted:
		r.drift(conflict, []string{file.Path},
			"The card has a merge conflict. This is this branch's side; `agentpack handoff` settles it.",
			"状态卡有合并冲突，这里给出的是本分支一方的内容；运行 `agentpack handoff` 即可解决。")
	}
}

// languageOf goes by the card's own headings, as `handoff` does. A card in another layout has none.
func languageOf(p *project.Project, card *pack.Card) pack.Language {
	rules, err := p.Markdown(p.AgentsPath())
	switch {
	case card != nil && (len(card.Parts) > 0 || err != nil):
		return card.Language
	case err == nil:
		return pack.LanguageOf(rules)
	}
	return pack.LocaleLanguage(p.Getenv)
}

// hasWork reports whether the card tells of work in hand.
func (r *Report) hasWork() bool {
	return r.card != nil && !r.card.Status().Ended() && !recovery.IsBlank(r.card)
}

// Problem says why there is no card to go by, or is empty.
func (r *Report) Problem() string {
	if r.Verified() || r.Drift[0].Kind != noCard {
		return ""
	}
	return r.Drift[0].Message
}

func (r *Report) say(english, chinese string) string { return r.language.Pick(english, chinese) }

// sayf words a message in the card's language.
func (r *Report) sayf(english, chinese string, args ...any) string {
	return fmt.Sprintf(r.language.Pick(english, chinese), args...)
}

func (r *Report) drift(kind Kind, paths []string, english, chinese string, args ...any) {
	r.Drift = append(r.Drift, Drift{kind, r.sayf(english, chinese, args...), safe(paths)})
}

func (r *Report) note(english, chinese string, args ...any) {
	r.Notes = append(r.Notes, r.sayf(english, chinese, args...))
}
