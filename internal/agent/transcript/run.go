// Package transcript reads what Claude Code, Codex and Gemini CLI keep on disk of a run.
//
// Each client appends one JSON row for each thing that happens. Its reader, one
// file here, reports those things to a recorder, which keeps only the state that
// they leave. So these rows:
//
//	the person asks "fix the build"
//	`make` exits 2
//	`make test` exits 1
//	`make` exits 0
//	the model answers 429
//
// give a Run with that request, `make test` as its failure, and Quota as its ending.
//
// The formats are private and drift. A row that is torn or unknown is skipped.
package transcript

import (
	"slices"
	"time"
)

// Ending is why a run ended. The values are part of the JSON output.
type Ending string

// The endings. Gemini records none, and no client records being killed.
const (
	Quota       Ending = "quota"
	Error       Ending = "error"
	Interrupted Ending = "interrupted"
	Unknown     Ending = "unknown"
)

// Run is the state in which one session of a client was left. No text in it shows a credential.
type Run struct {
	Agent   string // claude, codex or gemini
	EndedAt time.Time
	Ended   Ending
	Cause   string // the client's words for a Quota or an Error
	Resets  string // when the quota returns, in the client's words; may be empty

	Requests    []Request // the first and the last few, oldest first
	Plan        []Step
	Failure     *Failure // the last command that failed and did not pass later
	LastMessage string

	Edits     map[string]time.Time // when an editing tool last wrote each file, by absolute path
	Commands  []Span               // when shell commands were running
	HandedOff time.Time            // when it last ran `agentpack handoff` or `agentpack finish` with success
	Briefed   bool                 // it opened with one of our briefs
	Partial   bool                 // the transcript is so long that its middle was not read

	midTurn bool // the agent still had to answer
}

// Request is something that the person typed.
type Request struct {
	Text string
	At   time.Time
}

// Step is one item of the agent's plan.
type Step struct {
	Text string
	Done bool
	At   time.Time // when the agent last touched it
	id   string
}

// Failure is a shell command that exited with an error.
type Failure struct {
	Command  string
	ExitCode int
	Output   string
	At       time.Time
}

// Span is a stretch of time.
type Span struct{ Start, End time.Time }

// CutOff reports whether the run ended before the agent had finished its turn.
func (r *Run) CutOff() bool { return r.Ended != Unknown || r.midTurn }

// Forget drops what the run was asked, had planned or saw fail before a moment.
func (r *Run) Forget(before time.Time) {
	r.Requests = slices.DeleteFunc(r.Requests, func(request Request) bool { return request.At.Before(before) })
	r.Plan = slices.DeleteFunc(r.Plan, func(step Step) bool { return step.At.Before(before) })
	if r.Failure != nil && r.Failure.At.Before(before) {
		r.Failure = nil
	}
}

// Inherit takes the requests of the run that this one carried on, and its plan if this one made none.
func (r *Run) Inherit(earlier *Run) {
	r.Requests = firstAndLast(slices.Concat(earlier.Requests, r.Requests))
	if len(r.Plan) == 0 {
		r.Plan = earlier.Plan
	}
}

// lastRequests is how many are kept besides the first. A person's corrections come in twos and threes.
const lastRequests = 3

func firstAndLast(requests []Request) []Request {
	if len(requests) <= 1+lastRequests {
		return requests
	}
	return slices.Delete(requests, 1, len(requests)-lastRequests)
}
