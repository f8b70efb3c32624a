package scaffold

import (
	"fmt"
	"slices"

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
	var labelled, stated []pack.Written
	for _, outline := range w.instructions() {
		stated = append(stated, outline.Mentions()...)
		if suite := outline.TestSuite(); suite.HasField {
			labelled = suite.Run
		}
	}
	isUnfit := func(c pack.Written) bool { return w.banOn(c.Text) != "" || !w.resolves(c.Text) }
	if len(labelled) > 0 && !slices.ContainsFunc(labelled, isUnfit) {
		return textsOf(labelled)
	}
	detected := w.detected().Test
	found := slices.DeleteFunc(slices.Clone(detected), func(text string) bool { return w.banOn(text) != "" })
	stated = slices.DeleteFunc(stated, func(c pack.Written) bool { return !c.IsWholeRun() })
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

func startsWithOne(all []pack.Written, text string) bool {
	return slices.ContainsFunc(all, func(c pack.Written) bool { return pack.StartsWith(text, c.Text) })
}

func (w writer) instructions() (all []pack.Outline) {
	for _, name := range []string{w.project.AgentsPath(), w.project.FromPack(project.ClaudeFile)} {
		if doc, err := w.project.Markdown(name); err == nil {
			all = append(all, pack.ReadAgents(doc))
		}
	}
	return all
}

// banOn returns the file and line that forbid a command, or "".
func (w writer) banOn(text string) string {
	all := w.instructions()
	isGiven := slices.ContainsFunc(all, func(o pack.Outline) bool {
		return slices.ContainsFunc(o.Mentions(), func(c pack.Written) bool { return c.Text == text })
	})
	for _, outline := range all {
		for _, ban := range outline.Bans() {
			if ban.Covers(text, isGiven) {
				return fmt.Sprintf("%s:%d", outline.Doc.Path, ban.Line)
			}
		}
	}
	return ""
}

// noteBans says why a detected command is not under Test.
func (p *planner) noteBans() {
	for _, text := range p.detected().Test {
		if place := p.banOn(text); place != "" {
			p.notef("%s seems to forbid %s, so init leaves it out; if it is safe to run, write it under Test",
				"%s 似乎禁止运行 %s，因此 init 没有写入；如果可以运行，请把它写为测试命令", place, pack.CodeSpan(text))
		}
	}
}

// resolves reports whether a command would pass lint under Test, without the prose around it.
func (w writer) resolves(text string) bool {
	name := w.project.AgentsPath()
	doc, err := markdown.Parse(source.New(name, "## Commands\n\n- Test: "+pack.CodeSpan(text)+"\n"))
	return err == nil && secret.Redact(text) == text && len(commands.Broken(w.project, doc, []string{name})) == 0
}
