package pack

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
)

// Language picks what is written. Both are always read.
type Language int

// The languages.
const (
	English Language = iota
	Chinese
)

func (l Language) String() string { return l.Pick("en", "zh") }

// Pick returns the text that is in this language.
func (l Language) Pick(english, chinese string) string {
	if l == Chinese {
		return chinese
	}
	return english
}

// Colon is what follows a label.
func (l Language) Colon() string { return l.Pick(": ", "：") }

// ParseLanguage reads "en", "zh", or a locale that starts with one of them.
func ParseLanguage(name string) (Language, error) {
	code := strings.ToLower(name)
	if end := strings.IndexAny(code, "_-."); end >= 0 {
		code = code[:end]
	}
	switch code {
	case "en":
		return English, nil
	case "zh":
		return Chinese, nil
	}
	return English, fmt.Errorf("unknown language %q; use en or zh", name)
}

// LocaleLanguage is the language of the user's locale, or English.
func LocaleLanguage(getenv func(string) string) Language {
	for _, name := range []string{"LC_ALL", "LC_MESSAGES", "LANG"} {
		if locale := getenv(name); locale != "" {
			language, _ := ParseLanguage(locale)
			return language
		}
	}
	return English
}

// LanguageOf is the language of most of a document's known section titles, or
// else of its headings. A Chinese goal does not make an English card Chinese.
func LanguageOf(doc *markdown.Document) Language {
	known, all := 0, 0
	for _, heading := range doc.Headings {
		vote := -1
		if strings.ContainsFunc(heading.Text, isHan) {
			vote = 1
		}
		all += vote
		if _, ok := sectionIndex()[key(heading.Text)]; ok {
			known += vote
		}
	}
	if known > 0 || known == 0 && all > 0 && !isJapanese(doc.Text) {
		return Chinese
	}
	return English
}

// isJapanese goes by kana, of which a Chinese text quotes only a few.
func isJapanese(text string) bool {
	han, kana := 0, 0
	for _, r := range text {
		if isHan(r) {
			han++
		} else if unicode.In(r, unicode.Hiragana, unicode.Katakana) {
			kana++
		}
	}
	return 5*kana > han
}

func isHan(r rune) bool { return r >= 0x2E80 && unicode.Is(unicode.Han, r) }
