package seal

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
)

// step takes the log from one version to the next.
type step struct {
	number int             // later steps have higher numbers
	commit *history.Commit // nil for the working tree
	parts  []part          // set if the step sums up several commits
}

// text is what a block said from one step on. The zero Statement stands for a block that is absent.
type text struct {
	pack.Statement
	since *step
}

func (t text) isAbsent() bool { return t.Says == "" }

// block is the texts that one sealed block has had. Each after the first was put there by a change.
type block []text

func (b block) last() text { return b[len(b)-1] }

// wording is an entry from one step on. A nil entry was removed.
type wording struct {
	*entry
	since *step
}

// decision follows one entry through the log's versions. Its slices are never
// changed in place, so a copy is independent of it.
type decision struct {
	wordings []wording
	blocks   []block
	excused  []*step
}

func newDecision(e *entry, at *step) decision {
	d := decision{wordings: []wording{{e, at}}}
	for _, statement := range e.statements {
		d.blocks = append(d.blocks, block{{statement, at}})
	}
	return d
}

// present returns the entry as it now reads, or nil.
func (d decision) present() *entry { return d.wordings[len(d.wordings)-1].entry }

// before returns the entry as it last read before a step. A nil step is after all others.
func (d decision) before(at *step) wording {
	found := d.wordings[0]
	for _, w := range d.wordings {
		if w.entry != nil && (at == nil || w.since.number < at.number) {
			found = w
		}
	}
	return found
}

// rewrites returns the changes that are neither undone nor excused, oldest first.
func (d decision) rewrites() []*step {
	var steps []*step
	for _, b := range d.blocks {
		for _, t := range b[1:] {
			if !slices.Contains(d.excused, t.since) && !slices.Contains(steps, t.since) {
				steps = append(steps, t.since)
			}
		}
	}
	slices.SortFunc(steps, func(a, b *step) int { return a.number - b.number })
	return steps
}

// edit is what a change did to one block.
type edit struct{ was, now text }

func (d decision) edits(change *step) []edit {
	var edits []edit
	for _, b := range d.blocks {
		for i := 1; i < len(b); i++ {
			if b[i].since == change {
				edits = append(edits, edit{b[i-1], b[i]})
			}
		}
	}
	return edits
}

// revised returns the decision after a step that left e in its place. e is nil for a removal.
func (d decision) revised(e *entry, at *step) decision {
	var statements []pack.Statement
	if e != nil {
		statements = e.statements
	}
	mayGrow := d.before(nil).MayGrow()
	blocks, lost, fresh := d.findBlocks(statements)

	replacements := pairUp(len(lost), len(fresh), func(i, j int) float64 {
		// Even an unlike text counts as a replacement, so that restoring the old one undoes all of the change.
		return 1 + likeness(blocks[lost[i]].last().Says, fresh[j].Says)
	})
	isReplacement := make([]bool, len(fresh))
	for i, index := range lost {
		var now pack.Statement
		if j, ok := replacements[i]; ok {
			now, isReplacement[j] = fresh[j], true
		}
		blocks[index] = blocks[index].then(text{now, at}, mayGrow)
	}
	for j, statement := range fresh {
		if !isReplacement[j] && mayGrow {
			blocks = append(blocks, block{{statement, at}})
		} else if !isReplacement[j] {
			blocks = append(blocks, block{{since: at}, {statement, at}})
		}
	}
	d.blocks, d.wordings = blocks, append(slices.Clip(d.wordings), wording{e, at})
	return d
}

// findBlocks looks for each block among the statements. A block that has an earlier text
// again forgets the later ones. It returns the blocks, which of them are lost, and what is new.
func (d decision) findBlocks(statements []pack.Statement) (blocks []block, lost []int, fresh []pack.Statement) {
	unclaimed := map[string]int{}
	for _, statement := range statements {
		unclaimed[keyOf(statement)]++
	}
	claim := func(t text) bool {
		found := unclaimed[keyOf(t.Statement)] > 0
		if found {
			unclaimed[keyOf(t.Statement)]--
		}
		return found
	}
	// Blocks in good standing go first, since a changed one may once have had the same text.
	isFound := make([]bool, len(d.blocks))
	for i, b := range d.blocks {
		isFound[i] = (len(b) == 1 || slices.Contains(d.excused, b.last().since)) && claim(b.last())
	}
	blocks = slices.Clone(d.blocks)
	for i, b := range blocks {
		if isFound[i] {
			continue
		}
		if at := slices.IndexFunc(b, claim); at >= 0 {
			blocks[i] = b[:at+1]
		} else if !b.last().isAbsent() {
			lost = append(lost, i)
		}
	}
	for _, statement := range statements {
		if claim(text{Statement: statement}) {
			fresh = append(fresh, statement)
		}
	}
	return blocks, lost, fresh
}

// then returns the block with its next text.
func (b block) then(now text, mayGrow bool) block {
	switch {
	case now.isAbsent() && b[0].isAbsent(): // an added block is gone again
		return b[:1]
	case mayGrow && continues(now.Statement, b.last().Statement):
		return append(slices.Clone(b[:len(b)-1]), text{now.Statement, b.last().since})
	}
	return append(slices.Clip(b), now)
}

// continues reports whether longer is old with a further line or sentence.
func continues(longer, old pack.Statement) bool {
	endsSentence := strings.TrimRight(old.Says, ".!?。") != old.Says
	rest, isLonger := strings.CutPrefix(longer.Says, old.Says)
	isNextWord := strings.HasPrefix(rest, " ") || rest >= "\u0080" || strings.HasSuffix(old.Says, "。")
	return isLonger && longer.Under == old.Under &&
		(endsSentence && isNextWord || strings.HasPrefix(longer.Text, old.Text+"\n"))
}

func keyOf(statement pack.Statement) string { return statement.Says + "\x00" + statement.Under }
