package guard

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/safefile"
)

// keepFor is how long an untouched session stays: Claude Code's own default for resuming one.
const keepFor = 30 * 24 * time.Hour

// errCorrupt is wrapped by the error for a file that had to be started afresh.
var errCorrupt = errors.New("were unreadable and have been reset")

// Dir is where a worktree's counters live. The version is in the path, so two
// versions of agentpack never misread each other's files.
func Dir(repo *git.Repo) string { return filepath.Join(repo.Dir(), "agentpack", "guard-v1") }

// update lets change edit the value in a JSON file, one process at a time. The
// file is rewritten in place and not synced, because this runs on every tool
// call and a torn file costs only its counts. change runs even then.
func update[T any](name string, change func(*T)) (err error) {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	lock := flock.New(name + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	old, err := io.ReadAll(io.LimitReader(file, safefile.MaxSize))
	if err != nil {
		return err
	}

	value := new(T)
	var corrupt error
	if len(old) > 0 && json.Unmarshal(old, value) != nil {
		value, corrupt = new(T), fmt.Errorf("the counters in %s %w", filepath.Base(name), errCorrupt)
	}
	change(value)
	data, err := json.Marshal(value)
	if err != nil || bytes.Equal(data, old) {
		return err
	}
	if _, err = file.WriteAt(data, 0); err == nil && len(data) < len(old) {
		err = file.Truncate(int64(len(data)))
	}
	return cmp.Or(err, corrupt)
}

func sessionsDir(repo *git.Repo) string { return filepath.Join(Dir(repo), "sessions") }

// sessionFile hashes the session's ID, which comes from outside and must not pick a path.
func sessionFile(repo *git.Repo, e Event) string {
	return filepath.Join(sessionsDir(repo), fmt.Sprintf("%s-%016x.json", e.Agent, hashOf(e.Session)))
}

// changesFile is beside the session's, which every call rewrites, since it may be large.
func changesFile(repo *git.Repo, e Event) string {
	return strings.TrimSuffix(sessionFile(repo, e), ".json") + "-changes.json"
}

// LastHeard is when a hook last counted something for the agent, or zero.
func LastHeard(repo *git.Repo, agent string) (last time.Time) {
	for name, written := range sessionFiles(repo) {
		if strings.HasPrefix(name, agent+"-") && written.After(last) {
			last = written
		}
	}
	return last
}

func forgetOldSessions(repo *git.Repo, now time.Time) {
	for name, written := range sessionFiles(repo) {
		if file := filepath.Join(sessionsDir(repo), name); now.Sub(written) > keepFor {
			_, _ = os.Remove(file), os.Remove(file+".lock") // the next start tries again
		}
	}
}

// sessionFiles gives the time at which each was last written, by its base name.
func sessionFiles(repo *git.Repo) map[string]time.Time {
	written := map[string]time.Time{}
	entries, _ := os.ReadDir(sessionsDir(repo)) // absent until a hook has run
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ".json") {
			written[entry.Name()] = info.ModTime()
		}
	}
	return written
}
