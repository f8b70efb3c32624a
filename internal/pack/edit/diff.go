package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
)

// maxDiffBytes is a third of what a card may take. Files past it are only counted.
const maxDiffBytes = 2700

// DiffLine is a line of Current diff that opens with a file.
type DiffLine struct {
	Path  string
	Noted bool // a person wrote something beside it or below it

	block markdown.Block
}

// ReadDiff returns the files that Current diff lists.
func ReadDiff(c *pack.Card) []DiffLine {
	e := editor{Card: c}
	part, _ := c.Find(pack.CurrentDiff)
	var lines []DiffLine
	for _, block := range c.Doc.BlocksIn(part.Body) {
		if block.Item == markdown.None && block.Kind != markdown.TableRow || len(block.Lines) == 0 {
			continue
		}
		text := strings.TrimLeft(c.Doc.Slice(block.Lines[0]), "*| ")
		line := DiffLine{Noted: true, block: block}
		if spans := c.Doc.SpansIn(block.Range); len(spans) > 0 && strings.HasPrefix(text, "`") {
			line.Path = spans[0].Text
			rest := strings.TrimSpace(c.Doc.Text[spans[0].Outer.End:block.Range.End])
			line.Noted = !isKind(rest) || e.hasChildren(block) || block.Item == markdown.None
		} else if line.Path = barePath(text); line.Path == "" {
			continue
		}
		lines = append(lines, line)
	}
	return lines
}

func barePath(text string) string {
	if end := strings.IndexAny(text, " :：，,（|*"); end >= 0 {
		text = text[:end]
	}
	if !strings.ContainsAny(strings.TrimRight(text, "."), "./") {
		return ""
	}
	return strings.ReplaceAll(text, `\_`, "_")
}

// KindName says how a file changed.
func KindName(kind fingerprint.Kind, l pack.Language) string {
	switch kind {
	case fingerprint.Added:
		return l.Pick("added", "新增")
	case fingerprint.Deleted:
		return l.Pick("deleted", "删除")
	}
	return l.Pick("modified", "修改")
}

func kindRemark(kind fingerprint.Kind, l pack.Language) string {
	return l.Pick(" (", "（") + KindName(kind, l) + l.Pick(")", "）")
}

func isKind(text string) bool {
	return slices.ContainsFunc([]fingerprint.Kind{fingerprint.Added, fingerprint.Modified, fingerprint.Deleted}, func(kind fingerprint.Kind) bool {
		return " "+text == kindRemark(kind, pack.English) || text == kindRemark(kind, pack.Chinese)
	})
}

// diff lists the changed files. A line that a person wrote on stays as it is,
// even when its file has left the diff.
func (e *editor) diff(changes []fingerprint.Change) {
	noted := map[string]bool{}
	for _, line := range ReadDiff(e.Card) {
		if line.Noted {
			noted[strings.TrimPrefix(line.Path, "./")] = true
		}
	}
	e.dropDiffLines()

	var items []string
	size, more := 0, 0
	for _, change := range changes {
		item := pack.CodeSpan(change.Path) + kindRemark(change.Kind, e.language)
		if noted[change.Path] {
			continue
		}
		if size += len("- \n") + len(item); size > maxDiffBytes {
			more++
		} else {
			items = append(items, item)
		}
	}
	if more > 0 {
		items = append(items, moreFiles(more, e.language))
	}
	e.add(pack.CurrentDiff, items...)
}

func moreFiles(n int, l pack.Language) string {
	return l.Pick("and "+display.Count(n, "more file"), fmt.Sprintf("另有 %d 个文件", n))
}

// dropDiffLines takes out the lines of Current diff that hold only the tool's words.
func (e *editor) dropDiffLines() {
	var own []markdown.Block
	for _, line := range ReadDiff(e.Card) {
		if !line.Noted {
			own = append(own, line.block)
		}
	}
	part, _ := e.Find(pack.CurrentDiff)
	for _, block := range e.content(part) {
		var n int
		text := e.Doc.PlainText(block)
		_, _ = fmt.Sscan(strings.TrimLeft(text, "and另有 "), &n) // any other text fails the comparison
		if (text == moreFiles(n, pack.English) || text == moreFiles(n, pack.Chinese)) && !e.hasChildren(block) {
			own = append(own, block)
		}
	}
	e.remove(own)
}
