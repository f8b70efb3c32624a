// Package edit writes what `handoff` observed into STATE.md, and appends to the log.
// It works on text alone, and changes no byte outside the lines that it owns and
// the sections that it is told to set.
package edit

import (
	"fmt"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/task/testrun"
)

// Observed is all that one handoff saw or was told.
type Observed struct {
	Now      time.Time
	By       string
	Language pack.Language

	Status      *git.WorkStatus // nil outside git
	Pushed      bool
	Uncommitted int
	Diff        []fingerprint.Change // with paths from the pack's folder
	Work        fingerprint.Sum
	Record      fingerprint.Record
	// Moved means that the work has changed since the card was last written.
	Moved bool

	Run      *Run // nil if no test ran
	Settings []Setting
}

// Run is a test run.
type Run struct {
	testrun.Result
	Command string // on one line
	Ended   time.Time
	Work    fingerprint.Sum // what it ran on
}

// Write returns the card with the observations in it. Required sections that it
// lacks are added, so an empty text becomes a whole card.
func Write(c *pack.Card, o Observed) (*pack.Card, error) {
	e := &editor{Card: c, language: o.Language}
	e.stamp(o.Now, o.By)
	for _, section := range pack.RequiredCardSections() {
		e.section(section)
	}
	if e.err != nil {
		return nil, e.err
	}
	e.workspace(o)
	e.test(o)
	e.settings(o.Settings)
	e.diff(o.Diff)
	for _, section := range e.Missing(pack.RequiredCardSections()) {
		e.setBody(section, e.none())
	}
	// With no space in it, no formatter wraps the comment and no linter asks to.
	comment := o.Record.String() + ";plan:" + pack.PlanOf(e.Card)
	if o.Status != nil && o.Status.Head != "" {
		comment += ";base:" + o.Status.Head[:ShortestCommit]
	}
	e.setOwned(pack.WorkLabel(), fmt.Sprintf("`%s` <!--%s-->", o.Work, comment))
	if e.err == nil && pack.ReadFacts(e.Card).Work != o.Work {
		return nil, fmt.Errorf("%s: a code fence or a comment under Workspace is never closed; close it, and run the command again", c.Doc.Path)
	}
	return e.Card, e.err
}

// stamp renews each stamp where it stands, and gives the title one if there is none.
func (e *editor) stamp(now time.Time, by string) {
	if _, isSection := pack.CardSectionNamed(markdown.Plain(pack.CardTitle(e.language, now, by))); isSection {
		by = strings.NewReplacer("/", " ", "／", " ", "|", " ", "｜", " ").Replace(by) // or a title with "claude/next" is read as Next steps
	}
	whole := pack.CardTitle(e.language, now, by)
	remark := whole[strings.IndexAny(whole, "(（"):]
	title, hasTitle := e.Title()
	text := e.Doc.Slice(title.Range)
	own := max(strings.Index(text, "(updated "), strings.Index(text, "(Updated "), strings.Index(text, "（更新于"))
	closing := strings.LastIndexAny(text, ")）")

	var edits []source.Edit
	switch {
	case own >= 0 && closing > own:
		end := len(text) - len(strings.TrimLeft(text[closing:], ")）"))
		edits = append(edits, source.Edit{Range: source.Range{Start: title.Range.Start + own, End: title.Range.Start + end}, Text: remark})
	case len(e.Stamps) > 0:
	case hasTitle:
		edits = append(edits, source.Insert(title.Range.End, e.language.Pick(" ", "")+remark))
	case e.Doc.FrontMatter.Len() > 0:
		e.insertBlock(e.endOfText(e.Doc.FrontMatter.End), "# "+whole)
		return
	case e.Doc.Content() == "":
		edits = append(edits, source.Insert(e.Doc.Start(), "# "+whole+"\n"))
	default:
		edits = append(edits, source.Insert(e.Doc.Start(), "# "+whole+"\n\n"))
	}
	for _, stamp := range e.Stamps {
		switch {
		case stamp.Place == pack.InTitle && own >= 0 && closing > own:
		case stamp.Place == pack.InFrontMatter:
			edits = append(edits, source.Edit{Range: stamp.Range, Text: now.Format(time.RFC3339)})
		default:
			edits = append(edits, source.Edit{Range: stamp.Range, Text: pack.FormatTime(now)})
			if name := strings.Fields(e.Doc.Slice(stamp.By)); len(name) == 1 && by != "" { // more than a word may be a remark
				end := stamp.By.Start + len(strings.TrimRight(name[0], "*_"))
				edits = append(edits, source.Edit{Range: source.Range{Start: stamp.By.Start, End: end}, Text: pack.Inert(by)})
			}
		}
	}
	e.apply(edits...)
}

