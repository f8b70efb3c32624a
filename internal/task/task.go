// Package task opens, records and closes the task that a card describes.
//
//	start "export to CSV"      a clean card with that goal; Status: open
//	handoff --next "escape"    runs the tests, and records where the work stands
//	finish                     runs the tests; on a pass, Status: finished
//
// The three differ only in their step: whether the last task is cleared away, and
// the status afterwards. Each then finds this branch's card, looks at the work
// tree, saves any text that it is about to replace, and has pack/edit write.
package task

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
	"github.com/agentpack/agentpack/internal/task/replaced"
)

// Action is the command that writes the card.
type Action int

// The actions.
const (
	Handoff Action = iota
	Start
	Finish
	Abandon
)

// Options are the choices of one command.
type Options struct {
	Action   Action
	Settings []edit.Setting
	By       string // empty means the agent or the person that seems to be running
	Test     string // empty means the Test field of AGENTS.md
	NoTest   bool
	Recover  bool // take what Settings leave out from the run that was cut off
	Timeout  time.Duration
	Language pack.Language // for a card that is yet to be written
	Output   io.Writer     // for the test's command and its output
	Now      func() time.Time
}

// Outcome is what a command did.
type Outcome struct {
	edit.Update
	Card      *pack.Card    // as written
	Decisions []*pack.Entry // those made during the task, once it has ended

	Checkpoint    *checkpoint.Checkpoint // saved after a pass
	CheckpointErr error                  // the card is written all the same, as in a sandbox that guards .git
	Saved         replaced.Saved         // the text that was replaced

	Restored bool     // STATE.md is as on the base again, since the task has moved to a card of its own
	Settled  []string // the files that had a merge conflict
	Opened   bool     // there was no open task before
	SamePlan bool     // the work moved, and Goal and Next steps did not
}

// Run writes the card. A test that does not pass is an outcome, not an error.
func Run(p *project.Project, options Options) (*Outcome, error) {
	_ = checkpoint.Migrate(p) // a sandbox may guard .git; the checkpoint commands say why it fails
	// Whatever is refused is refused before the tests are waited for.
	card, err := findCard(p, options)
	if err != nil {
		return nil, err
	}
	o := &Outcome{Opened: card.old.Status() != pack.Open}
	o.Settings, o.Language = options.Settings, card.language
	if options.Recover {
		if o.Settings, err = recovered(p, card, options.Settings); err != nil {
			return nil, err
		}
	}
	o.NewTask, o.Status = card.isNewTask, card.status

	snapshot, err := fingerprint.Take(p)
	if err != nil {
		return nil, err
	}
	changes, err := history.SinceCard(p, card.old, snapshot)
	if err != nil {
		return nil, err
	}
	o.Moved = changes.CodeChanged()
	if changes.Tested {
		o.Tested = snapshot.Work
	}
	// A finished card is renewed only when there is something to renew, as after a review's fix.
	isCurrent := !o.Moved && !card.old.Conflicted && !pack.ReadFacts(card.old).EvidenceStale()
	if options.Action == Finish && card.old.Status() == pack.Finished && isCurrent {
		return nil, errNoOpenTask(card.language)
	}
	if !options.NoTest {
		if o.Run, snapshot, err = runTests(p, snapshot, options, o.Language); err != nil {
			return nil, err
		}
	}
	if options.Action == Finish && o.TestsFailed() {
		o.Status = pack.Open
	} else if options.Action == Finish {
		o.Settings = append(slices.Clone(o.Settings), edit.ForSection(pack.NextSteps, "none"))
	}
	if o.Settled, err = edit.SettleLog(p); err != nil {
		return nil, err
	}
	o.Now, o.By = options.Now(), options.By
	if o.By == "" {
		o.By = whoIsRunning(p)
	}
	if err := cmp.Or(o.observe(p, card, snapshot), o.noteDecisions(p, card, options.Action)); err != nil {
		return nil, err
	}
	err = safefile.Update(p.Root, card.path, func(text string) (string, error) {
		return o.write(p, card, text, options.Action)
	})
	if err == nil && card.path != p.StatePath() {
		err = o.restoreState(p, card)
	}
	passedOnThisCode := o.Run != nil && o.Run.Passed && o.Run.Work == o.Work
	if err == nil && p.Git != nil && passedOnThisCode {
		o.Checkpoint, o.CheckpointErr = checkpoint.Save(p, "passed: "+o.Run.Command, o.Now)
	}
	return o, err
}

// TestsFailed reports whether tests ran and did not pass.
func (o *Outcome) TestsFailed() bool { return o.Run != nil && !o.Run.Passed }

func whoIsRunning(p *project.Project) string {
	switch {
	case p.Getenv("CLAUDECODE") != "":
		return "claude"
	case p.Getenv("CODEX_THREAD_ID") != "" || p.Getenv("CODEX_SANDBOX") != "":
		return "codex"
	case p.Getenv("GEMINI_CLI") != "":
		return "gemini"
	}
	user := cmp.Or(p.Getenv("USER"), p.Getenv("USERNAME"))
	if p.Git == nil {
		return user
	}
	return cmp.Or(p.Git.AuthorName(), user)
}

// LeftoverNotes lists the files that Current diff still speaks of and that are no longer in the diff.
func (o *Outcome) LeftoverNotes() []string {
	if o.Workspace == nil {
		return nil
	}
	var leftover []string
	for _, line := range pack.ReadDiff(o.Card) {
		name := strings.TrimPrefix(line.Path, "./")
		isNoted := func(c fingerprint.Change) bool { return strings.HasPrefix(c.Path, name) }
		if line.Noted && !slices.ContainsFunc(o.Diff, isNoted) {
			leftover = append(leftover, line.Path)
		}
	}
	return leftover
}
