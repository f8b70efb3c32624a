package pack

import (
	"github.com/agentpack/agentpack/internal/secret"
)

// Summary is an entry in plain text, with credentials hidden. An entry in another
// format has only those fields that it labels as we do.
type Summary struct {
	Date         string   `json:"date"`
	Title        string   `json:"title"`
	Choice       string   `json:"choice"`
	Rejected     string   `json:"rejected"`
	Reason       string   `json:"reason"`
	RevisitIf    string   `json:"revisit_if"`
	Supersedes   []string `json:"supersedes"`
	Amends       []string `json:"amends"`
	SupersededBy []string `json:"superseded_by"`
	Status       string   `json:"status"`
	InForce      bool     `json:"in_force"`
	File         string   `json:"file"`
	Line         int      `json:"line"`
}

// Summarise lists the decisions in force, or all of them, in the log's order.
func Summarise(catalog *Catalog, all bool) []Summary {
	inForce := map[*Entry]bool{}
	for _, entry := range catalog.InForce() {
		inForce[entry] = true
	}
	successors := catalog.Successors()
	summaries := []Summary{}
	for _, entry := range catalog.listed() {
		if inForce[entry] || all {
			summaries = append(summaries, summarise(entry, inForce[entry], successors[entry]))
		}
	}
	return summaries
}

func summarise(entry *Entry, inForce bool, successors []*Entry) Summary {
	text := func(field Field) string {
		if value, ok := entry.Fields.Get(field); ok {
			return secret.Redact(value.listed())
		}
		return ""
	}
	summary := Summary{
		Date: entry.Date.Date, Title: secret.Redact(entry.Title),
		Choice: text(Choice), Rejected: text(Rejected), Reason: text(Reason), RevisitIf: text(RevisitIf),
		Supersedes: []string{}, Amends: []string{}, SupersededBy: []string{},
		Status:  secret.Redact(entry.Status()),
		InForce: inForce, File: entry.Doc.Path, Line: entry.Doc.LineNumber(entry.Range.Start),
	}
	for _, link := range entry.Links() {
		if link.Field == Supersedes {
			summary.Supersedes = append(summary.Supersedes, secret.Redact(link.Name))
		} else {
			summary.Amends = append(summary.Amends, secret.Redact(link.Name))
		}
	}
	for _, successor := range successors {
		summary.SupersededBy = append(summary.SupersededBy, secret.Redact(successor.Name()))
	}
	return summary
}
