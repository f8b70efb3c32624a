package pack

import (
	"slices"
	"strings"
)

// InOurFormat returns the entries that are held to agentpack's format: those
// that use its labels, and every heading of a file that is kept that way.
func (c *Catalog) InOurFormat() []*Entry {
	var held []*Entry
	for start, end := 0, 0; start < len(c.Entries); start = end {
		for end < len(c.Entries) && c.Entries[end].Doc == c.Entries[start].Doc {
			end++
		}
		file := Log{c.Entries[start].Doc, c.Entries[start:end]}
		held = append(held, file.inOurFormat()...)
	}
	return held
}

func (l *Log) inOurFormat() []*Entry {
	firstDated := slices.IndexFunc(l.Entries, func(e *Entry) bool { return e.Kind == Dated || e.Kind == Keyed })
	var candidates []*Entry
	decisions := 0
	for i, e := range l.Entries {
		// The topics above were written before the log took up a format.
		isOlder := i < firstDated && !e.Fields.Has(Choice)
		if (e.Kind == Dated || e.Kind == Topic) && !isOlder && !e.IsTemplate() {
			candidates = append(candidates, e)
		}
		if e.Kind != Note {
			decisions++
		}
	}
	labelled := slices.DeleteFunc(slices.Clone(candidates), func(e *Entry) bool { return !e.UsesOurLabels() })
	if len(labelled) > 0 && 2*len(labelled) >= decisions || l.introDescribesOurs() {
		return candidates
	}
	return labelled
}

// UsesOurLabels goes by the two labels that other formats lack. "Reason" and
// "Rejected" are in many.
func (e *Entry) UsesOurLabels() bool {
	isOurs := func(v Value) bool { return v.Exact && (v.Field == Choice || v.Field == RevisitIf) }
	return e.Kind != Row && e.Kind != Note && slices.ContainsFunc(e.Fields, isOurs)
}

func (l *Log) introDescribesOurs() bool {
	first := slices.IndexFunc(l.Entries, func(e *Entry) bool { return e.Kind != Note })
	if first < 0 {
		return false
	}
	intro := l.Doc.Text[:l.Entries[first].Range.Start]
	return strings.Contains(intro, RevisitIf.Label(English)) || strings.Contains(intro, RevisitIf.Label(Chinese))
}
