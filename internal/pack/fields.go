package pack

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// longestLabel is in bytes, and leaves room for emphasis and a short remark.
const longestLabel = 72

// shortLabel is the most bytes before a colon that pass for a label, and not for part of a sentence.
const shortLabel = 24

// fullLine is the fewest bytes at which people wrap a sentence.
const fullLine = 60

// Value is a field as a document has it: "Label: value" on a line or in a list
// item, a table row, or a subheading with the text below it.
type Value struct {
	Field Field
	Exact bool         // under agentpack's own label, not an alias
	Label source.Range // up to and with the colon
	// Range is the value, trimmed. It runs on over wrapped lines and nested
	// blocks, and takes the block below if the label's own line has no value.
	Range source.Range
	// Shared is set if another field is on the same line.
	Shared bool

	doc *markdown.Document
}

// Raw is the value as written.
func (v Value) Raw() string { return v.doc.Slice(v.Range) }

// Text is the value as it reads, on one line.
func (v Value) Text() string { return markdown.Plain(v.Raw()) }

// listed is Text with a semicolon between the items of a list, which would run together on one line.
func (v Value) listed() string {
	var text strings.Builder
	start := v.Range.Start
	for _, block := range v.doc.BlocksIn(v.Range) {
		if block.Item == markdown.None || block.Kind != markdown.Paragraph {
			continue
		}
		part := markdown.Plain(v.doc.Text[start:block.Range.Start])
		if last, _ := utf8.DecodeLastRuneInString(part); part != "" && !strings.ContainsRune(".,:;。，：；", last) {
			part += ";"
		}
		text.WriteString(part + " ")
		start = min(block.Lines[0].Start, v.Range.End)
	}
	return strings.TrimSpace(text.String() + markdown.Plain(v.doc.Text[start:v.Range.End]))
}

// Values are the fields of one section or entry, in source order.
type Values []Value

// Get returns a field's first value, preferring one that is not empty and then
// one under its own label.
func (values Values) Get(field Field) (best Value, found bool) {
	for _, value := range values {
		isBetter := value.Range.Len() > 0 && (best.Range.Len() == 0 || value.Exact && !best.Exact)
		if value.Field == field && (!found || isBetter) {
			best, found = value, true
		}
	}
	return best, found
}

// Has reports whether the field is there with a value.
func (values Values) Has(field Field) bool {
	value, _ := values.Get(field)
	return value.Range.Len() > 0
}

// Overlap reports whether any of the fields, with its label, shares a byte with r.
func (values Values) Overlap(r source.Range) bool {
	return slices.ContainsFunc(values, func(v Value) bool { return r.Contains(v.Label.Start) || r.Overlaps(v.Range) })
}

// readValues finds the wanted fields in a range of whole blocks.
func readValues(doc *markdown.Document, body source.Range, wanted []Field) Values {
	reader := fieldReader{doc: doc, wanted: wanted, blocks: doc.BlocksIn(body)}
	for i, block := range reader.blocks {
		switch block.Kind {
		case markdown.Paragraph:
			reader.readParagraph(i)
		case markdown.TableRow:
			reader.readRow(block)
		case markdown.HeadingLine:
			reader.readHeading(block, body)
		}
	}
	// A value that ran on below its line ends where the next field begins.
	values := reader.values
	for i := 1; i < len(values); i++ {
		start := doc.LineAt(values[i].Label.Start).Start
		if values[i-1].Range.End > start && values[i-1].Label.Start < start {
			values[i-1].Range = doc.Trim(source.Range{Start: min(values[i-1].Range.Start, start), End: start})
		}
	}
	return reader.splitSharedLines()
}

type fieldReader struct {
	doc    *markdown.Document
	wanted []Field
	blocks []markdown.Block
	values Values
}

func (r *fieldReader) named(label string) (Value, bool) {
	if len(label) > longestLabel {
		return Value{}, false
	}
	for _, candidate := range keys(label) {
		for _, meaning := range fieldIndex()[candidate] {
			if slices.Contains(r.wanted, Field(meaning.index)) {
				return Value{Field: Field(meaning.index), Exact: meaning.exact, doc: r.doc}, true
			}
		}
	}
	return Value{}, false
}

