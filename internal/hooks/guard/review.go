package guard

import (
	"fmt"
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
)

// maxQuoted keeps two sections of the card, at three bytes a character, within an agent's 10,000 bytes.
const maxQuoted = 1000

// review holds back the first write to a manifest, a CI file or a guard.review match.
// It refuses and does not just advise, because advice reaches the model only after the write.
func (g *guard) review() Verdict {
	var names []string
	for _, write := range g.action.writes {
		for _, p := range g.packsOf(write.Path) {
			if name := nameIn(p, write.Path); needsReview(p, name) && g.firstTime(p.Abs(name)) {
				names = append(names, name)
			}
		}
	}
	if len(names) == 0 {
		return Verdict{}
	}
	return refuse("a short review before the first write to %s.\n%s%sIs this within the goal? "+
		"If it is, make the same call again and it will go through. If not, leave the file as it is and say so.",
		printable(strings.Join(names, ", ")), g.openTask(), g.lastCheckpoint())
}

// openTask quotes the goal and the rules of the task, unless it has ended.
func (g *guard) openTask() (text string) {
	card := g.card()
	if card == nil || card.Status() != pack.Open {
		return ""
	}
	for _, section := range []pack.Section{pack.Goal, pack.TaskRules} {
		if part, ok := card.Find(section); ok && card.HasContent(part) {
			quoted := display.Text(display.Shorten(strings.TrimSpace(card.Text(part)), maxQuoted))
			text += section.Title(pack.English) + ":\n" + quoted + "\n"
		}
	}
	return text
}

func (g *guard) lastCheckpoint() string {
	latest, err := checkpoint.Latest(g.project)
	switch {
	case g.failed(err):
		return ""
	case latest == nil:
		return "There is no checkpoint yet; `agentpack checkpoint save` makes one.\n"
	}
	when := pack.FormatTime(latest.Time)
	return fmt.Sprintf("Last checkpoint: %s of %s (%s)\n", latest.ID, when, printable(latest.Note))
}

func needsReview(p *project.Project, name string) bool {
	inPack, ok := p.InPack(name)
	switch {
	case name == "" || isHandoff(p, name):
		return false
	case isCI(name):
		return true
	}
	return ok && (isManifest(path.Base(name)) || matches(p, p.Config.Guard.Review, inPack))
}

// isManifest knows the files that declare dependencies. Lock files follow from them.
func isManifest(base string) bool {
	const names = "package.json pnpm-workspace.yaml deno.json deno.jsonc go.mod go.work Cargo.toml pyproject.toml " +
		"setup.py setup.cfg Pipfile Gemfile composer.json pom.xml build.gradle build.gradle.kts settings.gradle " +
		"settings.gradle.kts libs.versions.toml Directory.Packages.props Package.swift Podfile pubspec.yaml " +
		"mix.exs vcpkg.json conanfile.txt"
	isRequirements := strings.HasPrefix(base, "requirements") && path.Ext(base) == ".txt"
	return shell.InList(names, base) || shell.InList(".csproj .fsproj .gemspec", path.Ext(base)) || isRequirements
}

func isCI(name string) bool {
	return config.Match([]string{
		".github/workflows", ".github/actions", ".gitlab/ci", "/.circleci", "/.buildkite", "/.gitlab-ci.yml",
		"/.travis.yml", "/azure-pipelines.yml", "/bitbucket-pipelines.yml", "/Jenkinsfile",
	}, name)
}
