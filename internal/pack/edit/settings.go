package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// Setting is text that a person gave for a section or one of its fields.
type Setting struct {
	section pack.Section
	field   pack.Field
	isField bool
	adds    bool // to what the section holds
	text    string
}

// ForField sets one field.
func ForField(field pack.Field, text string) Setting {
	return Setting{section: field.Section(), field: field, isField: true, text: text}
}

// Adding adds an item to a section.
func Adding(section pack.Section, text string) Setting {
	return Setting{section: section, adds: true, text: text}
}

// ForSection sets a section; several for one section give an item each. Where
// the tool writes the facts, the text is a note beside them.
func ForSection(section pack.Section, text string) Setting {
	switch section {
	case pack.Goal:
		return ForField(pack.Doing, text)
	case pack.LastTest:
		return ForField(pack.Notes, text)
	case pack.Workspace, pack.CurrentDiff:
		if !isNone(text) { // "none" clears the notes
			return Adding(section, text)
		}
	}
	return Setting{section: section, text: text}
}

// IsGoal reports whether the setting says what is being done.
func (s Setting) IsGoal() bool { return s.isField && s.field == pack.Doing }

// Competes reports whether two settings are for the same field or section.
func (s Setting) Competes(other Setting) bool {
	other.text = s.text
	return other == s
}

// ParseSetting reads "NAME=TEXT", where NAME is a section or a field in either language.
func ParseSetting(argument string) (Setting, error) {
	name, text, ok := strings.Cut(argument, "=")
	if !ok {
		name, text, _ = strings.Cut(argument, "＝")
	}
	if strings.TrimSpace(text) == "" {
		return Setting{}, fmt.Errorf("%q gives no text; write it as in %q, or %q",
			argument, "Task rules=keep the API", "Task rules=none")
	}
	var names []string
	spaced := strings.NewReplacer("-", " ", "_", " ").Replace(strings.TrimSpace(name))
	settable := []pack.Field{pack.Doing, pack.NotDoing, pack.Notes, pack.Symptom, pack.RuledOut, pack.Suspect}
	for _, field := range settable {
		if strings.EqualFold(spaced, field.Label(pack.English)) || spaced == field.Label(pack.Chinese) {
			return ForField(field, text), nil
		}
		names = append(names, field.Label(pack.English))
	}
	if section, ok := pack.CardSectionNamed(name); ok {
		return ForSection(section, text), nil
	}
	for _, section := range pack.CardSections() {
		names = append(names, section.Title(pack.English))
	}
	return Setting{}, fmt.Errorf("the card has no section or field %q to set; %s", name, display.OneOf(name, names))
}

func (e *editor) settings(all []Setting) {
	// Whole sections come first, so that none replaces a field; then the fields, in their usual order.
	all = slices.SortedStableFunc(slices.Values(all), func(a, b Setting) int { return int(a.field - b.field) })
	for i, s := range all {
		if slices.ContainsFunc(all[:i], s.Competes) {
			continue
		}
		var texts []string
		for _, other := range all[i:] {
			if s.Competes(other) {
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
		case s.section == pack.Workspace:
			e.remove(e.notes(s.section))
		case len(texts) == 1 && isNone(s.text):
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
	others := slices.ContainsFunc(e.Fields(part), func(v pack.Value) bool { return v.Field != s.field })
	written := literal(s.section, s.field.Label(e.language)+": ", text)
	switch {
	case s.field == pack.Symptom && isNone(text) && !others:
		e.setBody(s.section, e.none())
	case s.field == pack.Doing && !e.Fields(part).Has(pack.Doing): // the prose was the goal
		e.remove(e.notes(pack.Goal))
		e.setProse(s.field, written)
	default:
		e.setProse(s.field, written)
	}
}

// isNone reports whether a flag's text asks for an empty section.
func isNone(text string) bool { return pack.IsNone(text) && pack.SaysNothing(text) }

// notes returns the blocks of a section that are no part of a field or of the fingerprint.
func (e *editor) notes(section pack.Section) []markdown.Block {
	part := e.section(section)
	fields := e.Fields(part)
	owned, _ := pack.FindOwned(e.Card, pack.WorkLabel())
	return slices.DeleteFunc(e.content(part), func(block markdown.Block) bool {
		inFieldTable := block.Kind == markdown.TableRow && len(fields) > 0
		return inFieldTable || fields.Overlap(block.Range) || block.Range.Overlaps(owned.Range)
	})
}

// addOnce adds an item unless the section already says it. In Current diff,
// "PATH: why" is that file's line.
func (e *editor) addOnce(section pack.Section, text string) {
	item := literal(section, "", text)
	if name := pack.LeadingPath(text); section == pack.CurrentDiff && name != "" && !strings.Contains(name, "`") {
		why := strings.TrimLeft(strings.TrimPrefix(text, name), " :：")
		item = strings.TrimSuffix(pack.CodeSpan(name)+e.language.Colon()+pack.Inert(why), e.language.Colon())
		for _, line := range pack.ReadDiff(e.Card) {
			if line.Path == name && line.Block.Item != markdown.None {
				e.replace(source.Range{Start: line.Block.Lines[0].Start, End: line.Block.Range.End}, item)
				return
			}
		}
	}
	blocks, said := e.content(e.section(section)), pack.Squeeze(markdown.Plain(item))
	if !slices.ContainsFunc(blocks, func(block markdown.Block) bool {
		return pack.Squeeze(e.Doc.PlainText(block)) == said
	}) {
		e.add(section, item)
	}
}

// literal returns text as it can follow a prefix in a list item. Text that would
// be read as one of the tool's fields, or as a second field, becomes a code span.
func literal(section pack.Section, prefix, text string) string {
	inert := pack.Inert(text)
	doc, err := markdown.Parse(source.New("", "## "+section.Title(pack.English)+"\n- "+prefix+inert))
	if err == nil {
		c := pack.ReadCard(doc)
		_, isOwned := pack.FindOwned(c, pack.WorkLabel())
		allowed := 1
		if section == pack.Workspace {
			allowed = 0
		}
		if !isOwned && len(c.Fields(c.Parts[0])) <= allowed {
			return inert
		}
	}
	return pack.CodeSpan(strings.Join(strings.Fields(text), " "))
}