// labelAt reads "Label:" at the start of text.
func (r *fieldReader) labelAt(text source.Range) (Value, bool) {
	line := r.doc.Slice(text)
	// A run-in heading, as in "**Decision.** Use files", is another layout's label even with our word.
	if label, _, isRunIn := strings.Cut(line+" ", ".** "); strings.HasPrefix(line, "**") && isRunIn {
		if value, ok := r.named(label); ok {
			value.Label, value.Exact = source.Range{Start: text.Start, End: text.Start + len(label+".**")}, false
			return value, true
		}
	}
	colon := strings.IndexAny(line[:min(len(line), longestLabel)], ":：")
	if colon <= 0 || r.doc.InCode(text.Start+colon) || strings.Contains(line[:colon], "<!--") {
		return Value{}, false
	}
	value, ok := r.named(line[:colon])
	_, size := utf8.DecodeRuneInString(line[colon:])
	end := colon + size
	for _, mark := range []string{"**", "__", "*", "_"} { // as in **Label:**
		if strings.Count(line[:colon], mark)%2 == 1 && strings.HasPrefix(line[end:], mark) {
			end += len(mark)
			break
		}
	}
	value.Label = source.Range{Start: text.Start, End: text.Start + end}
	return value, ok
}

func (r *fieldReader) readParagraph(index int) {
	block := r.blocks[index]
	for i, line := range block.Lines {
		value, ok := r.labelAt(line)
		if !ok {
			continue
		}
		// Outside a list, "Label: text" lines follow each other with no marker between.
		last := i
		for last+1 < len(block.Lines) && !r.opensField(block, block.Lines[last], block.Lines[last+1]) {
			last++
		}
		value.Range = r.doc.Trim(source.Range{Start: value.Label.End, End: block.Lines[last].End})
		if last == len(block.Lines)-1 {
			value.Range = r.runOn(index, value.Range)
		}
		r.values = append(r.values, value)
	}
}

func (r *fieldReader) opensField(block markdown.Block, above, line source.Range) bool {
	if _, ok := r.labelAt(line); ok {
		return true
	}
	text := strings.ReplaceAll(r.doc.Slice(line), "**", "")
	label, _, ok := strings.Cut(strings.Replace(text, "：", ": ", 1), ": ")
	first, _ := utf8.DecodeRuneInString(label)
	// Only a decision's values are prose. Below a test command, "deploy: ./deploy.sh" must never join it.
	isWrapped := slices.Contains(r.wanted, Choice) && unicode.IsLower(first) && above.Len() >= fullLine
	return ok && block.Item == markdown.None && len(label) < shortLabel && !isWrapped
}

// runOn extends a value over the rest of its list item or, if it is empty, over
// the fence, list or paragraph that follows.
func (r *fieldReader) runOn(index int, value source.Range) source.Range {
	block, end := r.blocks[index], value.End
	if block.Item != markdown.None {
		end = max(end, r.doc.Items[block.Item].Range.End)
	}
	if rest := r.blocks[index+1:]; value.Len() == 0 && end <= block.Range.End && len(rest) > 0 {
		switch next := rest[0]; {
		case next.Kind == markdown.Code,
			block.Item == markdown.None && next.Item == markdown.None && next.Kind == markdown.Paragraph:
			end = next.Range.End
		case block.Item == markdown.None:
			for ; len(rest) > 0 && rest[0].Item != markdown.None; rest = rest[1:] {
				end = rest[0].Range.End
			}
		}
	}
	return r.doc.Trim(source.Range{Start: value.Start, End: end})
}

