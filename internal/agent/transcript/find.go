package transcript

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

// These keep a search short where there is no card, and so no time before which runs do not matter.
const (
	mostFiles = 200 // opened to see whose they are
	mostRuns  = 12  // read
)

// Switch is the variable that turns the reading of transcripts off.
const Switch = "AGENTPACK_TRANSCRIPTS"

// Off reports whether the user has asked that no transcript be read.
func Off(env []string) bool { return project.IsSwitchedOff(env, Switch) }

// file is a transcript that has not been read yet.
type file struct {
	path    string
	written time.Time
	dir     string // where the run began, if the file's place shows it
	client  *client
}

// Runs yields this worktree's runs that went on after a moment, newest first, each with
// its file's name. The run is nil if that file cannot be read. The run that is asking is left
// out: a hook names its transcript in asking, and otherwise the environment shows it.
func Runs(p *project.Project, after time.Time, asking string) iter.Seq2[string, *Run] {
	return func(yield func(string, *Run) bool) {
		if Off(p.Env) {
			return
		}
		read, seen := 0, map[string]bool{}
		for _, f := range newestFiles(p, after) {
			// Only Codex keeps every project's runs in one place.
			if isAsking(p, f, asking) || f.client.name == "codex" && !mayBeCodexRunOf(p, f.path) {
				continue
			}
			if read++; read > mostRuns {
				return
			}
			var run *Run
			if r, err := f.client.readFile(f); err == nil {
				if !isOwnFolder(p, r.workedIn()) {
					continue
				}
				// Where the client gives no ID, the asking run is its newest, which waits for this very command.
				hasNoID := asking == "" && p.Getenv(f.client.idVariable) == ""
				waitsForUs := hasNoID && p.Getenv(f.client.insideVariable) != "" && !seen[r.Agent] && len(r.calls) > 0
				seen[r.Agent] = true
				if waitsForUs || !r.EndedAt.After(after) {
					continue
				}
				run = r.finish()
			}
			if !yield(filepath.Base(f.path), run) {
				return
			}
		}
	}
}

func newestFiles(p *project.Project, after time.Time) []file {
	after = after.Add(-time.Second) // a file's time comes from a coarser clock than its rows' times
	var files []file
	for _, c := range clients() {
		for _, f := range c.list(p.Env, p.Root, after) {
			f.client = &c
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b file) int { return b.written.Compare(a.written) })
	return files[:min(len(files), mostFiles)]
}

func isAsking(p *project.Project, f file, asking string) bool {
	name, id := filepath.Base(f.path), p.Getenv(f.client.idVariable)
	return name == filepath.Base(asking) || id != "" && strings.HasSuffix(name, id+".jsonl")
}

// workedIn is the folder that a run belongs to: where it began, unless it moved into a linked worktree.
// A shell that has wandered into a nested repository has not taken the run with it.
func (r *recorder) workedIn() string {
	if repo := git.Find(r.lastDir, nil); repo != nil && repo.WorktreeName() != "" {
		return r.lastDir
	}
	return r.firstDir
}

// isOwnFolder reports whether dir is in the project, and not in a worktree or repository kept inside it.
func isOwnFolder(p *project.Project, dir string) bool {
	name, err := p.Rel(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return false
	}
	if _, err := os.Stat(dir); err != nil { // it may have been a worktree
		return false
	}
	repo := git.Find(p.Abs(name), nil)
	return repo == nil || repo.Root == p.Root
}

// homeFolder is a client's folder: the one that its variable names, or else one in the user's home.
func homeFolder(env []string, variable, name string) string {
	if dir := project.Getenv(env, variable); dir != "" {
		return dir
	}
	home := project.Home(env)
	if !filepath.IsAbs(home) {
		return os.DevNull // which holds no file, whereas "" would mean the current folder
	}
	return filepath.Join(home, name)
}

// transcriptsIn lists the transcripts written after a moment, in a folder and up to depth folders below it.
func transcriptsIn(dir string, depth int, after time.Time) (files []file) {
	opened, err := os.Open(dir + string(filepath.Separator)) // so that only a folder opens
	if err != nil {
		return nil
	}
	defer func() { _ = opened.Close() }()
	var folders []string
	for err == nil {
		var entries []os.FileInfo
		entries, err = opened.Readdir(256) // a few at a time, as there may be thousands
		for _, entry := range entries {
			switch name := entry.Name(); {
			case entry.IsDir() && depth > 0:
				folders = append(folders, filepath.Join(dir, name))
			case entry.Mode().IsRegular() && entry.ModTime().After(after) && strings.HasSuffix(name, ".jsonl"):
				files = append(files, file{path: filepath.Join(dir, name), written: entry.ModTime()})
			}
		}
	}
	below := make([][]file, len(folders))
	project.InParallel(len(folders), func(i int) { below[i] = transcriptsIn(folders[i], depth-1, after) })
	return append(files, slices.Concat(below...)...)
}
