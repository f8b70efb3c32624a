package guard

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/secret"
)

// holdBack refuses a call once if AGENTS.md forbids what it does. It goes through the
// second time, because a person may have asked for it, and a hook cannot know.
func (g *guard) holdBack() Verdict {
	var text strings.Builder
	for _, r := range g.risks() {
		if rule := g.ruleAgainst(r.kind); rule != "" && g.firstTime(r.what) && text.Len() < maxQuoted {
			fmt.Fprintf(&text, "%s is held back, since AGENTS.md says: \"%s\"\n", printable(r.what), printable(rule))
			if r.losesFiles {
				text.WriteString(g.keepWork(r))
			}
		}
	}
	if text.Len() == 0 {
		return Verdict{}
	}
	return refuse("%sIf a person has asked for exactly this, make the same call again and it will go through. "+
		"If not, do without it, or ask.", text.String())
}

// risks are the call's, as far as there is something to lose or to see.
func (g *guard) risks() []risk {
	risks := g.losses()
	for _, r := range g.action.risks {
		if r.kind != discard {
			risks = append(risks, r)
		}
	}
	for _, file := range g.action.shown {
		if g.holdsSecret(file) {
			risks = append(risks, risk{kind: readSecret, what: "reading " + cmp.Or(nameIn(g.project, file), file)})
		}
	}
	return risks
}

// holdsSecret goes by a file's name. Projects commit files such as .npmrc on purpose,
// so one that git tracks must also hold a credential.
func (g *guard) holdsSecret(file string) bool {
	if !secret.IsFileName(filepath.ToSlash(file)) || !exists(file) || isFolder(file) {
		return false
	}
	name := nameIn(g.project, file)
	tree, err := g.project.Tree()
	if g.failed(err) {
		return true
	}
	if listed, ok := tree.File(name); !ok || listed.Mode == "" {
		return true
	}
	read, err := g.project.Read(name)
	return err != nil || secret.Redact(read.Text) != read.Text
}

// ruleAgainst finds the line of AGENTS.md that forbids a kind of thing, or "".
func (g *guard) ruleAgainst(kind riskKind) string {
	topic := [...]string{
		forcePush:  "force-push|force push|--force|push -f|强推|强制推送",
		discard:    "hard-reset|hard reset|--hard|work away|away work|discard|git clean|destructive|硬重置|丢弃",
		readSecret: "secret|credential|.env|密钥|凭据|凭证",
		publish:    "deploy|publish|部署|发布",
	}[kind]
	doc, err := g.project.Markdown(g.project.AgentsPath())
	if project.IsAbsent(err) || g.failed(err) {
		return ""
	}
	outline := pack.ReadAgents(doc)
	for _, block := range doc.Blocks {
		if block.Kind != markdown.Paragraph {
			continue
		}
		var lines []string
		for _, line := range block.Lines {
			lines = append(lines, strings.TrimSpace(doc.Slice(line)))
		}
		text := strings.Join(lines, " ")
		part, _ := outline.At(block.Range.Start)
		forbids := part.Section == pack.Forbidden ||
			mentions(text, "never|do not|don't|don’t|must not|不要|不得|不许|禁止|严禁")
		allowsReading := kind == readSecret && onlyAboutCommitting(text)
		if forbids && mentions(text, topic) && !allowsReading {
			return text
		}
	}
	return ""
}

// onlyAboutCommitting spots "never commit secrets", which does not forbid reading them.
func onlyAboutCommitting(rule string) bool {
	return mentions(rule, "commit|提交") && !mentions(rule, "read|print|读|打印")
}

func mentions(text, phrases string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(strings.Split(phrases, "|"), func(p string) bool { return strings.Contains(text, p) })
}
