package report

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/lint"
)

func TestASnippetHidesWhatTheWholeFileWould(t *testing.T) {
	const edge = "-----%s RSA PRIVATE" + " KEY-----\n"
	body := strings.Repeat(strings.Repeat("k3Qm9vTz", 8)+"\n", 100) + "q7Zp2w==\n" // longer than maskContext
	key := strings.Replace(edge, "%s", "BEGIN", 1) + body + strings.Replace(edge, "%s", "END", 1)
	text := "# 密钥\n\n" + key + "\nUse " + plantedToken() + ".\n"
	for _, text := range []string{text, source.BOM + strings.ReplaceAll(text, "\n", "\r\n")} {
		file, masked := source.New("a.md", text), secret.Mask(text)
		for n := 1; n <= file.LineCount(); n++ {
			line := file.Line(n)
			before, focus, after := snippet(lint.Diagnostic{File: file, Range: line})
			if got, want := before+focus+after, masked[line.Start:line.End]; got != want {
				t.Errorf("line %d shows %q, want %q", n, got, want)
			}
		}
	}
}
