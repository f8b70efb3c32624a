package agent

import (
	"slices"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// LineFrom is the line that holds a file's byte at offset, from that character
// on. If the byte ends the line, it is the whole line.
func LineFrom(file *source.File, offset int) source.Range {
	line := file.LineAt(offset)
	if line.Contains(offset) {
		line.Start = max(line.Start, file.RuneStart(offset))
	}
	return line
}

// LostSections names the section that the cut falls in, if any of its text is
// lost, and those after it. To stay within limit it drops the deepest headings first.
func (f File) LostSections(p *project.Project, limit int) (partly string, wholly []string) {
	doc, err := p.Markdown(f.Name)
	if err != nil {
		return "", nil
	}
	first := slices.IndexFunc(doc.Headings, func(h markdown.Heading) bool { return h.Body.Start > f.Kept })
	end := len(doc.Text)
	if first < 0 {
		first = len(doc.Headings)
	} else {
		end = max(f.Kept, doc.Blocks[doc.Headings[first].Block].Range.Start)
	}
	if first > 0 && !isBlank(doc.Text[f.Kept:end]) {
		partly = doc.Headings[first-1].Text
	}
	lost := slices.Clone(doc.Headings[first:])
	for level := 6; level > 2 && len(lost) > limit; level-- {
		if slices.ContainsFunc(lost, func(h markdown.Heading) bool { return h.Level < level }) {
			lost = slices.DeleteFunc(lost, func(h markdown.Heading) bool { return h.Level == level })
		}
	}
	for _, heading := range lost {
		wholly = append(wholly, heading.Text)
	}
	return partly, wholly
}
