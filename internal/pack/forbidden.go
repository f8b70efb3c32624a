package pack

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// Ban is a prohibition that may be about running tests. A wrong Test line gets run, and a missing
// one only gets filled in, so a ban covers all that it speaks of unless it is plainly about something else.
type Ban struct {
	Line     int
	commands []string
	isTotal  bool   // it is about running the tests at all
	rest     string // what follows it, which may give a command in its place
}

type banPatterns struct{ span, prohibition, clauseEnd, otherMatter, noObject, allTests, command *regexp.Regexp }

var banWording = sync.OnceValue(func() banPatterns {
	compile := func(text string) *regexp.Regexp { // ~ stands for a backtick
		return regexp.MustCompile("(?i)" + strings.ReplaceAll(text, "~", "`"))
	}
	const run = `(run|used?|call|execute|(直接|在.*)?(运行|执行|使用|用|跑))`
	return banPatterns{
		span: compile(`~[^~]+~`),
		prohibition: compile(`\b(never|(do|must|should)( not|n['’]t)|avoid|instead of|rather than|` +
			`forbidden|banned|prohibited|not allowed)\b(,[^,~]*,)?|\bnot ~|❌|` +
			`不要|不得|不能|不准|禁止|严禁|勿|而不是|(^|\P{Han}|[请万])别`),
		clauseEnd: compile(`[.!?:](\s|$)|[;|#—。；：，]| -+ |[,(] ?(use|run|prefer|always)\b|` +
			`\b(without|until|unless|before|if|when|because|since)\b`),
		otherMatter: compile(`^\W*(always|skip|forget|commit|push|跳过|忘|提交|\w+ ~-)|` +
			`(~|tests?) ?(with|in|加|带) ?(~?-|watch)`),
		noObject: compile(`^\P{L}*(ever |be |to |\w+ly )*((` + run + `|it|this|these)?[^\pL~]*$|` +
			run + `( (it|this|these|them|the following|\w+ly|on|in|here)\b|[它此这该以下]))`),
		allTests: compile(`\b(run|running|execute) ((the|any|all|full|whole|entire|unit|test) )*(tests|suite)\b|` +
			`^\W*tests\W*$|(跑|运行|执行)(全量|全部|所有|完整|任何|单元|的)*(测试|单测)`),
		command: compile(`~[^~]+~|\b(pytest|\w+ (run )?test(\b[\w:-]*\w|\b))( -\S+)?`),
	}
})

// Bans returns the prohibitions of an instruction file.
func (o Outline) Bans() []Ban {
	return markdown.Derive(o.Doc, func(doc *markdown.Document) (bans []Ban) {
		leadsUntil := 0 // the end of the list or fence that a ban such as "never run these:" introduces
		for i, block := range doc.Blocks {
			part, _ := o.At(block.Range.Start)
			isLed, isOpen := block.Range.Start < leadsUntil || part.Section == Forbidden, false
			for _, text := range statementsOf(doc, block) {
				if isLed || isOpen && strings.HasPrefix(text, "`") {
					text = "never " + text
				} else {
					isOpen = false
				}
				found, leadsOn := bansIn(text, doc.LineNumber(block.Range.Start))
				bans, isOpen = append(bans, found...), isOpen || leadsOn
			}
			if isOpen && !isLed && block.Kind != markdown.Code && block.Kind != markdown.TableRow {
				leadsUntil = endOfIntroduced(doc, i)
			}
		}
		return bans
	})
}

// statementsOf gives a fence line by line, with its commands as code spans, and any other block as one line.
func statementsOf(doc *markdown.Document, block markdown.Block) (lines []string) {
	for _, line := range block.Lines {
		text := doc.Slice(line)
		if code, comment, _ := strings.Cut(text, "#"); block.Kind == markdown.Code && shell.RunsTests(code) {
			text = "`" + strings.TrimSpace(shell.WithoutPrompt(code)) + "` # " + comment
		}
		lines = append(lines, text)
	}
	if block.Kind == markdown.Code {
		return lines
	}
	lines = []string{strings.Join(lines, " ")}
	for i, cell := range block.Cells { // a column may be titled "Don't"
		if titles := doc.Blocks[block.Header].Cells; i < len(titles) {
			lines = append(lines, doc.Slice(titles[i])+" "+doc.Slice(cell))
		}
	}
	return lines
}

func endOfIntroduced(doc *markdown.Document, lead int) (end int) {
	item := doc.Blocks[lead].Item
	for i, block := range doc.Blocks[lead+1:] {
		isFence := i == 0 && block.Kind == markdown.Code
		isPart := isFence || block.Item != markdown.None || block.Kind == markdown.TableRow
		if !isPart || item != markdown.None && !doc.Items[item].Range.Contains(block.Range.Start) {
			break
		}
		end = block.Range.End
	}
	return end
}

