package edit

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// stamp renews the card's own stamp where it stands, and gives the title one if there is none.
func (e *editor) stamp(now time.Time, by string) {
	if _, isSection := pack.CardSectionNamed(markdown.Plain(pack.CardTitle(e.language, now, by))); isSection {
		// Or a title with "claude/next" is read as Next steps.
		by = strings.NewReplacer("/", " ", "／", " ", "|", " ", "｜", " ").Replace(by)
	}
	whole := pack.CardTitle(e.language, now, by)
	remark := whole[strings.IndexAny(whole, "(（"):]
	title, hasTitle := e.Title()
	text := e.Doc.Slice(title.Range)
	opening := max(strings.Index(text, "(updated "), strings.Index(text, "(Updated "), strings.Index(text, "（更新于"))
	closing := strings.LastIndexAny(text, ")）")
	hasOwnRemark := opening >= 0 && closing > opening
	stamps := slices.DeleteFunc(slices.Clone(e.Stamps), func(s pack.Stamp) bool { return s.Place == pack.InSection })

	var edits []source.Edit
	switch {
	case hasOwnRemark:
		end := len(text) - len(strings.TrimLeft(text[closing:], ")）"))
		old := source.Range{Start: title.Range.Start + opening, End: title.Range.Start + end}
		edits = append(edits, source.Edit{Range: old, Text: remark})
	case len(stamps) > 0:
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
	for _, stamp := range stamps {
		switch {
		case stamp.Place == pack.InTitle && hasOwnRemark:
		case stamp.Place == pack.InFooter && len(stamps) > 1 && e.datesAnEvent(stamp):
		case stamp.Place == pack.InFrontMatter:
			edits = append(edits, source.Edit{Range: stamp.Range, Text: now.Format(time.RFC3339)})
		default:
			edits = append(edits, source.Edit{Range: stamp.Range, Text: pack.FormatTime(now)})
			// More than one word may be a remark, not a name.
			if name := strings.Fields(e.Doc.Slice(stamp.By)); len(name) == 1 && by != "" {
				old := source.Range{Start: stamp.By.Start, End: stamp.By.Start + len(strings.TrimRight(name[0], "*_"))}
				edits = append(edits, source.Edit{Range: old, Text: pack.Inert(by)})
			}
		}
	}
	e.apply(edits...)
}

// datesAnEvent spots "Last updated: 2026-04-24 after the release", which a new date would make false.
func (e *editor) datesAnEvent(stamp pack.Stamp) bool {
	return stamp.By.Len() == 0 && strings.ContainsFunc(e.Doc.Text[stamp.Range.End:stamp.Line.End], unicode.IsLetter)
}
