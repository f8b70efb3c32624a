package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/agent/transcript"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/hooks/guard"
	"github.com/agentpack/agentpack/internal/project"
)

// SwitchedOff reports whether the user has turned the hooks off in this environment.
func SwitchedOff(env []string) bool { return project.IsSwitchedOff(env, "AGENTPACK_HOOKS") }

// Run answers the event on stdin for the agent that args name. The error, a panic
// included, has been kept for `hooks status`, and must not become an exit code:
// agents take one for a refusal.
func Run(args []string, stdin io.Reader, stdout io.Writer, env []string, now time.Time) (err error) {
	if SwitchedOff(env) {
		_, _ = io.Copy(io.Discard, stdin) // or the agent's write could fail
		return nil
	}
	dir := "."
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v; please report it", fault)
		}
		if err != nil {
			err = keepFailure(err, dir, env, now)
		}
	}()

	if len(args) != 1 {
		return errors.New("`agentpack hook` takes one agent's name, and an event on stdin")
	}
	a, err := find(args[0])
	if err != nil {
		return err
	}
	p, err := readPayload(stdin)
	if err != nil {
		return err
	}
	if a = a.speaker(p); a == nil {
		return nil
	}
	event := a.event(p)
	if event.Kind == 0 {
		return nil
	}
	if event.Kind == guard.End || event.Kind == guard.Failure {
		outliveHook()
	}
	if !transcript.Off(env) {
		a.addFromTranscript(&event, p)
	}
	if event.Dir, err = filepath.Abs(guard.NativePath(event.Dir, os.PathSeparator)); err != nil {
		return err
	}
	dir = event.Dir
	pack, err := a.sessionPack(dir, env)
	if err != nil {
		return err
	}
	verdict, err := guard.Judge(pack, event, settingsFiles(), now)
	if verdict.Text != "" {
		encoder := json.NewEncoder(stdout)
		encoder.SetEscapeHTML(false)
		err = errors.Join(err, encoder.Encode(a.answer(p.text("hook_event_name"), event.Kind, verdict)))
	}
	return err
}

// sessionPack opens the pack that the session is about. Claude Code reports its
// shell's folder, which may have wandered into a nested repository or out of this
// one. So the folder that it began in counts, unless it has moved to a worktree.
// Failing that, a repository with no pack gives way to one around it.
func (a *Agent) sessionPack(dir string, env []string) (*project.Project, error) {
	repo := git.Find(dir, env)
	inWorktree := repo != nil && repo.WorktreeName() != ""
	first := project.Getenv(env, "CLAUDE_PROJECT_DIR") // another agent may have inherited it
	if a.Name == agent.Claude && first != "" && !inWorktree {
		if p, err := project.Open(first, env); err != nil || guard.IsAdopted(p) {
			return p, err
		}
	}
	here, err := project.Open(dir, env)
	if err != nil || inWorktree || guard.IsAdopted(here) {
		return here, err
	}
	return cmp.Or(packAround(here), here), nil
}

// packAround is the nearest pack in a repository that holds the inner one, or nil.
func packAround(inner *project.Project) *project.Project {
	if inner.Git == nil || filepath.Dir(inner.Root) == inner.Root {
		return nil
	}
	outer, err := project.Open(filepath.Dir(inner.Root), inner.Env)
	switch {
	case outer == nil || outer.Git == nil:
		return nil
	case err == nil && guard.IsAdopted(outer):
		return outer
	}
	return packAround(outer)
}

func keepFailure(failure error, dir string, env []string, now time.Time) error {
	dir, err := filepath.Abs(dir)
	if repo := git.Find(dir, env); err == nil && repo != nil {
		err = guard.RecordFault(repo, failure, now)
	}
	return errors.Join(failure, err)
}
