package card

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/suggest"
)

// Setting is text that a person gave for a section or one of its fields.
type Setting struct {
	section handoff.Section
	field   handoff.Field
	isField bool
	adds    bool // to what the section holds
	text    string
}

// ForField sets one field.
func ForField(field handoff.Field, text string) Setting {
	return Setting{section: sectionOf(field), field: field, isField: true, text: text}
}

// Adding adds an item to a section.
func Adding(section handoff.Section, text string) Setting {
	return Setting{section: section, adds: true, text: text}
}

// ForSection sets a section; several for one section give an item each. Where
// the tool writes the facts, the text is a note beside them.
func ForSection(section handoff.Section, text string) Setting {
	switch section {
	case handoff.Goal:
		return ForField(handoff.Doing, text)
	case handoff.LastTest:
		return ForField(handoff.Notes, text)
	case handoff.Workspace, handoff.CurrentDiff:
		return Adding(section, text)
	}
	return Setting{section: section, text: text}
}

// ParseSetting reads "NAME=TEXT", where NAME is a section or a field in either language.
func ParseSetting(argument string) (Setting, error) {
	name, text, _ := strings.Cut(argument, "=")
	if strings.TrimSpace(text) == "" {
		return Setting{}, fmt.Errorf("%q gives no text; write it as in \"Task rules=keep the API\", or \"Task rules=none\"", argument)
	}
	var names []string
	spaced := strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimSpace(name))
	for _, field := range []handoff.Field{handoff.Doing, handoff.NotDoing, handoff.Notes, handoff.Symptom, handoff.RuledOut, handoff.Suspect} {
		if strings.EqualFold(spaced, field.Label(handoff.English)) || spaced == field.Label(handoff.Chinese) {
			return ForField(field, text), nil
		}
		names = append(names, field.Label(handoff.English))
	}
	if section, ok := handoff.CardSectionNamed(name); ok {
		return ForSection(section, text), nil
	}
	for _, section := range handoff.CardSections() {
		names = append(names, section.Title(handoff.English))
	}
	return Setting{}, fmt.Errorf("the card has no section or field %q to set; %s", name, suggest.OneOf(name, names))
}

func (e *editor) settings(all []Setting) {
	// Whole sections come first, so that none replaces a field; then the fields, in their usual order.
	all = slices.SortedStableFunc(slices.Values(all), func(a, b Setting) int { return int(a.field - b.field) })
	for i, s := range all {
		same := func(other Setting) bool { other.text = s.text; return other == s }
		if slices.ContainsFunc(all[:i], same) {
			continue
		}
		var texts []string
		for _, other := range all[i:] {
			if same(other) {
				texts = append(texts, other.text)
			}
		}
		switch {
		case s.isField:
			e.setField(s, strings.Join(texts, e.language.Pick("; ", "；")))
		case s.adds:
			for _, text := range texts {
				e.addOnce(s.section, text)
			}
		case len(texts) == 1 && handoff.IsBareNone(s.text):
			e.setBody(s.section, e.none())
		default:
			for i, text := range texts {
				texts[i] = literal(s.section, "", text)
			}
			e.setBody(s.section, list(s.section, texts))
		}
	}
}

func (e *editor) setField(s Setting, text string) {
	part := e.section(s.section)
	others := slices.ContainsFunc(e.Fields(part), func(v handoff.Value) bool { return v.Field != s.field })
	written := literal(s.section, s.field.Label(e.language)+": ", text)
	switch {
	case s.field == handoff.Symptom && handoff.IsBareNone(text) && !others:
		e.setBody(s.section, e.none())
	case s.field == handoff.Doing && len(e.Fields(part)) == 0: // the prose was the goal
		e.setBody(s.section, "- "+s.field.Label(e.language)+e.language.Colon()+written)
	default:
		e.setProse(s.field, written)
	}
	if s.field == handoff.Doing {
		e.dropOtherGoals()
	}
}

// dropOtherGoals leaves only the first Doing line. A settled conflict has one from each side.
func (e *editor) dropOtherGoals() {
	first, _ := e.Field(handoff.Doing)
	var others []markdown.Block
	for _, value := range e.Fields(e.section(handoff.Goal)) {
		block := e.Doc.Blocks[e.Doc.BlockAt(value.Label.Start)]
		alone := block.Item != markdown.None && !value.Shared && len(block.Lines) == 1 && !e.hasChildren(block)
		if alone && value != first && e.Doc.Slice(value.Label) == e.Doc.Slice(first.Label) {
			others = append(others, block)
		}
	}
	e.remove(others)
}

// addOnce adds an item unless the section already says it. In Current diff,
// "PATH: why" is that file's line.
func (e *editor) addOnce(section handoff.Section, text string) {
	item := literal(section, "", text)
	if name := barePath(text); section == handoff.CurrentDiff && name != "" && !strings.Contains(name, "`") {
		why := strings.TrimLeft(strings.TrimPrefix(text, name), " :：")
		item = strings.TrimSuffix(handoff.CodeSpan(name)+e.language.Colon()+handoff.Inert(why), e.language.Colon())
		for _, line := range ReadDiff(e.Card) {
			if line.Path == name && line.block.Item != markdown.None {
				e.replace(source.Range{Start: line.block.Lines[0].Start, End: line.block.Range.End}, item)
				return
			}
		}
	}
	blocks := e.content(e.section(section))
	if !slices.ContainsFunc(blocks, func(block markdown.Block) bool {
		return handoff.Squeeze(e.Doc.PlainText(block)) == handoff.Squeeze(markdown.Plain(item))
	}) {
		e.add(section, item)
	}
}

// literal returns text as it can follow a prefix in a list item. Text that would
// be read as one of the tool's fields, or as a second field, becomes a code span.
func literal(section handoff.Section, prefix, text string) string {
	inert := handoff.Inert(text)
	doc, err := markdown.Parse(source.New("", "## "+section.Title(handoff.English)+"\n- "+prefix+inert))
	if err == nil {
		c := handoff.ReadCard(doc)
		_, isOwned := findOwned(c, workLabel())
		allowed := 1
		if section == handoff.Workspace {
			allowed = 0
		}
		if !isOwned && len(c.Fields(c.Parts[0])) <= allowed {
			return inert
		}
	}
	return handoff.CodeSpan(strings.Join(strings.Fields(text), " "))
}
