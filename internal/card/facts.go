// Package card writes what `handoff` observed into STATE.md, and reads it back.
// It works on text alone, and changes no byte outside the lines that it owns and
// the sections that it is told to set.
package card

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/agentpack/agentpack/internal/fingerprint"
	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// label names a line that only the tool writes. Each such line ends in a
// versioned token, which tells it from a person's line under the same label and
// from a remark that a person added after it.
type label struct {
	section          handoff.Section
	english, chinese string
}

func workLabel() label    { return label{handoff.Workspace, "Fingerprint", "指纹"} }
func testedLabel() label  { return label{handoff.LastTest, "Tested fingerprint", "测试时指纹"} }
func attemptLabel() label { return label{handoff.LastTest, "Last attempt", "最近一次尝试"} }

// earlier stands for the fingerprint of code that is known only to have changed since.
const earlier = "v1:earlier"

// Facts are what `handoff` left in a card, beyond the fields that people write too.
type Facts struct {
	Work    fingerprint.Sum
	HasWork bool
	// Record is what names the changed files. It is in a comment, which a person may have dropped.
	Record    fingerprint.Record
	HasRecord bool
	// Plan is what PlanOf gave for the card as it was written, or "".
	Plan string
	// Base is how Base commit began when the tool wrote it, or "".
	Base string

	// Tested is the fingerprint of the code that the last passing test ran on, as
	// written. It is empty if the tool did not see that run.
	Tested      string
	TestedRange source.Range

	Attempt *Attempt
}

// Attempt is a later run that did not pass.
type Attempt struct {
	Command  string
	Failures []string // at most maxFailures
	Text     string   // all that the card says of it, but its fingerprint
}

// ReadFacts finds the tool's lines in a card.
func ReadFacts(c *handoff.Card) Facts {
	var facts Facts
	if line, ok := findOwned(c, workLabel()); ok {
		facts.Work, facts.HasWork = fingerprint.ParseSum(line.token.Text)
		record, rest, _ := strings.Cut(line.comment, ";")
		facts.Record, facts.HasRecord = fingerprint.ParseRecord(record)
		for word := range strings.SplitSeq(rest, ";") { // a later version may add words
			switch key, value, _ := strings.Cut(word, ":"); key {
			case "plan":
				facts.Plan = value
			case "base":
				facts.Base = value
			}
		}
	}
	if line, ok := findOwned(c, testedLabel()); ok && !c.NoTestYet() {
		facts.Tested, facts.TestedRange = line.token.Text, line.token.Outer
	}
	if line, ok := findOwned(c, attemptLabel()); ok && len(line.spans) > 0 {
		text := c.Doc.Slice(source.Range{Start: line.spans[0].Outer.Start, End: line.token.Outer.Start})
		text = text[:max(strings.LastIndexAny(text, ";；"), 0)]
		facts.Attempt = &Attempt{Command: line.spans[0].Text, Text: strings.Join(strings.Fields(text), " ")}
		for _, span := range line.spans[1:] {
			facts.Attempt.Failures = append(facts.Attempt.Failures, span.Text)
		}
	}
	return facts
}

// EvidenceStale reports whether the last passing test ran on other code than the card was written for.
func (f Facts) EvidenceStale() bool {
	return f.HasWork && f.Tested != "" && f.Tested != f.Work.String()
}

// PlanOf identifies what Goal and Next steps say, however they are formatted.
func PlanOf(c *handoff.Card) string {
	hash := fnv.New32a()
	for _, section := range []handoff.Section{handoff.Goal, handoff.NextSteps} {
		part, _ := c.Find(section)
		for _, block := range c.Doc.BlocksIn(part.Body) {
			_, _ = hash.Write([]byte(strings.Join(strings.Fields(c.Doc.PlainText(block)), ""))) // a hash never fails
		}
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}

// ownedLine is one of the tool's lines as the card has it, perhaps rewrapped.
type ownedLine struct {
	source.Range // from the label to the token or its comment
	block        markdown.Block
	spans        []markdown.CodeSpan // before the token
	token        markdown.CodeSpan
	comment      string // without its markers
}

func findOwned(c *handoff.Card, l label) (ownedLine, bool) {
	for _, part := range c.All(l.section) {
		for _, block := range c.Doc.BlocksIn(part.Body) {
			if block.Kind != markdown.Paragraph {
				continue
			}
			name, _, _ := strings.Cut(strings.Replace(c.Doc.Slice(block.Lines[0]), "：", ":", 1), ":")
			if name = strings.Trim(name, "*_ "); !strings.EqualFold(name, l.english) && name != l.chinese {
				continue
			}
			spans := c.Doc.SpansIn(block.Range)
			for i, span := range spans {
				if isToken(span.Text) {
					line := ownedLine{Range: source.Range{Start: block.Lines[0].Start, End: span.Outer.End}, block: block, spans: spans[:i], token: span}
					return line.withComment(c.Doc), true
				}
			}
		}
	}
	return ownedLine{}, false
}

func (line ownedLine) withComment(doc *markdown.Document) ownedLine {
	for _, comment := range doc.Comments {
		text := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(doc.Slice(comment), "<!--"), "-->"))
		if comment.Start >= line.End && isToken(text) && strings.TrimSpace(doc.Text[line.End:comment.Start]) == "" {
			line.End, line.comment = comment.End, text
			break
		}
	}
	return line
}

// isToken accepts any version, so that a later one's lines are replaced, not repeated.
func isToken(text string) bool {
	return len(text) > 3 && (text[0] == 'v' || text[0] == 'V') && '1' <= text[1] && text[1] <= '9' && text[2] == ':'
}
