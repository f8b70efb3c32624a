package agent

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentpack/agentpack/internal/project"
)

// OpenCode is opencode.
const OpenCode Name = "opencode"

func openCode() model { return model{name: OpenCode, title: "opencode", load: (*loader).loadOpenCode} }

// loadOpenCode reads every AGENTS.md from the start folder up, nearest first, and then what the settings list.
func (l *loader) loadOpenCode() {
	upward := l.repositoryFolders()
	slices.Reverse(upward)
	var names []string
	// The first of these names that exists anywhere on the way is the only one read.
	for _, base := range []string{project.AgentsFile, project.ClaudeFile, "CONTEXT.md"} {
		isHidden := len(names) > 0
		for _, dir := range upward {
			switch name := path.Join(dir, base); {
			case !l.exists(name):
			case isHidden:
				l.leaveOut(name, "is hidden by "+names[0])
			default:
				names = append(names, name)
			}
		}
	}
	for _, pattern := range l.openCodePatterns() {
		if !isPortable(pattern) || strings.Contains(pattern, "://") {
			remark(&l.Unknown, pattern, "is not a path from the repository, so it was not read")
			continue
		}
		for _, dir := range upward {
			names = append(names, l.glob(dir, pattern)...)
		}
	}

	var parts []string
	seen := map[string]bool{} // by name, so a file and a symlink to it are both loaded
	for _, name := range names {
		if file := l.read(name); file != nil && file.Content() != "" && !seen[name] {
			seen[name] = true
			l.addWhole(name, file, 0)
			parts = append(parts, "Instructions from: "+l.project.Abs(name)+"\n"+decode(file.Content()))
		}
	}
	l.LeftOut = slices.DeleteFunc(l.LeftOut, func(r Remark) bool { return seen[r.Name] })
	l.Text = strings.Join(parts, "\n")
}

// openCodePatterns gathers "instructions" from the settings in each folder.
func (l *loader) openCodePatterns() []string {
	folders := l.repositoryFolders()
	for _, dir := range slices.Backward(l.repositoryFolders()) {
		folders = append(folders, path.Join(dir, ".opencode"))
	}
	var patterns []string
	for _, dir := range folders {
		for _, base := range []string{"opencode.json", "opencode.jsonc"} {
			var settings struct{ Instructions []string }
			l.readSettings(path.Join(dir, base), &settings)
			patterns = append(patterns, settings.Instructions...)
		}
	}
	return patterns
}

// glob lists the files in the repository that a pattern matches from dir.
func (l *loader) glob(dir, pattern string) []string {
	fixed, pattern := doublestar.SplitPattern(pattern)
	dir = path.Join(dir, fixed)
	target, err := l.project.Resolve(dir)
	if err != nil {
		return nil
	}
	// A bad pattern matches nothing.
	names, _ := doublestar.Glob(os.DirFS(l.project.Abs(target)), pattern, doublestar.WithNoFollow())
	for i, name := range names {
		names[i] = path.Join(dir, name)
	}
	return names
}
