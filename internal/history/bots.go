package history

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
)

// isBot reports whether a dependency or release bot wrote the commit. They are
// known by name, because a coding agent's account ends in "[bot]" too.
func isBot(c *git.Commit, ignoreAuthors []string) bool {
	author := strings.ToLower(c.Author)
	name, email, _ := strings.Cut(strings.TrimSuffix(author, ">"), " <")
	for _, pattern := range ignoreAuthors {
		if matchesAuthor(pattern, name) || matchesAuthor(pattern, email) || matchesAuthor(pattern, author) {
			return true
		}
	}
	switch strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(name, "[bot]"), "bot"), " -_") {
	case "dependa", "dependabot-preview", "renovate", "mend renovate", "self-hosted renovate", "greenkeeper",
		"depfu", "snyk", "pyup", "scala steward", "scala-steward", "pre-commit-ci",
		"semantic-release", "release-please", "release-plz", "goreleaser", "changeset":
		return true
	case "github-actions":
		// Release tools commit under this name, and so do agents that run in a workflow.
		isInSubject := func(word string) bool { return strings.Contains(strings.ToLower(c.Subject), word) }
		return slices.ContainsFunc([]string{"release", "version packages", "bump ", "(deps"}, isInSubject)
	}
	return false
}

// matchesAuthor knows * and ?. Brackets stand for themselves, as in "ci[bot]".
func matchesAuthor(pattern, text string) bool {
	matched, _ := path.Match(strings.ReplaceAll(strings.ToLower(pattern), "[", `\[`), text)
	return matched
}
