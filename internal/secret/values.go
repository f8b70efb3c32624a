package secret

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

// likelyValues finds values by the name that they are given, as in PGPASSWORD=x,
// ?token=x, --password x and "apiKey": "x".
func likelyValues(text string) []source.Range {
	var hidden []source.Range
	for start := 0; start < len(text); start++ {
		end := start + runLength(text[start:], "_-")
		name := text[start:end]
		if start = end; !endsWithAny(name, secretNames...) && !endsWithAny(name, doubtfulNames...) {
			continue
		}
		a := readAssignment(text, name, end)
		if a.isSecret(text[a.value.Start:a.value.End]) {
			hidden = append(hidden, a.value)
		}
		if a.setting { // reading a value again for each name in it would take quadratic time
			start = max(start, a.value.End-1)
		}
	}
	return hidden
}

var (
	secretNames = []string{
		"password", "passwd", "passphrase", "_pass", "_pwd", "_pw", "secret", "token", "apikey", "api_key", "api-key",
		"secretkey", "secret_key", "secret-key", "access_key", "accesskey", "access-key", "private_key", "secret_key_base",
	}
	// doubtfulNames also name cache keys, working folders and counts of passed tests.
	doubtfulNames = []string{"key", "pwd", "pass", "auth", "sig", "signature", "credentials", "session", "sessionid", "_pat"}
)

func endsWithAny(name string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
	})
}

// assignment is a name and the value that follows it, which is empty if none does.
type assignment struct {
	name   string
	value  source.Range
	quoted bool
	// setting means NAME=value in an environment, a URL or a flag, where a bare word is the value itself.
	// In code and in prose it may be a variable, or the rest of a sentence.
	setting bool
}

// maxValue bounds the search for a value's end. The longest, such as AWS session tokens, have about 2,000 bytes.
const maxValue = 4096

func readAssignment(text, name string, nameEnd int) assignment {
	rest := text[nameEnd:min(nameEnd+maxValue, len(text))]
	signs := rest[:len(rest)-len(strings.TrimLeft(rest, "\\\"'] \t:=>"))]
	rest = rest[len(signs):]
	isFlag := strings.HasPrefix(name, "--")
	if isComparison := strings.Contains(signs, "=="); isComparison || !isFlag && !strings.ContainsAny(signs, ":=") {
		return assignment{}
	}
	before := strings.TrimSuffix(text[:nameEnd-len(name)], "amp;")
	inQuery := strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&") || strings.HasSuffix(before, ";")
	inCapitals := isUpperCase(name[len(name)-2:])
	a := assignment{name: name}
	a.setting = strings.TrimRight(signs, `\"'`) == "=" && (inCapitals || inQuery || isFlag)

	ends := " \t\r\n\"'`;"
	if strings.HasSuffix(signs, `"`) || strings.HasSuffix(signs, "'") {
		a.quoted, ends = true, "\r\n"+signs[len(signs)-1:]
	} else if !inCapitals {
		ends += "&,"
	}
	if end := strings.IndexAny(rest, ends); end >= 0 {
		rest = strings.TrimRight(rest[:end], `\`)
	}
	rest, _, _ = strings.Cut(rest, `\n`)
	start := nameEnd + len(signs)
	a.value = source.Range{Start: start, End: start + len(rest)}
	return a
}

func (a assignment) isSecret(value string) bool {
	switch {
	case isPlaceholder(value) || strings.HasPrefix(value, " "):
		return false
	case !endsWithAny(a.name, secretNames...):
		isPlace := strings.HasPrefix(value, "/") || strings.HasSuffix(value, ".json")
		return (a.setting || len(value) >= shortestToken) && looksGenerated(value) && !isPlace
	case endsWithAny(a.name, "token"): // parsers say "unexpected token: 'else'"
		return a.setting || looksGenerated(value)
	}
	return a.setting || a.quoted || looksGenerated(value)
}

// looksGenerated tells a made-up string from a word, a number and a piece of code.
func looksGenerated(value string) bool {
	hasLetter := strings.ToLower(value) != strings.ToUpper(value)
	isMixed := hasLetter && strings.ContainsAny(value, "0123456789") || len(value) >= shortestToken && looksEncoded(value)
	return len(value) >= 7 && isMixed && !strings.ContainsAny(value, "([ ")
}

// isPlaceholder accepts variables, blanks, what is hidden already, and the values that manuals use.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(strings.TrimRight(value, ".,:)"))
	if strings.Trim(lower, "x*.…01") == "" || strings.ContainsAny(lower[:1], "<[{") {
		return true
	}
	isVariable := lower[0] == '$' && !looksEncoded(value) || lower[0] == '%' && strings.HasSuffix(lower, "%")
	isInstruction := strings.HasPrefix(lower, "your") && isPlainWords(lower)
	usual := []string{"true", "false", "none", "null", "nil", "test", "postgres", "root", "pass", "password", "secret",
		"token", "changeme", "example", "dummy", "%s", "%v"}
	return isVariable || isInstruction || slices.Contains(usual, lower) || containsAny(lower, redacted, "***", "${", "$(")
}

// patterns hide their one group. Each is tried only on the lines that hold its cue.
var patterns = []struct {
	cue    string
	finder func() *regexp.Regexp
}{
	{"eyJ", lazily(`eyJ([\w-]{8,}\.[\w-]*\.[\w.-]{8,}[\w-])`)}, // a JWT
	{"uthorization", lazily(`uthorization\W{1,6}(?i:bearer|basic|token|apikey) +([\w+/=.~-]{6,})`)},
	{"Bearer ", lazily(`Bearer +([\w+/=.~-]{20,})`)},
	{"@tcp(", lazily(`\w:([^\s:@]+)@tcp\(`)},
	{"curl ", lazily(`curl .*?(?:-u|--user)[ =]?["']?[^\s:]+:([^\s"']+)`)},
	{"mysql", lazily(`mysql\w* (?:[^|;&]*? )?-p["']?([^\s"']+)`)},
	{" -p ", lazily(`(?:sshpass|docker login[^|;&]*?) -p +["']?([^\s"']+)`)},
	{"redis-cli ", lazily(`redis-cli (?:[^|;&]*? )?-a +["']?([^\s"']+)`)},
}

func likelyPatterns(text string) []source.Range {
	var hidden []source.Range
	offset := 0
	for line := range strings.Lines(text) {
		for _, pattern := range patterns {
			if !strings.Contains(line, pattern.cue) {
				continue
			}
			for _, at := range pattern.finder().FindAllStringSubmatchIndex(line, -1) {
				if !isPlaceholder(line[at[2]:at[3]]) {
					hidden = append(hidden, source.Range{Start: offset + at[2], End: offset + at[3]})
				}
			}
		}
		offset += len(line)
	}
	return hidden
}
