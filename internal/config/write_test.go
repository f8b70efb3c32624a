package config

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

func TestASettingIsInsertedAndNothingElseChanges(t *testing.T) {
	lines := rapid.SampledFrom([]string{
		"", "# [state]", "handoff = true", "exclude = [\n  'state',\n]", "state.max_commits = 3", "[state]",
		" [ 'state' ] # 状态", "max_commits = 2", "[guard] # state", "max_steps = 9", "[rules]", "[decisions]",
	})
	seeded.Check(t, func(t *rapid.T) {
		text := ""
		for _, line := range rapid.SliceOfN(lines, 0, 8).Draw(t, "lines") {
			if _, err := Parse(source.New(FileName, text+line)); err == nil {
				text += line + "\n"
			}
		}
		if rapid.Bool().Draw(t, "no final newline") {
			text = strings.TrimSuffix(text, "\n")
		}
		newline := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline")
		text = rapid.SampledFrom([]string{"", source.BOM}).Draw(t, "BOM") + strings.ReplaceAll(text, "\n", newline)
		want, err := Parse(source.New(FileName, text))
		if err != nil {
			t.Fatal(err)
		}
		want.Team, want.State.Path = true, rapid.SampledFrom([]string{"a.md", `it's "#1".md`, "状态.md"}).Draw(t, "path")

		after := text
		for _, key := range rapid.Permutation([]string{"team", "state.path"}).Draw(t, "keys") {
			before, value := after, map[string]any{"team": true, "state.path": want.State.Path}[key]
			var ok bool
			if after, ok = WithSetting(source.New(FileName, before), key, value); !ok || !isInsertion(before, after) {
				t.Fatalf("%s: %q became %q", key, before, after)
			}
			if _, again := WithSetting(source.New(FileName, after), key, value); again {
				t.Fatalf("%s was set twice in %q", key, after)
			}
		}
		got, err := Parse(source.New(FileName, after))
		if err != nil {
			t.Fatal(err)
		}
		if got.origin = want.origin; !reflect.DeepEqual(got, want) {
			t.Fatalf("%q gives %+v, want %+v", after, got, want)
		}
		if strings.Contains(text, "\n") && strings.Count(after, newline) != strings.Count(after, "\n") {
			t.Fatalf("mixed line endings in %q", after)
		}
	})
}

func isInsertion(before, after string) bool {
	at := 0
	for at < len(before) && before[at] == after[at] {
		at++
	}
	return strings.HasSuffix(after[at:], before[at:])
}
