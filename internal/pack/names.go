package pack

import (
	"slices"
	"strings"
	"unicode"
)

// narrow maps full-width ASCII, which Chinese input methods type, to plain ASCII.
func narrow(r rune) rune {
	switch {
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	case r == '\u3000' || r == '\u00A0':
		return ' '
	}
	return r
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) && r != 'ℹ' || unicode.IsDigit(r) }

// letters keeps the letters and digits of text, in lower case.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if !isWordRune(r) {
			return -1
		}
		return unicode.ToLower(narrow(r))
	}, text)
}

// key reduces a heading or a label to what names it: no case, numbering, emoji,
// emphasis, punctuation or bracketed remark.
func key(text string) string {
	bare := strings.ToLower(withoutRemarks(withoutNumbering(withoutShortcode(text))))
	name := letters(strings.ReplaceAll(bare, " and ", ""))
	if name == "" { // the brackets held the name itself
		name = letters(text)
	}
	return strings.TrimLeft(name, "0123456789")
}

// withoutShortcode drops a leading emoji that is written as :rocket:.
func withoutShortcode(text string) string {
	if first, rest, _ := strings.Cut(text, " "); len(first) > 2 && first[0] == ':' && first[len(first)-1] == ':' {
		return rest
	}
	return text
}

func withoutRemarks(text string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch r {
		case '(', '（', '[', '【', '{':
			depth++
		case ')', '）', ']', '】', '}':
			depth = max(depth-1, 0)
			return -1
		}
		if depth > 0 {
			return -1
		}
		return r
	}, text)
}

// withoutNumbering drops "一、", "IV.", "A)" or "Step 2:". key drops plain digits.
func withoutNumbering(text string) string {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return !isWordRune(r) && !strings.ContainsRune("(（[【", r) })
	end := strings.IndexAny(text, ".．、):： ")
	if end <= 0 {
		return text
	}
	first := text[:end]
	chinese := strings.Trim(first, "第一二三四五六七八九十章节步部分") == ""
	latin := text[end] != ' ' && (len(first) == 1 || strings.Trim(first, "IVXivx") == "")
	counted := slices.Contains([]string{"step", "part", "section"}, strings.ToLower(first)) &&
		strings.IndexAny(text[end:], "0123456789") == 1
	if chinese || latin || counted {
		return text[end:]
	}
	return text
}

// keys returns the names that a heading or label may go by, best first: the
// whole of it, then each language of a bilingual one.
func keys(text string) []string {
	whole := key(text)
	han := strings.Map(func(r rune) rune {
		if isHan(r) {
			return r
		}
		return -1
	}, whole)
	if han == "" || han == whole {
		return []string{whole}
	}
	latin := strings.Join(strings.FieldsFunc(whole, isHan), "")
	return []string{whole, han, latin}
}

// Squeeze removes from comparable text what rewrapping or another input method
// changes: runs of white space become one space, or none beside CJK text or a
// colon, and full-width punctuation becomes ASCII. Code spans stay exact.
func Squeeze(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	inCode, spaced, previous := false, false, ':'
	for _, char := range text {
		if !inCode && unicode.IsSpace(char) {
			spaced = true
			continue
		}
		if !inCode {
			char = narrow(char)
		}
		if spaced && !isWide(previous) && !isWide(char) && !strings.ContainsRune(":,;", previous) {
			out.WriteByte(' ')
		}
		out.WriteRune(char)
		inCode, spaced, previous = inCode != (char == '`'), false, char
	}
	return out.String()
}

func isWide(r rune) bool { return 0x2E80 <= r && r <= 0x9FFF }

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// cutLabel parts a line at its first colon, which may be a full-width one.
func cutLabel(line string) (label string, found bool) {
	label, _, found = strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	return label, found
}
