package edit

import (
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
)

// test records a run. toldElsewhere means that the card's other text may tell of a pass.
func (e *editor) test(u Update, toldElsewhere bool) {
	if u.Run != nil && u.Run.Passed {
		e.dropNoTestYet()
		e.setCode(pack.Command, u.Run.Command)
		e.setCode(pack.Directory, ".")
		e.setFact(pack.Result, u.Run.Result)
		e.setFact(pack.Time, pack.FormatTime(u.Run.Ended))
		e.setOwned(pack.TestedLabel(), "`"+u.Run.Work.String()+"`")
		e.removeOwned(pack.AttemptLabel())
		return
	}
	switch blocks := e.content(e.section(pack.LastTest)); {
	case toldElsewhere:
		e.setBody(pack.LastTest, e.language.Pick("No test has been recorded here yet.", "尚未在此记录测试。"))
	case len(blocks) == 0, len(blocks) == 1 && e.isVacant(blocks[0]) && u.Run != nil:
		e.setBody(pack.LastTest, e.language.Pick("No test has passed yet.", "还没有测试通过。"))
	}
	_, hasPass := e.TestCommand()
	switch wasSeen := pack.ReadFacts(e.Card).Tested != ""; {
	case wasSeen && u.Tested != 0:
		e.setOwned(pack.TestedLabel(), "`"+u.Tested.String()+"`")
	case !wasSeen && hasPass && u.Moved:
		e.setOwned(pack.TestedLabel(), "`"+pack.EarlierWork+"`")
	}
	if u.Run != nil {
		e.setOwned(pack.AttemptLabel(), e.attempt(u.Run))
	}
}

// dropNoTestYet removes the sentence that a pass makes false, unless a person added a reason to it.
func (e *editor) dropNoTestYet() {
	blocks := e.content(e.section(pack.LastTest))
	if _, hasCommand := e.Field(pack.Command); hasCommand || len(blocks) == 0 || e.hasChildren(blocks[0]) {
		return
	}
	first := blocks[0]
	hasReason := strings.ContainsAny(strings.TrimRight(e.Doc.PlainText(first), ".。"), ".,;:(\n。，；：（")
	if e.isVacant(first) || e.NoTestYet() && first.Kind == markdown.Paragraph && !hasReason {
		e.apply(e.removal(first.Range))
	}
}

// maxNameLength keeps the attempt's line short: it is read on every turn until the tests pass.
const maxNameLength = 100

// FailureName is a failed test's name as the card keeps it.
func FailureName(name string) string { return display.Shorten(display.Line(name), maxNameLength) }

func (e *editor) attempt(run *Run) string {
	pick := e.language.Pick
	text := pack.CodeSpan(run.Command) + " " + run.Result + pick(", at ", "，时间是 ") + pack.FormatTime(run.Ended)
	var names []string
	for _, name := range run.Failures[:min(len(run.Failures), pack.MaxFailures)] {
		if name = FailureName(name); !pack.IsToken(name) {
			names = append(names, pack.CodeSpan(name))
		}
	}
	if len(names) > 0 {
		text += pick("; failing ", "；失败的有 ") + strings.Join(names, pick(", ", "、"))
	}
	return text + pick("; fingerprint `", "；指纹 `") + run.Work.String() + "`"
}
