package testrun

import (
	"bytes"
	"io"

	"github.com/agentpack/agentpack/internal/secret"
)

// liveOutput passes output on a line at a time with credentials hidden, since an
// agent's transcript or a CI log keeps whatever a test prints.
type liveOutput struct {
	to      io.Writer
	pending []byte
}

// maxPending bounds the memory that output without line ends can take.
const maxPending = 64 << 10

func (l *liveOutput) Write(data []byte) (int, error) {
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

// flush ends the last line, so that what is printed next starts on its own.
func (l *liveOutput) flush() {
	if len(l.pending) > 0 {
		l.pending = append(bytes.TrimSuffix(l.pending, []byte("\n")), '\n')
		l.send()
	}
}

func (l *liveOutput) send() {
	_, _ = io.WriteString(l.to, secret.Redact(string(l.pending))) // a reader that has gone away does not change the verdict
	l.pending = l.pending[:0]
}
