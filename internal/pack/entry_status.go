package pack

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/shell"
)

// The words that open a status.
const (
	acceptedWords = "accepted approved active locked 接受 采纳 "
	retiredWords  = "superseded superceded replaced deprecated obsolete withdrawn rejected reversed reverted " +
		"revoked retired abandoned 取代 替代 推翻 废弃 弃用 作废 撤回 撤销 否决 拒绝 过时 "
	statusWords = acceptedWords + retiredWords + "proposed draft 提议"
)

// Status returns what the entry says of its own standing, such as "Accepted" or
// "Superseded by D-7", or "". Of several statements, one that retires it wins.
func (e *Entry) Status() string {
	var said []string
	for _, value := range e.Fields {
		if value.Field != Status {
			continue
		}
		firstLine, _, _ := strings.Cut(value.Raw(), "\n")
		if text := markdown.Plain(strings.TrimLeft(withoutStruckText(firstLine), "-> ")); text != "" {
			label := strings.Trim(markdown.Plain(e.Doc.Slice(value.Label)), ":： ")
			if namesStatus(label) {
				said = append(said, text)
			} else if letters(text) != "" && !IsNone(text) {
				said = append(said, strings.TrimSpace(label+" "+text)) // as in "Superseded by: D-7"
			}
		}
	}
	for _, block := range e.body() {
		if block.Kind != markdown.Paragraph {
			continue
		}
		if saysSupersededBy(e.Doc.Slice(block.Lines[0])) && !e.hasFieldIn(block) {
			said = append(said, markdown.Plain(e.Doc.Slice(block.Lines[0])))
		}
		for _, line := range block.Lines {
			if _, status := cutStatusAfterDate(e.Doc.Slice(line)); status != "" {
				said = append(said, markdown.Plain(withoutStruckText(strings.ReplaceAll(status, "*", ""))))
			}
		}
	}
	said = append(said, e.statusInHead)
	return said[max(slices.IndexFunc(said, retires), 0)]
}

// IsAccepted reports whether the entry's status leaves no doubt that it is settled. Having none leaves none.
func (e *Entry) IsAccepted() bool {
	status := e.Status()
	return status == "" || opensWithWord(status, strings.Fields(acceptedWords)...)
}

// unstrike takes the marks off a heading whose whole title is struck through. Its ID, date and status need not be.
func unstrike(heading string) (text string, isStruck bool) {
	left := withoutStruckText(heading)
	if left == heading {
		return heading, false
	}
	text = strings.Replace(heading, "~~", "", 2)
	_, status := cutStatus(text)
	left = strings.TrimSuffix(strings.TrimPrefix(letters(left), letters(leadingID(text))), letters(status))
	if strings.TrimFunc(left, isDigit) != "" {
		return heading, false
	}
	return text, true
}

// withoutStruckText reads "~~Accepted~~ Withdrawn" as a person does.
func withoutStruckText(text string) string {
	if parts := strings.SplitN(text, "~~", 3); len(parts) == 3 {
		return parts[0] + parts[2]
	}
	return text
}

// retires goes by the first word, so "Accepted; replaces the deprecated API" is in force. A Chinese
// passive, such as "已由 D-7 撤销", has its verb at the end of the clause.
func retires(status string) bool {
	verbs := strings.Fields(retiredWords)
	clause := letters(status[:strings.IndexAny(status+",", ",，;；(（。")])
	isPassive := hasAnyPrefix(strings.TrimPrefix(clause, "已"), "被", "由")
	return opensWithWord(status, verbs...) || isPassive && hasAnySuffix(clause, verbs...) ||
		saysSupersededBy(status) || saysSupersededBy("已"+status)
}

func isStatusWord(text string) bool {
	return retires(text) || opensWithWord(text, strings.Fields(statusWords)...)
}

func opensWithWord(text string, words ...string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !isWordRune(r) || r == '已' || r == '被' })
	first := text[:len(text)-len(strings.TrimLeftFunc(text, isWordRune))]
	return hasAnyPrefix(letters(first), words...)
}

func saysSupersededBy(line string) bool {
	opening := letters(line[:min(len(line), longestLabel)])
	return hasAnyPrefix(opening, "supersededby", "supercededby") ||
		strings.HasPrefix(opening, "已被") && strings.Contains(line, "取代")
}

// cutStatus parts "D-1 Use files — Accepted" or "D-1 Use files (superseded by D-7)".
func cutStatus(heading string) (title, status string) {
	cut := strings.LastIndexAny(heading, "—–([（【")
	cut = max(cut, strings.LastIndex(heading, " - "))
	if cut <= 0 {
		return heading, ""
	}
	title = strings.TrimRight(heading[:cut], " —")
	status = strings.TrimFunc(heading[cut:], func(r rune) bool { return !isWordRune(r) })
	words := strings.Fields(status)
	standsAlone := len(words) == 1 || len(words) > 2 && strings.EqualFold(words[1], "by") || saysSupersededBy(status)
	if !standsAlone || !isStatusWord(status) || title == leadingID(heading) {
		return heading, ""
	}
	return strings.TrimRightFunc(title, unicode.IsSpace), status
}

// statusOfDated wants the bare word, since such a title is often a sentence: "Guests — rejected by default".
func statusOfDated(title string) string {
	_, status := cutStatus(title)
	word := strings.TrimLeft(letters(status), "已被")
	if saysSupersededBy(status) || shell.InList(statusWords, word) {
		return status
	}
	return ""
}

// cutStatusAfterDate parts "Date: 2027-01-02 · Status: Rejected". After any other label, such as a choice's,
// the same words may belong to the value.
func cutStatusAfterDate(line string) (rest, status string) {
	const separators = "·•|｜,，;；"
	if label, _ := cutLabel(line[:min(len(line), shortLabel)]); !namesDate(label) {
		return line, ""
	}
	for part := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if label, value, ok := strings.Cut(strings.Replace(part, "：", ":", 1), ":"); ok && namesStatus(label) {
			before, after, _ := strings.Cut(line, part)
			return strings.TrimRight(before, separators) + after, value
		}
	}
	return line, ""
}

func namesDate(label string) bool   { return key(label) == "date" || key(label) == "日期" }
func namesStatus(label string) bool { return key(label) == "status" || key(label) == "状态" }
