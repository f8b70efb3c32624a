package secret

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

// login is the user:password@host of a URL.
type login struct {
	start                int
	user, password, host string
}

func (l login) passwordRange() source.Range {
	start := l.start + len(l.user) + len(":")
	return source.Range{Start: start, End: start + len(l.password)}
}

func findLogins(text string) []login {
	var logins []login
	for scheme := range indexes(text, "://") {
		start := scheme + len("://")
		authority := text[start:]
		if end := strings.IndexAny(authority, "/ \t\r\n`\"'"); end >= 0 {
			authority = authority[:end]
		}
		if at := strings.LastIndexByte(authority, '@'); at >= 0 {
			user, password, _ := strings.Cut(authority[:at], ":")
			host := authority[at+1:]
			logins = append(logins, login{start, user, password, host[:runLength(host, ".-_")]})
		}
	}
	return logins
}

func findURLPasswords(text string) []Match {
	var matches []Match
	for _, l := range findLogins(text) {
		if !l.isExample() && !l.isForDevelopment() {
			matches = append(matches, Match{Range: l.passwordRange(), Kind: "password in a URL"})
		}
	}
	return matches
}

// likelyLogins also takes a local password, and a token in the place of the user.
func likelyLogins(text string) []source.Range {
	var hidden []source.Range
	for _, l := range findLogins(text) {
		if !isPlaceholder(l.password) && l.password != l.user {
			hidden = append(hidden, l.passwordRange())
		}
		if len(l.user) >= shortestToken && looksGenerated(l.user) {
			hidden = append(hidden, source.Range{Start: l.start, End: l.start + len(l.user)})
		}
	}
	return hidden
}

// isExample spares variables, blanks, and the words that examples use for a password or a host.
func (l login) isExample() bool {
	lower := strings.ToLower(l.password)
	isBlank := strings.Trim(lower, "x.…") == "" || containsAny(lower, redacted, "***")
	if isBlank || l.password == l.user || strings.ContainsAny(lower[:1], "$<[{%*") || isUpperCase(l.password) {
		return true
	}
	words := strings.FieldsFunc(lower, func(r rune) bool { return r == '_' || r == '-' })
	namesItself := containsAny(lower, "pass", "pwd", "secret", "token", "changeme", "example") ||
		slices.Contains(words, "your")
	isExampleHost := slices.Contains(strings.Split(strings.ReplaceAll(l.host, "-", "."), "."), "example")
	return isPlainWords(lower) && (namesItself || isExampleHost) ||
		slices.Contains([]string{"pw", "key", "apikey", "bar", "密码"}, lower)
}

// isForDevelopment spares the simple logins of a database on the developer's machine.
func (l login) isForDevelopment() bool {
	address, _ := netip.ParseAddr(l.host) // the zero address is neither of these
	isOwnAddress := address.IsLoopback() || address.IsUnspecified()
	isLocal := isOwnAddress || !strings.Contains(l.host, ".") || l.host == "host.docker.internal"
	lower := strings.ToLower(strings.TrimPrefix(l.password, l.user)) // as in web3:web3_dev
	return isLocal && (isPlainWords(lower) || strings.HasSuffix(lower, "123") || strings.HasPrefix(lower, "123"))
}

func isPlainWords(lower string) bool {
	return strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz_-") == ""
}

func isUpperCase(word string) bool { return strings.Trim(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" }