// readRow takes "| Label | value |", and each cell under a header of labels.
func (r *fieldReader) readRow(row markdown.Block) {
	header := r.doc.Blocks[row.Header]
	var columns Values
	for i, cell := range header.Cells[:min(len(header.Cells), len(row.Cells))] {
		if value, ok := r.named(r.doc.Slice(cell)); ok {
			value.Label = source.Range{Start: row.Cells[i].Start, End: row.Cells[i].Start}
			value.Range, value.Shared = row.Cells[i], true
			columns = append(columns, value)
		}
	}
	if len(columns) > 1 || len(columns) == 1 && columns[0].Field == Status && r.datesItsStatus(row.Header) {
		if header.Range != row.Range {
			r.values = append(r.values, columns...)
		}
	} else if value, ok := r.named(r.doc.Slice(row.Cells[0])); ok && len(row.Cells) > 1 {
		value.Label, value.Range = row.Cells[0], row.Cells[1]
		r.values = append(r.values, value)
	}
}

// datesItsStatus tells an entry's own "| Status | Date |" from a table of its options or steps, which
// has more rows and a column that names them.
func (r *fieldReader) datesItsStatus(header int) bool {
	cells, blocks := r.doc.Blocks[header].Cells, r.doc.Blocks[header:]
	hasRows := len(blocks) > 2 && blocks[2].Kind == markdown.TableRow && blocks[2].Header == header
	isDate := func(cell source.Range) bool { return namesDate(r.doc.Slice(cell)) }
	return slices.ContainsFunc(cells, isDate) && (len(cells) == 2 || !hasRows)
}

func (r *fieldReader) readHeading(block markdown.Block, body source.Range) {
	if block.Heading == markdown.None {
		return
	}
	heading := r.doc.Headings[block.Heading]
	if value, ok := r.named(heading.Text); ok && block.Range.Contains(heading.Range.Start) {
		value.Label = heading.Range
		end := max(heading.Body.Start, min(heading.Body.End, body.End))
		value.Range = r.doc.Trim(source.Range{Start: heading.Body.Start, End: end})
		r.values = append(r.values, value)
	}
}

// splitSharedLines finds the second field of "分支：main，基线提交：无". A field
// that has a line of its own, or that changes what another entry means, is never
// looked for, so text inside a value cannot pose as one.
func (r *fieldReader) splitSharedLines() Values {
	r.wanted = slices.DeleteFunc(slices.Clone(r.wanted), func(field Field) bool {
		_, found := r.values.Get(field)
		needsOwnLine := slices.Contains([]Field{Doing, Progress, Symptom, Supersedes, Amends, Status}, field)
		return found || needsOwnLine
	})
	if len(r.wanted) == 0 {
		return r.values
	}
	var split Values
	for _, value := range r.values {
		for {
			cut, next, ok := r.nextOnLine(value.Range)
			if !ok {
				break
			}
			next.Range = r.doc.Trim(source.Range{Start: next.Label.End, End: value.Range.End})
			value.Range = r.doc.Trim(source.Range{Start: value.Range.Start, End: cut})
			value.Shared, next.Shared = true, true
			split, value = append(split, value), next
		}
		split = append(split, value)
	}
	return split
}

func (r *fieldReader) nextOnLine(value source.Range) (cut int, next Value, ok bool) {
	for i, char := range r.doc.Slice(value) {
		if char == '\n' {
			break
		}
		punctuated := strings.ContainsRune(",;|·，；。｜", char)
		if !punctuated && !unicode.IsSpace(char) {
			continue
		}
		rest := source.Range{Start: value.Start + i + utf8.RuneLen(char), End: value.End}
		before := r.doc.Text[value.Start : value.Start+i]
		if punctuated {
			rest.Start = rest.End - len(strings.TrimLeftFunc(r.doc.Slice(rest), unicode.IsSpace))
		} else if !spaceParts(before, r.doc.Slice(rest)) {
			continue
		}
		if next, ok = r.labelAt(rest); ok && next.Exact {
			return value.Start + len(strings.TrimSuffix(strings.TrimSuffix(before, " —"), " /")), next, true
		}
	}
	return 0, Value{}, false
}

// spaceParts reports whether a space alone may part two fields: the second opens
// like a label, and is not the end of a phrase such as "build Time".
func spaceParts(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "**"))
	return before != "" && (isHan(first) || unicode.IsUpper(first) && !unicode.IsLetter(last))
}
