package guard

import (
	"fmt"
	"path"
	"slices"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
)

// losses are the ways in which the call throws work away. Reverting or removing
// files is one only where git tracks them and they have changes.
func (g *guard) losses() (losses []risk) {
	isTracked := func(file git.DirtyFile) bool { return !file.Untracked }
	for _, r := range g.action.risks {
		if r.kind == discard && (r.only == nil || slices.ContainsFunc(g.uncommitted(r.dir, r.only), isTracked)) {
			losses = append(losses, r)
		}
	}
	for _, write := range g.action.writes {
		if !write.deletes() || !isFolder(write.Path) {
			continue
		}
		if write.name == ".git" { // the checkpoints would go with it
			losses = append(losses, risk{kind: discard, what: "removing .git"})
		} else if slices.ContainsFunc(g.removedWork(write), isTracked) {
			losses = append(losses, risk{kind: discard, what: "removing " + write.name, losesFiles: true})
		}
	}
	return losses
}

// saveBeforeLoss saves the work that a call is about to discard, whatever AGENTS.md says.
func (g *guard) saveBeforeLoss() {
	for _, loss := range g.losses() {
		if loss.losesFiles {
			g.keepWork(loss)
		}
	}
	// Removing a file is everyday work, so this checkpoint is one of those that later ones push out.
	removes := func(w Write) bool { return len(g.removedWork(w)) > 0 }
	if at := slices.IndexFunc(g.action.writes, removes); at >= 0 {
		g.saveCheckpoint(g.repositoryAt(""), "before removing "+g.action.writes[at].name)
	}
}

// keepWork saves a checkpoint that stays, and says how to get it back.
func (g *guard) keepWork(loss risk) string {
	p := g.repositoryAt(loss.dir)
	if p == nil {
		return ""
	}
	saved, err := checkpoint.SaveKept(p, "before "+loss.what, g.now.time())
	if g.failed(err) {
		return "No checkpoint could be saved.\n"
	}
	where := ""
	if p != g.project {
		where = " in " + printable(p.Root)
	}
	text := fmt.Sprintf("The files that git does not ignore are saved: `agentpack checkpoint restore %s`%s.\n",
		saved.ID, where)
	if len(saved.LeftOut) > 0 {
		text += "Not saved: " + printable(display.List(saved.LeftOut, 5)) + ".\n"
	}
	return text
}

type statusKey struct{ root string }

// uncommitted lists the changed files at or below the paths, in the repository that holds dir.
func (g *guard) uncommitted(dir string, paths []string) []git.DirtyFile {
	p := g.repositoryAt(dir)
	if p == nil {
		return nil
	}
	status, err := project.Memo(g.project, statusKey{p.Root}, func() (*git.WorkStatus, error) {
		return p.Git.WorkStatus(".")
	})
	if g.failed(err) {
		return nil
	}
	var files []git.DirtyFile
	for _, name := range paths {
		name = nameIn(p, name)
		for _, file := range status.Files {
			// A deleted file has nothing to lose.
			if name != "" && project.IsUnder(file.Path, name) && exists(p.Abs(file.Path)) {
				files = append(files, file)
			}
		}
	}
	return files
}

// repositoryAt opens the whole repository, since git's commands do not stop at a pack's folder.
// It takes the session's own where dir is not known, and is nil outside git.
func (g *guard) repositoryAt(dir string) *project.Project {
	repo := g.project.Git
	if dir != "" {
		repo = git.Find(dir, g.project.Env)
	}
	if repo == nil {
		return nil
	}
	if repo.Root == g.project.Abs(g.project.PackDir) {
		return g.project
	}
	p, err := project.OpenAt(repo.Root, g.project.Env)
	if g.failed(err) {
		return nil
	}
	return p
}

// removedWork lists the uncommitted files that a write removes from the session's project.
// Git is not asked about a file that is absent, or about what a tool can make again.
func (g *guard) removedWork(write Write) []git.DirtyFile {
	isOutput := project.IsInFolder(path.Join(write.name, "x"), project.Installed|project.Output)
	if !write.deletes() || write.name == "" || isOutput || !exists(write.Path) {
		return nil
	}
	return g.uncommitted(g.project.Root, []string{write.Path})
}
