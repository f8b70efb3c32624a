package agent

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// Open opens the project that an agent started in dir sees. To an agent any
// .git marks a root, even an empty one that git itself passes over.
func Open(dir string, env []string) (*project.Project, error) {
	p, err := project.Open(dir, env)
	if err != nil || p.Git != nil {
		return p, err
	}
	for at := p.Root; at != filepath.Dir(at); at = filepath.Dir(at) {
		if isRoot(at) {
			return project.OpenAt(at, env)
		}
	}
	return p, nil
}

func isRoot(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".git"))
	return err == nil
}

// repositoryFolders lists the folders from the nearest one with a .git down to
// Dir. Without one, an agent looks in Dir alone.
func (l *loader) repositoryFolders() []string {
	folders := downward(l.Dir)
	for i, dir := range slices.Backward(folders) {
		if isRoot(l.project.Abs(dir)) {
			return folders[i:]
		}
	}
	return []string{l.Dir}
}

// downward lists the folders from the root down to dir.
func downward(dir string) []string {
	folders := project.Upward(dir)
	slices.Reverse(folders)
	return folders
}

// filesUnder lists the files below dir whose names end in suffix. Like Claude Code
// it follows symlinks, and keeps the order of the disk, which is not sorted.
func (l *loader) filesUnder(dir, suffix string, visited map[string]bool) []string {
	target, err := l.project.Resolve(dir)
	if err != nil || visited[target] {
		return nil
	}
	visited[target] = true
	if info, err := os.Stat(l.project.Abs(target)); err != nil || !info.IsDir() {
		return nil
	}
	folder, err := os.Open(l.project.Abs(target))
	if err != nil {
		return nil // a folder that cannot be listed gives the agent nothing either
	}
	bases, _ := folder.Readdirnames(0)
	_ = folder.Close()
	var names []string
	for _, base := range bases {
		name := path.Join(dir, base)
		if strings.HasSuffix(base, suffix) && l.exists(name) {
			names = append(names, name)
		} else {
			names = append(names, l.filesUnder(name, suffix, visited)...)
		}
	}
	return names
}
