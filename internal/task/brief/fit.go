package brief

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
)

// MaxBytes is the most that a brief takes. Claude Code cuts a hook's context at 10,000 characters.
const MaxBytes = 10_000

// passage is one part of the brief.
type passage struct {
	title      string // empty if it continues the one before
	lines      []string
	share      int    // its claim on the room, against the other passages'; with none it is never cut
	rest       string // says where the lines that did not fit are
	newestLast bool   // a cut then drops its first lines
}

func (p passage) render() string {
	text := strings.Join(p.lines, "\n") + "\n"
	if p.title != "" {
		text = "\n## " + p.title + "\n\n" + text
	}
	return text
}

// fit joins the passages that have lines, within room bytes. Those that need less than
// their share leave the rest to the others, so one long section cannot crowd out a short one.
func fit(room int, passages ...passage) string {
	passages = slices.DeleteFunc(passages, func(p passage) bool { return len(p.lines) == 0 })
	texts := make([]string, len(passages))
	var cuttable []int
	shares := 0
	for i := range passages {
		p := &passages[i]
		// As one text, since the later lines of a private key are known only by its first.
		p.lines = strings.Split(display.Text(strings.Join(p.lines, "\n")), "\n")
		if texts[i] = p.render(); p.share == 0 {
			room -= len(texts[i])
		} else {
			cuttable, shares = append(cuttable, i), shares+p.share
		}
	}
	slices.SortStableFunc(cuttable, func(a, b int) int { // the least in need of their share first
		return len(texts[a])*passages[b].share - len(texts[b])*passages[a].share
	})
	for _, i := range cuttable {
		if limit := room * passages[i].share / shares; len(texts[i]) > limit {
			texts[i] = passages[i].cut(limit)
		}
		room, shares = room-len(texts[i]), shares-passages[i].share
	}
	return strings.Join(texts, "")
}

// cut keeps whole lines. It ends inside one only if none fits, or much of the room would go unused.
func (p passage) cut(limit int) string {
	const worthShowing = 160
	all := slices.Clone(p.lines)
	if p.newestLast {
		slices.Reverse(all)
	}
	p.lines = nil
	if p.rest != "" {
		p.lines = []string{clip(display.Line(p.rest), worthShowing)}
	}
	room := limit - len(p.render())
	var kept []string
	for _, line := range all {
		if len(line) >= room {
			if room > worthShowing || len(kept) == 0 && room > len(ellipsis) {
				kept = append(kept, clip(line, room-1))
			}
			break
		}
		kept, room = append(kept, line), room-len(line)-1
	}
	if p.newestLast {
		slices.Reverse(kept)
	}
	p.lines = append(kept, p.lines...)
	return p.render()
}

const ellipsis = "…"

// clip cuts text to a number of bytes, between characters.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}

// clipStart is clip that keeps the end.
func clipStart(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return ellipsis + strings.ToValidUTF8(text[len(text)-limit+len(ellipsis):], "")
}
