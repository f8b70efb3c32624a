// Package task is the `handoff` command: it runs the tests, looks at the work
// tree, and has the card written from what it saw.
package task

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/task/brief"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

// Options are the choices of one handoff.
type Options struct {
	Settings []edit.Setting
	By       string // empty means the agent or the person that seems to be running
	Test     string // empty means the Test command of AGENTS.md
	NoTest   bool
	Timeout  time.Duration
	Language pack.Language // for a card that is yet to be written
	Output   io.Writer     // for the test's command and its output
	Now      func() time.Time
}

// Outcome is what a handoff did.
type Outcome struct {
	edit.Update
	Card *pack.Card // as written

	Checkpoint    *checkpoint.Checkpoint // saved after a pass
	CheckpointErr error                  // the card is written all the same, as in a sandbox that guards .git

	Pushed   bool
	Skipped  bool // no test ran, on request
	Settled  bool // it had a merge conflict
	SamePlan bool // the work moved, and Goal and Next steps did not
}

// Run writes the card. A test that does not pass is an outcome, not an error.
func Run(p *project.Project, options Options) (*Outcome, error) {
	// A card that cannot be written is refused before the tests are waited for.
	old, err := readCard(p)
	if err != nil {
		return nil, err
	}
	var asking sync.WaitGroup
	defer asking.Wait()
	by := options.By
	asking.Go(func() {
		if by == "" {
			by = whoIsRunning(p)
		}
	})

	o := &Outcome{Update: edit.Update{Status: pack.Open, Settings: options.Settings, Language: old.Language}, Skipped: options.NoTest}
	if len(old.Doc.Headings) == 0 {
		o.Language = options.Language
	}
	snapshot, err := o.test(p, options)
	if err != nil {
		return nil, err
	}
	if err := o.observe(p, old, snapshot); err != nil {
		return nil, err
	}
	asking.Wait()
	o.Now, o.By = options.Now(), by
	// The card is read again under the lock: someone may have edited it during the tests.
	err = safefile.Update(p.Root, p.StatePath(), func(text string) (string, error) { return o.write(source.New(old.Doc.Path, text)) })
	if err == nil && p.Git != nil && o.Run != nil && o.Run.Passed && o.Run.Work == o.Work {
		o.Checkpoint, o.CheckpointErr = checkpoint.Save(p, "passed: "+o.Run.Command, o.Now)
	}
	return o, err
}

func readCard(p *project.Project) (*pack.Card, error) {
	if !p.Config.Handoff {
		return nil, fmt.Errorf("%s says handoff = false, so this pack keeps no card; set it to true to have one", p.ConfigPath())
	}
	file, err := p.Read(p.StatePath())
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := p.Read(p.AgentsPath()); project.IsAbsent(err) {
			return nil, errors.New("there is no handoff pack here; run `agentpack init` first")
		}
		file, err = source.New(p.StatePath(), ""), nil
	}
	if err != nil {
		return nil, err
	}
	c, _, err := edit.Parse(file)
	return c, err
}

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

// test runs the test command, if there is one, and returns the tree as it then is.
func (o *Outcome) test(p *project.Project, options Options) (*fingerprint.Snapshot, error) {
	command := options.Test
	before, err := fingerprint.Take(p)
	if err == nil && command == "" && !options.NoTest {
		command, err = testrun.PackCommand(p)
	}
	if err != nil || command == "" {
		return before, err
	}
	result, err := testrun.Run(testrun.Request{Command: command, Dir: p.Abs(p.PackDir), Env: p.Env, Timeout: options.Timeout, Output: options.Output})
	if err != nil {
		return nil, fmt.Errorf("%w; the card is as it was", err)
	}
	after, err := fingerprint.Take(p)
	if err != nil {
		return nil, err
	}
	o.Run = &edit.Run{Passed: result.Outcome == testrun.Passed, Result: result.Describe(o.Language), Failures: result.Failures, Command: onOneLine(command), Ended: options.Now(), Work: after.Work}
	// If a tracked file changed during the run, the tests saw other code. A new report file does not count.
	if after.Tracked != before.Tracked {
		o.Run.Work = before.Work
	}
	return after, nil
}

// onOneLine quotes a script of several lines so that it fits a code span and still runs.
func onOneLine(command string) string {
	if !strings.ContainsFunc(command, unicode.IsControl) {
		return command
	}
	return "eval $'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(command) + "'"
}

func (o *Outcome) observe(p *project.Project, old *pack.Card, snapshot *fingerprint.Snapshot) error {
	at, err := locate(p, snapshot.Status, old.Doc.Path)
	if err != nil {
		return err
	}
	o.Work, o.Pushed = snapshot.Work, at.pushed
	if o.Record, err = snapshot.Record(at.shared); err != nil {
		return err
	}
	if o.Moved, err = brief.Moved(p, old, snapshot); err != nil || p.Git == nil {
		return err
	}
	o.Workspace = &edit.Workspace{Branch: snapshot.Status.Branch, Commit: git.ShortID(snapshot.Status.Head), Pushed: at.pushed, Unpushed: snapshot.Status.Ahead, Uncommitted: len(snapshot.Uncommitted())}
	o.Diff, err = snapshot.Since(at.start)
	for i := range o.Diff {
		o.Diff[i].Path, _ = p.InPack(o.Diff[i].Path)
	}
	return err
}

func (o *Outcome) write(file *source.File) (string, error) {
	old, settled, err := edit.Parse(file)
	if err != nil {
		return "", err
	}
	written, err := edit.Write(old, o.Update)
	if err != nil {
		return "", err
	}
	o.Card = written.Card
	o.Settled = settled
	o.SamePlan = o.Moved && cmp.Or(pack.ReadFacts(old).Plan, pack.PlanOf(old)) == pack.PlanOf(o.Card)
	return o.Card.Doc.Text, nil
}

// LeftoverNotes returns the files that Current diff still speaks of and that are no longer in the diff.
func (o *Outcome) LeftoverNotes() []string {
	var leftover []string
	for _, line := range edit.ReadDiff(o.Card) {
		if o.Workspace != nil && line.Noted && !slices.ContainsFunc(o.Diff, func(c fingerprint.Change) bool { return strings.HasPrefix(c.Path, strings.TrimPrefix(line.Path, "./")) }) {
			leftover = append(leftover, line.Path)
		}
	}
	return leftover
}
