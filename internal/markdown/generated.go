package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/source"
)

type generatedBlocks []source.Range

// GeneratedAt returns the text around offset that another tool writes and rewrites, with its two markers:
//
//	<!-- BEGIN TRACKER v2 -->   <!-- nx configuration start -->   <!-- a-tool -->    <boost-guidelines>
//	<!-- END TRACKER -->        <!-- nx configuration end -->     <!-- /a-tool -->   </boost-guidelines>
//
// Nobody here maintains such text, and the tool's next run would erase an edit.
func (d *Document) GeneratedAt(offset int) (source.Range, bool) {
	return rangeAt(Derive(d, findGenerated), offset)
}

// InGenerated reports whether offset is in text that another tool generates.
func (d *Document) InGenerated(offset int) bool {
	_, found := d.GeneratedAt(offset)
	return found
}

// findGenerated pairs the markers by name. Pairs that nest or cross make one block.
func findGenerated(doc *Document) generatedBlocks {
	var blocks generatedBlocks
	opened := map[string]int{}
	for n := 1; n <= doc.LineCount(); n++ {
		line := doc.Trim(doc.Line(n))
		if !strings.HasPrefix(doc.Slice(line), "<") || doc.InCode(line.Start) {
			continue
		}
		name, closes := readMarker(doc.Slice(line))
		start, isOpen := opened[name]
		switch {
		case name == "":
		case !closes:
			opened[name] = line.Start
		case isOpen:
			for len(blocks) > 0 && blocks[len(blocks)-1].End > start {
				start = min(start, blocks[len(blocks)-1].Start)
				blocks = blocks[:len(blocks)-1]
			}
			blocks = append(blocks, source.Range{Start: start, End: line.End})
			delete(opened, name)
		}
	}
	return blocks
}

// readMarker returns the name that a marker shares with its partner, or "" if the line is no marker.
func readMarker(line string) (name string, closes bool) {
	comment, isComment := strings.CutPrefix(strings.ToLower(line), "<!--")
	if !isComment {
		// A tool names its tag after itself. People write <rules> or <project_context>.
		tag, closes := strings.CutPrefix(strings.Trim(line, "<>"), "/")
		if strings.Contains(tag, "-") && !strings.ContainsAny(tag, " <>") {
			return tag, closes
		}
		return "", false
	}
	words := strings.FieldsFunc(comment, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	at := slices.IndexFunc(words, func(word string) bool { return word == "begin" || word == "start" || word == "end" })
	// Some markers set off the part that is left to people, or only turn a formatter off.
	switch fields := strings.Fields(comment); {
	case len(words) == 0 || slices.Contains(words, "manual") || slices.Contains(words, "ignore"):
		return "", false
	case at < 0 && len(fields) <= 2 && len(words) > 1: // one compound name, and the end of the comment
		return words[0], fields[0][0] == '/'
	case at < 0:
		return "", false
	case at == 0 && len(words) > 1:
		return words[1], words[at] == "end"
	}
	return strings.Join(words[:at], " "), words[at] == "end"
}
