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
	isUnder := func(dir string) bool { return IsUnder(inPack, dir) }
	card, log := settings.State.Path, settings.Decisions.Path
	if isUnder(config.HandoffDir) || isUnder(".handoff") || inPack == card || inPack == log {
		return true
	}
	// These folders may hold code too, as one named tasks beside a card at the root may.
	if !strings.HasSuffix(inPack, ".md") {
		return false
	}
	isBeside := func(file, folder string) bool { return isUnder(path.Join(path.Dir(file), folder)) }
	return isUnder(log) || settings.Team && (isBeside(card, "tasks") || isBeside(log, "decisions"))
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
		".claude", ".codex", ".gemini", ".cursor", ".windsurf", ".agents", ".qwen", ".opencode":
		return true
	}
	return false
}
