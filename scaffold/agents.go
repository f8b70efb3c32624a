package scaffold

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// agents completes AGENTS.md, and reports whether there will be one to point at.
func (p *planner) agents() bool {
	file, ok := p.open(p.project.AgentsPath())
	if !ok {
		return false
	}
	doc, err := markdown.Parse(file.File)
	if err != nil {
		p.refuse(err)
		return true
	}
	outline := pack.ReadAgents(doc)
	var opening []addition
	if file.IsBlank() {
		opening = []addition{{offset: len(file.Text), text: p.opening()}}
	}
	added := p.withinBudget(file, opening, p.lacking(file, outline))
	if len(added) == 0 {
		return file.exists
	}
	text := withAdditions(file.File, slices.Concat(opening, added)...)
	if p.isSwallowed(file, text, added) {
		p.refuse(p.errorf("%s: it ends inside a code fence, a comment or an HTML block, "+
			"which would swallow new sections; close that and run init again",
			"%s：文件结尾的代码块、注释或 HTML 块没有闭合，会吞掉新的章节；请闭合后再运行 init", file.Path))
		return true
	}
	summary := p.language.Pick("added ", "添加了") + p.namesOf(added)
	if !file.exists {
		summary = p.language.Pick("the rules for every agent", "给所有智能体的规则")
	}
	p.write(file, text, summary)
	if len(outline.TestSuite().Run) == 0 {
		p.noteBans()
	}
	return true
}

func (p *planner) opening() string {
	title := "# " + p.prose("title")
	if _, ok := p.claudeText(); ok {
		return paragraphs(title, p.prose("claude line"))
	}
	return title
}

// lacking lists what AGENTS.md needs and does not have under any name.
func (p *planner) lacking(file target, outline pack.Outline) []addition {
	wanted := pack.AgentsSections()
	if !p.project.Config.Handoff {
		if !file.IsBlank() {
			return nil
		}
		wanted = slices.DeleteFunc(wanted, func(s pack.Section) bool {
			return s == pack.StartHere || s == pack.BeforeYouStop
		})
	}
	missing := outline.Missing(wanted)
	var additions []addition
	for _, section := range wanted {
		part, _ := outline.Find(section)
		if slices.Contains(missing, section) {
			additions = append(additions, p.section(outline, section))
			continue
		}
		for _, added := range p.lackingIn(outline, part) {
			additions = append(additions, p.outsideGenerated(outline.Doc, section, added))
		}
	}
	return additions
}

// lackingIn lists what a section that has text still needs.
func (p *planner) lackingIn(outline pack.Outline, part pack.Part) (additions []addition) {
	doc, card, pick := outline.Doc, p.project.Config.State.Path, p.language.Pick
	if part.Section == pack.StartHere && !agent.NamesFile(doc.Text, path.Base(card)) {
		name := fmt.Sprintf(pick("a line that names %s", "指向 %s 的一行"), card)
		additions = append(additions, addition{name, part.Body.Start, p.prose("state line")})
	}
	lacksTasksDir := p.project.Config.Team && !strings.Contains(doc.Text, p.inPack(p.project.TasksDir())+"/")
	if part.Section == pack.StartHere && lacksTasksDir {
		name := pick("where a branch's card is", "分支状态卡的位置")
		additions = append(additions, addition{name, part.Body.Start, p.prose("team")})
	}
	if part.Section == pack.Commands && p.needsTestLine(outline, part) {
		firstLine := doc.LineAt(doc.Trim(part.Body).Start)
		text := strings.Join(p.commandLines(pack.TestCommand), "\n")
		additions = append(additions, addition{pick("a test command", "测试命令"), max(firstLine.Start, part.Body.Start), text})
	}
	return additions
}

func (p *planner) needsTestLine(outline pack.Outline, commands pack.Part) bool {
	found := p.commands(pack.TestCommand)
	if len(found) == 0 || len(outline.TestSuite().Run) > 0 {
		return false
	}
	if value, ok := outline.Fields(commands).Get(pack.TestCommand); ok && pack.IsNone(value.Text()) {
		p.notef("%s:%d has no test command, and init changes no line; write %s there",
			"%s:%d 没有测试命令，而 init 不改动已有的行；请在那里写上 %s",
			outline.Doc.Path, outline.Doc.LineNumber(value.Label.Start), pack.CodeSpan(found[0]))
		return false
	}
	return true
}

// withinBudget keeps each addition, in turn, that leaves every chain whole.
func (p *planner) withinBudget(file target, opening, wanted []addition) []addition {
	var kept, dropped []addition
	crowded := ""
	for _, next := range wanted {
		if dir := p.overBudget(file, withAdditions(file.File, slices.Concat(opening, kept, []addition{next})...)); dir != "" {
			dropped, crowded = append(dropped, next), dir
		} else {
			kept = append(kept, next)
		}
	}
	if len(dropped) > 0 {
		p.notef("%s has no room for %s: Codex would pass its budget of 32,768 bytes and cut the text; "+
			"`agentpack context %s` shows what to shorten before you run init again",
			"%s 放不下%s：会超出 Codex 的 32,768 字节上限而被截断；先用 `agentpack context %s` 看看该精简什么，再运行 init",
			p.project.AgentsPath(), p.namesOf(dropped), crowded)
		if crowded != p.project.PackDir {
			p.notef("if the instructions in %s are not about this repository, list that folder under exclude in %s",
				"如果 %s 里的说明与本仓库无关，请在 %s 的 exclude 中列出该目录", crowded, p.project.ConfigPath())
		}
	}
	return kept
}

// overBudget returns a folder in which Codex would load the new text and run out of room.
func (p *planner) overBudget(file target, text string) string {
	preview := p.preview(file, text)
	names, _ := preview.Instructions() // the tree was listed without an error
	for _, name := range append([]string{p.project.AgentsPath()}, names...) {
		if base := path.Base(name); base != project.AgentsFile && base != project.OverrideFile {
			continue
		}
		if chain := agent.Chain(preview, path.Dir(name)); chain.Has(file.Path) && chain.Lost() > 0 {
			return path.Dir(name)
		}
	}
	return ""
}

// isSwallowed reports whether text added at the end failed to become headings.
func (p *planner) isSwallowed(file target, text string, added []addition) bool {
	if !slices.ContainsFunc(added, func(a addition) bool { return strings.HasPrefix(a.text, "#") }) {
		return false
	}
	doc, err := p.preview(file, text).Markdown(file.Path)
	return err != nil || len(doc.Headings) == 0 || !slices.ContainsFunc(added, func(a addition) bool {
		return a.offset == len(file.Text) && strings.Contains(a.text, "# "+doc.Headings[len(doc.Headings)-1].Text+"\n")
	})
}

func (p *planner) namesOf(additions []addition) string {
	var names []string
	for _, added := range additions {
		names = append(names, added.name)
	}
	return strings.Join(names, p.language.Pick(", ", "、"))
}
