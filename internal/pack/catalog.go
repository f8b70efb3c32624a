package pack

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// mostNamesakes bounds the entries of one name that are told apart, which keeps a
// log of one entry repeated from taking quadratic time.
const mostNamesakes = 100

// Catalog finds entries by the names that people give them.
type Catalog struct {
	Entries []*Entry
	byName  map[string][]*Entry
	outline []*Entry        // the entries, with each file's intro
	listed  func() []*Entry // the decisions as a reader would list them
	inner   func() *Catalog // those decisions, and the headings over them
	// Successors maps each superseded entry to the entries that supersede it. Callers share the map.
	Successors func() map[*Entry][]*Entry
}

// NewCatalog indexes entries, which may come from several files or versions.
func NewCatalog(entries []*Entry) *Catalog {
	c := &Catalog{Entries: entries, outline: entries, byName: make(map[string][]*Entry, 3*len(entries))}
	c.listed = sync.OnceValue(func() []*Entry { return listDecisions(c.outline) })
	c.inner = sync.OnceValue(func() *Catalog { return NewCatalog(withTopics(c.listed())) })
	c.Successors = sync.OnceValue(c.findSuccessors)
	for _, entry := range entries {
		names := entry.names()
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			if name != "" {
				c.byName[name] = append(c.byName[name], entry)
			}
		}
	}
	return c
}

func catalogOf(logs ...*Log) *Catalog {
	var entries, outline []*Entry
	for _, log := range logs {
		entries, outline = append(entries, log.Entries...), append(append(outline, log.intro()), log.Entries...)
	}
	c := NewCatalog(entries)
	c.outline = outline
	return c
}

// withTopics adds the headings that the entries were read out of.
func withTopics(entries []*Entry) (all []*Entry) {
	seen := map[*Entry]bool{}
	for _, entry := range entries {
		for e := entry; e != nil && e.Kind != Note && !seen[e]; e = e.topic {
			all, seen[e] = append(all, e), true
		}
	}
	return all
}

// names returns the keys under which Find looks for an entry.
func (e *Entry) names() []string {
	title := letters(e.Title)
	names := []string{e.Name(), title, e.Date.Date + title, e.Date.Date}
	if id := leadingID(e.Title); id != "" {
		names = append(names, letters(id), strings.TrimPrefix(title, letters(id)))
	}
	if bare, status := cutStatus(e.Title); status != "" { // a status added later must not break a link
		names = append(names, letters(bare), e.Date.Date+letters(bare))
	}
	if e.topic != nil { // an item's title is all its text
		sentence, _, _ := strings.Cut(strings.Replace(e.Title, "。", ". ", 1), ". ")
		names = append(names, letters(sentence))
	}
	if e.OwnFile {
		names = append(names, e.FileName(), path.Base(e.Doc.Path))
	}
	if e.OwnFile && e.Kind == Keyed {
		names = append(names, numberKey(e.FileName()), strings.TrimLeft(title, "0123456789"))
	}
	if e.Kind == Row && e.firstBlock().Kind == markdown.TableRow {
		row := e.Doc.PlainText(e.firstBlock())
		names = append(names, nameKey(row))
		for cell := range strings.SplitSeq(row, " | ") {
			names = append(names, letters(cell))
		}
	}
	return names
}

// numberKey is the same for "3", "ADR-0003" and "0003-use-files", and "" if no number opens the text.
func numberKey(text string) string {
	c := cursor{text: cmp.Or(leadingID(text), text)}
	c.word()
	c.skip("-_# ")
	if number, ok := c.number(1, 8); ok && (leadingID(text) != "" || isDigit(rune(text[0]))) {
		return "#" + strconv.Itoa(number)
	}
	return ""
}

// Find returns the entries that a name fits: a title with or without its date,
// in any spelling, perhaps quoted or followed by a remark. from is the entry
// that does the naming, or nil. It is never among the results, and of several
// the ones dated after it are dropped.
func (c *Catalog) Find(name string, from *Entry) []*Entry {
	for _, attempt := range attempts(name) {
		found := c.byName[nameKey(attempt)]
		if len(found) == 0 {
			found = c.byName[attempt] // a file's name, or a title that begins like a time of day
		}
		isNumber := attempt == leadingID(attempt) || strings.Trim(attempt, "0123456789") == ""
		if len(found) == 0 && isNumber {
			found = c.byName[numberKey(attempt)]
		}
		found = slices.Clone(found[:min(len(found), mostNamesakes)])
		found = slices.DeleteFunc(found, func(e *Entry) bool { return e == from })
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
		opensRemark := strings.ContainsRune("(（:：,，;；—", char) || strings.HasPrefix(name[i:], " - ")
		if i > 0 && len(all) < most && opensRemark {
			all = append(all, strings.TrimSpace(name[:i]))
		}
	}
	slices.Reverse(all[1:])
	return all
}

func nameKey(name string) string {
	date, ok := FindTimestamp(source.New("", name), source.Range{End: len(name)})
	before, after := letters(name[:date.Range.Start]), letters(name[date.Range.End:])
	if ok && (before == "" || after == "") {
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

// findDecisions is Find without the Notes, such as a row of an index, if a decision fits too.
// A decision inside a topic can be superseded, but only what is sealed can be amended.
func (c *Catalog) findDecisions(link Link, from *Entry) []*Entry {
	found := c.Find(link.Name, from)
	if len(found) == 0 && link.Field == Supersedes {
		return c.inner().Find(link.Name, from)
	}
	return narrowTo(found, (*Entry).IsDecision)
}

func (c *Catalog) findSuccessors() map[*Entry][]*Entry {
	successors := map[*Entry][]*Entry{}
	for _, entry := range c.Entries {
		for _, link := range entry.Links() {
			if link.Field != Supersedes || entry.Kind == Note {
				continue
			}
			found := c.findDecisions(link, entry)
			if len(found) == 1 && !slices.Contains(successors[found[0]], entry) {
				successors[found[0]] = append(successors[found[0]], entry)
			}
		}
	}
	return successors
}

// InForce returns the decisions that neither a later entry nor their own status retires.
func (c *Catalog) InForce() []*Entry {
	successors := c.Successors()
	return slices.DeleteFunc(slices.Clone(c.listed()), func(e *Entry) bool {
		isGone := func(e *Entry) bool { return successors[e] != nil || e.isStruck }
		return slices.ContainsFunc(withTopics([]*Entry{e}), isGone) || retires(e.Status())
	})
}
