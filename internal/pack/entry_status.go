package pack

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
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
			if name := key(label); name == "status" || name == "状态" {
				said = append(said, text)
			} else if letters(text) != "" && !IsNone(text) {
				said = append(said, label+" "+text) // as in "Superseded by: D-7"
			}
		}
	}
	for _, block := range e.body() {
		if block.Kind == markdown.Paragraph && saysSupersededBy(e.Doc.Slice(block.Lines[0])) && !e.hasFieldIn(block) {
			said = append(said, markdown.Plain(e.Doc.Slice(block.Lines[0])))
		}
	}
	said = append(said, e.statusInHead)
	return said[max(slices.IndexFunc(said, retires), 0)]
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
	verbs := strings.Fields("superseded superceded replaced deprecated obsolete withdrawn rejected reversed reverted " +
		"revoked retired abandoned 取代 替代 推翻 废弃 弃用 作废 撤回 撤销 否决 拒绝")
	clause := letters(status[:strings.IndexAny(status+",", ",，;；(（。")])
	isPassive := hasAnyPrefix(strings.TrimPrefix(clause, "已"), "被", "由")
	return opensWithWord(status, verbs...) || isPassive && hasAnySuffix(clause, verbs...) ||
		saysSupersededBy(status) || saysSupersededBy("已"+status)
}

func isStatusWord(text string) bool {
	return retires(text) ||
		opensWithWord(text, "accepted", "approved", "active", "locked", "proposed", "draft", "接受", "采纳", "提议")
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
