package brief

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
)

// Reader is who a brief is for.
type Reader int

const (
	// ForChat is a brief that a person pastes, and then waits for the plan.
	ForChat Reader = iota
	// ForHook is injected into a session that may have no person watching.
	ForHook
)

// maxGist is the longest that one fact may be in a line that has to stay short.
const maxGist = 300

// Brief is the next agent's opening text, of at most MaxBytes.
func (r *Report) Brief(reader Reader) string {
	title := func(section pack.Section) string { return section.Title(r.card.Language) }
	more := func(name string) string { return r.sayf("(The rest is in %s.)", "（其余见 %s。）", code(name)) }
	inCard := more(r.card.Doc.Path)
	inJSON := r.sayf("(`agentpack resume --format json` lists them all.)", "（完整列表见 `agentpack resume --format json`。）")
	orUnstated := func(lines []string) []string {
		if len(lines) == 0 {
			return []string{r.sayf("The card does not say.", "状态卡没有写。")}
		}
		return lines
	}

	passages := []passage{
		{lines: r.orientation()},
		{title(pack.HardConstraints), r.constraints(), more(r.project.AgentsPath()), 2},
		{title(pack.TaskRules), r.lines(pack.TaskRules), inCard, 3},
		{title(pack.Goal), orUnstated(r.lines(pack.Goal)), inCard, 2},
		{title: r.stoppedTitle(), lines: r.present()},
		{"", r.commitLines(), inJSON, 3},
		{"", r.changedLines(), inJSON, 5},
		{"", r.atHandoff(), inCard, 3},
		{title(pack.NextSteps), orUnstated(r.claims(pack.NextSteps)), inCard, 3},
		{title(pack.NeedsHuman), r.lines(pack.NeedsHuman), inCard, 1},
		{title(pack.DoNotRedo), r.claims(pack.DoNotRedo), inCard, 2},
		{pack.RuledOut.Label(r.card.Language), r.flagged(r.ruledOut()), inCard, 2},
		{r.sayf("Decisions in force", "现行决策"), r.decisions(), r.sayf("(`agentpack decisions` lists the older ones.)", "（更早的决策见 `agentpack decisions`。）"), 2},
		{title(pack.VerifiedFacts), r.claims(pack.VerifiedFacts), inCard, 1},
		{title(pack.Assumptions), r.lines(pack.Assumptions), inCard, 1},
		{r.sayf("What was verified and what drifted", "验证结果与漂移"), r.verdict(), inJSON, 4},
		{title: r.sayf("Before you edit", "动手之前"), lines: r.request(reader)},
	}
	return fit(slices.DeleteFunc(passages, func(p passage) bool { return len(p.lines) == 0 }))
}

// orientation is three sentences: what the task is, whether the card holds, and where the pack lies.
func (r *Report) orientation() []string {
	short := func(text string) string { return clip(display.Line(text), maxGist) }
	task := r.sayf("You are taking over work in progress whose goal was not written down.", "你正在接手一项进行中的工作，它的目标没有写下来。")
	if doing := r.doing(); doing != "" {
		task = r.sayf("You are taking over work in progress: %s.", "你正在接手一项进行中的工作：%s。", short(strings.TrimRight(doing, ".。")))
	}
	written := r.sayf("The last handoff", "上次交接")
	if stamp, ok := r.card.Stamp(); ok {
		by := strings.Trim(r.card.Doc.Slice(stamp.By), "*_")
		if by != "" {
			by = r.sayf(", by ", "，") + by
		}
		written += r.sayf(" (%s)", "（%s）", short(r.card.Doc.Slice(stamp.Range)+by))
	}
	state := r.sayf(" still matches the files.", "与现在的文件一致。")
	switch {
	case len(r.Changed) > 0:
		state = r.sayf(" is out of date: work went on after it with no new handoff.", "已经过时：之后工作还在继续，却没有再交接。")
	case !r.Verified():
		state = r.sayf(" could not be confirmed, for the reasons near the end.", "未能得到确认，原因见文末。")
	}
	files := r.sayf("The pack is the notes that agents leave each other here (paths from the repository's root): the rules in %s, the card that says where the work stood in %s, and the decisions in %s.",
		"交接包是智能体之间留下的记录（路径从仓库根目录算起）：规则在 %s，记录工作进度的状态卡在 %s，决策在 %s。",
		short(code(r.project.AgentsPath())), short(code(r.project.StatePath())), short(code(r.project.DecisionsPath())))
	return []string{r.sayf("# Handoff brief", "# 交接简报"), "", strings.Join([]string{task, written + state, files}, r.sayf(" ", ""))}
}

func (r *Report) constraints() []string {
	doc, err := r.project.Markdown(r.project.AgentsPath())
	if err != nil || doc.Garbled() {
		return []string{r.sayf("%s is absent or unreadable, so they are not known.", "%s 不存在或无法读取，因此无从得知。", code(r.project.AgentsPath()))}
	}
	outline := pack.ReadAgents(doc)
	part, _ := outline.Find(pack.HardConstraints)
	forbidden, _ := outline.Find(pack.Forbidden)
	return append(sectionLines(outline, part), r.nested(pack.Forbidden.Title(r.card.Language), sectionLines(outline, forbidden))...)
}

// nested indents lines below a name.
func (r *Report) nested(name string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	nested := []string{"- " + name + strings.TrimSpace(r.card.Language.Colon())}
	for _, line := range lines {
		nested = append(nested, "  "+line)
	}
	return nested
}

func (r *Report) ruledOut() []string {
	var lines []string
	part, _ := r.card.Find(pack.Blockers)
	for _, value := range r.card.Fields(part) {
		if value.Field == pack.RuledOut && !isVacant(r.card.Doc, value.Range) {
			lines = append(lines, "- "+gist(quote(r.card.Doc, value.Range)))
		}
	}
	return lines
}

// decisions lists the newest first, so that a cut drops the oldest.
func (r *Report) decisions() []string {
	catalog, err := pack.LoadDecisions(r.project)
	if err != nil {
		return []string{r.sayf("The log could not be read: %v", "决策日志无法读取：%v", err)}
	}
	entries := catalog.InForce()
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b *pack.Entry) int { return strings.Compare(b.Date.Date, a.Date.Date) })
	var lines []string
	for _, entry := range entries[:min(len(entries), MaxBytes/len("- 2027-01-02 Title"))] {
		var said []string
		for _, field := range []pack.Field{pack.Choice, pack.Rejected, pack.Reason} {
			if value, ok := entry.Fields.Get(field); ok {
				said = append(said, strings.ToLower(field.Label(r.card.Language))+r.card.Language.Colon()+display.Shorten(quote(entry.Doc, value.Range), maxGist/2))
			}
		}
		line := "- " + display.Shorten(entry.Name(), maxGist)
		if len(said) > 0 {
			line += r.sayf(" (%s)", "（%s）", strings.Join(said, r.sayf("; ", "；")))
		}
		lines = append(lines, line)
	}
	return lines
}

func (r *Report) request(reader Reader) []string {
	text := r.sayf("Restate the plan in five lines: the goal, the progress, the next step, the files you will touch and what you will not redo. Then name what this pack lacks.",
		"请用五行复述计划：目标、进度、下一步、要动的文件、不会返工的内容。然后指出这份交接包缺少什么。")
	if reader == ForChat {
		text += r.sayf(" Wait for a go-ahead before editing.", "等到确认之后再动手修改。")
	}
	return []string{text}
}
