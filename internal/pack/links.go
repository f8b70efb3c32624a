package pack

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/display"
)

// UnclearName is a Supersedes or Amends that names no entry, or several.
type UnclearName struct{ Message, Help string }

func (e *UnclearName) Error() string { return e.Message }

// ResolveLink returns the one entry that a link names. from is the entry that holds
// the link, or nil for a draft. History is asked only when the log has no such
// entry, as after an amended removal.
func ResolveLink(catalog *Catalog, link Link, from *Entry, sealed func() ([]*Entry, error)) (*Entry, error) {
	found := catalog.Find(link.Name, from)
	if len(found) == 0 && (link.Field == Amends || from != nil) {
		past, err := sealed()
		if err != nil {
			return nil, err
		}
		// One entry may have been sealed in several wordings.
		found = slices.CompactFunc(NewCatalog(past).Find(link.Name, from), func(a, b *Entry) bool { return a.Name() == b.Name() })
	}
	said := fmt.Sprintf("%s %q", link.Field.Label(English), display.Shorten(link.Name, 120))
	switch len(found) {
	case 1:
		if link.Field == Supersedes && from != nil && comesAfter(found[0], from) {
			return nil, &UnclearName{said + " names a later entry", "put the line in the later entry, naming this one"}
		}
		return found[0], nil
	case 0:
		var names []string
		for _, entry := range catalog.Entries {
			if entry != from {
				names = append(names, entry.Name(), entry.Title)
			}
		}
		return nil, &UnclearName{said + " names no entry", cmp.Or(display.DidYouMean(link.Name, names), "`agentpack decisions --all` lists their titles")}
	}
	return nil, &UnclearName{
		fmt.Sprintf("%s fits %d entries", said, len(found)),
		fmt.Sprintf("give the date and the whole title, as in %q", found[len(found)-1].Name()),
	}
}

// comesAfter wants the date and the place to agree: some logs grow at the top,
// and a writer in another zone may be a day behind.
func comesAfter(entry, other *Entry) bool {
	return entry.Doc == other.Doc && entry.Range.Start > other.Range.Start && other.Date.Date != "" && entry.Date.Date > other.Date.Date
}
