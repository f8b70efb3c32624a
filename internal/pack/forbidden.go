package pack

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// The words that may stand between a ban and its command: "never run bare `pytest` or `tox`".
// Any other word makes the ban about something else, as in "never push until `pytest` passes".
const upToCommand = `(ever|run|running|use|using|call|bare|plain|raw|直接|运行|执行|使用|用|跑|[\s*_:：])*` +
	"(`[^`]*`(or|nor|或|[ ,、/])+)*`+$"

var (
	bannedBefore = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(\b(never|not|don['’]t|avoid|instead of|rather than)\b|❌|` +
			`不要|不得|不能|禁止|严禁|勿|别|而不是)` + upToCommand)
	})
	bannedAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?i)^`+ (is (forbidden|banned|not allowed)|must (not|never) be)")
	})
	opensBlock = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^` + upToCommand) })
)

// forbids reports whether the text says not to run the command in a code span.
func (o Outline) forbids(written Written) bool {
	block := o.Doc.Blocks[o.Doc.BlockAt(written.Range.Start)]
	const reach = 200 // longer than any ban, and it keeps a huge paragraph cheap
	before := o.Doc.Text[max(block.Lines[0].Start, written.Range.Start-reach):written.Range.Start]
	part, _ := o.At(written.Range.Start)
	return bannedBefore().MatchString(before) || bannedAfter().MatchString(o.Doc.Text[written.Range.End:]) ||
		part.Section == Forbidden && opensBlock().MatchString(before)
}

// Mentions returns each command anywhere in an instruction file, and apart from those, the ones that it forbids.
func (o Outline) Mentions() (allowed, forbidden []Written) {
	for _, written := range commandsIn(o.Doc, source.Range{Start: o.Doc.Start(), End: len(o.Doc.Text)}) {
		if o.forbids(written) {
			forbidden = append(forbidden, written)
		} else {
			allowed = append(allowed, written)
		}
	}
	return allowed, forbidden
}

// IsWholeRun reports whether a command, by its words, runs the usual tests: not a few of them, and no other check.
func (w Written) IsWholeRun() bool {
	_, arguments, hasAny := strings.Cut(w.Text, " ") // a lone word may only name the runner
	picksSome := func(word string) bool {
		isPath := strings.Contains(word, "/") && !strings.HasSuffix(word, ".sh")
		return isPath && !shell.InList("./... test/ tests/", word) || shell.InList("-k -run -t -p --filter", word) ||
			strings.HasSuffix(word, ":test")
	}
	isOtherCheck := strings.Contains(arguments, "e2e") || hasWord(arguments, "integration typecheck lint fmt coverage")
	return hasAny && !isOtherCheck && !slices.ContainsFunc(strings.Fields(arguments), picksSome) &&
		shell.IsRunnable(w.Text) && mention{Written: w}.isSuite()
}
