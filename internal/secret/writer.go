package secret

import (
	"bytes"
	"io"
)

// Writer passes output on a line at a time with credentials hidden, since an
// agent's transcript or a CI log keeps whatever a test prints.
type Writer struct {
	to      io.Writer
	pending []byte
}

// maxPending bounds the memory that output without line ends can take.
const maxPending = 64 << 10

func (l *Writer) Write(data []byte) (int, error) {
	end := bytes.LastIndexAny(data, "\r\n") + 1
	if l.pending = append(l.pending, data[:end]...); end > 0 && !endsInKey(l.pending) {
		l.send()
	}
	l.pending = append(l.pending, data[end:]...)
	// A row of dots is progress, which must show as it grows.
	if len(l.pending) > maxPending || bytes.HasSuffix(l.pending, []byte("..")) {
		l.send()
	}
	return len(data), nil
}

// endsInKey reports whether lines end in a private key that may go on. It is held
// back, since its later lines cannot be told for a secret without its first.
func endsInKey(lines []byte) bool {
	_, body, found := bytes.Cut(lines[max(bytes.LastIndex(lines, []byte("-----BEGIN ")), 0):], []byte("PRIVATE KEY-----"))
	for line := range bytes.Lines(body) {
		found = found && !bytes.ContainsAny(bytes.TrimSpace(line), "- ")
	}
	return found
}

// Flush ends the last line, so that what is printed next starts on its own.
func (l *Writer) Flush() {
	if len(l.pending) > 0 {
		l.pending = append(bytes.TrimSuffix(l.pending, []byte("\n")), '\n')
		l.send()
	}
}

func (l *Writer) send() {
	_, _ = io.WriteString(l.to, Redact(string(l.pending))) // a reader that has gone away does not change the verdict
	l.pending = l.pending[:0]
}

// NewWriter returns a Writer that writes to to.
func NewWriter(to io.Writer) *Writer { return &Writer{to: to} }
