package project

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
)

// IsWork reports whether a change to the file is work that STATE.md must cover.
// settings is usually p.Config; the history rules may pass the base's. The
// user's state.ignore adds to the defaults, and state.include overrides both.
func (p *Project) IsWork(settings *config.Config, name string) bool {
	inPack, ok := p.InPack(name)
	if !ok || IsHandoffFile(settings, inPack) {
		return false
	}
	if config.Match(settings.State.Include, inPack) {
		return true
	}
	return !isUpkeep(inPack) && !config.Match(settings.State.Ignore, inPack)
}

// IsHandoffFile reports whether a path from the pack's folder is a card, the log or
// anything else in a handoff folder. Such a file is never work, whatever state.include says.
func IsHandoffFile(settings *config.Config, inPack string) bool {
	isUnder := func(dir string) bool {
		rest, ok := strings.CutPrefix(inPack, dir)
		return ok && (rest == "" || rest[0] == '/')
	}
	// Beside a card at the root, a folder named tasks may hold code too.
	isMarkdownBeside := func(file, folder string) bool {
		return strings.HasSuffix(inPack, ".md") && path.Dir(inPack) == path.Join(path.Dir(file), folder)
	}
	card, log := settings.State.Path, settings.Decisions.Path
	if isUnder(config.HandoffDir) || isUnder(".handoff") || inPack == card || isUnder(log) {
		return true
	}
	return settings.Team && (isMarkdownBeside(card, "tasks") || isMarkdownBeside(log, "decisions"))
}

// isUpkeep is the default of state.ignore. It is code, not globs, because it
// runs for every file of every commit.
func isUpkeep(name string) bool {
	base := strings.ToLower(path.Base(name))
	stem, extension, _ := strings.Cut(base, ".")
	switch path.Ext(base) {
	case ".md", ".markdown", ".mdc":
		return true
	}
	switch base {
	case config.FileName, ".agentpack-baseline.json", ".gitignore", ".pre-commit-config.yaml",
		".gitlab-ci.yml", ".travis.yml", "azure-pipelines.yml", "jenkinsfile",
		".cursorrules", ".windsurfrules", ".mcp.json", ".aider.conf.yml", "opencode.json":
		return true
	}
	switch stem, _, _ = strings.Cut(stem, "-"); stem {
	case "license", "licence", "copying", "notice":
		if extension == "" || extension == "txt" || extension == "rst" {
			return true
		}
	}
	top, _, _ := strings.Cut(name, "/")
	switch top {
	case ".github", ".gitlab", ".circleci", ".buildkite",
		".claude", ".codex", ".gemini", ".cursor", ".windsurf", ".agents", ".qwen":
		return true
	}
	return false
}
