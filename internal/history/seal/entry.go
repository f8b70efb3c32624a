package seal

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
)

// entry is an entry of the log in one wording.
type entry struct {
	*pack.Entry
	raw        string // as written
	statements []pack.Statement
	key        string // equal for two entries that differ only in formatting and status
	hasHeading bool
	amends     []string // without a reason, Amends lines do not count
}

func newEntry(read *pack.Entry) *entry {
	e := &entry{Entry: read, raw: read.Doc.Slice(read.Range), statements: read.Statements()}
	e.hasHeading = read.Kind == pack.Keyed || read.HasHeading() // an ADR may open with a comment
	keys := make([]string, len(e.statements))
	for i, statement := range e.statements {
		keys[i] = keyOf(statement)
	}
	e.key = strings.Join(keys, "\x00")
	for _, link := range read.Links() {
		if link.Field == pack.Amends && read.Fields.Has(pack.Reason) {
			e.amends = append(e.amends, link.Name)
		}
	}
	return e
}

// body is the key without the heading.
func (e *entry) body() string { return e.key[len(keyOf(e.statements[0])):] }

func (e *entry) saysTheSame(other *entry) bool { return e.key == other.key }

// isSealable leaves out what decides nothing yet: a template, and a topic's heading with nothing under it.
func (e *entry) isSealable() bool {
	isBareHeading := e.hasHeading && e.MayGrow() && len(e.statements) == 1
	return len(e.statements) > 0 && !isBareHeading && !e.IsBlank()
}

// statementsNotIn returns the statements that none of the others has, not even with more text after it.
func (e *entry) statementsNotIn(others []*entry) []pack.Statement {
	return slices.DeleteFunc(slices.Clone(e.statements), func(own pack.Statement) bool {
		holds := func(theirs pack.Statement) bool { return theirs.Says == own.Says || continues(theirs, own) }
		hasIt := func(other *entry) bool { return slices.ContainsFunc(other.statements, holds) }
		return slices.ContainsFunc(others, hasIt)
	})
}

// difference is the entries that went and came between two versions. An edited entry is in both lists.
type difference struct{ removed, added []*entry }

// add takes in two versions of one file, less the entries that both start and end with.
func (d *difference) add(before, after []*entry) {
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	d.removed, d.added = append(d.removed, before...), append(d.added, after...)
}

// net leaves out the entries that only moved, or changed their formatting.
func (d difference) net() difference {
	without := func(entries, others []*entry) []*entry {
		keys := make(map[string]bool, len(others))
		for _, e := range others {
			keys[e.key] = true
		}
		return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return keys[e.key] })
	}
	return difference{without(d.removed, d.added), without(d.added, d.removed)}
}
