package pack

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
)

// DiffLine is a line of Current diff that opens with a file.
type DiffLine struct {
	Path  string
	Noted bool // a person wrote something beside it or below it
	Block markdown.Block
}

// ReadDiff returns the files that Current diff lists.
func ReadDiff(c *Card) []DiffLine {
	part, _ := c.Find(CurrentDiff)
	var lines []DiffLine
	for _, block := range c.Doc.BlocksIn(part.Body) {
		isItem := block.Item != markdown.None
		if !isItem && block.Kind != markdown.TableRow || len(block.Lines) == 0 || c.Doc.InGenerated(block.Range.Start) {
			continue
		}
		text := strings.TrimLeft(c.Doc.Slice(block.Lines[0]), "*| ")
		line := DiffLine{Noted: true, Block: block}
		if spans := c.Doc.SpansIn(block.Range); len(spans) > 0 && strings.HasPrefix(text, "`") {
			line.Path = spans[0].Text
			rest := strings.TrimSpace(c.Doc.Text[spans[0].Outer.End:block.Range.End])
			line.Noted = !isKindRemark(rest) || !isItem || c.Doc.Items[block.Item].Range != block.Range
		} else if line.Path = LeadingPath(text); line.Path == "" {
			continue
		}
		lines = append(lines, line)
	}
	return lines
}

// LeadingPath returns the path that opens text such as "src/csv.js: quotes every field", or "".
func LeadingPath(text string) string {
	if end := strings.IndexAny(text, " :：，,（|*"); end >= 0 {
		text = text[:end]
	}
	if !strings.ContainsAny(strings.TrimRight(text, "."), "./") {
		return ""
	}
	return strings.ReplaceAll(text, `\_`, "_")
}

// KindName says how a file changed.
func KindName(kind fingerprint.Kind, l Language) string {
	switch kind {
	case fingerprint.Added:
		return l.Pick("added", "新增")
	case fingerprint.Deleted:
		return l.Pick("deleted", "删除")
	}
	return l.Pick("modified", "修改")
}

// KindRemark is what follows a file's name in Current diff.
func KindRemark(kind fingerprint.Kind, l Language) string {
	return l.Pick(" (", "（") + KindName(kind, l) + l.Pick(")", "）")
}

func isKindRemark(text string) bool {
	kinds := []fingerprint.Kind{fingerprint.Added, fingerprint.Modified, fingerprint.Deleted}
	return slices.ContainsFunc(kinds, func(kind fingerprint.Kind) bool {
		return " "+text == KindRemark(kind, English) || text == KindRemark(kind, Chinese)
	})
}
