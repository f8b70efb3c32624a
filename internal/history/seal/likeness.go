package seal

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
)

// isSealable leaves out templates, text about the log, and bare topic headings.
func isSealable(e *entry, version logVersion) bool {
	return (!e.Preamble || !version.hasPreamble) && !e.IsBlank() && (e.Kind != pack.Topic || len(e.blocks) > 1)
}

// amends returns the entry's Amends lines. Without a reason they do not count.
func amends(e *entry) []amendment {
	var found []amendment
	for _, link := range e.Links() {
		if reason, _ := e.Fields.Get(pack.Reason); link.Field == pack.Amends && reason.Range.Len() > 0 {
			found = append(found, amendment{e, link.Name})
		}
	}
	return found
}

// isRevisionOf reports whether e is the sealed entry in other words, and not another decision.
func isRevisionOf(e, sealed *entry) bool {
	switch {
	case len(e.blocks) == 0 || len(sealed.blocks) == 0:
		return false
	case e.Kind == pack.Row || sealed.Kind == pack.Row: // a row has no title to go by
		return e.Kind == sealed.Kind && 2*sharedEnds(e.says, sealed.says) >= len(sealed.says)
	case e.blocks[0] == sealed.blocks[0]:
		return true
	case e.Title == sealed.Title:
		return len(amends(e)) <= len(amends(sealed))
	}
	return len(e.blocks) > 1 && slices.Equal(e.blocks[1:], sealed.blocks[1:])
}

// sharedEnds counts the bytes that two texts have in common at their start and their end.
func sharedEnds(a, b string) int {
	limit, start, end := min(len(a), len(b)), 0, 0
	for start < limit && a[start] == b[start] {
		start++
	}
	for start+end < limit && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

// hasGrownFrom reports whether e is a topic section that keeps each block of the
// sealed one, perhaps with more text after it.
func hasGrownFrom(e, sealed *entry) bool {
	// A date with no title and no choice heads a day's notes, not one decision.
	if sealed.Kind != pack.Topic && (sealed.Title != "" || sealed.Fields.Has(pack.Choice)) {
		return false
	}
	kept := make(map[string]bool, len(e.blocks))
	for _, block := range e.blocks {
		kept[block] = true
	}
	return !slices.ContainsFunc(sealed.blocks, func(old string) bool {
		return !kept[old] && !slices.ContainsFunc(e.blocks, func(block string) bool { return continues(block, old) })
	})
}

// continues reports whether block is old with further words, not with a longer last word.
func continues(block, old string) bool {
	rest, ok := strings.CutPrefix(block, old)
	return ok && (rest[0] == ' ' || rest[0] >= 0x80 || old[len(old)-1] >= 0x80 || strings.ContainsAny(old[len(old)-1:], ":,;"))
}