// ShortestCommit is the fewest digits by which git names a commit.
const ShortestCommit = 7

func (e *editor) workspace(o Observed) {
	pick := e.language.Pick
	switch {
	case o.Status == nil:
		e.setFact(pack.Branch, pick("none (not a git repository)", "无（不是 git 仓库）"))
	case o.Status.Branch == "":
		e.setFact(pack.Branch, pick("none (detached HEAD)", "无（HEAD 已分离）"))
	default:
		e.setCode(pack.Branch, o.Status.Branch)
	}
	commit, pushed, uncommitted := pick("none", "无"), pick("no", "否"), pick("none", "无")
	if o.Status != nil && o.Status.Head != "" {
		commit = "`" + git.ShortID(o.Status.Head) + "`"
	}
	if o.Pushed {
		pushed = pick("yes", "是")
	} else if o.Status != nil && o.Status.Ahead > 0 {
		pushed += pick(" ("+display.Count(o.Status.Ahead, "commit")+" to push)", fmt.Sprintf("（%d 个提交待推送）", o.Status.Ahead))
	}
	if o.Uncommitted > 0 {
		uncommitted = pick(display.Count(o.Uncommitted, "file"), fmt.Sprintf("%d 个文件", o.Uncommitted))
	}
	e.setFact(pack.BaseCommit, commit)
	e.setFact(pack.Pushed, pushed)
	e.setFact(pack.Uncommitted, uncommitted)
}

func (e *editor) test(o Observed) {
	if o.Run != nil && o.Run.Outcome == testrun.Passed {
		e.dropNoTestYet()
		e.setCode(pack.Command, o.Run.Command)
		e.setCode(pack.Directory, ".")
		e.setFact(pack.Result, o.Run.Describe(e.language))
		e.setFact(pack.Time, pack.FormatTime(o.Run.Ended))
		e.setOwned(pack.TestedLabel(), "`"+o.Run.Work.String()+"`")
		e.removeOwned(pack.AttemptLabel())
		return
	}
	if blocks := e.content(e.section(pack.LastTest)); len(blocks) == 0 || len(blocks) == 1 && e.isVacant(blocks[0]) && o.Run != nil {
		e.setBody(pack.LastTest, e.language.Pick("No test has passed yet.", "还没有测试通过。"))
	}
	if _, hasPass := e.TestCommand(); hasPass && o.Moved && pack.ReadFacts(e.Card).Tested == "" {
		e.setOwned(pack.TestedLabel(), "`"+pack.EarlierWork+"`")
	}
	if o.Run != nil {
		e.setOwned(pack.AttemptLabel(), e.attempt(o.Run))
	}
}

// dropNoTestYet removes the sentence that a pass makes false, unless a person added a reason to it.
func (e *editor) dropNoTestYet() {
	blocks := e.content(e.section(pack.LastTest))
	if _, hasCommand := e.Field(pack.Command); hasCommand || len(blocks) == 0 || e.hasChildren(blocks[0]) {
		return
	}
	text := strings.TrimRight(e.Doc.PlainText(blocks[0]), ".。")
	if e.isVacant(blocks[0]) || e.NoTestYet() && blocks[0].Kind == markdown.Paragraph && (pack.IsTestPrompt(text) || !strings.ContainsAny(text, ".,;:(\n。，；：（")) {
		e.apply(e.removal(blocks[0].Range))
	}
}

// The attempt's line stays short: it is read on every turn until the tests pass.
const maxNameLength = 100

// FailureName is a failed test's name as the card keeps it.
func FailureName(name string) string { return display.Shorten(display.Line(name), maxNameLength) }

func (e *editor) attempt(run *Run) string {
	pick := e.language.Pick
	text := pack.CodeSpan(run.Command) + " " + run.Describe(e.language) + pick(", at ", "，") + pack.FormatTime(run.Ended)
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
