package shell

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

func TestRead(t *testing.T) {
	for fence, want := range map[string][]string{
		"❯ make a\nok\n❯ make b # why":      {"make a", "make b"},
		"make a \\\n  b -> builds":          {"make a b"},
		"make a (slow)\nmake b - all of it": {"make a", "make b"},
		"make a    Builds\nmake   b":        {"make a", "make   b"},
		"cd - && make a（慢）":                 {"cd - && make a"},
		"if x; then (make a); fi":           {"if x; then (make a); fi"},
		"make 'a - b' <file>":               {"make 'a - b' <file>"},
		"a & b; wait":                       {"a & b; wait"},
		"for d in a b; do\n  make $d\ndone": {"for d in a b; do\n  make $d\ndone"},
		"export A=1\nB=2\nmake \"a\nmake b": {"set-up export A=1", "set-up B=2", "invalid make \"a", "make b"},
	} {
		plain := "```sh\n" + fence + "\n```"
		quoted := "> " + strings.ReplaceAll(plain, "\n", "\r\n> ")
		for _, text := range []string{plain, quoted} {
			doc, err := markdown.Parse(source.New("a.md", text))
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, line := range Read(doc, doc.Blocks[0].Range).Lines {
				switch {
				case line.SetsUp:
					line.Text = "set-up " + line.Text
				case line.Invalid != "":
					line.Text = "invalid " + line.Text
				}
				got = append(got, line.Text)
			}
			if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
				t.Errorf("%q: got %q", text, got)
			}
		}
	}
}

func TestOptions(t *testing.T) {
	tool, utility := Options{Valued: "-C --dir", Switches: "-Ca"}, Options{Valued: "-t", Getopt: true}
	for _, c := range []struct {
		options    Options
		text, want string // an operand that may be a value ends in "?"
	}{
		{tool, "-Cweb --dir=a --dir b -Ca c", "-C=web --dir=a --dir=b -Ca= c"},
		{tool, "--new a b -- -C", "--new= a? b"},
		{utility, "-rft dir a -tother b", "-r= -f= -t=dir -t=other a b"},
	} {
		calls, _ := Split("x " + c.text)
		a, got := c.options.Parse(calls[0].Words[1:]), ""
		for _, option := range a.Options {
			got += " " + option.Name + "=" + option.Value.Text
		}
		for _, operand := range a.Operands {
			got += " " + operand.Text + map[bool]string{false: "?"}[operand.Literal]
		}
		if got != " "+c.want {
			t.Errorf("%s: got%s", c.text, got)
		}
	}
}
