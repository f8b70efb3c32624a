package brief

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/agent/transcript"
	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// Reader is who a brief is for.
type Reader int

const (
	// ForChat is a brief that a person pastes, and then waits for the plan.
	ForChat Reader = iota
	// ForHook is injected beside the person's own request.
	ForHook
	// Unattended is the whole prompt of a run that nobody is watching.
	Unattended
)

// maxGist is the longest that one fact may be in a line that has to stay short.
const maxGist = 300

// HookText is the brief for the run that has the given transcript, or "" if there is nothing to tell it.
func HookText(p *project.Project, asking string) (string, error) {
	if !p.Config.Handoff {
		return "", nil
	}
	r, err := Read(p, asking)
	if err != nil || r.card == nil && r.last.Run == nil && !p.HasPack() {
		return "", err
	}
	return r.Brief(ForHook), nil
}

// Brief is the next agent's opening text, of at most MaxBytes.
func (r *Report) Brief(reader Reader) string {
	if !r.hasWork() {
		return r.briefWithNoTask(reader)
	}
	inCard := r.restIn(r.card.Doc.Path)
	section := func(s pack.Section, lines []string, share int) passage {
		return passage{title: s.Title(r.language), lines: lines, share: share, rest: inCard}
	}
	done := section(pack.DoNotRedo, r.claims(pack.DoNotRedo), 2)
	done.newestLast = true

	// What the person asked after the card may have withdrawn its goal.
	newerRun, olderRun := r.lastRun(), passage{}
	if len(r.last.NewRequests()) == 0 {
		newerRun, olderRun = olderRun, newerRun
	}
	return fit(MaxBytes, slices.Concat([]passage{
		{lines: r.opening(r.task(), r.cardState(), r.packFiles())},
		newerRun,
		r.constraints(),
		section(pack.TaskRules, r.lines(pack.TaskRules), 3),
		section(pack.Goal, r.orUnstated(r.lines(pack.Goal)), 2),
		olderRun,
	}, r.otherSections(), []passage{
		{title: r.stoppedTitle(), lines: append(r.present(), r.ageLines()...)},
		{lines: r.commitLines(), share: 3, rest: r.restInJSON()},
		{lines: r.changedLines(), share: 5, rest: r.restInJSON()},
		{lines: r.atHandoff(), share: 3, rest: inCard},
		section(pack.NextSteps, r.orUnstated(r.claims(pack.NextSteps)), 3),
		section(pack.NeedsHuman, r.lines(pack.NeedsHuman), 1),
		done,
		{title: pack.RuledOut.Label(r.language), lines: r.flagged(r.ruledOut()), share: 2, rest: inCard},
		r.decisions(),
		section(pack.VerifiedFacts, r.claims(pack.VerifiedFacts), 1),
		section(pack.Assumptions, r.lines(pack.Assumptions), 1),
		{
			title: r.say("What was verified and what drifted", "验证结果与漂移"),
			lines: r.verdict(), share: 4, rest: r.restInJSON(),
		},
		r.closing(reader),
	})...)
}

func (r *Report) restIn(file string) string {
	return r.sayf("(The rest is in %s.)", "（其余见 %s。）", code(file))
}

func (r *Report) restInJSON() string {
	return r.say("(`agentpack resume --format json` lists them all.)", "（完整列表见 `agentpack resume --format json`。）")
}

func (r *Report) opening(sentences ...string) []string {
	text := strings.TrimSpace(strings.Join(sentences, r.say(" ", "")))
	return []string{r.say(transcript.BriefTitle, transcript.BriefTitleChinese), "", text}
}

// short makes text fit for a line that is never cut.
func short(text string) string { return clip(display.Line(text), maxGist) }

func (r *Report) task() string {
	switch doing := strings.TrimRight(r.doing(), ".。"); {
	case len(r.last.NewRequests()) > 0:
		return r.say("You are taking over work in progress. What the person asked after the last handoff comes first, "+
			"and overrides the goal where they differ.",
			"你正在接手一项进行中的工作。用户在上次交接之后提出的要求列在最前面，与目标不一致时以它为准。")
	case doing != "":
		return r.sayf("You are taking over work in progress: %s.", "你正在接手一项进行中的工作：%s。", short(doing))
	case len(r.card.Other()) > 0:
		return r.say("You are taking over work in progress, which the card's own sections describe below.",
			"你正在接手一项进行中的工作，详情见下文引用的状态卡各小节。")
	}
	return r.say("You are taking over work in progress whose goal was not written down.",
		"你正在接手一项进行中的工作，它的目标没有写下来。")
}

func (r *Report) cardState() string {
	written := r.say("The last handoff", "上次交接")
	if stamp, ok := r.card.Stamp(); ok {
		by := strings.Trim(r.card.Doc.Slice(stamp.By), "*_")
		if by != "" {
			by = r.say(", by ", "，") + by
		}
		written += r.sayf(" (%s)", "（%s）", short(r.card.Doc.Slice(stamp.Range)+by))
	}
	switch {
	case len(r.Changed) > 0:
		return written + r.say(" is out of date: work went on after it with no new handoff.",
			"已经过时：之后工作还在继续，却没有再交接。")
	case !r.Verified():
		return written + r.say(" could not be confirmed, for the reasons near the end.", "未能得到确认，原因见文末。")
	}
	return written + r.say(" still matches the files.", "与现在的文件一致。")
}

func (r *Report) packFiles() string {
	decisions := short(code(r.project.DecisionsPath()))
	if folder := r.project.DecisionsDir(); r.project.Config.Team && r.project.Kind(folder) == project.Dir {
		decisions += r.say(" and ", " 和 ") + short(code(folder+"/"))
	}
	return r.sayf("The pack is the notes that agents leave each other here (paths from the repository's root): "+
		"the rules in %s, the card that says where the work stood in %s, and the decisions in %s.",
		"交接包是智能体之间留下的记录（路径从仓库根目录算起）：规则在 %s，记录工作进度的状态卡在 %s，决策在 %s。",
		short(code(r.project.AgentsPath())), short(code(r.card.Doc.Path)), decisions)
}

// nested indents lines below a name.
func (r *Report) nested(name string, lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	nested := []string{"- " + name + strings.TrimSpace(r.language.Colon())}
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
			lines = append(lines, "- "+gist(value.Typed()))
		}
	}
	return lines
}

// closing is one paragraph, by which transcript knows where a pasted brief ends.
func (r *Report) closing(reader Reader) passage {
	text := r.say("Restate the plan in five lines: the goal, the progress, the next step, the files you will touch "+
		"and what you will not redo. Then name what this pack lacks.",
		"请用五行复述计划：目标、进度、下一步、要动的文件、不会返工的内容。然后指出这份交接包缺少什么。")
	switch reader {
	case ForChat:
		text += r.say(" Wait for a go-ahead before editing.", "等到确认之后再动手修改。")
	case Unattended:
		text += r.say(" Nobody is there to answer, so carry on with the work.", "现在无人应答，请接着把工作做下去。")
	}
	title := strings.TrimPrefix(r.say(transcript.BriefEnd, transcript.BriefEndChinese), "## ")
	return passage{title: title, lines: []string{text}}
}
