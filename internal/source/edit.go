package source

import (
	"cmp"
	"slices"
	"strings"
)

// Edit replaces a range with new text. An empty range inserts.
type Edit struct {
	Range
	Text string
}

// Insert is the edit that puts text at offset.
func Insert(offset int, text string) Edit { return Edit{Range{offset, offset}, text} }

// Apply returns text with the edits made and every other byte kept. Edits must
// not overlap; insertions at one offset keep their order.
func Apply(text string, edits []Edit) string {
	sorted := slices.Clone(edits)
	slices.SortStableFunc(sorted, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var out strings.Builder
	done := 0
	for _, edit := range sorted {
		out.WriteString(text[done:edit.Start])
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.WriteString(text[done:])
	return out.String()
}
