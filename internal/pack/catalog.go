package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

// mostNamesakes bounds the entries of one name that are told apart, which keeps a
// log of one entry repeated from taking quadratic time.
const mostNamesakes = 100

// Catalog finds entries by the names that people give them.
type Catalog struct {
	Entries []*Entry
	byName  map[string][]*Entry
}

// NewCatalog indexes entries, which may come from several files or versions.
func NewCatalog(entries []*Entry) *Catalog {
	c := &Catalog{Entries: entries, byName: make(map[string][]*Entry, 3*len(entries))}
	for _, entry := range entries {
		names := []string{entry.Name(), letters(entry.Title), entry.Date.Date + letters(entry.Title), entry.Date.Date}
		if id := leadingID(entry.Title); id != "" {
			names = append(names, letters(id), strings.TrimPrefix(letters(entry.Title), letters(id)))
		}
		if entry.Kind == Row {
			for cell := range strings.SplitSeq(entry.Title, " | ") {
				names = append(names, letters(cell))
			}
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			if name != "" {
				c.byName[name] = append(c.byName[name], entry)
			}
		}
	}
	return c
}

// Find returns the entries that a name fits: a title with or without its date,
// in any spelling, perhaps quoted or followed by a remark. from is the entry
// that does the naming, or nil. It is never among the results, and of several
// the ones dated after it are dropped.
func (c *Catalog) Find(name string, from *Entry) []*Entry {
	for _, attempt := range attempts(name) {
		found := c.byName[nameKey(attempt)]
		if len(found) == 0 {
			found = c.byName[attempt] // a title that begins like a time of day
		}
		found = slices.DeleteFunc(slices.Clone(found[:min(len(found), mostNamesakes)]), func(e *Entry) bool { return e == from })
		// "Use C++" and "Use C#" have the same letters.
		found = narrowTo(found, func(e *Entry) bool { return strings.HasSuffix(attempt, e.Title) })
		found = narrowTo(found, func(e *Entry) bool { return from == nil || e.Date.Date <= from.Date.Date })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// attempts gives the name whole, then without each remark that could follow it.
func attempts(name string) []string {
	const most = 8 // a remark has few separators, and a hostile line has thousands
	all := []string{name}
	for i, char := range name {
		if i > 0 && len(all) < most && strings.ContainsRune("(（:：,，;；—", char) {
			all = append(all, strings.TrimSpace(name[:i]))
		} else if len(all) < most && strings.HasPrefix(name[i:], " - ") {
			all = append(all, name[:i])
		}
	}
	slices.Reverse(all[1:])
	return all
}

func nameKey(name string) string {
	date, ok := FindTimestamp(source.New("", name), source.Range{End: len(name)})
	if before, after := letters(name[:date.Range.Start]), letters(name[date.Range.End:]); ok && (before == "" || after == "") {
		return date.Date + before + after
	}
	return letters(name)
}

func narrowTo(entries []*Entry, keep func(*Entry) bool) []*Entry {
	if len(entries) < 2 || !slices.ContainsFunc(entries, keep) {
		return entries
	}
	return slices.DeleteFunc(entries, func(e *Entry) bool { return !keep(e) })
}

// Successors maps each superseded entry to the entries that supersede it. An
// entry that is not a key is in force.
func (c *Catalog) Successors() map[*Entry][]*Entry {
	successors := map[*Entry][]*Entry{}
	for _, entry := range c.Entries {
		for _, link := range entry.Links() {
			if found := c.Find(link.Name, entry); link.Field == Supersedes && len(found) == 1 && !slices.Contains(successors[found[0]], entry) {
				successors[found[0]] = append(successors[found[0]], entry)
			}
		}
	}
	return successors
}

// InForce returns the decisions that nothing supersedes, by a later entry or by
// their own Status line.
func (c *Catalog) InForce() []*Entry {
	successors := c.Successors()
	return slices.DeleteFunc(slices.Clone(c.Entries), func(e *Entry) bool {
		return successors[e] != nil || e.Preamble || e.IsBlank() || e.isRetired()
	})
}

func (e *Entry) isRetired() bool {
	return slices.ContainsFunc(e.Fields, func(v Value) bool {
		if v.Field != Status || v.Range.Len() == 0 || IsNone(v.Text()) {
			return false
		}
		line := letters(e.Doc.Text[v.Label.Start:v.Range.End])
		return slices.ContainsFunc([]string{"superseded", "deprecated", "withdrawn", "被取代", "已取代", "推翻", "废弃", "作废"},
			func(word string) bool { return strings.Contains(line, word) })
	})
}
