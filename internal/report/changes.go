package report

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/lint"
)

// Diff returns a change as a unified diff that `git apply` takes, unless a
// credential had to be masked in it.
func Diff(change lint.Change) string {
	name := display.Line(change.Path)
	from := "a/" + name
	if change.Created {
		from = "/dev/null"
	}
	// Whole texts are masked, because a hunk may hold only the middle of a key.
	return udiff.Unified(from, "b/"+name, secret.Mask(change.Old), secret.Mask(change.New))
}

// DiffForTerminal colours a diff and spells out its control characters.
func DiffForTerminal(diff string, p Palette) string {
	var out strings.Builder
	for line := range strings.Lines(display.Text(diff)) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "+"):
			line = p.Good(line)
		case strings.HasPrefix(line, "-"):
			line = p.Bad(line)
		case strings.HasPrefix(line, "@@"):
			line = p.Hint(line)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}
