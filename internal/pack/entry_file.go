package pack

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// entryFile keeps this reading of a document apart from ReadLog's.
type entryFile struct{ *Log }

// ReadEntryFile reads a file that is one decision: an ADR, or what `decide` wrote on a team's branch.
func ReadEntryFile(doc *markdown.Document) *Log { return markdown.Derive(doc, readEntryFile).Log }

func readEntryFile(doc *markdown.Document) entryFile {
	if len(doc.Blocks) == 0 {
		return entryFile{&Log{Doc: doc}}
	}
	whole := source.Range{Start: doc.Blocks[0].Range.Start, End: doc.Blocks[len(doc.Blocks)-1].Range.End}
	entry := &Entry{Doc: doc, Kind: Topic, Range: whole, Head: source.Range{Start: whole.Start, End: whole.Start}}
	if len(doc.Headings) > 0 && (doc.Headings[0].Level == 1 || doc.Headings[0].Block == 0) {
		entry = newEntry(doc, doc.Headings[0].Range, doc.Headings[0].Text, whole)
	}
	// In agentpack's own form, someone may have appended a second entry.
	// "# 7. Log" is the seventh decision, whatever its title.
	if entry.LeadsWithDate() || entry.namesTheLog() && strings.IndexFunc(entry.Title, isDigit) != 0 {
		if log := readLog(doc); len(log.Entries) > 0 {
			for _, entry := range log.Entries {
				entry.OwnFile = true
			}
			return entryFile{log}
		}
	}
	if entry.Head.Len() == 0 || labelIs(entry.Title, Status) || key(entry.Title) == "context" {
		entry.Head.End = entry.Head.Start
		entry.Title = strings.Trim(doc.Slice(labelledLine(doc, doc.FrontMatter, "title")), `"'`)
	}
	// A numbered file's name says more than a heading that is only an ID or a path.
	saysLittle := entry.Title == leadingID(entry.Title) || path.Base(entry.Title) == path.Base(doc.Path)
	isNumbered := strings.ContainsFunc(entry.FileName(), isDigit)
	if entry.Kind, entry.OwnFile = Keyed, true; entry.Title == "" || saysLittle && isNumbered {
		entry.Title = entry.FileName()
	}
	entry.readFields()
	if entry.Date.Range.Len() == 0 {
		entry.Date, _ = FindTimestamp(doc.File, labelledLine(doc, doc.FrontMatter, "date"))
	}
	if status := labelledLine(doc, doc.FrontMatter, "status"); status.Len() > 0 {
		entry.statusInHead = strings.Trim(doc.Slice(status), `"'`)
	}
	return entryFile{&Log{Doc: doc, Entries: []*Entry{entry}}}
}

// FileName is the name of the entry's file, without its folder and its extension.
func (e *Entry) FileName() string {
	return strings.TrimSuffix(path.Base(e.Doc.Path), path.Ext(e.Doc.Path))
}
