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
	if !ok || inPack == settings.State.Path || inPack == settings.Decisions.Path {
		return false
	}
	return config.Match(settings.State.Include, inPack) || !isUpkeep(inPack) && !config.Match(settings.State.Ignore, inPack)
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
	case config.FileName, ".agentpack-baseline.json", ".gitignore", ".gitlab-ci.yml", ".travis.yml", "azure-pipelines.yml",
		"jenkinsfile", ".pre-commit-config.yaml", ".cursorrules", ".windsurfrules", ".mcp.json", ".aider.conf.yml", "opencode.json":
		return true
	}
	stem, _, _ = strings.Cut(stem, "-")
	if (stem == "license" || stem == "licence" || stem == "copying" || stem == "notice") && (extension == "" || extension == "txt" || extension == "rst") {
		return true
	}
	top, _, _ := strings.Cut(name, "/")
	switch top {
	case ".github", ".gitlab", ".circleci", ".buildkite", ".claude", ".codex", ".gemini", ".cursor", ".windsurf", ".agents", ".qwen":
		return true
	}
	return strings.HasPrefix(name+"/", config.HandoffDir+"/")
}
