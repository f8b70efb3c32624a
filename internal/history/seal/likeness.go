package seal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
)

// mostComparisons keeps a log that was rewritten from top to bottom from taking quadratic time.
const mostComparisons = 50_000

// pairUp pairs n old things with m new ones, the best scores first. A score of 0 is
// no pair. Of very many, only those at about the same place are compared.
func pairUp(n, m int, score func(i, j int) float64) map[int]int {
	type pair struct {
		i, j  int
		score float64
	}
	var pairs []pair
	for i := range n {
		reach := mostComparisons / n
		for j := max(i-reach, 0); j < min(i+reach+1, m); j++ {
			if score := score(i, j); score > 0 {
				pairs = append(pairs, pair{i, j, score})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.score, a.score) })
	chosen, taken := map[int]int{}, map[int]bool{}
	for _, p := range pairs {
		if _, isPaired := chosen[p.i]; !isPaired && !taken[p.j] {
			chosen[p.i], taken[p.j] = p.j, true
		}
	}
	return chosen
}

// The scores of matchScore, to which the likeness of the two texts is added.
const (
	sameKind    = 1
	sameBody    = 2
	sameName    = 4
	sameHeading = 6
)

// matchScore says how surely e is the sealed entry in other words. It is 0 for another decision.
func matchScore(sealed, e *entry) float64 {
	if len(e.statements) == 0 || len(sealed.statements) == 0 || sealed.hasHeading != e.hasHeading {
		return 0
	}
	score := 0.0
	switch {
	case sealed.statements[0].Says == e.statements[0].Says:
		score = sameHeading
	case e.OwnFile && sealed.Doc.Path == e.Doc.Path:
		score = sameName
	case len(e.amends) > len(sealed.amends): // an amendment may take the title of what it removed
		return 0
	case sealed.ID() != "" && sealed.ID() == e.ID(), sealed.Title != "" && sealed.Title == e.Title:
		score = sameName
	case len(e.statements) > 1 && sealed.body() == e.body():
		score = sameBody
	case !e.hasHeading && e.Kind == pack.Note && sealed.Kind == pack.Note: // a remark has no name to go by
		score = sameKind
	case e.hasHeading && !isSameSubject(sealed, e), sealed.ID() != e.ID(), likeness(sealed.key, e.key) < alike:
		return 0
	}
	return score + likeness(sealed.key, e.key)
}

// isSameSubject goes by the title and the choice, since whole entries are alike by their labels alone.
func isSameSubject(a, b *entry) bool {
	ours, hasChoice := a.Fields.Get(pack.Choice)
	theirs, bothHave := b.Fields.Get(pack.Choice)
	return sharedPairs(a.Title, b.Title) >= touchedUp || hasChoice && bothHave && ours.Text() == theirs.Text()
}

// touchedUp is what two titles share if a word or so differs. Half is too little: "Use Redis" and "Use React".
const touchedUp = 0.7

// alike is the likeness from which a reader takes one text for an edit of the other.
const alike = 0.5

// likeness is sharedPairs, except that two values of one label, such as "Reason:", are always alike.
func likeness(a, b string) float64 {
	if label, _, isLabelled := strings.Cut(a, ":"); isLabelled && strings.HasPrefix(b, label+":") {
		return alike + sharedPairs(a, b)/2
	}
	return sharedPairs(a, b)
}

// sharedPairs is the share of letter pairs that two texts have in common, which needs no spaces between words.
func sharedPairs(a, b string) float64 {
	var counts [1024]int
	pairAt := func(text string, i int) int { return (int(text[i-1])*31 + int(text[i])) % len(counts) }
	for i := 1; i < len(a); i++ {
		counts[pairAt(a, i)]++
	}
	shared := 0
	for i := 1; i < len(b); i++ {
		if counts[pairAt(b, i)]--; counts[pairAt(b, i)] >= 0 {
			shared++
		}
	}
	return float64(2*shared) / float64(max(len(a)+len(b)-2, 1))
}
