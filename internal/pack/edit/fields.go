package edit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// setFact writes a field that the tool owns. Only the value's first line is the
// tool's: what a person wrote below it stays.
func (e *editor) setFact(field pack.Field, text string) {
	value, ok := e.Field(field)
	// A near label, as in "Base: main", is a person's own line, so the fact gets another.
	isPersonsLine := !value.Exact && (field == pack.BaseCommit || field == pack.Pushed)
	if !ok || isPersonsLine {
		e.addField(field, text)
		return
	}
	end := e.Doc.LineAt(value.Range.Start).End
	if block := e.Doc.BlockAt(value.Range.Start); block != markdown.None && e.Doc.Blocks[block].Kind == markdown.Code {
		end = e.Doc.Blocks[block].Range.End
	}
	for _, span := range e.Doc.SpansIn(source.Range{Start: value.Range.Start, End: end}) {
		end = max(end, span.Outer.End) // a span that a formatter wrapped
	}
	old := e.Doc.Text[value.Range.Start:max(value.Range.Start, min(value.Range.End, end))]
	isLiteral := field == pack.Command || field == pack.Directory || field == pack.Time ||
		field == pack.Branch && !strings.Contains(old, " ")
	if !isLiteral && hasRemark(old) {
		e.onRequest(func() { e.setValue(value, end, text) })
	} else {
		e.setValue(value, end, text)
	}
}

// hasRemark reports whether a fact has words that the tool does not write there. Those are saved before they go.
func hasRemark(fact string) bool {
	const ours = "passed failed skipped exit status counted by package not run and more " +
		"none a git repository detached HEAD yes no commit commits to push file files " +
		"通过 失败 跳过 退出码 按包计 未运行 另有 条 无 不是 仓库 已分离 是 否 个提交待推送 个文件"
	for i, part := range strings.Split(fact, "`") {
		words := strings.FieldsFunc(part, func(r rune) bool { return !unicode.IsLetter(r) })
		isRemark := func(word string) bool { return !shell.InList(ours, word) }
		if inCode := i%2 == 1; !inCode && slices.ContainsFunc(words, isRemark) {
			return true
		}
	}
	return false
}

// setCode is setFact for a command or a name. A value that already gives it is
// left alone, with any remark beside it.
func (e *editor) setCode(field pack.Field, code string) {
	if value, ok := e.Field(field); ok {
		if written := value.Commands(); len(written) == 1 && written[0].Text == code {
			return
		}
	}
	e.setFact(field, pack.CodeSpan(code))
}

// setProse writes a field that a person asked for, in place of all that it said.
func (e *editor) setProse(field pack.Field, text string) {
	if value, ok := e.Field(field); ok {
		e.setValue(value, value.Range.End, text)
	} else {
		e.addField(field, text)
	}
}

// setValue replaces a value up to end, or up to a comment on its line.
func (e *editor) setValue(value pack.Value, end int, text string) {
	r := source.Range{Start: value.Range.Start, End: min(value.Range.End, end)}
	for _, comment := range e.Doc.Comments {
		if r.Contains(comment.Start) {
			r = e.Doc.Trim(source.Range{Start: r.Start, End: comment.Start})
		}
	}
	switch holder := e.Doc.Blocks[e.Doc.BlockAt(value.Label.Start)]; {
	case holder.Kind == markdown.TableRow:
		e.replace(r, strings.ReplaceAll(text, "|", `\|`))
	case holder.Kind == markdown.HeadingLine && r.Len() == 0:
		e.insertBlock(holder.Range.End, text)
	case holder.Kind == markdown.HeadingLine:
		e.replace(r, text)
	case strings.HasSuffix(e.Doc.Slice(value.Label), "："):
		e.replace(source.Range{Start: value.Label.End, End: r.End}, text)
	default:
		e.replace(source.Range{Start: value.Label.End, End: r.End}, " "+text)
	}
}

// addField puts a new field in its usual place among those that are there.
func (e *editor) addField(field pack.Field, text string) {
	section := field.Section()
	line := field.Label(e.language) + e.language.Colon() + text
	var earlier, later []markdown.Block
	for _, value := range e.Fields(e.section(section)) {
		switch block := e.Doc.Blocks[e.Doc.BlockAt(value.Label.Start)]; {
		case block.Item == markdown.None || block.Quoted || e.outermost(block.Item).Start != block.Range.Start:
		case value.Field <= field:
			earlier = append(earlier, block)
		default:
			later = append(later, block)
		}
	}
	switch {
	case len(earlier) > 0:
		e.addAfter(earlier[len(earlier)-1], line)
	case len(later) > 0:
		first := later[0]
		marker := e.Doc.Text[first.Range.Start:first.Lines[0].Start]
		e.apply(source.Insert(first.Range.Start, marker+line+e.gapAround(e.outermost(first.Item))))
	default:
		e.add(section, line)
	}
}

func (e *editor) setOwned(l pack.OwnedLabel, text string) {
	text = e.language.Pick(l.English, l.Chinese) + e.language.Colon() + text
	if line, ok := pack.FindOwned(e.Card, l); ok {
		e.replace(line.Range, text)
	} else {
		e.add(l.Section, text)
	}
}

func (e *editor) removeOwned(l pack.OwnedLabel) {
	line, ok := pack.FindOwned(e.Card, l)
	switch {
	case !ok:
	case e.Doc.Trim(line.Block.Range).End <= line.End && !e.hasChildren(line.Block):
		e.apply(e.removal(source.Range{Start: line.Block.Range.Start, End: line.End}))
	default: // a person's remark stays, as the item's text
		rest := strings.TrimLeft(e.Doc.Text[line.End:max(line.End, line.Block.Range.End)], " \t\r\n")
		e.replace(source.Range{Start: line.Start, End: max(line.End, line.Block.Range.End) - len(rest)}, "")
	}
}
