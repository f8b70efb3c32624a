package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Branch returns the name of the branch that is checked out, or "" if HEAD is detached.
func (r *Repo) Branch() string {
	return strings.TrimPrefix(r.symbolicRef(r.Dir(), "HEAD"), "refs/heads/")
}

// symbolicRef returns the ref that name points to, or "". Such a ref is never
// packed, so only a reftable repository needs a process to read it.
func (r *Repo) symbolicRef(dir, name string) string {
	if _, err := os.Stat(filepath.Join(r.sharedDir(), "reftable")); err == nil {
		target, _ := r.run("symbolic-ref", "--quiet", name)
		return strings.TrimSpace(target)
	}
	content, _ := os.ReadFile(filepath.Join(dir, name))
	if target, ok := strings.CutPrefix(string(content), "ref:"); ok {
		return strings.TrimSpace(target)
	}
	return ""
}

// Remotes names the remotes whose branches are the project's own: origin and upstream
// or, in a clone that has neither, the first in its config. It starts no process.
func (r *Repo) Remotes() []string {
	usual := []string{"origin", "upstream"}
	config, _ := os.ReadFile(filepath.Join(r.sharedDir(), "config"))
	var names []string
	for _, section := range strings.Split(string(config), `[remote "`)[1:] {
		name, _, _ := strings.Cut(section, `"`)
		names = append(names, name)
	}
	if len(names) == 0 || slices.ContainsFunc(usual, func(name string) bool { return slices.Contains(names, name) }) {
		return usual
	}
	return names[:1]
}

// DefaultBranches returns the names that the default branch may have, the likeliest first.
func (r *Repo) DefaultBranches() []string {
	origin := "refs/remotes/" + r.Remotes()[0] + "/"
	if recorded := strings.TrimPrefix(r.symbolicRef(r.sharedDir(), origin+"HEAD"), origin); recorded != "" {
		return append([]string{recorded}, usualDefaults()...)
	}
	return usualDefaults()
}

func usualDefaults() []string { return []string{"main", "master", "trunk"} }

// IsUsualDefault reports whether a branch of this name is hardly ever anything but the default one.
func IsUsualDefault(name string) bool { return slices.Contains(usualDefaults(), name) }
