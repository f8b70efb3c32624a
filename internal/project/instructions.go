package project

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
)

// The names under which coding agents look for instructions.
const (
	AgentsFile   = "AGENTS.md"
	OverrideFile = "AGENTS.override.md"
	ClaudeFile   = "CLAUDE.md"
	GeminiFile   = "GEMINI.md"
	CopilotFile  = ".github/copilot-instructions.md"
)

// IsInstructionName reports whether an agent would look for a file of this name.
func IsInstructionName(name string) bool {
	switch name[strings.LastIndexByte(name, '/')+1:] {
	case AgentsFile, OverrideFile, ClaudeFile, GeminiFile:
		return true
	}
	return name == CopilotFile || strings.HasSuffix(name, "/"+CopilotFile)
}

// IsInstruction reports whether name is an instruction file that this pack answers for.
func (p *Project) IsInstruction(name string) bool {
	inPack, ok := p.InPack(name)
	return ok && IsInstructionName(name) && !isForeign(inPack) && !config.Match(p.Config.Exclude, inPack)
}

// isForeign spots copies of other projects and test fixtures, whose instruction
// files nobody here maintains.
func isForeign(name string) bool { return IsInFolder(name, Installed|Vendored|TestData) }

type instructionsKey struct{}

// Instructions lists the pack's instruction files by the names that agents see,
// sorted. Several may be symlinks to one file, and one may have been deleted.
func (p *Project) Instructions() ([]string, error) {
	names, err := MemoSaved(p, instructionsKey{}, func() ([]string, error) {
		tree, err := p.Tree()
		var names []string
		for _, file := range tree.Under(p.PackDir) {
			if p.IsInstruction(file.Path) {
				names = append(names, file.Path)
			}
		}
		return names, err
	})
	names = slices.Clone(names)
	for name := range p.buffers {
		if at, isListed := slices.BinarySearch(names, name); !isListed && p.IsInstruction(name) {
			names = slices.Insert(names, at, name)
		}
	}
	return names, err
}
