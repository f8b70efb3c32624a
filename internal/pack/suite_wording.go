package pack

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/shell"
)

// mention is a command of a field, with the words that belong to it.
type mention struct {
	Written
	before, after string
	sentence      string // the rest of its sentence, if no other command is in that
	inAside       bool   // in parentheses
	isTwin        bool   // it is the command before it, given for another tool
	inList        bool   // on a line of its own in a fence
}

func mentionsIn(value Value) (mentions []mention) {
	doc, from := value.doc, value.Label.Start
	for _, written := range value.Commands() {
		if !shell.IsRunnable(written.Text) && !written.SetsUp && !shell.HasBlank(written.Text) {
			continue
		}
		gap := plainly(doc.Text[min(from, written.Range.Start):written.Range.Start])
		m := mention{Written: written, before: gap, inList: inFence(doc, written.Range)}
		if len(mentions) > 0 {
			last := &mentions[len(mentions)-1]
			last.after, m.before = splitGap(gap)
			last.sentence, m.isTwin = restOfSentence(gap), areTwins(last.Text, m.Text)
			opens, closes := strings.LastIndexAny(gap, "(（"), strings.LastIndexAny(gap, ")）\n")
			m.inAside = opens > closes || last.inAside && closes < 0
		}
		mentions, from = append(mentions, m), written.Range.End
	}
	if len(mentions) > 0 {
		last, rest := &mentions[len(mentions)-1], plainly(doc.Text[from:max(from, value.Range.End)])+"\n"
		last.after, _ = splitGap(rest)
		last.sentence = restOfSentence(rest)
	}
	return mentions
}

// areTwins is true of `npm test` and `yarn test`, and false of `cargo test` and `npm test`.
func areTwins(a, b string) bool {
	lastWord := func(text string) string { return text[strings.LastIndexByte(text, ' ')+1:] }
	const forNode = "npm pnpm yarn bun"
	return lastWord(a) == lastWord(b) && hasWord(a, forNode) == hasWord(b, forNode)
}

// plainly puts one word in the place of each phrase that means it.
func plainly(text string) string {
	return strings.NewReplacer("e.g.", "eg", "e.g", "eg", "do not", "don't", "must not", "don't",
		"after that", "then", "` before `", "` then `", "还需要", "再").Replace(strings.ToLower(text))
}

func restOfSentence(gap string) string {
	gap = strings.ReplaceAll(gap, ". ", "\n")
	return gap[:max(strings.IndexAny(gap, "。\n"), 0)]
}

// splitGap shares out the words between two commands at the end of the first one's clause.
func splitGap(gap string) (after, before string) {
	open, end := strings.IndexAny(gap, "(（"), strings.IndexAny(gap, ",;，；。\n")
	if closed := strings.IndexAny(gap, ")）"); open >= 0 && open < closed && (end < 0 || open < end) {
		end = closed
	}
	if line, _, ok := strings.Cut(gap, "\n"); ok && strings.HasPrefix(strings.TrimSpace(line), "#") {
		end = len(line)
	}
	return gap[:max(end, 0)], gap[max(end, 0):]
}

// isSuite reports whether a command runs tests, as `pytest` and `make e2e` do, and is not left to choice.
func (m mention) isSuite() bool {
	space := strings.LastIndexByte(m.Text, ' ')
	namesSuite := space >= 0 && !m.SetsUp && shell.InList("unit integration e2e", m.Text[space+1:])
	return (shell.RunsTests(m.Text) || namesSuite) && !m.isChoice()
}

// isChoice reports whether a command is an alternative, an example, a
// description of another, or for some occasions only.
func (m mention) isChoice() bool {
	const (
		occasion = "eg example single specific one individual if when unless optional optionally instead " +
			"alternatively same alias equivalent watch debug coverage update windows " +
			"例如 比如 示例 单个 单独 指定 某个 如果 可选 等同 等价 监听 调试 覆盖率 更新"
		leadIn = "or not runs calls wraps which via like needs requires after before 或 即 需要 之前"
		ban    = "never don't avoid forbidden ask permission 不要 不得 不能 不准 禁止 严禁 勿 别用 别跑 先问"
	)
	isExample := shell.HasBlank(m.Text) || strings.Contains(m.Text, "path/to")
	isOccasional := isInteractive(m.Text) || hasWord(m.before+" "+m.after, occasion)
	// A slash stands between alternatives, and also between suites.
	isOtherSuite := shell.RunsTests(m.Text) && !m.isTwin
	isAlternative := hasWord(m.before, leadIn) || strings.Contains(m.after, "# or ") ||
		shell.InList("/ ／", strings.Trim(m.before, "` ")) && !isOtherSuite
	return m.inAside || isExample || isOccasional || isAlternative || hasWord(m.before+" "+m.sentence, ban)
}

// isInteractive reports whether a command never ends, or changes what the tests expect.
// By npm's custom `test:ui` opens a window, while `make test-ui` tests the interface.
func isInteractive(command string) bool {
	return strings.HasSuffix(command, " -u") || slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		return word == "--ui" || strings.HasSuffix(word, ":ui") ||
			!strings.Contains(word, "/") && hasWord(word, "watch debug headed update updatesnapshot")
	})
}

// followsOn reports whether a command is given as the next step after the one before it.
func (m mention) followsOn() bool {
	const joins = "and also plus run next finally followed by with 和 及 与 并 最后 运行 执行"
	onlyJoins := !slices.ContainsFunc(wordsOf(m.before), func(word string) bool { return !hasWord(word, joins) })
	return !m.isChoice() && (m.inList || onlyJoins || hasWord(m.before, "then 然后 再 接着"))
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && r != '\''
	})
}

// hasWord looks for whole English words, and for Chinese ones anywhere.
func hasWord(text, list string) bool {
	words := wordsOf(text)
	return slices.ContainsFunc(strings.Fields(list), func(cue string) bool {
		return slices.Contains(words, cue) || cue[0] > unicode.MaxASCII && strings.Contains(text, cue)
	})
}