// bansIn reads one statement. It leads on if it ends in a ban whose object is still to come.
func bansIn(text string, line int) (bans []Ban, leadsOn bool) {
	const reach = 400 // longer than any ban, and it keeps a huge paragraph cheap
	words := banWording()
	text = strings.NewReplacer("*", "", "to avoid ", "for ").Replace(text) // "to avoid" gives a purpose
	// Words and punctuation inside a code span are not prose. The first byte stays, to tell a flag.
	prose := words.span.ReplaceAllStringFunc(text, func(s string) string {
		return s[:2] + strings.Repeat("x", len(s)-3) + "`"
	})
	clauses := func(from, to int) (all []string) {
		start := from
		for _, end := range words.clauseEnd.FindAllStringIndex(prose[from:to], -1) {
			all, start = append(all, text[start:from+end[0]]), from+end[1]
		}
		return append(all, text[start:to])
	}
	for _, at := range words.prohibition.FindAllStringIndex(prose, -1) {
		from, to := len(strings.TrimSuffix(prose[:at[1]], "`")), min(at[1]+reach, len(text))
		before, after := clauses(max(at[0]-reach, 0), at[0]), clauses(from, to)
		end := from + len(after[0])
		if words.otherMatter.MatchString(prose[from:end]) {
			continue
		}
		about := after[:1]
		if words.noObject.MatchString(prose[from:end]) { // as in "do not run it": the nearest clauses say what
			slices.Reverse(before)
			about = slices.Concat(about, before, after[1:])
			leadsOn = to == len(text) && (strings.HasSuffix(text, ":") || !strings.ContainsAny(text, "`.。"))
		}
		bans = append(bans, Ban{Line: line, rest: text[end:to]}.on(about))
	}
	return bans, leadsOn
}

// on reads clauses up to the first that speaks of tests. The second is the ban's own subject, if it has one.
func (b Ban) on(clauses []string) Ban {
	for i, clause := range clauses {
		for _, text := range banWording().command.FindAllString(clause, -1) {
			b.commands = append(b.commands, strings.Trim(text, "`"))
		}
		b.isTotal = banWording().allTests.MatchString(clause)
		hasSubject := i == 1 && strings.Contains(clause, "`")
		if b.isTotal || hasSubject || slices.ContainsFunc(b.commands, shell.RunsTests) {
			break
		}
	}
	return b
}

// Covers reports whether a ban is about a command. One that the text gives too is covered only in those very
// words, since "never `pytest`, use `uv run pytest`" is common. Any other is covered with whatever it adds.
func (b Ban) Covers(command string, isGiven bool) bool {
	words := commandWords(command)
	return b.isTotal && !strings.Contains(b.rest, "`"+command+"`") ||
		slices.ContainsFunc(b.commands, func(text string) bool {
			named := commandWords(text)
			if isGiven || len(named) == 0 {
				return slices.Equal(named, words)
			}
			isMissing := func(word string) bool { return !slices.Contains(words, word) }
			return (named[0] == words[0] || shell.RunsTests(text)) && !slices.ContainsFunc(named, isMissing)
		})
}

// commandWords spells `npm run test` as `npm test`. Bun is left out, since `bun test` is its own runner.
func commandWords(text string) []string {
	return strings.Fields(strings.NewReplacer("npm run ", "npm ", "yarn run ", "yarn ").Replace(text))
}

// StartsWith lets `cargo test` stand for `cd api && cargo test --workspace`.
func StartsWith(command, start string) bool {
	spell := func(text string) string { return "&& " + strings.Join(commandWords(text), " ") + " " }
	return strings.Contains(spell(command), spell(start))
}

func (o Outline) forbids(written Written) bool {
	return slices.ContainsFunc(o.Bans(), func(b Ban) bool { return b.Covers(written.Text, true) })
}

// Mentions returns each command anywhere in an instruction file.
func (o Outline) Mentions() []Written {
	type mentions []Written // Derive holds one value of each type
	return markdown.Derive(o.Doc, func(doc *markdown.Document) mentions {
		return commandsIn(doc, source.Range{Start: doc.Start(), End: len(doc.Text)})
	})
}

// IsWholeRun reports whether a command, by its words, runs the usual tests: not a few of them, and no other check.
func (w Written) IsWholeRun() bool {
	_, arguments, hasAny := strings.Cut(w.Text, " ") // a lone word may only name the runner
	picksSome := func(word string) bool {
		isPath := strings.Contains(word, "/") && !strings.HasSuffix(word, ".sh")
		return isPath && !shell.InList("./... test/ tests/", word) || strings.HasSuffix(word, ":test") ||
			shell.InList("-k -run -t -p --filter", word)
	}
	isOtherCheck := strings.Contains(arguments, "e2e") || hasWord(arguments, "integration typecheck lint fmt coverage")
	isScript := strings.HasPrefix(w.Text, "./") && strings.HasSuffix(w.Text, ".sh")
	return (hasAny || isScript) && !isOtherCheck && !slices.ContainsFunc(strings.Fields(arguments), picksSome) &&
		shell.IsRunnable(w.Text) && mention{Written: w}.isSuite()
}
