package guard

import (
	"fmt"
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
)

// maxQuoted keeps two sections of the card, at three bytes a character, within an agent's 10,000 bytes.
const maxQuoted = 1000

// review holds back the first write to a manifest, a CI file or a guard.review match.
// It refuses and does not just advise, because advice reaches the model only after the write.
func (g *guard) review() Verdict {
	var names []string
	for _, write := range g.action.writes {
		if name := write.name; name != "" && g.needsReview(name) && !g.Reviewed[hashOf(name)] {
			if g.Reviewed == nil {
				g.Reviewed = map[hash]bool{}
			}
			g.Reviewed[hashOf(name)], names = true, append(names, name)
		}
	}
	if len(names) == 0 {
		return Verdict{}
	}
	var text strings.Builder
	fmt.Fprintf(&text, "a short review before the first write to %s.\n", shown(strings.Join(names, ", ")))
	if card := g.card(); card != nil {
		for _, section := range []pack.Section{pack.Goal, pack.TaskRules} {
			if part, ok := card.Find(section); ok && card.HasContent(part) {
				fmt.Fprintf(&text, "%s:\n%s\n", section.Title(pack.English), display.Text(display.Shorten(strings.TrimSpace(card.Text(part)), maxQuoted)))
			}
		}
	}
	text.WriteString(g.lastCheckpoint())
	text.WriteString("Is this within the goal? If it is, make the same call again and it will go through. If not, leave the file as it is and say so.")
	return refuse(text.String())
}

// card is nil if there is none to read.
func (g *guard) card() *pack.Card {
	doc, err := g.project.Markdown(g.project.StatePath())
	if project.IsAbsent(err) || g.failed(err) {
		return nil
	}
	return pack.ReadCard(doc)
}

func (g *guard) lastCheckpoint() string {
	latest, err := checkpoint.Latest(g.project)
	switch {
	case g.failed(err):
		return ""
	case latest == nil:
		return "There is no checkpoint yet; `agentpack checkpoint save` makes one.\n"
	}
	return fmt.Sprintf("Last checkpoint: %s of %s (%s)\n", latest.ID, pack.FormatTime(latest.Time), shown(latest.Note))
}

func (g *guard) needsReview(name string) bool {
	inPack, ok := g.project.InPack(name)
	return isCI(name) || ok && !g.isHandoff(name) && (isManifest(path.Base(name)) || config.Match(g.project.Config.Guard.Review, inPack))
}

// isManifest knows the files that declare dependencies. Lock files follow from them.
func isManifest(base string) bool {
	switch base {
	case "package.json", "pnpm-workspace.yaml", "deno.json", "deno.jsonc", "go.mod", "go.work", "Cargo.toml", "pyproject.toml",
		"setup.py", "setup.cfg", "Pipfile", "Gemfile", "composer.json", "pom.xml", "build.gradle", "build.gradle.kts",
		"settings.gradle", "settings.gradle.kts", "libs.versions.toml", "Directory.Packages.props", "Package.swift",
		"Podfile", "pubspec.yaml", "mix.exs", "vcpkg.json", "conanfile.txt":
		return true
	}
	switch path.Ext(base) {
	case ".csproj", ".fsproj", ".gemspec":
		return true
	}
	return strings.HasPrefix(base, "requirements") && path.Ext(base) == ".txt"
}

func isCI(name string) bool {
	return config.Match([]string{
		".github/workflows", ".github/actions", ".gitlab/ci", "/.circleci", "/.buildkite", "/.gitlab-ci.yml", "/.travis.yml",
		"/azure-pipelines.yml", "/bitbucket-pipelines.yml", "/Jenkinsfile",
	}, name)
}
