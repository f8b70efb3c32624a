package pack

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// Card describes one task. It is STATE.md or, in a team pack, a branch's file in tasks/.
type Card struct {
	Outline
	Language Language
	// Stamps say when the card was updated: in its title, a "Last updated" line
	// or front matter. The most exact comes first.
	Stamps []Stamp
	// Conflicted means that the file has a merge conflict. Doc is then this branch's
	// version, so its offsets are not the file's.
	Conflicted bool
}

// ReadCard reads a card's text as it stands. Whatever is absent is simply not found.
func ReadCard(doc *markdown.Document) *Card { return markdown.Derive(doc, readCard) }

func readCard(doc *markdown.Document) *Card {
	card := &Card{Outline: readOutline(doc, true), Language: LanguageOf(doc)}
	card.Stamps = card.readStamps()
	return card
}

// Stamp returns the card's most exact stamp.
func (c *Card) Stamp() (Stamp, bool) {
	if len(c.Stamps) == 0 {
		return Stamp{}, false
	}
	return c.Stamps[0], true
}

// Field returns a field from the section that it belongs to.
func (c *Card) Field(field Field) (Value, bool) {
	part, _ := c.Find(field.Section())
	return c.Fields(part).Get(field)
}

// NoTestYet reports whether the last passing test's section says that there is none.
func (c *Card) NoTestYet() bool {
	part, ok := c.Find(LastTest)
	if !ok {
		return false
	}
	text := strings.TrimLeft(c.Text(part), "-*+>_ ")
	if command, ok := c.Field(Command); ok && command.Range.Len() > 0 {
		text = command.Text()
	}
	first, _, _ := strings.Cut(text, "\n")
	said := letters(first)
	for _, filler := range []string{"thereis", "thereare", "sofar", "currently", "目前", "当前", "暂时"} {
		said = strings.TrimPrefix(said, filler)
	}
	return IsNone(first) || hasAnyPrefix(said,
		"notesthas", "notestshave", "notestyet", "notestsyet", "notestpassed", "notestspassed", "nopassing",
		"noneyet", "nonehas", "nothinghas", "暂无", "尚无", "尚未", "还没", "没有",
	)
}

// TestCommand returns the command of the last passing test. The lines of a fence
// are one command, since they were one run.
func (c *Card) TestCommand() (Written, bool) {
	value, ok := c.Field(Command)
	if !ok || c.NoTestYet() {
		return Written{}, false
	}
	commands := value.Commands()
	if len(commands) == 0 {
		return Written{}, false
	}
	first := commands[0]
	if block := c.Doc.BlockAt(first.Range.Start); c.Doc.Blocks[block].Kind == markdown.Code {
		for _, next := range commands[1:] {
			if c.Doc.BlockAt(next.Range.Start) == block {
				// Each line carries the fence's cd lines, so each gets its own subshell.
				first.Text = subshell(first.Text, first.Range == commands[0].Range) + " && " + subshell(next.Text, true)
				first.Range.End = next.Range.End
			}
		}
	}
	return first, true
}

func subshell(command string, wanted bool) string {
	if wanted && strings.Contains(command, "cd ") {
		return "(" + command + ")"
	}
	return command
}

// TestDirectory returns where the last passing test ran, relative to the pack's
// folder, and where the card says so. It is "." when the card names the root in
// words, or nothing. It may lead outside the repository: check before using it.
func (c *Card) TestDirectory() (string, source.Range) {
	value, ok := c.Field(Directory)
	if !ok {
		return ".", source.Range{}
	}
	written := value.Commands()
	if len(written) == 0 || written[0].Bare && namesRoot(written[0].Text) {
		return ".", value.Range
	}
	dir := written[0].Text
	if written[0].Bare {
		dir = markdown.Plain(strings.ReplaceAll(dir, `\`, "/"))
	}
	if dir = path.Clean(strings.ReplaceAll(dir, `\`, "/")); dir == "/" {
		dir = "."
	}
	return dir, written[0].Range
}

func namesRoot(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" .-*_<>", r) })
	names := []string{"仓库根", "项目根", "根", "当前目录", "repo", "repository", "toplevel"}
	return strings.Contains(text, "根目录") || slices.Contains(names, letters(text)) ||
		!strings.Contains(text, "/") && slices.Contains(words, "root")
}

// TestTime returns when the last passing test ran. found is false if the field
// is absent or holds no date.
func (c *Card) TestTime() (stamp Timestamp, found bool) {
	value, ok := c.Field(Time)
	if !ok {
		return Timestamp{}, false
	}
	return FindTimestamp(c.Doc.File, value.Range)
}
