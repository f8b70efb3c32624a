package agent

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// claudeFrontMatter returns what Claude Code takes for front matter, and where the text
// after it starts. It is all from a first line of "---" to the next three dashes, YAML or not.
func claudeFrontMatter(file *source.File) (front string, end int) {
	first, rest, _ := strings.Cut(file.Content(), "\n")
	front, body, isClosed := strings.Cut(rest, "---")
	if strings.TrimRight(first, " \t\r") != "---" || !isClosed {
		return "", 0
	}
	return front, len(file.Text) - len(strings.TrimLeftFunc(body, isJavaScriptSpace))
}

// isScoped reports whether a rule's front matter limits it to some paths.
func isScoped(front string) bool {
	var fields struct{ Paths any }
	if yaml.Unmarshal([]byte(front), &fields) != nil && yaml.Unmarshal([]byte(quoteValues(front)), &fields) != nil {
		return false
	}
	globs := strings.Split(strings.Join(textsOf(fields.Paths), ","), ",")
	return slices.ContainsFunc(globs, func(glob string) bool {
		glob = strings.TrimSuffix(strings.TrimSpace(glob), "/**")
		return glob != "" && glob != "**"
	})
}

// quoteValues is Claude Code's second try at front matter that is not YAML, such as "paths: *.ts".
func quoteValues(front string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(front, "\t", "  ")) {
		key, value, _ := strings.Cut(strings.TrimRight(line, " \r\n"), ": ")
		if value != "" && strings.Trim(key, letters+"_-") == "" {
			line = fmt.Sprintf("%s: %q\n", key, strings.Trim(value, ` "'`))
		}
		out.WriteString(line)
	}
	return out.String()
}

// claudeText is a file without its front matter, and without the comments that start a top-level block.
func claudeText(doc *markdown.Document) string {
	_, start := claudeFrontMatter(doc.File)
	var out strings.Builder
	done := start
	for _, block := range doc.Blocks {
		isTop := block.Item == markdown.None && !block.Quoted
		followsBOM := doc.Start() > 0 && block.Range.Start <= doc.Start() // Claude Code then sees a paragraph
		if block.Range.Start < start || !isTop || followsBOM || !startsWithComment(doc, block) {
			continue
		}
		var rest strings.Builder
		for _, r := range outsideComments(doc, block.Range) {
			rest.WriteString(doc.Slice(r))
		}
		out.WriteString(doc.Text[done:block.Range.Start])
		if done = block.Range.End; isBlank(rest.String()) {
			done = len(doc.Text) - len(strings.TrimLeft(doc.Text[done:], "\r\n"))
		} else {
			out.WriteString(rest.String())
		}
	}
	if done == start {
		return doc.Text[start:]
	}
	// Only a file that loses a comment is put together anew, and so loses its carriage returns too.
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(out.String() + doc.Text[done:])
}

func startsWithComment(doc *markdown.Document, block markdown.Block) bool {
	if block.Kind != markdown.HTML {
		return false
	}
	text := strings.TrimSpace(doc.Text[block.Lines[0].Start:block.Range.End])
	return strings.HasPrefix(text, "<!--") && strings.Contains(text, "-->")
}

// outsideComments cuts the comments out of a range.
func outsideComments(doc *markdown.Document, r source.Range) []source.Range {
	var pieces []source.Range
	for {
		before, rest, found := strings.Cut(doc.Slice(r), "<!--")
		if !found {
			return append(pieces, r)
		}
		pieces = append(pieces, source.Range{Start: r.Start, End: r.Start + len(before)})
		_, after, _ := strings.Cut(rest, "-->")
		r.Start = r.End - len(after)
	}
}
