package pack

import (
	"slices"
	"strings"
)

// reasonMarks end the "None" of "None: the database is down".
const reasonMarks = ".,;:(\n—。，；：（"

// IsNone reports whether a value answers "none", perhaps with a reason after it.
func IsNone(text string) bool {
	switch letters(firstClause(text)) {
	case "none", "noneyet", "nonesofar", "nothing", "nothingyet", "na", "nil", "notyet", "notrun", "notrunyet",
		"notapplicable", "无", "暂无", "尚无", "没有", "还没有", "暂时没有", "未运行", "不适用":
		return true
	}
	return false
}

func firstClause(text string) string {
	if end := strings.IndexAny(text, reasonMarks); end > 0 {
		text = text[:end]
	}
	text, _, _ = strings.Cut(text, " - ")
	return text
}

// SaysNothing reports whether a line or a value can be dropped with no loss. It is
// empty, "None" with no reason, only a template's blanks, or the sentence in a fresh
// card that asks for a test's fields. A list marker and emphasis do not matter.
func SaysNothing(text string) bool {
	if IsNone(text) {
		return letters(text) == letters(firstClause(text)) || isTestPrompt(text)
	}
	return strings.Trim(withoutBlanks(text), " \t\r\n`*_-+:,.。") == ""
}

func isTestPrompt(text string) bool {
	return !slices.ContainsFunc(RequiredTestFields(), func(f Field) bool {
		return !strings.Contains(text, f.Label(English)) && !strings.Contains(text, f.Label(Chinese))
	})
}

// withoutBlanks drops the blanks that text opens with, as in "`<file>`: <why>".
func withoutBlanks(text string) string {
	text = strings.Map(narrow, text)
	for {
		before, rest, _ := strings.Cut(text, "<")
		inner, after, closed := strings.Cut(rest, ">")
		isCode := strings.HasSuffix(before, "`") && inner != "" && namesCode(inner)
		if !closed || letters(before) != "" || inner == "" || !isBlankText(inner) || isCode {
			return text
		}
		text = after
	}
}

// IsUnfilledField reports whether a line is one of agentpack's own labels with a value that says nothing.
func IsUnfilledField(line string) bool {
	label, value, _ := strings.Cut(strings.Map(narrow, line), ":")
	isOurs := slices.ContainsFunc(fieldIndex()[letters(label)], func(m meaning) bool { return m.exact })
	return isOurs && SaysNothing(value)
}
