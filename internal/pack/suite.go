package pack

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// Suite is what an instruction file means by "run the tests". For
//
//   - Test: `make db`, then `make test` (or `pytest -k NAME` for one test)
//
// Run is the first two commands, and LeftOut is the third.
type Suite struct {
	Run     []Written // in the order given
	LeftOut []Written // alternatives, examples, and test commands outside the Test field
}

// TestSuite returns the commands of the Test field. Without such a field it
// takes the best test command or, where each starts with a cd, the best for each folder.
func (o Outline) TestSuite() (suite Suite) {
	for _, part := range o.testParts() {
		if len(suite.Run) > 0 {
			break
		}
		for _, value := range o.Fields(part) {
			isTopic := !value.Exact && o.Doc.Blocks[o.Doc.BlockAt(value.Label.Start)].Kind == markdown.HeadingLine
			if _, ok := mainCommand(value, part); ok && !isTopic {
				suite.addField(value)
			}
		}
	}
	hasField := len(suite.Run) > 0
	for _, written := range o.TestCommands() {
		if shell.IsRunnable(written.Text) {
			suite.add(written, !hasField && !shell.HasBlank(written.Text) && suite.lacksFolderOf(written))
		}
	}
	return suite
}

func (s *Suite) add(written Written, runs bool) {
	isSame := func(other Written) bool { return other.Text == written.Text }
	switch {
	case slices.ContainsFunc(s.Run, isSame):
	case runs:
		s.Run, s.LeftOut = append(s.Run, written), slices.DeleteFunc(s.LeftOut, isSame)
	case !slices.ContainsFunc(s.LeftOut, isSame):
		s.LeftOut = append(s.LeftOut, written)
	}
}

func (s *Suite) lacksFolderOf(written Written) bool {
	folder, _, _ := strings.Cut(written.Text, " && ")
	return !slices.ContainsFunc(s.Run, func(other Written) bool {
		bothMove := strings.HasPrefix(folder, "cd ") && strings.HasPrefix(other.Text, "cd ")
		return !bothMove || strings.HasPrefix(other.Text, folder+" && ")
	})
}

// addField runs each command that runs tests, unless the text offers it as a
// choice. Any other command may be harmful, so it must be plainly a step.
func (s *Suite) addField(value Value) {
	entries := entriesOf(value)
	isSuite := func(e entry) bool {
		namesSuite := shell.InList("unit integration e2e", e.Text[strings.LastIndexByte(e.Text, ' ')+1:]) && !e.SetsUp
		return (shell.RunsTests(e.Text) || namesSuite && strings.Contains(e.Text, " ")) && !e.isChoice()
	}
	main := slices.IndexFunc(entries, isSuite)
	if main < 0 {
		main = slices.IndexFunc(entries, func(e entry) bool { return !e.isChoice() && !e.SetsUp })
	}
	if main < 0 && len(s.Run) == 0 { // the words around the only command do not make it a choice
		main = slices.IndexFunc(entries, func(e entry) bool { return !shell.HasBlank(e.Text) && !e.SetsUp })
	}
	for i, e := range entries {
		isStep := i > main && e.followsOn() || i < main && entries[i+1].followsOn()
		runs := (i == main || isSuite(e) || isStep && !e.isChoice()) && !s.covers(e.Written)
		isName := !strings.Contains(e.Text, " ") && !shell.RunsTests(e.Text) && !strings.HasPrefix(e.Text, "./")
		if i == main || !isName && (runs || !e.SetsUp) || runs && e.inList {
			s.add(e.Written, runs)
		}
	}
}

// covers reports whether a command only adds an option or a path to one that
// runs, as `pytest -k slow` does to `pytest`. It shows how to run a part.
func (s *Suite) covers(written Written) bool {
	return slices.ContainsFunc(s.Run, func(other Written) bool {
		added, ok := strings.CutPrefix(written.Text, other.Text+" ")
		return ok && shell.RunsTests(other.Text) && strings.ContainsAny(added, "-/.") && !strings.Contains(added, "&&")
	})
}

func inFence(doc *markdown.Document, r source.Range) bool {
	index := doc.BlockAt(r.Start)
	return index != markdown.None && doc.Blocks[index].Kind == markdown.Code
}

// entry is a command of a field, with the words that belong to it.
type entry struct {
	Written
	before, after string
	sentence      string // the rest of its sentence, if no other command is in that
	inAside       bool   // in parentheses
	inList        bool   // on a line of its own in a fence
}

func entriesOf(value Value) (entries []entry) {
	doc, from := value.doc, value.Label.Start
	for _, written := range value.Commands() {
		if !shell.IsRunnable(written.Text) && !written.SetsUp && !shell.HasBlank(written.Text) {
			continue
		}
		gap := plainly(doc.Text[min(from, written.Range.Start):written.Range.Start])
		e := entry{Written: written, before: gap, inList: inFence(doc, written.Range)}
		if len(entries) > 0 {
			last := &entries[len(entries)-1]
			last.after, e.before = splitGap(gap)
			last.sentence = restOfSentence(gap)
			opens, closes := strings.LastIndexAny(gap, "(（"), strings.LastIndexAny(gap, ")）\n")
			e.inAside = opens > closes || last.inAside && closes < 0
		}
		entries, from = append(entries, e), written.Range.End
	}
	if len(entries) > 0 {
		last, rest := &entries[len(entries)-1], plainly(doc.Text[from:max(from, value.Range.End)])+"\n"
		last.after, _ = splitGap(rest)
		last.sentence = restOfSentence(rest)
	}
	return entries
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

// isChoice reports whether a command is an alternative, an example, a
// description of another, or for some occasions only.
func (e entry) isChoice() bool {
	const (
		occasion = "eg example single specific one individual if when unless optional optionally instead " +
			"alternatively same alias equivalent watch debug coverage update windows " +
			"例如 比如 示例 单个 单独 指定 某个 如果 可选 等同 等价 监听 调试 覆盖率 更新"
		leadIn = "or not runs calls wraps which via like needs requires after before 或 即 需要 之前"
		ban    = "never don't avoid forbidden ask permission 不要 不得 不能 不准 禁止 严禁 勿 别用 别跑 先问"
		// These never end, or change what the tests expect.
		variants = "watch ui debug headed update updatesnapshot u"
	)
	return e.inAside || shell.HasBlank(e.Text) || strings.Contains(e.Text, "path/to") || hasWord(e.Text, variants) ||
		hasWord(e.before+" "+e.after, occasion) || hasWord(e.before, leadIn) || strings.Trim(e.before, "` ") == "/" ||
		strings.Contains(e.after, "# or ") || hasWord(e.before+" "+e.sentence, ban)
}

// followsOn reports whether a command is given as the next step after the one before it.
func (e entry) followsOn() bool {
	const joins = "and also plus run next finally followed by with 和 及 与 并 最后 运行 执行"
	onlyJoins := !slices.ContainsFunc(wordsOf(e.before), func(word string) bool { return !hasWord(word, joins) })
	return !e.isChoice() && (e.inList || onlyJoins || hasWord(e.before, "then 然后 再 接着"))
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
