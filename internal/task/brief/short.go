package brief

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
)

// Short is the four-line card: doing, stopped at, next, do not redo. What the last run adds comes first in each.
func (r *Report) Short() string {
	s, unstated, nothing := r.Summary(), r.say("not stated", "未写明"), r.say("nothing listed", "无")
	if r.hasWork() && len(r.card.Other()) > 0 { // the card may say it in words of its own
		unstated = r.sayf("see %s", "见 %s", short(code(r.card.Doc.Path)))
		nothing = unstated
	}
	if !r.hasWork() {
		s.Doing = r.say("no task is open", "没有进行中的任务")
		if elsewhere := r.gists(r.elsewhereLines()); elsewhere != "" {
			s.Next = r.say("open on other branches: ", "其他分支上有：") + display.Line(elsewhere)
		}
	}
	if run := r.last.Run; run != nil {
		goal, next, blocker := r.last.Plan(r.language)
		if len(r.last.NewRequests()) > 0 {
			s.Doing = r.sayf("%s (asked after the card, which says: %s)", "%s（状态卡之后的要求；状态卡写的是：%s）",
				goal, cmp.Or(s.Doing, unstated))
		}
		if len(next) > 0 {
			s.Next = next[0]
		}
		said := []string{r.ending(run), blocker, s.StoppedAt}
		s.StoppedAt = r.clauses(slices.DeleteFunc(said, func(text string) bool { return text == "" }))
	}
	return r.sayf("Doing: %s\nStopped at: %s\nNext: %s\nDo not redo: %s\n", "正在做：%s\n停在：%s\n下一步：%s\n别返工：%s\n",
		cmp.Or(s.Doing, unstated), cmp.Or(s.StoppedAt, unstated), cmp.Or(s.Next, unstated),
		cmp.Or(s.DoNotRedo, nothing))
}

// shortened counts characters, where short counts bytes for the sake of the brief's limit.
func shortened(text string) string { return display.Shorten(display.Line(text), maxGist) }

func (r *Report) doing() string {
	if value, ok := r.card.Field(pack.Doing); ok && !isVacant(r.card.Doc, value.Range) {
		return gist(value.Typed())
	}
	notDoing, _ := r.card.Field(pack.NotDoing)
	lines := r.lines(pack.Goal, notDoing)
	if i := slices.IndexFunc(lines, isSubheading); i > 0 { // such as "Out of scope"
		lines = lines[:i]
	}
	return cmp.Or(r.gists(lines), r.card.Goal())
}

// newest joins the last lines that fit one short line, since items are added at the end.
func (r *Report) newest(lines []string) string {
	var kept []string
	room := maxGist
	for _, line := range slices.Backward(lines) {
		item := shortened(gist(line))
		if room -= utf8.RuneCountInString(item + "; "); room < 0 && len(kept) > 0 {
			kept = append(kept, ellipsis)
			break
		}
		kept = append(kept, item)
	}
	slices.Reverse(kept)
	return r.clauses(kept)
}

// next is the first step that is not ticked off.
func (r *Report) next() string {
	for _, line := range append(r.claims(pack.NextSteps), r.otherNextSteps()...) {
		if step := gist(line); !isSubheading(line) && !strings.HasPrefix(strings.ToLower(step), "[x] ") {
			return step
		}
	}
	return ""
}

// stoppedAt leads with whatever the reader most needs to know.
func (r *Report) stoppedAt() string {
	var said []string
	if !r.Verified() {
		said = append(said, r.say("not verified. ", "未通过验证。")+strings.TrimRight(r.Drift[0].Message, ".。"))
	}
	if blockers := r.gists(r.blockers()); blockers != "" {
		said = append(said, blockers)
	}
	written, hasPass := r.card.TestCommand()
	switch {
	case r.Rerun != nil:
		said = append(said, r.sayf("just now %s: %s", "刚才 %s：%s", code(r.Rerun.Command), r.Rerun.Describe(r.language)))
	case r.facts.Attempt != nil:
		said = append(said, r.facts.Attempt.Text)
	case !hasPass && len(r.card.Other()) > 0: // its own words may tell of one
	case !hasPass:
		said = append(said, r.say("no passing test is on record", "没有测试通过的记录"))
	case r.ranOnOtherCode():
		said = append(said, r.sayf("%s last passed on other code", "%s 上次通过是在别的代码上", code(written.Text)))
	default:
		said = append(said, r.sayf("%s passed", "%s 已通过", code(written.Text)))
	}
	if r.Verified() {
		said = append([]string{r.say("card verified", "状态卡已验证")}, said...)
		var listed []string
		for _, line := range pack.ReadDiff(r.card) {
			listed = append(listed, r.project.FromPack(line.Path))
		}
		if len(listed) > 0 {
			said = append(said, r.sayf("changes in %s", "改动在 %s", r.someCode(listed)))
		}
	}
	return r.clauses(said)
}

// gists joins quoted lines into one.
func (r *Report) gists(lines []string) string {
	for i, line := range lines {
		lines[i] = gist(line)
	}
	return r.clauses(lines)
}
