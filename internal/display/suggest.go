package display

import (
	"fmt"
	"strings"

	"github.com/xrash/smetrics"
)

// Nearest returns the candidate closest to name, or "" if none is close enough
// to help: at most one edit in three characters, or the same name with a
// ":variant" or "-variant" more or less.
func Nearest(name string, candidates []string) string {
	name = strings.ToLower(name)
	limit := len(name)/3 + 1
	best, bestDistance := "", 0
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		related := isVariant(name, lower) || isVariant(lower, name)
		if !related && max(len(name)-len(lower), len(lower)-len(name)) > limit {
			continue
		}
		distance := smetrics.WagnerFischer(name, lower, 1, 1, 1)
		if !related && (distance > limit || distance*2 > len(name)) {
			continue
		}
		if best == "" || distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// DidYouMean words the nearest candidate as a question, or returns "".
func DidYouMean(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return ""
}

// OneOf is DidYouMean for a short, closed list, which it spells out when no name is near.
func OneOf(name string, candidates []string) string {
	if question := DidYouMean(name, candidates); question != "" {
		return question
	}
	return "use one of: " + strings.Join(candidates, ", ")
}

func isVariant(long, short string) bool {
	rest, ok := strings.CutPrefix(long, short)
	return ok && rest != "" && strings.ContainsRune(":-_.", rune(rest[0]))
}
