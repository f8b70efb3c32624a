package guard

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

// PatchWrites reads the patch format in which Codex writes files.
func PatchWrites(patch string) []Write {
	var writes []Write
	lines := strings.Split(source.Plain(patch), "\n")
	for i, line := range lines {
		verb, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if !strings.HasPrefix(verb, "*** ") {
			continue
		}
		apply := func(old string) string { return applyHunks(old, lines[i+1:]) }
		switch verb {
		case "*** Add File":
			writes = append(writes, Write{Path: name, Apply: func(string) string { return apply("") }})
		case "*** Update File":
			writes = append(writes, Write{Path: name, Apply: apply})
		case "*** Delete File":
			writes = append(writes, Write{Path: name, Removes: true})
		case "*** Move to":
			if len(writes) > 0 {
				writes[len(writes)-1] = Write{Path: writes[len(writes)-1].Path, Removes: true, Moves: true}
			}
			writes = append(writes, Write{Path: name})
		}
	}
	return writes
}

// hunk replaces the lines before with the lines after, somewhere past its anchor.
type hunk struct {
	anchor        string
	before, after []string
	atEnd         bool
}

// readHunks reads up to the next file's header.
func readHunks(body []string) []hunk {
	hunks := []hunk{{}}
	for _, line := range body {
		h := &hunks[len(hunks)-1]
		switch {
		case strings.HasPrefix(line, "*** End of File"):
			h.atEnd = true
		case strings.HasPrefix(line, "*** "):
			return hunks
		case strings.HasPrefix(line, "@@"):
			hunks = append(hunks, hunk{anchor: strings.TrimSpace(line[2:])})
		case strings.HasPrefix(line, "+"):
			h.after = append(h.after, line[1:])
		case strings.HasPrefix(line, "-"):
			h.before = append(h.before, line[1:])
		default:
			line = strings.TrimPrefix(line, " ")
			h.before, h.after = append(h.before, line), append(h.after, line)
		}
	}
	return hunks
}

// applyHunks changes nothing if a hunk does not fit, as Codex then refuses the patch.
func applyHunks(old string, body []string) string {
	lines := strings.Split(strings.TrimSuffix(source.Plain(old), "\n"), "\n")
	if old == "" {
		lines = nil
	}
	from := 0
	for _, h := range readHunks(body) {
		if h.anchor != "" {
			from = max(from, indexOfLines(lines, []string{h.anchor}, from)+1)
		}
		if len(h.before) == 0 {
			lines = append(lines, h.after...) // with no context, lines go at the end
			continue
		}
		if h.atEnd {
			from = max(from, len(lines)-len(h.before))
		}
		at := indexOfLines(lines, h.before, from)
		if at < 0 {
			return old
		}
		lines, from = slices.Replace(lines, at, at+len(h.before), h.after...), at+len(h.after)
	}
	return strings.Join(lines, "\n") + "\n"
}

func indexOfLines(lines, wanted []string, from int) int {
	alike := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	for at := from; at+len(wanted) <= len(lines); at++ {
		if slices.EqualFunc(lines[at:at+len(wanted)], wanted, alike) {
			return at
		}
	}
	return -1
}
