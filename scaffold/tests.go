package scaffold

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/commands"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/source"
)

// TestCommands returns what init would write under Test. What the instruction files say comes
// before what the manifests suggest, and a command that either file forbids is never among them.
func TestCommands(p *project.Project) []string {
	w := writer{project: p}
	var labelled, mentioned, forbidden []pack.Written
	for _, name := range []string{p.AgentsPath(), p.FromPack(project.ClaudeFile)} {
		if doc, err := p.Markdown(name); err == nil {
			allowed, banned := pack.ReadAgents(doc).Mentions()
			mentioned, forbidden = append(mentioned, allowed...), append(forbidden, banned...)
			if suite := pack.ReadAgents(doc).TestSuite(); suite.HasField {
				labelled = suite.Run
			}
		}
	}
	isUnfit := func(c pack.Written) bool { return isAmong(forbidden, c.Text) || !w.resolves(c.Text) }
	if len(labelled) > 0 && !slices.ContainsFunc(labelled, isUnfit) {
		return textsOf(labelled)
	}
	detected := w.detected().Test
	found := slices.DeleteFunc(slices.Clone(detected), func(text string) bool { return startsWithOne(forbidden, text) })
	stated := slices.DeleteFunc(mentioned, func(c pack.Written) bool { return !c.IsWholeRun() })
	other := slices.IndexFunc(stated, func(c pack.Written) bool {
		return !slices.Contains(found, c.Text) && !isUnfit(c)
	})
	switch {
	case other < 0:
		return found
	case len(found) < len(detected):
		return append(found, stated[other].Text)
	case len(found) > 1, len(found) == 1 && startsWithOne(stated, found[0]):
		return found // one command does not stand for several projects, nor for one that the text gives too
	}
	return []string{stated[other].Text}
}

func textsOf(all []pack.Written) (texts []string) {
	for _, c := range all {
		texts = append(texts, c.Text)
	}
	return texts
}

func isAmong(all []pack.Written, text string) bool {
	return slices.ContainsFunc(all, func(c pack.Written) bool { return plainCommand(c.Text) == plainCommand(text) })
}

// startsWithOne lets `cargo test` cover `cd api && cargo test --workspace`.
func startsWithOne(all []pack.Written, text string) bool {
	return slices.ContainsFunc(all, func(c pack.Written) bool {
		return strings.Contains("&& "+plainCommand(text)+" ", "&& "+plainCommand(c.Text)+" ")
	})
}

// plainCommand spells `npm run test` as `npm test`. Bun is left out, since `bun test` is its own runner.
func plainCommand(text string) string {
	return strings.NewReplacer("npm run ", "npm ", "yarn run ", "yarn ").Replace(text)
}

// resolves reports whether a command would pass lint under Test, without the prose around it.
func (w writer) resolves(text string) bool {
	name := w.project.AgentsPath()
	doc, err := markdown.Parse(source.New(name, "## Commands\n\n- Test: "+pack.CodeSpan(text)+"\n"))
	return err == nil && secret.Redact(text) == text && len(commands.Broken(w.project, doc, []string{name})) == 0
}
