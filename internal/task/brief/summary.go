package brief

import (
	"time"

	"github.com/agentpack/agentpack/internal/agent/transcript"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

// Summary is the report for a program, and the source of the four-line card.
type Summary struct {
	Verified bool     `json:"verified"`
	Drift    []Drift  `json:"drift"`
	Notes    []string `json:"notes"`
	Commits  []Commit `json:"commits"`
	Test     *Test    `json:"test,omitempty"`
	Status   string   `json:"status"` // of the card's task
	LastRun  *LastRun `json:"last_run"`

	Doing     string `json:"doing"`
	StoppedAt string `json:"stopped_at"`
	Next      string `json:"next"`
	DoNotRedo string `json:"do_not_redo"`
}

// Commit is one commit since the card.
type Commit struct {
	ID      string   `json:"id"`
	Subject string   `json:"subject"`
	Paths   []string `json:"paths"`
}

// Test is the run that --run made.
type Test struct {
	Command  string   `json:"command"`
	Passed   bool     `json:"passed"`
	Known    bool     `json:"known"`
	Result   string   `json:"result"`
	Failures []string `json:"failures"`
}

// Summary gathers the report. No list is nil, and no text shows a credential.
func (r *Report) Summary() Summary {
	s := Summary{
		Verified: r.Verified(), Drift: append([]Drift{}, r.Drift...), Notes: safe(r.Notes), Commits: []Commit{},
		Status: pack.NoTask.String(), LastRun: summariseRun(r.last.Run),
	}
	if r.card != nil {
		s.Status = r.card.Status().String()
	}
	if r.hasWork() {
		s.Notes = append(safe(r.evidence()), s.Notes...)
		s.Doing, s.StoppedAt, s.Next = shortened(r.doing()), shortened(r.stoppedAt()), shortened(r.next())
		s.DoNotRedo = r.newest(r.claims(pack.DoNotRedo))
	}
	for i := range s.Drift {
		s.Drift[i].Message = display.Line(s.Drift[i].Message)
	}
	for _, commit := range r.Commits {
		s.Commits = append(s.Commits, Commit{commit.ID, display.Line(commit.Subject), safe(r.pathsOf(commit))})
	}
	if run := r.Rerun; run != nil {
		s.Test = &Test{
			Command: display.Line(run.Command), Passed: run.Outcome == testrun.Passed, Known: run.Known,
			Result: run.Describe(r.language), Failures: safe(run.Failures),
		}
	}
	return s
}

// safe never returns nil, which JSON would show as null.
func safe(texts []string) []string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = display.Line(text)
	}
	return all
}

// LastRun is the run for a program.
type LastRun struct {
	Agent       string            `json:"agent"`
	EndedAt     string            `json:"ended_at"`
	Ended       transcript.Ending `json:"ended"`
	Resets      string            `json:"resets,omitempty"`
	Requests    []string          `json:"requests"`
	Plan        []Step            `json:"plan"`
	LastFailure *Failure          `json:"last_failure"`
	LastMessage string            `json:"last_message"`
}

// Step is one item of a run's plan.
type Step struct {
	Step string `json:"step"`
	Done bool   `json:"done"`
}

// Failure is a run's last failing command, with the end of its output.
type Failure struct {
	Command  string `json:"command"`
	ExitCode int    `json:"exit_code"`
	Output   string `json:"output"`
}

func summariseRun(run *transcript.Run) *LastRun {
	if run == nil {
		return nil
	}
	text := func(text string) string { return clip(display.Text(clip(text, MaxBytes)), maxRunBytes) }
	s := &LastRun{
		Agent: run.Agent, EndedAt: run.EndedAt.Format(time.RFC3339), Ended: run.Ended, Resets: text(run.Resets),
		Requests: []string{}, Plan: []Step{}, LastMessage: text(run.LastMessage),
	}
	for _, request := range run.Requests {
		s.Requests = append(s.Requests, text(request.Text))
	}
	for _, step := range run.Plan {
		s.Plan = append(s.Plan, Step{text(step.Text), step.Done})
	}
	if failure := run.Failure; failure != nil {
		s.LastFailure = &Failure{text(failure.Command), failure.ExitCode, outputEnd(failure.Output, maxRunBytes)}
	}
	return s
}
