package edit

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
)

// maxDiffBytes is a third of what a card may take. Files past it are only counted.
const maxDiffBytes = 2700

// diff lists the changed files. A line that a person wrote on stays as it is,
// even when its file has left the diff.
func (e *editor) diff(changes []fingerprint.Change) {
	noted := map[string]bool{}
	for _, line := range pack.ReadDiff(e.Card) {
		if line.Noted {
			noted[strings.TrimPrefix(line.Path, "./")] = true
		}
	}
	e.dropDiffLines()

	var items []string
	size, more := 0, 0
	for _, change := range changes {
		item := pack.CodeSpan(change.Path) + pack.KindRemark(change.Kind, e.language)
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
	for _, line := range pack.ReadDiff(e.Card) {
		if !line.Noted {
			own = append(own, line.Block)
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
