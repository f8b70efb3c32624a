package hooks

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/hooks/guard"
	"github.com/agentpack/agentpack/internal/project"
)

// SwitchedOff reports whether the user has turned the hooks off in this environment.
func SwitchedOff(env []string) bool {
	return strings.EqualFold(strings.TrimSpace(project.Getenv(env, "AGENTPACK_HOOKS")), "off")
}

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
	if event.Dir, err = filepath.Abs(event.Dir); err != nil {
		return err
	}
	dir = event.Dir
	pack, err := project.Open(dir, env)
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

func keepFailure(failure error, dir string, env []string, now time.Time) error {
	dir, err := filepath.Abs(dir)
	if repo := git.Find(dir, env); err == nil && repo != nil {
		err = guard.RecordFailure(repo, failure, now)
	}
	return errors.Join(failure, err)
}
