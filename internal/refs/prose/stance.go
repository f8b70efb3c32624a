package prose

import (
	"cmp"
	"fmt"
	"path"
	"slices"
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
	Unsure             // "never add logic to X": the "never" or "if" may be about something else
)

// StanceOf reads the sentence that holds r, or the comments on it in a fence. Then it reads
// what introduces it: a table's column, the lead-in of a list, and the headings.
func StanceOf(doc *markdown.Document, r source.Range) (stance Stance) {
	index := doc.BlockAt(r.Start)
	if index == markdown.None {
		return Asserted
	}
	block := &doc.Blocks[index]
	if block.Kind == markdown.Code {
		for _, comment := range comments(doc, block, r) {
			stance = cmp.Or(stance, stanceOfComment(phraseOf(doc, comment)))
		}
	} else {
		before, after := sentence(doc, block, r)
		stance = stanceOfName(phraseOf(doc, before), doc.Slice(r), phraseOf(doc, after))
	}
	if block.Kind == markdown.TableRow {
		stance = cmp.Or(stance, stanceOfLeadIn(phraseOf(doc, columnTitle(doc, block, r.Start))))
	}
	for _, lead := range leadIns(doc, index) {
		if stance == Asserted && introduces(doc, lead) {
			stance = stanceOfLeadIn(phraseOf(doc, lastSentence(doc, lead)))
			// "Create a migration:" and "If it fails:" say nothing against the commands in a fence.
			if block.Kind == markdown.Code && !slices.Contains([]Stance{Negated, Past, Foreign}, stance) {
				stance = Asserted
			}
		}
	}
	// The title of a document names its subject, whatever words it holds.
	isTitle := func(h int) bool { return h == 0 && doc.Headings[h].Level == 1 }
	for h := block.Heading; stance == Asserted && h != markdown.None && !isTitle(h); h = doc.Headings[h].Parent {
		stance = stanceOfHeading(doc, &doc.Headings[h])
	}
	return stance
}

func stanceOfHeading(doc *markdown.Document, heading *markdown.Heading) Stance {
	title := phraseOf(doc, heading.Range)
	switch {
	case title.has(forbiddingTitles):
		return Unsure // such a section lists what not to edit, as well as what not to make
	case isRelease(heading.Text):
		return Past
	}
	return stanceOfTitle(title)
}

// isRelease spots the heading of a changelog's entry, such as "v0.8.0 (2026-05-17)".
func isRelease(title string) bool {
	_, err := fmt.Sscanf(title, "v%d.%d.%d", new(uint), new(uint), new(uint))
	return err == nil
}

// stanceOfName adds what depends on the name: "write it in x.go" makes x.go.
func stanceOfName(before phrase, name string, after phrase) Stance {
	clause, _ := before.after(clauseBreaks)
	isFile := !strings.Contains(name, " ") && path.Ext(name) != ""
	if clause.startsWith(wrongMarks) {
		return Example
	}
	if lead, _ := before.after(":"); lead.isUnreadable() && !isFile {
		return cmp.Or(stanceInSentence(before, after), Unsure)
	}
	if isFile && governs(clause, creations, toolWords, 5) {
		return cmp.Or(stanceInSentence(before, after), Planned)
	}
	return stanceInSentence(before, after)
}

func stanceInSentence(before, after phrase) Stance {
	clause, _ := before.after(clauseBreaks)
	// What is said of a list of references is said of each.
	rest := after.withoutList()
	if governs(clause, edits, ",", 2) {
		before, clause = " ", " "
	}
	if before.has(falseNegations) {
		before = " "
	}
	switch {
	case governs(before, negations, negationEnds+"|(|in|to|outside|在", 5), rest.opensWith(absences, 3), rest.has(wrongMarks):
		return Negated
	case governs(clause, conditions, conditionEnds, 2), rest.opensWith(provisos, 8):
		return Conditional
	case governs(clause, pastVerbs, pastEnds, 6), governs(clause, pastNeighbours, pastEnds, 1),
		strings.HasSuffix(string(before), "~ ~ ") && rest.startsWith("~"), // struck through
		rest.opensWith(pastPredicates, 1), rest.opensWith("已", 1) && rest.until(",").has(removals):
		return Past
	case governs(clause, creations, creationEnds, 5), governs(clause, futures, creationEnds, 6),
		governs(clause, productions, toolWords, 5), rest.opensWith(products, 4):
		return Planned
	case governs(before, examples, ")|;|—|see|见", 6), governs(before, "( e.g|( for example", ")", reach),
		governs(clause, likenesses, ")", 0):
		return Example
	case (before + after).has(elsewhere):
		return Foreign
	case governs(before, negations, negationEnds, 12), governs(clause, conditions, conditionEnds, 8),
		rest.startsWith(andSoOn):
		return Unsure
	}
	return Asserted
}

// stanceOfLeadIn reads the sentence above a list, a table or a fence, or the title of a column.
func stanceOfLeadIn(lead phrase) Stance {
	stance := stanceInSentence(lead, " ")
	if lead.length() <= 3 {
		stance = cmp.Or(stanceOfTitle(lead), stance)
	}
	if lead.has(productions) {
		return cmp.Or(stance, Planned)
	}
	return stance
}

func stanceOfTitle(title phrase) Stance {
	switch {
	case title.has(forbiddingTitles), title.startsWith(wrongLabels) && title.length() <= 2:
		return Negated
	case title.has(pastTitles), title.has("before") && title.length() == 1:
		return Past
	case title.has(futureTitles):
		return Planned
	case title.has(elsewhere):
		return Foreign
	}
	return Asserted
}

func stanceOfComment(comment phrase) Stance {
	if comment.withoutList().startsWith(wrongLabels) {
		return Negated
	}
	return stanceInSentence(" ", comment)
}
