package pack

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/source"
)

// OwnedLabel names a line that only the tool writes. Each such line ends in a
// versioned token, which tells it from a person's line under the same label and
// from a remark that a person added after it.
type OwnedLabel struct {
	Section          Section
	English, Chinese string
}

// WorkLabel is the line with the fingerprint of the work.
func WorkLabel() OwnedLabel { return OwnedLabel{Workspace, "Fingerprint", "指纹"} }

// TestedLabel is the line with the fingerprint of the code that last passed.
func TestedLabel() OwnedLabel { return OwnedLabel{LastTest, "Tested fingerprint", "测试时指纹"} }

// AttemptLabel is the line with a later run that did not pass.
func AttemptLabel() OwnedLabel { return OwnedLabel{LastTest, "Last attempt", "最近一次尝试"} }

// EarlierWork stands for the fingerprint of code that is known only to have changed since.
const EarlierWork = "v1:earlier"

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
	// Decided tells the decisions that came before the task from its own. Package task reads it.
	Decided string

	// Tested is the fingerprint of the code that the last passing test ran on, as
	// written. It is empty if the tool did not see that run.
	Tested      string
	TestedRange source.Range

	Attempt *Attempt
}

// MaxFailures keeps the attempt's line short: it is read on every turn until the tests pass.
const MaxFailures = 8

// Attempt is a later run that did not pass.
type Attempt struct {
	Command  string
	Failures []string // at most MaxFailures
	Text     string   // all that the card says of it, but its fingerprint
}

// Truncated reports whether more tests may have failed than the card names.
func (a *Attempt) Truncated() bool { return len(a.Failures) >= MaxFailures }

// ReadFacts finds the tool's lines in a card.
func ReadFacts(c *Card) Facts {
	var facts Facts
	if line, ok := FindOwned(c, WorkLabel()); ok {
		facts.Work, facts.HasWork = fingerprint.ParseSum(line.token.Text)
		record, rest, _ := strings.Cut(line.comment, ";")
		facts.Record, facts.HasRecord = fingerprint.ParseRecord(record)
		for word := range strings.SplitSeq(rest, ";") { // a later version may add words
			switch key, value, _ := strings.Cut(word, ":"); key {
			case "plan":
				facts.Plan = value
			case "base":
				facts.Base = value
			case "decided":
				facts.Decided = value
			}
		}
	}
	if line, ok := FindOwned(c, TestedLabel()); ok && !c.NoTestYet() {
		facts.Tested, facts.TestedRange = line.token.Text, line.token.Outer
	}
	if line, ok := FindOwned(c, AttemptLabel()); ok && len(line.spans) > 0 {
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
func PlanOf(c *Card) string {
	hash := fnv.New32a()
	for _, section := range []Section{Goal, NextSteps} {
		part, _ := c.Find(section)
		for _, block := range c.Doc.BlocksIn(part.Body) {
			_, _ = hash.Write([]byte(strings.Join(strings.Fields(c.Doc.PlainText(block)), ""))) // a hash never fails
		}
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}

// OwnedLine is one of the tool's lines as the card has it, perhaps rewrapped.
type OwnedLine struct {
	source.Range // from the label to the token or its comment
	Block        markdown.Block
	spans        []markdown.CodeSpan // before the token
	token        markdown.CodeSpan
	comment      string // without its markers
}

// FindOwned finds one of the tool's lines.
func FindOwned(c *Card, l OwnedLabel) (OwnedLine, bool) {
	for _, part := range c.All(l.Section) {
		for _, block := range c.Doc.BlocksIn(part.Body) {
			if block.Kind != markdown.Paragraph {
				continue
			}
			name, _ := cutLabel(c.Doc.Slice(block.Lines[0]))
			if name = strings.Trim(name, "*_ "); !strings.EqualFold(name, l.English) && name != l.Chinese {
				continue
			}
			spans := c.Doc.SpansIn(block.Range)
			for i, span := range spans {
				if IsToken(span.Text) {
					extent := source.Range{Start: block.Lines[0].Start, End: span.Outer.End}
					line := OwnedLine{Range: extent, Block: block, spans: spans[:i], token: span}
					return line.withComment(c.Doc), true
				}
			}
		}
	}
	return OwnedLine{}, false
}

func (line OwnedLine) withComment(doc *markdown.Document) OwnedLine {
	for _, comment := range doc.Comments {
		text := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(doc.Slice(comment), "<!--"), "-->"))
		if comment.Start >= line.End && IsToken(text) && strings.TrimSpace(doc.Text[line.End:comment.Start]) == "" {
			line.End, line.comment = comment.End, text
			break
		}
	}
	return line
}

// IsToken accepts any version, so that a later one's lines are replaced, not repeated.
func IsToken(text string) bool {
	return len(text) > 3 && (text[0] == 'v' || text[0] == 'V') && '1' <= text[1] && text[1] <= '9' && text[2] == ':'
}
