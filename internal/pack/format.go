package pack

import (
	"slices"
	"strings"
)

// InOurFormat returns the entries that are held to agentpack's format: those
// that use its labels, and every heading of a log that is kept that way.
func (l *Log) InOurFormat() []*Entry {
	candidates := slices.DeleteFunc(slices.Clone(l.Entries), func(e *Entry) bool {
		return e.Kind == Keyed || e.Kind == Row || e.Preamble || e.IsTemplate()
	})
	labelled := slices.DeleteFunc(slices.Clone(candidates), func(e *Entry) bool { return !e.UsesOurLabels() })
	if len(labelled) > 0 && 2*len(labelled) >= len(l.Entries) || l.introDescribesOurs() {
		return candidates
	}
	return labelled
}

// UsesOurLabels goes by the two labels that other formats lack. "Reason" and
// "Rejected" are in many.
func (e *Entry) UsesOurLabels() bool {
	return slices.ContainsFunc(e.Fields, func(v Value) bool { return v.Exact && (v.Field == Choice || v.Field == RevisitIf) })
}

func (l *Log) introDescribesOurs() bool {
	if len(l.Entries) == 0 {
		return false
	}
	intro := l.Doc.Text[:l.Entries[0].Range.Start]
	return strings.Contains(intro, RevisitIf.Label(English)) || strings.Contains(intro, RevisitIf.Label(Chinese))
}
