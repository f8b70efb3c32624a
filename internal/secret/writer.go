package secret

import (
	"bytes"
	"io"
	"strings"
)

// Writer redacts a stream, wherever its writes are split. It passes on whole
// lines, since an agent's transcript or a CI log keeps whatever a test prints.
type Writer struct {
	to      io.Writer
	pending []byte
	keys    keyReader
	name    string // the secret's name that the last line gave, for a value on the next
	midLine bool   // whether what was passed on ends inside a line
}

// A line longer than maxPending is passed on in parts, to bound the memory. The
// last lookBack bytes wait each time, as they may be the start of a credential.
const maxPending, lookBack = 64 << 10, 2 * maxValue

// NewWriter returns a Writer that writes to to.
func NewWriter(to io.Writer) *Writer { return &Writer{to: to} }

// Write never fails: a reader that has gone away must not change a test's verdict.
func (w *Writer) Write(data []byte) (int, error) {
	w.pending = append(w.pending, data...)
	if last := bytes.LastIndexAny(data, "\r\n"); last >= 0 {
		w.send(len(w.pending) - len(data) + last + 1)
	}
	if len(w.pending) > maxPending {
		w.send(safeCut(string(w.pending)))
	} else if isProgress(w.pending) {
		w.send(len(w.pending))
	}
	return len(data), nil
}

// isProgress spots a row of dots, which must show as it grows, unless they may be in a value.
func isProgress(line []byte) bool {
	return bytes.HasSuffix(line, []byte("..")) && !containsAny(string(line), "=", ":", " -", "eyJ", "Bearer")
}

// safeCut says how much of a long line can go without parting a credential from its name or its rest.
func safeCut(line string) int {
	const longestName = 256
	cut := len(line) - lookBack
	for _, r := range findHidden(line, &keyReader{}) {
		if r.Start-longestName < cut && cut < r.End {
			cut = r.End
		}
	}
	return cut
}

// Flush ends the last line, so that what is printed next starts on its own.
func (w *Writer) Flush() {
	if len(w.pending) > 0 || w.midLine {
		_, _ = w.Write([]byte("\n"))
	}
}

func (w *Writer) send(size int) {
	text := string(w.pending[:size])
	w.pending = w.pending[:copy(w.pending, w.pending[size:])]
	w.midLine = !strings.HasSuffix(text, "\n")
	if w.name != "" {
		text = "name: " + w.name + "\n" + text
	}
	shown := replace(text, findHidden(text, &w.keys))
	if w.name != "" {
		_, shown, _ = strings.Cut(shown, "\n")
	}
	plain := WithoutColours(text)
	w.name = secretNameAtEnd(plain)
	_, _ = io.WriteString(w.to, shown)
}
