package edit

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/agentpack/agentpack/internal/pack"
)

// longestSlug is in bytes. It keeps a deep checkout within Windows' 260 for a path.
const longestSlug = 60

// slug makes a title into part of a file's name that every system accepts.
func slug(title string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	joined := strings.Join(strings.FieldsFunc(strings.ToLower(title), isSeparator), "-")
	if joined == "" {
		return "decision"
	}
	return strings.TrimRight(strings.ToValidUTF8(joined[:min(len(joined), longestSlug)], ""), "-")
}

// teamFile returns the name and the text of a branch's decision. The name ends in a
// hash of the text, so two branches choose the same one only for the same file.
func (a Appender) teamFile(catalog *pack.Catalog, title, fields string) (name, text string) {
	text = "# " + a.heading(catalog, title) + "\n\n" + fields
	sum := sha256.Sum256([]byte(text))
	name = fmt.Sprintf("%s-%s-%x.md", a.Now.Format(time.DateOnly), slug(title), sum[:3])
	return path.Join(a.Project.DecisionsDir(), name), text
}

// numbered is a name cut at its first number, as "adr-", "0007" and "-use-files".
type numbered struct{ before, digits, after string }

func cutNumber(name string) numbered {
	rest := strings.TrimLeftFunc(name, func(r rune) bool { return !isDigit(r) })
	after := strings.TrimLeftFunc(rest, isDigit)
	return numbered{name[:len(name)-len(rest)], rest[:len(rest)-len(after)], after}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func (n numbered) number() int {
	number, _ := strconv.Atoi(n.digits) // 0 if there is none
	return number
}

// with returns the name's opening for another number, up to where its title begins.
func (n numbered) with(number int) string {
	separator := n.after[:len(n.after)-len(strings.TrimLeft(n.after, "-_ .:：—–"))]
	return fmt.Sprintf("%s%0*d%s", n.before, len(n.digits), number, separator)
}

// isNumbering tells "0007-" and "ADR-7" from a number among a title's words, as in "use-http2".
func (n numbered) isNumbering() bool {
	prefix := strings.TrimRight(n.before, "-_ ")
	isUsual := slices.Contains([]string{"adr", "dr", "decision", "决策"}, strings.ToLower(prefix))
	return n.digits != "" && (isUsual || strings.Trim(prefix, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "")
}

// adrFile returns the name and the text of the next ADR, numbered and headed as the folder's last one is.
func (a Appender) adrFile(catalog *pack.Catalog, language pack.Language, title, fields string) (name, text string) {
	last, lastHeading := numbered{digits: "0000", after: "-"}, numbered{digits: "0", after: ". "}
	for _, entry := range catalog.Entries {
		if file := cutNumber(entry.FileName()); file.isNumbering() && file.number() >= last.number() {
			last, lastHeading = file, cutNumber(entry.Title)
		}
	}
	next := last.number() + 1
	opening, heading := last.with(next), pack.Inert(title)
	if lastHeading.isNumbering() && lastHeading.number() == last.number() {
		heading = strings.TrimRight(lastHeading.with(next), " ") + " " + heading
	}
	for _, layout := range []string{time.DateOnly, "20060102"} { // some folders are numbered by date
		rest := last.digits + last.after
		if _, err := time.Parse(layout, rest[:min(len(rest), len(layout))]); err == nil {
			opening, heading = last.before+a.Now.Format(layout), pack.Inert(title)
		}
	}
	if isDigit(rune(opening[len(opening)-1])) {
		opening += "-"
	}
	text = "# " + heading + "\n\n" +
		fieldLine(language, pack.Status, language.Pick("Accepted", "已接受")) +
		"- " + language.Pick("Date", "日期") + language.Colon() + a.Now.Format(time.DateOnly) + "\n" + fields
	return path.Join(a.Project.DecisionsPath(), opening+slug(title)+".md"), text
}
