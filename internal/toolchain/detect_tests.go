package toolchain

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

const sourceExtensions = ".go .py .js .jsx .mjs .cjs .ts .tsx .mts .rs .rb .php .java .kt .scala .cs .fs .swift .c " +
	".cc .cpp .ex .exs .dart .sh .bats .lua .zig"

// hasTestFile reports whether a file below dir has one of the extensions and is
// named as tests usually are.
func hasTestFile(p *project.Project, dir, extensions string) bool {
	tree, _ := p.Tree()
	for _, file := range tree.Under(dir) {
		extension := path.Ext(file.Path)
		if shell.InList(extensions, extension) && isTestFile("/"+strings.TrimPrefix(file.Path, dir+"/"), extension) {
			return true
		}
	}
	return false
}

func isTestFile(name, extension string) bool {
	stem := strings.TrimSuffix(path.Base(name), extension)
	within := func(folder string) bool { return strings.Contains(name, "/"+folder+"/") }
	endsIn := func(suffix string) bool { return strings.HasSuffix(stem, suffix) }
	switch {
	case project.IsInFolder(name, project.NotOwn&^project.Output):
		return false
	case extension == ".go":
		return endsIn("_test")
	case extension == ".py":
		return endsIn("_test") || strings.HasPrefix(stem, "test_") || stem == "tests"
	}
	return slices.ContainsFunc([]string{"_test", ".test", "_spec", ".spec", "Test", "Tests"}, endsIn) ||
		slices.ContainsFunc([]string{"test", "tests", "__tests__"}, within)
}
