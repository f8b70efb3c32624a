package guard

import (
	"slices"
	"strings"
	"unicode"
)

// maxCompared is how much of each end of an output is looked at. Errors and
// summaries are there, and agents cut the middle of a long output anyway.
const maxCompared = 16 << 10

func bothEnds(output string) string {
	if len(output) <= 2*maxCompared {
		return output
	}
	return output[:maxCompared] + "\n" + output[len(output)-maxCompared:]
}

// resultHash is equal for outputs that differ only in durations, clock times and
// memory addresses. Other numbers count: two failures after three is news.
func resultHash(output string) hash {
	var steady strings.Builder
	for rest := bothEnds(output); rest != ""; {
		start := strings.IndexAny(rest, "0123456789")
		if start < 0 {
			steady.WriteString(rest)
			break
		}
		steady.WriteString(rest[:start])
		after := strings.TrimLeft(rest[start:], "0123456789.:")
		number := rest[start : len(rest)-len(after)]
		isTime := isClock(number) || startsWithUnit(after) ||
			strings.HasSuffix(strings.TrimRight(rest[:start], ": "), "duration_ms")
		if address, ok := strings.CutPrefix(after, "x"); ok && number == "0" {
			after = strings.TrimLeft(address, "0123456789abcdefABCDEF")
		} else if !isTime {
			steady.WriteString(number)
		}
		rest = after
	}
	return hashOf(steady.String())
}

// isClock accepts 14:30:05 and not the 12:5: of a line and column.
func isClock(number string) bool { return len(number) >= 8 && number[2] == ':' && number[5] == ':' }

func startsWithUnit(text string) bool {
	text = strings.TrimPrefix(text, " ")
	switch strings.TrimSuffix(text, strings.TrimLeftFunc(text, unicode.IsLetter)) {
	case "ns", "µs", "us", "ms", "s", "sec", "secs", "seconds":
		return true
	}
	return false
}

// failed guesses from the output where the agent gives no exit status. A command
// that only reads fails in a line or two; more is the text that it was to show.
func (r Result) failed(readOnly bool) bool {
	if r.Outcome != Unknown {
		return r.Outcome == Failed
	}
	return (!readOnly || strings.Count(r.Output, "\n") <= 2) && looksFailed(r.Output)
}

func looksFailed(output string) bool {
	starts := []string{
		"fail", "--- fail", "error", "fatal", "panic:", "traceback", "npm err", "make: ***", "exit status",
	}
	ends := []string{"not found", "no such file or directory", "permission denied", "connection refused"}
	for line := range strings.Lines(strings.ToLower(bothEnds(output))) {
		line = strings.TrimSpace(line)
		opens := slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(line, start) })
		closes := slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(line, end) })
		if opens || closes || strings.Contains(line, "error: ") {
			return true
		}
	}
	return false
}
