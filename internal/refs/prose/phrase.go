package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
)

// phrase is prose made easy to search: in lower case, without markup, and with a
// space on each side of every word, Chinese character and punctuation mark.
// Code and anything shaped like a path is the one word "§", so that a file
// called old/new.go is no cue.
type phrase string

// cues is a list of phrases with "|" between them.
type cues string

func phraseOf(doc *markdown.Document, r source.Range) phrase {
	var out strings.Builder
	out.WriteByte(' ')
	for _, span := range doc.SpansIn(r) {
		writeWords(&out, doc.Text[r.Start:span.Outer.Start])
		out.WriteString("§ ")
		r.Start = min(span.Outer.End, r.End)
	}
	writeWords(&out, doc.Slice(r))
	return phrase(out.String())
}

func writeWords(out *strings.Builder, text string) {
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		word := text[:size]
		switch {
		case isWordStart(r):
			isInWord := func(r rune) bool { return isWordStart(r) || strings.ContainsRune("/._-'’", r) }
			rest := strings.TrimLeftFunc(text, isInWord)
			word = strings.TrimRight(text[:len(text)-len(rest)], "._")
			size = len(word)
			word = strings.ToLower(strings.ReplaceAll(word, "’", "'"))
			if strings.ContainsAny(word, "/._") && word != "e.g" {
				word = "§"
			}
		case unicode.IsSpace(r) || strings.ContainsRune("*_`[]>#.\"'“”\uFE0F", r):
			word = ""
		case r >= '！' && r <= '～': // full-width forms
			word = string(r - '！' + '!')
		}
		if word != "" {
			out.WriteString(word)
			out.WriteByte(' ')
		}
		text = text[size:]
	}
}

func isWordStart(r rune) bool {
	return r < unicode.MaxLatin1 && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// isUnreadable reports whether p is in a script that no cue is in, so that it may say anything of a name.
func (p phrase) isUnreadable() bool {
	return strings.ContainsFunc(string(p), func(r rune) bool {
		return unicode.IsLetter(r) && !unicode.In(r, unicode.Latin, unicode.Han, unicode.Common)
	})
}

// after returns what follows the last of the cues in p.
func (p phrase) after(list cues) (rest phrase, found bool) {
	for cue := range strings.SplitSeq(string(list), "|") {
		if i := strings.LastIndex(string(p), " "+spelt(cue)+" "); i >= 0 {
			p, found = p[i+1+len(spelt(cue)):], true
		}
	}
	return p, found
}

// until returns what comes before the first of the cues in p.
func (p phrase) until(list cues) phrase {
	for cue := range strings.SplitSeq(string(list), "|") {
		if i := strings.Index(string(p), " "+spelt(cue)+" "); i >= 0 {
			p = p[:i+1]
		}
	}
	return p
}

func (p phrase) has(list cues) bool { return len(p.until(list)) < len(p) }

// startsWith reports whether one of the cues opens p.
func (p phrase) startsWith(list cues) bool { return p != " " && p.until(list) == " " }

// joiners are code, and what joins a list of code.
const joiners cues = "§|,|、|/|and|or|和|或|与"

// length counts the other words, taking two Chinese characters for one.
func (p phrase) length() int {
	halves := 1
	for word := range strings.FieldsSeq(string(p)) {
		if first, _ := utf8.DecodeRuneInString(word); !isOneOf(word, joiners+"|(|)|:") {
			if halves++; !unicode.Is(unicode.Han, first) {
				halves++
			}
		}
	}
	return halves / 2
}

// spelt parts the characters of a Chinese cue, as a phrase has them.
func spelt(cue string) string {
	if cue[len(cue)-1] < utf8.RuneSelf || strings.HasSuffix(cue, "§") {
		return cue
	}
	return strings.Join(strings.Split(cue, ""), " ")
}

func isOneOf(word string, list cues) bool {
	for cue := range strings.SplitSeq(string(list), "|") {
		if cue == word {
			return true
		}
	}
	return false
}

// governs reports whether a cue comes at most gap words before the end of p,
// with nothing in between that ends its scope.
func governs(p phrase, list, ends cues, gap int) bool {
	between, found := p.after(list)
	return found && !between.has(ends) && between.length() <= gap
}

// opensWith reports whether a cue comes within the first gap words of p's first clause.
func (p phrase) opensWith(list cues, gap int) bool {
	between := p.until(list)
	return len(between) < len(p) && between.length() <= gap && !between.has("§|;")
}

func (p phrase) withoutList() phrase {
	for {
		word, rest, _ := strings.Cut(string(p[1:]), " ")
		if !isOneOf(word, joiners) {
			return p
		}
		p = phrase(" " + rest)
	}
}
