package project

import (
	"path"
	"strings"
)

// FolderKind is what custom says that a folder holds, going by its name alone.
// The kinds are flags, so that a caller can ask for several.
type FolderKind int

// The kinds of folder that are not the project's own source.
const (
	Installed FolderKind = 1 << iota // filled by a tool, and never committed
	Output                           // what a build or a test run writes
	Vendored                         // other people's code, often committed
	TestData                         // inputs of tests, which may look like whole projects
	Samples                          // projects that stand for a user's

	NotOwn = Installed | Output | Vendored | TestData
)

// IsFolder reports whether a folder of this name is of one of the kinds.
func IsFolder(name string, kinds FolderKind) bool { return kindOfFolder(name)&kinds != 0 }

// IsInFolder reports whether any folder above the file is of one of the kinds.
func IsInFolder(file string, kinds FolderKind) bool {
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		if IsFolder(name, kinds) {
			return true
		}
	}
	return false
}

func kindOfFolder(name string) FolderKind {
	switch name {
	case ".git", "node_modules", "venv", ".venv", "site-packages", "__pycache__", ".tox":
		return Installed
	case "target", "build", "_build", "dist", "out", "output", "coverage", "generated", "logs", "tmp", "temp":
		return Output
	case "vendor", "third_party", "third-party":
		return Vendored
	case "testdata", "fixtures", "__fixtures__":
		return TestData
	case "examples", "example", "samples", "templates", "template":
		return Samples
	}
	return 0
}
