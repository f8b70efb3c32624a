// Package testrepo makes scratch repositories for tests, with the real git.
package testrepo

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/project"
)

// Files maps slash-separated paths to contents.
type Files map[string]string

// Repo is a scratch folder that is removed when its test ends.
type Repo struct {
	Dir string
	Env []string
	// Clock dates the next git command, and then moves on by a minute.
	Clock time.Time

	t testing.TB
}

// Now is a moment after every date in the sample pack and every scratch commit.
func Now() time.Time { return time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC) }

// GitEnv shuts out the machine's git settings and names an author.
func GitEnv() []string {
	return []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Plain makes a folder that is not a repository.
func Plain(t testing.TB, files Files) *Repo {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	// A CI system's variables would change which base the history rules pick.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "GIT") || strings.HasPrefix(v, "CI_") || strings.HasPrefix(v, "CI=")
	})
	r := &Repo{Dir: dir, Env: append(env, GitEnv()...), Clock: time.Date(2026, 12, 20, 16, 6, 0, 0, time.UTC), t: t}
	r.Write(files)
	return r
}

// New makes a repository on branch main that holds the files and no commit.
func New(t testing.TB, files Files) *Repo {
	t.Helper()
	r := Plain(t, files)
	r.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return r
}

// Clone clones the repository, with any extra arguments such as --depth=1.
func (r *Repo) Clone(args ...string) *Repo {
	r.t.Helper()
	clone := Plain(r.t, nil)
	clone.Clock = r.Clock
	url := "file://" + filepath.ToSlash(r.Dir)
	clone.Git(slices.Concat([]string{"clone", "--quiet", "--template="}, args, []string{url, "."})...)
	return clone
}

// Path is the absolute path of a file in the repository.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

func (r *Repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Write creates or replaces files.
func (r *Repo) Write(files Files) {
	r.t.Helper()
	for name, text := range files {
		r.must(os.MkdirAll(filepath.Dir(r.Path(name)), 0o777))
		r.must(os.WriteFile(r.Path(name), []byte(text), 0o666))
	}
}

// Read returns a file's content.
func (r *Repo) Read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.Path(name))
	r.must(err)
	return string(data)
}

// Replace changes the first occurrence of old, which must be there.
func (r *Repo) Replace(name, old, text string) {
	r.t.Helper()
	content := r.Read(name)
	if !strings.Contains(content, old) {
		r.t.Fatalf("%s does not hold %q", name, old)
	}
	r.Write(Files{name: strings.Replace(content, old, text, 1)})
}

// Append adds text to the end of a file.
func (r *Repo) Append(name, text string) {
	r.t.Helper()
	r.Write(Files{name: r.Read(name) + text})
}

// Remove deletes a file or a folder.
func (r *Repo) Remove(name string) {
	r.t.Helper()
	r.must(os.RemoveAll(r.Path(name)))
}

// Symlink makes name a link to target, in place of whatever was there.
func (r *Repo) Symlink(name, target string) {
	r.t.Helper()
	r.Remove(name)
	r.must(os.MkdirAll(filepath.Dir(r.Path(name)), 0o777))
	r.must(os.Symlink(target, r.Path(name)))
}

// Try runs a program in the repository and returns its trimmed output.
func (r *Repo) Try(program string, args ...string) (string, error) {
	cmd := exec.Command(program, args...)
	date := r.Clock.Format(time.RFC3339)
	r.Clock = r.Clock.Add(time.Minute)
	cmd.Dir, cmd.Env = r.Dir, slices.Concat(r.Env, []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date})
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out)), err
}

// Git runs git, which must succeed.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Try("git", args...)
	r.must(err)
	return out
}

// Commit commits everything in the work tree.
func (r *Repo) Commit(message string) {
	r.t.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", message)
}

// Project opens the repository as it is now.
func (r *Repo) Project() *project.Project {
	r.t.Helper()
	p, err := project.Open(r.Dir, r.Env)
	r.must(err)
	return p
}
