package config

import (
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentpack/agentpack/internal/source"
)

// WithSetting returns the file's text with one more setting, such as "state.path". It only inserts, so it
// reports false if the key is set already, or if its table is written inline.
func WithSetting(file *source.File, key string, value any) (string, bool) {
	table, name, inTable := strings.Cut(key, ".")
	if !inTable {
		name = key
	}
	encoded, err := toml.Marshal(map[string]any{name: value})
	if err != nil {
		return "", false
	}
	line := string(encoded)
	// The file's own style decides which of these is valid: a new table, a line under its header, or a dotted key.
	ways := []source.Edit{source.Insert(file.Start(), line)}
	if inTable {
		ways = []source.Edit{source.Insert(len(file.Text), gapAtEnd(file)+"["+table+"]\n"+line)}
		for n := 1; n <= file.LineCount(); n++ {
			if header := file.Slice(file.Trim(file.Line(n))); strings.HasPrefix(header, "[") && strings.Contains(header, table) {
				ways = append(ways, source.Insert(file.Line(n).End, "\n"+strings.TrimSuffix(line, "\n")))
			}
		}
		ways = append(ways, source.Insert(file.Start(), table+"."+line))
	}
	for _, way := range ways {
		text := source.Apply(file.Text, []source.Edit{source.Insert(way.Start, file.WithNewlines(way.Text))})
		if _, err := Parse(source.New(file.Path, text)); err == nil {
			return text, true
		}
	}
	return "", false
}

func gapAtEnd(file *source.File) string {
	switch {
	case file.Content() == "":
		return ""
	case strings.HasSuffix(file.Text, "\n"):
		return "\n"
	}
	return "\n\n"
}
