package pack

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// cursor reads text as if it were in lower case and had no full-width forms.
type cursor struct {
	text string
	at   int
}

func (c *cursor) peek() (rune, int) {
	char, size := utf8.DecodeRuneInString(c.text[c.at:])
	return unicode.ToLower(narrow(char)), size
}

// try keeps what read consumed only if it succeeds.
func (c *cursor) try(read func() bool) bool {
	start := c.at
	ok := read()
	if !ok {
		c.at = start
	}
	return ok
}

// skip passes any of the characters. It always succeeds, so that it can be chained.
func (c *cursor) skip(chars string) bool {
	for char, size := c.peek(); size > 0 && strings.ContainsRune(chars, char); char, size = c.peek() {
		c.at += size
	}
	return true
}

func (c *cursor) accept(options ...string) bool {
	start := c.at
next:
	for _, option := range options {
		c.at = start
		for _, want := range option {
			char, size := c.peek()
			if char != want {
				continue next
			}
			c.at += size
		}
		return true
	}
	c.at = start
	return false
}

func (c *cursor) acceptWord(options ...string) bool {
	return c.try(func() bool { return c.accept(options...) && c.word() == "" })
}

// word reads ASCII letters, as written.
func (c *cursor) word() string {
	start := c.at
	for c.at < len(c.text) && 'a' <= c.text[c.at]|0x20 && c.text[c.at]|0x20 <= 'z' {
		c.at++
	}
	return c.text[start:c.at]
}

func (c *cursor) number(fewest, most int) (value int, ok bool) {
	ok = c.into(&value, fewest, most)
	return value, ok
}

// into reads a whole run of digits, if its length is within the bounds.
func (c *cursor) into(value *int, fewest, most int) bool {
	start, digits, total := c.at, 0, 0
	for char, size := c.peek(); isDigit(char) && digits <= most; char, size = c.peek() {
		c.at, digits, total = c.at+size, digits+1, total*10+int(char-'0')
	}
	if digits < fewest || digits > most {
		c.at = start
		return false
	}
	*value = total
	return true
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
