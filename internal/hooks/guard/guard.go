// Package guard holds the guardrails: what to tell an agent, and what to refuse
// it, at each moment of its session. It knows no agent's protocol and runs no
// document's command.
//
// Each event starts a new process, so Judge loads the session's counters, lets the
// guardrails update them, and stores them again. A turn, which lasts from a person's
// prompt until the agent stops, might go like this:
//
//	Prompt                       note which files are uncommitted already (changes.go)
//	BeforeCall  git push -f      held back once, with the rule of AGENTS.md (hold.go)
//	BeforeCall  edit db/1.sql    refused: the file is protected (protect.go)
//	AfterCall   make test        the same failure a third time: told to stop (loop.go)
//	AfterCall   git commit       a checkpoint is saved (milestones.go)
//	Stop                         blocked once: no card covers that commit (stop.go)
//
// An ordinary call starts no git process: the tree is read only when a verdict depends on it.
package guard

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
)

// guard is the judging of one event.
type guard struct {
	*session
	project  *project.Project // the session's own
	settings []string
	event    Event
	action   action
	callHash hash
	now      moment

	packs    map[string][]*project.Project // by folder; see packsOf
	snapshot *fingerprint.Snapshot         // nil until readTree is called
	faults   []error
}

// Judge answers an event. settings are the files that wire the hooks in, which
// the agent may not write. A guardrail that fails stays silent and is named in
// the error; the verdict of the others holds.
func Judge(p *project.Project, e Event, settings []string, now time.Time) (Verdict, error) {
	home := cmp.Or(p.Getenv("HOME"), project.Home(p.Env)) // Git Bash follows HOME on Windows too
	g := &guard{
		session: new(session), project: p, settings: settings, event: e, now: momentOf(now),
		action: actionOf(e.Call, e.Dir, home), callHash: hashOf(e.Call.Subagent, e.Dir, e.Call.Identity),
		packs: map[string][]*project.Project{},
	}
	for i, write := range g.action.writes {
		g.action.writes[i].name = nameIn(p, write.Path)
	}
	var verdict Verdict
	if p.Git != nil {
		err := update(sessionFile(p.Git, e), func(s *session) {
			g.session = s
			verdict = g.judge()
		})
		if e.Kind == Start {
			forgetOldSessions(p.Git, now)
			g.failed(checkpoint.Migrate(p))
		}
		if !g.failed(err) || errors.Is(err, errCorrupt) {
			return verdict, errors.Join(g.faults...)
		}
	}
	// The counters cannot be stored, as on a full disk. What is meant to happen
	// once would happen every time, so only what needs no counter is left.
	verdict = Verdict{}
	switch e.Kind {
	case Start, Restart:
		verdict.Text = g.brief()
	case BeforeCall:
		verdict = g.protect()
	}
	return verdict, errors.Join(g.faults...)
}

// failed keeps an error for the caller, and reports whether there was one.
func (g *guard) failed(err error) bool {
	if err != nil {
		g.faults = append(g.faults, err)
	}
	return err != nil
}

func (g *guard) judge() Verdict {
	if g.Turn.Began == 0 {
		g.Turn.Began = g.now
	}
	switch g.event.Kind {
	case Start:
		g.Turn, g.Compaction = turn{Began: g.now}, g.event.Compaction
		g.beginTurn()
		return Verdict{Text: g.brief()}
	case Restart:
		g.ReminderDue = true
		return Verdict{Text: g.brief()}
	case Compact:
		g.BriefDue, g.ReminderDue = true, true
	case Prompt:
		return g.onPrompt()
	case BeforeCall:
		return g.beforeCall()
	case AfterCall:
		return g.afterCall()
	case Stop:
		return g.onStop()
	case Failure, End:
		g.onEnd()
	}
	return Verdict{}
}

func (g *guard) onPrompt() Verdict {
	if strings.Contains(g.event.Prompt, signature+stopOpening) {
		return Verdict{} // our own reason for blocking a stop, which some agents replay as a prompt
	}
	g.Turn = turn{Began: g.now, Running: true}
	// A turn that was interrupted never stopped, so its changes count as this one's.
	if !g.TurnStart.Acted {
		g.beginTurn()
	}
	g.countPrompt()
	return g.advise()
}

func (g *guard) beforeCall() Verdict {
	checks := []func() Verdict{g.protect}
	if !g.onlyHandsOff() {
		checks = append(checks, g.enforceLease, g.denyRepeat, g.holdBack, g.review)
	}
	for _, check := range checks {
		if verdict := check(); verdict.Refuse {
			return verdict
		}
	}
	g.saveBeforeLoss()
	g.Turn.CallsBegun++
	if g.Turn.Pending.Call == g.callHash {
		g.Turn.Pending.Began = g.now
		g.Turn.Pending.Tries++
	}
	return Verdict{}
}

func (g *guard) afterCall() Verdict {
	g.Calls++
	g.Turn.CallsEnded++
	if g.Turn.Pending.Call == g.callHash {
		g.Turn.Pending.Tries = 0
	}
	tests := g.testsInOutput()
	failed := tests.Failed > 0 || g.event.Result.failed(g.action.readOnly)

	progressed := g.noteEdit(failed)
	progressed = g.noteTests(tests) || progressed
	g.noteCommit()
	g.noteCall()
	if g.onlyHandsOff() || g.event.Call.Effect == Waits {
		return g.advise()
	}
	return g.advise(g.countRepeat(failed), g.countIdle(progressed, failed))
}

// noteEdit reports whether the call was an edit of the work that is not a repeat.
// The tool's success is trusted, so that editing never costs a reading of the tree.
func (g *guard) noteEdit(failed bool) bool {
	inWork := func(w Write) bool { return w.name != "" && !isHandoff(g.project, w.name) }
	edited := !failed && g.event.Call.Effect == Edits && slices.ContainsFunc(g.action.writes, inWork)
	if !edited || !g.Seen.add(g.callHash) {
		return false
	}
	g.Turn.Steps, g.Turn.Denied = nil, nil
	return true
}
