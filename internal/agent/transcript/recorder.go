package transcript

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/agentpack/agentpack/internal/secret"
)

// recorder turns the things that happen in a run, told in order, into a Run.
type recorder struct {
	Run
	understood        bool   // some row was of a known kind
	firstDir, lastDir string // where the agent began, and where it was last

	now, before time.Time       // of this row, and of the one before it
	calls       map[string]call // those that have not returned, by ID
	failures    []Failure       // oldest first
	copiesUntil time.Time       // rows before this moment only repeat earlier ones
}

// call is a tool's call: a shell command, an edit of a file, or neither.
type call struct {
	command, file string
	start         time.Time
}

// at begins a row of a known kind.
func (r *recorder) at(timestamp gjson.Result) {
	r.understood = true
	if moment := timestamp.Time(); moment.After(r.now) {
		r.before, r.now = r.now, moment
	}
}

// in notes the folder that the agent is in, if the row shows it.
func (r *recorder) in(dir string) {
	if r.firstDir == "" {
		r.firstDir = dir
	}
	if dir != "" {
		r.lastDir = dir
	}
}

// working notes that a turn is under way, so that an earlier error did not end the run.
func (r *recorder) working() {
	r.midTurn, r.Ended, r.Cause, r.EndedAt = true, Unknown, "", r.now
}

// injected takes context that a hook or the client gave the agent.
func (r *recorder) injected(text string) { r.Briefed = r.Briefed || briefStart(text) >= 0 }

// asked takes a row in the person's name, which may hold only what a client or a hook put there.
func (r *recorder) asked(text string) {
	r.injected(text)
	typed := typedText(text)
	if typed == "" {
		return
	}
	r.working()
	clear(r.calls)
	if last := len(r.Requests) - 1; last >= 0 && r.Requests[last].Text == typed {
		r.Requests = r.Requests[:last]
	}
	r.Requests = firstAndLast(append(r.Requests, Request{typed, r.now}))
}

func (r *recorder) said(text string) {
	if text = strings.TrimSpace(text); text != "" {
		r.working()
		r.LastMessage = text
	}
}

// answered notes that the agent finished its turn.
func (r *recorder) answered() { r.midTurn = false }

func (r *recorder) ended(how Ending, cause string) {
	r.Ended, r.Cause, r.EndedAt = how, cause, r.now
}

// planned replaces the plan with a list whose items have their text under the given key.
func (r *recorder) planned(list gjson.Result, key string) {
	r.Plan = nil
	for _, item := range list.Array() {
		if text, status := item.Get(key).Str, item.Get("status").Str; text != "" && status != "cancelled" {
			r.Plan = append(r.Plan, Step{Text: text, Done: status == "completed", At: r.now})
		}
	}
}

func (r *recorder) called(id string, c call) {
	r.working()
	c.start = r.now
	r.calls[id] = c
}

// returned closes a call. A command that gave no exit code, as one that was refused, has neither failed nor passed.
func (r *recorder) returned(id string, result outcome) {
	c, ok := r.calls[id]
	delete(r.calls, id)
	r.working()
	switch {
	case !ok:
	case c.file != "" && !result.refused:
		r.edited(c.file)
	case c.command != "":
		r.Commands = append(r.Commands, Span{c.start, r.now})
		if result.exited {
			r.exited(c.command, result.code, result.output)
		}
	}
}

// outcome is what a tool returned.
type outcome struct {
	refused, exited bool
	code            int
	output          string
}

func (r *recorder) edited(file string) {
	if !filepath.IsAbs(file) {
		file = filepath.Join(r.lastDir, file)
	}
	r.Edits[file] = r.now
}

// mostFailures bounds the failures that wait to be the last one again, should later ones pass.
const mostFailures = 32

func (r *recorder) exited(command string, code int, output string) {
	command, output = strings.TrimSpace(command), strings.TrimSpace(output)
	r.failures = slices.DeleteFunc(r.failures, func(f Failure) bool { return f.Command == command })
	if code == 0 && (strings.Contains(command, "agentpack handoff") || strings.Contains(command, "agentpack finish")) {
		r.HandedOff = r.now
	}
	program, _, _ := strings.Cut(command, " ")
	foundNothing := code == 1 && output == "" && (program == "grep" || program == "rg")
	// `agentpack resume` exits 1 on drift, and its output is our own brief.
	if code != 0 && !foundNothing && briefStart(output) < 0 {
		r.failures = append(r.failures, Failure{command, code, output, r.now})
		r.failures = r.failures[max(0, len(r.failures)-mostFailures):]
	}
}

// finish hides the credentials in what is kept. No text has been cut yet, so each is still whole.
func (r *recorder) finish() *Run {
	run := r.Run
	run.Cause, run.LastMessage = secret.Redact(run.Cause), secret.Redact(run.LastMessage)
	for i := range run.Requests {
		run.Requests[i].Text = secret.Redact(run.Requests[i].Text)
	}
	for i := range run.Plan {
		run.Plan[i].Text = secret.Redact(run.Plan[i].Text)
	}
	if len(r.failures) > 0 {
		last := r.failures[len(r.failures)-1]
		last.Command, last.Output = secret.Redact(last.Command), secret.Redact(last.Output)
		run.Failure = &last
	}
	if run.Ended != Quota {
		run.Resets = ""
	} else if said := resetTime(run.Cause); said != "" {
		run.Resets = said
	}
	return &run
}
