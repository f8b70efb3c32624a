package pack

import (
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// escapable is what a backslash can escape in Markdown.
const escapable = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// Typed undoes Inert: it gives the Markdown in r on one line, without comments,
// and without the backslashes that kept a flag's text from being read as markup.
func Typed(doc *markdown.Document, r source.Range) string {
	var text strings.Builder
	for i := r.Start; i < r.End; i++ {
		if doc.InComment(i) {
			continue
		}
		if doc.Text[i] == '\\' && i+1 < r.End && strings.IndexByte(escapable, doc.Text[i+1]) >= 0 && !doc.InCode(i) {
			i++
		}
		text.WriteByte(doc.Text[i])
	}
	return oneLine(text.String())
}

// Typed is the value as it was typed. A field that is absent gives "".
func (v Value) Typed() string { return Typed(v.doc, v.Range) }
