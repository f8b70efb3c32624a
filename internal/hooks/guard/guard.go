// Package guard holds the guardrails: what to tell an agent, and what to refuse
// it, at each moment of its session. It knows no agent's protocol, runs no
// document's command, and reads the tree only when a verdict depends on it.
package guard

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

// guard is the judging of one event.
type guard struct {
	*session
	project  *project.Project
	settings []string
	event    Event
	action   action
	callHash hash
	now      moment

	snapshot *fingerprint.Snapshot // nil until readTree is called
	faults   []error
}

// Judge answers an event. settings are the files that wire the hooks in, which
// the agent may not write. A guardrail that fails stays silent and is named in
// the error; the verdict of the others holds.
func Judge(p *project.Project, e Event, settings []string, now time.Time) (Verdict, error) {
	g := &guard{
		session: new(session), project: p, settings: settings, event: e, now: momentOf(now),
		action: actionOf(e.Call, e.Dir), callHash: hashOf(e.Call.Subagent, e.Dir, e.Call.Identity),
	}
	for i, write := range g.action.writes {
		if name, err := p.Rel(write.Path); err == nil {
			g.action.writes[i].name = name
		}
	}
	if p.Git != nil {
		var verdict Verdict
		err := update(sessionFile(p.Git, e), func(s *session) {
			g.session = s
			verdict = g.judge()
		})
		if e.Kind == Start {
			forgetOldSessions(p.Git, now)
		}
		if !g.failed(err) || errors.Is(err, errCorrupt) {
			return verdict, errors.Join(g.faults...)
		}
	}
	// The counters cannot be stored, as on a full disk. What is meant to happen
	// once would happen every time, so only what needs no counter is left.
	var verdict Verdict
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
		g.Turn = turn{Began: g.now}
		g.beginTurn()
		return Verdict{Text: g.brief()}
	case Restart:
		g.noteCompaction()
		return Verdict{Text: g.brief()}
	case Compact, MayCompact:
		g.noteCompaction()
	case Prompt:
		return g.onPrompt()
	case BeforeCall:
		return g.beforeCall()
	case AfterCall:
		return g.afterCall()
	case Stop:
		return g.onStop()
	}
	return Verdict{}
}

func (g *guard) onPrompt() Verdict {
	if strings.Contains(g.event.Prompt, signature+stopOpening) {
		return Verdict{} // our own reason for blocking a stop, which some agents replay as a prompt
	}
	g.Turn = turn{Began: g.now}
	g.beginTurn()
	g.countPrompt()
	return g.advise()
}

func (g *guard) beforeCall() Verdict {
	g.Turn.Asked++
	if g.onlyHandsOff() {
		return g.protect()
	}
	for _, check := range []func() Verdict{g.protect, g.enforceLease, g.denyRepeat, g.review} {
		if verdict := check(); verdict.Refuse {
			g.Turn.Asked--
			return verdict
		}
	}
	g.Turn.Pending.Began = g.now
	g.Turn.Pending.Tries++
	return Verdict{}
}

func (g *guard) afterCall() Verdict {
	g.Calls++
	g.Turn.Answered++
	if g.Turn.Pending.Call == g.callHash {
		g.Turn.Pending.Tries = 0
	}
	var tests testrun.Counts
	if g.event.Call.Effect == Runs && !g.action.readOnly {
		tests = testrun.ReadOutput(bothEnds(g.event.Result.Output))
	}
	failed := tests.Failed > 0 || g.event.Result.failed(g.action.readOnly)

	progressed := g.noteEdit(failed)
	progressed = g.noteTests(tests) || progressed
	g.noteCommit()
	g.noteWork()
	if g.onlyHandsOff() || g.event.Call.Effect == Waits {
		return g.advise()
	}
	return g.advise(g.countRepeat(failed), g.countIdle(progressed))
}

// noteEdit reports whether the call was an edit of the work that is not a repeat.
// The tool's success is trusted, so that editing never costs a reading of the tree.
func (g *guard) noteEdit(failed bool) bool {
	inWork := func(w Write) bool { return w.name != "" && !g.isHandoff(w.name) }
	if failed || g.event.Call.Effect != Edits || !slices.ContainsFunc(g.action.writes, inWork) || !g.Seen.add(g.callHash) {
		return false
	}
	g.Turn.Steps, g.Turn.Denied = nil, nil
	return true
}
