package secret

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

func findURLPasswords(text string) []Match {
	var matches []Match
	for scheme := range indexes(text, "://") {
		start := scheme + len("://")
		authority := text[start:]
		if end := strings.IndexAny(authority, "/ \t\r\n`\"'"); end >= 0 {
			authority = authority[:end]
		}
		at := strings.LastIndexByte(authority, '@')
		if at < 0 {
			continue
		}
		user, password, ok := strings.Cut(authority[:at], ":")
		host := authority[at+1:]
		host = host[:runLength(host, ".-_")]
		if ok && !isStandIn(user, password, host) {
			matches = append(matches, Match{Range: source.Range{Start: start + len(user) + 1, End: start + at}, Kind: "password in a URL"})
		}
	}
	return matches
}

// isStandIn spares variables, blanks, the words that examples use for a
// password, and the plain-word logins of a database on the developer's machine.
func isStandIn(user, password, host string) bool {
	lower := strings.ToLower(password)
	if password == "" || password == user || strings.Contains(password, "[redacted]") || strings.Contains(password, "***") ||
		strings.ContainsAny(password[:1], "$<[{%*") || strings.Trim(lower, "x.…") == "" ||
		strings.Trim(password, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" {
		return true
	}
	words := strings.FieldsFunc(lower, func(r rune) bool { return r == '_' || r == '-' })
	plain := strings.Trim(lower, "abcdefghijklmnopqrstuvwxyz_-") == ""
	if plain && (containsAny(lower, "pass", "pwd", "secret", "token", "changeme", "example") || slices.Contains(words, "your")) ||
		slices.Contains([]string{"pw", "key", "apikey", "bar", "密码"}, lower) {
		return true
	}
	address, err := netip.ParseAddr(host)
	local := !strings.Contains(host, ".") || host == "host.docker.internal" || err == nil && (address.IsLoopback() || address.IsUnspecified())
	return local && (plain || strings.HasSuffix(lower, "123") || strings.HasPrefix(lower, "123"))
}
