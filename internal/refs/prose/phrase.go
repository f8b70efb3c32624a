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
			word = strings.TrimRight(text[:wordEnd(text)], "._")
			size = len(word)
			word = strings.ToLower(strings.ReplaceAll(word, "’", "'"))
			if strings.ContainsAny(word, "/._") && word != "e.g" && word != "i.e" {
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

func wordEnd(text string) int {
	endsWord := func(r rune) bool { return !isWordStart(r) && !strings.ContainsRune("/._-'’", r) }
	if end := strings.IndexFunc(text, endsWord); end >= 0 {
		return end
	}
	return len(text)
}

// after returns what follows the last of the cues in p.
func (p phrase) after(list cues) (phrase, bool) {
	end := -1
	var buffer [64]byte
	for cue := range strings.SplitSeq(string(list), "|") {
		spaced := appendSpaced(buffer[:0], cue)
		if i := strings.LastIndex(string(p), string(spaced)); i >= 0 {
			end = max(end, i+len(spaced)-1)
		}
	}
	return p[max(end, 0):], end >= 0
}

// until returns what comes before the first of the cues in p.
func (p phrase) until(list cues) phrase {
	var buffer [64]byte
	for cue := range strings.SplitSeq(string(list), "|") {
		if i := strings.Index(string(p), string(appendSpaced(buffer[:0], cue))); i >= 0 {
			p = p[:i+1]
		}
	}
	return p
}

func (p phrase) has(list cues) bool { return len(p.until(list)) < len(p) }

// startsWith reports whether one of the cues opens p.
func (p phrase) startsWith(list cues) bool { return p.words() > 0 && p.until(list) == " " }

// words counts the words that are neither code nor what joins a list of code.
func (p phrase) words() int {
	count := 0
	for word := range strings.FieldsSeq(string(p)) {
		if !isOneOf(word, "§|,|、|/|(|)|:|and|or|和|或|与") {
			count++
		}
	}
	return count
}

// appendSpaced spells a cue as a phrase would.
func appendSpaced(out []byte, cue string) []byte {
	if cue[0] < utf8.RuneSelf || strings.HasPrefix(cue, "§") {
		return append(append(append(out, ' '), cue...), ' ')
	}
	for _, r := range cue {
		out = utf8.AppendRune(append(out, ' '), r)
	}
	return append(out, ' ')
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

// length counts words, taking two Chinese characters for one.
func (p phrase) length() int {
	chinese := 0
	for _, r := range p {
		if r >= '一' && r <= '鿿' {
			chinese++
		}
	}
	return p.words() - chinese/2
}

func (p phrase) withoutList() phrase {
	for {
		word, rest, _ := strings.Cut(string(p[1:]), " ")
		if !isOneOf(word, "§|,|、|/|and|or|和|或|与") {
			return p
		}
		p = phrase(" " + rest)
	}
}
