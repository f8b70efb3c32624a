package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// maxFolders keeps the map short: an agent reads it on every turn, and can list
// the rest for itself.
const maxFolders = 10

// topFolders names the pack's largest folders, in alphabetical order.
func topFolders(p *project.Project) []string {
	tree, _ := p.Tree() // an empty tree on failure, which the plan has already reported
	isTracked := func(file git.ListedFile) bool { return file.Object != "" }
	anyTracked := slices.ContainsFunc(tree.Under(p.PackDir), isTracked)
	var names []string
	for _, child := range tree.Children(p.PackDir) {
		name, isDir := strings.CutSuffix(child, "/")
		// A dead entry is an error, so a folder that a clone may lack stays out.
		inClone := !anyTracked || slices.ContainsFunc(tree.Under(p.FromPack(name)), isTracked)
		if isDir && inClone && isWorthListing(name) && p.Kind(p.FromPack(name)) == project.Dir {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Compare(len(tree.Under(p.FromPack(b))), len(tree.Under(p.FromPack(a))))
	})
	names = names[:min(len(names), maxFolders)]
	slices.Sort(names)
	return names
}

// isWorthListing leaves out settings, output, and names that would not read back as they are.
func isWorthListing(name string) bool {
	isOutput := project.IsFolder(name, project.Installed|project.Output)
	return name[0] != '.' && !isOutput && pack.CodeSpan(name) == "`"+name+"`"
}

// folderRole is what custom says that a folder of this name holds, as a key of
// the "folder" template, or "".
func folderRole(name string) string {
	switch strings.ToLower(name) {
	case "src", "source", "lib":
		return "source"
	case "cmd":
		return "programs"
	case "internal":
		return "private"
	case "pkg", "packages", "crates", "libs":
		return "packages"
	case "apps":
		return "apps"
	case "test", "tests", "__tests__", "e2e":
		return "tests"
	case "testdata", "fixtures":
		return "test data"
	case "bench", "benches", "benchmark", "benchmarks":
		return "benchmarks"
	case "doc", "docs":
		return "docs"
	case "example", "examples", "samples":
		return "examples"
	case "script", "scripts", "hack":
		return "scripts"
	case "config", "configs":
		return "config"
	case "migrations":
		return "migrations"
	case "assets", "public", "static":
		return "assets"
	case "vendor", "third_party":
		return "vendored"
	}
	return ""
}
