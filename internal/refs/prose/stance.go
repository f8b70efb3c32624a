package prose

import (
	"cmp"
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Stance is what a document says about the existence of something it names.
type Stance int

// Only an Asserted reference is a claim that it exists here and now.
const (
	Asserted    Stance = iota
	Negated            // "there is no X", "never use X"
	Conditional        // "if X exists"
	Past               // "we deleted X", a changelog
	Planned            // "create X", "writes X"
	Example            // "such as X"
	Foreign            // "X in the upstream repository"
)

// StanceOf reads the sentence that holds r, then what introduces it: a table's
// column, a comment in a fence, the lead-in of a list, and the headings.
func StanceOf(doc *markdown.Document, r source.Range) Stance {
	index := doc.BlockAt(r.Start)
	if index == markdown.None {
		return Asserted
	}
	block := &doc.Blocks[index]
	stance := stanceInBlock(doc, block, r)
	for _, lead := range leadIns(doc, index) {
		if stance == Asserted && introduces(doc, lead) {
			stance = stanceOfLeadIn(phraseOf(doc, lastSentence(doc, lead)), block.Kind == markdown.Code)
		}
	}
	for h := block.Heading; stance == Asserted && h != markdown.None; h = doc.Headings[h].Parent {
		// The title of a document names its subject, whatever words it holds.
		if isTitle := h == 0 && doc.Headings[h].Level == 1; !isTitle {
			stance = stanceUnder(doc, &doc.Headings[h], block, r)
		}
	}
	return stance
}

// IsQualified reports whether the clause goes on after r with an alternative, a condition, the past or
// a repository. That need not be about r, so ask only for a finding that has little other evidence.
func IsQualified(doc *markdown.Document, r source.Range) bool {
	index := doc.BlockAt(r.Start)
	if index == markdown.None {
		return false
	}
	_, after := sentence(doc, &doc.Blocks[index], r)
	rest := phraseOf(doc, after).until(clauseBreaks + "|:")
	return rest.startsWith("or|或") || rest.has(conditions) || rest.has(pastVerbs) || rest.has("repo|repository|仓库")
}

func stanceUnder(doc *markdown.Document, heading *markdown.Heading, block *markdown.Block, r source.Range) Stance {
	title, body := phraseOf(doc, heading.Range), doc.Slice(heading.Body)
	// A section that speaks of the changelog tells how to keep one, and is not one.
	if title.has(logTitles) && !strings.Contains(strings.ToLower(body[:min(len(body), reach)]), "changelog") {
		return Past
	}
	stance := stanceOfTitle(title)
	// An item under "Don't" opens with what not to do, and goes on to say what is right.
	if stance == Negated && block.Kind == markdown.Paragraph && block.Item != markdown.None {
		if before, _ := sentence(doc, block, r); before.Start > block.Lines[0].Start {
			return Asserted
		}
	}
	return stance
}

func stanceInBlock(doc *markdown.Document, block *markdown.Block, r source.Range) Stance {
	if block.Kind == markdown.Code {
		for _, comment := range comments(doc, block, r) {
			if stance := stanceOfRemark(phraseOf(doc, comment)); stance != Asserted {
				return stance
			}
		}
		return Asserted
	}
	if block.Kind == markdown.TableRow {
		title := phraseOf(doc, columnTitle(doc, block, r.Start))
		switch {
		case title.startsWith(pastColumns):
			return Past
		case title.startsWith(wrongLabels):
			return Negated
		case title.startsWith(exampleColumns):
			return Example
		}
	}
	before, after := sentence(doc, block, r)
	head, tail := phraseOf(doc, before), phraseOf(doc, after)
	clause, _ := head.after(clauseBreaks)
	mayBeRef := !strings.ContainsAny(doc.Slice(r), " .") && strings.Count(doc.Slice(r), "/") == 1
	if mayBeRef && (head+tail).has(branches) || clause.startsWith(wrongMarks) {
		return Example
	}
	isFile := path.Ext(doc.Slice(r)) != "" && !strings.Contains(doc.Slice(r), " ")
	if isFile && governs(clause, creations, toolWords, 5) {
		return cmp.Or(stanceInSentence(head, tail), Planned)
	}
	return stanceInSentence(head, tail)
}

func stanceInSentence(before, after phrase) Stance {
	clause, _ := before.after(clauseBreaks)
	// What is said of a list of references is said of each.
	rest := after.withoutList()
	if governs(clause, edits, ",", 1) {
		before, clause = " ", " "
	}
	switch {
	case governs(before, negations, negationEnds, 12) && !before.has(falseNegations),
		rest.opensWith(absences, 3), rest.has(wrongMarks):
		return Negated
	case governs(clause, conditions, ",|→", 8), rest.opensWith(provisos, 8):
		return Conditional
	case governs(clause, pastVerbs, pastEnds, 6), governs(clause, pastNeighbours, pastEnds, 1),
		rest.opensWith(pastPredicates, 1), rest.saysRemoved():
		return Past
	case governs(clause, creations, creationEnds, 5), governs(clause, futures, creationEnds, 6),
		governs(clause, productions, toolWords, 5), rest.opensWith(products, 4):
		return Planned
	case governs(before, examples, ")|;|—", 6), governs(clause, likenesses, ")", 0):
		return Example
	case (before + after).has(elsewhere):
		return Foreign
	}
	return Asserted
}

// governs reports whether a cue comes at most gap words before the end of p,
// with nothing in between that ends its scope.
func governs(p phrase, list, ends cues, gap int) bool {
	between, found := p.after(list)
	return found && !between.has(ends) && between.length() <= gap
}

// opensWith reports whether a cue comes within the first gap words of p's first clause.
func (p phrase) opensWith(list cues, gap int) bool {
	between := p.until(list)
	return len(between) < len(p) && between.length() <= gap && !between.has("§|;")
}

// saysRemoved reports whether p opens with 已删除 or the like, with or without an adverb inside.
func (p phrase) saysRemoved() bool {
	_, verb, _ := strings.Cut(string(p), "已")
	return p.opensWith("已", 1) && phrase(verb).opensWith(removals, 2) && !phrase(verb).until(removals).has(",")
}

// length counts words, taking two Chinese characters for one.
func (p phrase) length() int {
	chinese := 0
	for _, r := range p {
		if r >= '一' && r <= '鿿' {
			chinese++
		}
	}
	return p.words() - chinese/2
}

func (p phrase) withoutList() phrase {
	for {
		word, rest, _ := strings.Cut(string(p[1:]), " ")
		if !isOneOf(word, "§|,|、|/|and|or|和|或|与") {
			return p
		}
		p = phrase(" " + rest)
	}
}

// introduces reports whether a paragraph announces what follows it, by ending
// in a colon or by being a bold label.
func introduces(doc *markdown.Document, lead *markdown.Block) bool {
	text := strings.TrimSpace(doc.Slice(lead.Range))
	bare := strings.TrimRight(text, "*_")
	return strings.HasSuffix(bare, ":") || strings.HasSuffix(bare, "：") || bare != text
}

// stanceOfLeadIn reads the sentence above a list, table or fence. "Create a
// migration:" and "For example:" say nothing against the commands in a fence.
func stanceOfLeadIn(lead phrase, fenced bool) Stance {
	if lead.length() <= 3 {
		if stance := stanceOfTitle(lead); stance != Asserted {
			return stance
		}
	}
	stance := stanceInSentence(lead, " ")
	if stance == Asserted && lead.has(productions) {
		stance = Planned
	}
	if fenced && (stance == Planned || stance == Example || stance == Conditional) {
		return Asserted
	}
	return stance
}

func stanceOfTitle(title phrase) Stance {
	switch {
	case title.has(forbiddingTitles), title.startsWith(wrongLabels) && title.length() <= 2:
		return Negated
	case title.has(pastTitles):
		return Past
	case title.has(futureTitles):
		return Planned
	case title.has(exampleTitles):
		return Example
	case title.has(elsewhere):
		return Foreign
	}
	return Asserted
}

func stanceOfRemark(remark phrase) Stance {
	switch {
	case remark.has(wrongMarks), remark.withoutList().startsWith(wrongLabels), remark.has(absences):
		return Negated
	case remark.has(provisos):
		return Conditional
	case remark.has(products):
		return Planned
	}
	return Asserted
}
