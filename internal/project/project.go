// Package project is one view of a repository: its root, its config, its files
// and any unsaved buffers. Everything is read on first use and then remembered,
// so open a new Project to see later changes. It is safe for concurrent use.
package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/safefile"
)

// Project paths are slash-separated and relative to Root; "." is Root itself.
type Project struct {
	Root    string    // the work tree's real path, or the pack's outside git
	PackDir string    // the folder that the pack answers for, usually "."
	Git     *git.Repo // nil outside a repository
	Config  *config.Config
	Env     []string

	staged  bool
	buffers map[string]string
	saved   *cache // what does not depend on buffers; shared by WithBuffers
	view    *cache
}

// Open finds the pack that dir belongs to: the nearest folder with a handoff
// folder or a config, else the repository's root, else the nearest folder with
// an AGENTS.md, else dir. It starts no process.
func Open(dir string, env []string) (*Project, error) {
	return open(dir, env, false)
}

// OpenAt is Open with dir itself as the pack's folder, for a pack yet to be made.
func OpenAt(dir string, env []string) (*Project, error) {
	return open(dir, env, true)
}

// Nearest is Open for another folder. It opens no pack twice, so that what was read of one is shared.
func (p *Project) Nearest(dir string) (*Project, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	pack := findPack(dir, git.Find(dir, nil))
	if pack == p.Abs(p.PackDir) {
		return p, nil
	}
	type packKey string
	return MemoSaved(p, packKey(pack), func() (*Project, error) { return OpenAt(pack, p.Env) })
}

func open(dir string, env []string, exact bool) (*Project, error) {
	dir, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Git: git.Find(dir, env), Env: env, saved: new(cache), view: new(cache)}
	pack := dir
	if !exact {
		pack = findPack(dir, p.Git)
	}
	p.Root = pack
	if p.Git != nil {
		p.Root = p.Git.Root
	}
	if p.PackDir, err = p.Rel(pack); err != nil {
		return nil, err
	}
	return p, p.loadConfig()
}

func findPack(dir string, repo *git.Repo) string {
	fallback := ""
	for at := dir; ; at = filepath.Dir(at) {
		if exists(at, config.FileName) || exists(at, config.HandoffDir) || repo != nil && at == repo.Root {
			return at
		}
		if fallback == "" && exists(at, AgentsFile) {
			fallback = at
		}
		if at == filepath.Dir(at) {
			break
		}
	}
	if fallback == "" {
		return dir
	}
	return fallback
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

func (p *Project) loadConfig() error {
	file, err := p.Read(p.ConfigPath())
	if errors.Is(err, fs.ErrNotExist) {
		p.Config = config.Default()
		return nil
	}
	if err == nil {
		p.Config, err = config.Parse(file)
	}
	return err
}

// WithBuffers returns a view in which the given texts, keyed by real project
// path, stand in for the files. It shares what has been read from disk and git.
func (p *Project) WithBuffers(buffers map[string]string) *Project {
	view := *p
	view.buffers, view.view = buffers, new(cache)
	return &view
}

// Reconfigured returns a view that follows the config in its buffers. It reads everything anew.
func (p *Project) Reconfigured() (*Project, error) {
	view := *p
	view.saved, view.view = new(cache), new(cache)
	return &view, view.loadConfig()
}

// Staged returns a view of the index: what the next commit would hold.
func (p *Project) Staged() (*Project, error) {
	if p.Git == nil {
		return nil, errors.New("there is no index to read: this is not a git repository")
	}
	view := *p
	view.staged, view.saved, view.view = true, new(cache), new(cache)
	return &view, view.loadConfig()
}

// IsStaged reports whether this view reads the index, not the disk.
func (p *Project) IsStaged() bool { return p.staged }

// FromPack converts a path relative to the pack's folder into a project path.
func (p *Project) FromPack(name string) string { return path.Join(p.PackDir, name) }

// InPack converts a project path into one relative to the pack's folder, and
// reports whether it lies there.
func (p *Project) InPack(name string) (string, bool) {
	switch p.PackDir {
	case ".":
		return name, true
	case name:
		return ".", true
	}
	return strings.CutPrefix(name, p.PackDir+"/")
}

// AgentsPath is the pack's own AGENTS.md.
func (p *Project) AgentsPath() string { return p.FromPack(AgentsFile) }

// StatePath is the pack's STATE.md.
func (p *Project) StatePath() string { return p.FromPack(p.Config.State.Path) }

// DecisionsPath is the pack's DECISIONS.md.
func (p *Project) DecisionsPath() string { return p.FromPack(p.Config.Decisions.Path) }

// TasksDir is the folder beside STATE.md that holds the cards of a team's branches.
func (p *Project) TasksDir() string { return path.Join(path.Dir(p.StatePath()), "tasks") }

// DecisionsDir is the folder beside the log that holds the decisions of a team's branches.
func (p *Project) DecisionsDir() string { return path.Join(path.Dir(p.DecisionsPath()), "decisions") }

// HasPack reports whether the project keeps a card or a log. Without either, it has only instruction files.
func (p *Project) HasPack() bool {
	isThere := func(name string) bool {
		_, err := p.Read(name)
		return !errors.Is(err, fs.ErrNotExist)
	}
	return p.Config.Handoff && (isThere(p.StatePath()) || isThere(p.DecisionsPath()))
}

// IsFirstSight reports whether nobody has set agentpack up here, by `init` or by turning the pack off.
func (p *Project) IsFirstSight() bool { return p.Config.Handoff && !p.HasPack() }

// ConfigPath is the pack's config, whether or not it exists.
func (p *Project) ConfigPath() string { return p.FromPack(config.FileName) }

// Abs converts a project path into one for the operating system.
func (p *Project) Abs(name string) string { return filepath.Join(p.Root, filepath.FromSlash(name)) }

// Rel converts an operating system path, which need not exist, into a project
// path with its symlinks resolved.
func (p *Project) Rel(name string) (string, error) {
	resolved, err := realPath(name)
	if err != nil {
		return "", err
	}
	rel, err := filepath.Rel(p.Root, resolved)
	if err != nil || !filepath.IsLocal(rel) {
		return "", fmt.Errorf("%s: %w", name, safefile.ErrOutside)
	}
	return filepath.ToSlash(rel), nil
}

// realPath resolves the symlinks in the part of name that exists.
func realPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(name)
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(name) != name {
		resolved, err = realPath(filepath.Dir(name))
		resolved = filepath.Join(resolved, filepath.Base(name))
	}
	return resolved, err
}
