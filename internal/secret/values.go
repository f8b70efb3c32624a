package secret

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/source"
)

// likelyValues finds values by the name that they are given, as in PGPASSWORD=x,
// ?token=x, --password x and "apiKey": "x".
func likelyValues(text string) []source.Range {
	var hidden []source.Range
	for start := 0; start < len(text); start++ {
		end := start + runLength(text[start:], "_-")
		a := readAssignment(text, start, end)
		if start = end; a.name != "" && a.isSecret(a.value(text, judgedLength)) {
			start = a.valueStart + len(a.value(text, maxValue))
			hidden = append(hidden, source.Range{Start: a.valueStart, End: start})
		}
	}
	return hidden
}

var (
	secretNames = []string{
		"password", "passwd", "passphrase", "_pass", "_pwd", "_pw", "secret", "token", "apikey", "api_key", "api-key",
		"secretkey", "secret_key", "secret-key", "access_key", "accesskey", "access-key",
		"private_key", "secret_key_base", "accountkey",
	}
	// doubtfulNames also name cache keys, working folders and counts of passed tests.
	doubtfulNames = []string{
		"key", "pwd", "pass", "auth", "sig", "signature", "credentials", "session", "sessionid", "_pat",
	}
)

// isSecretName also takes a variable such as DB_PASSWORD_PROD, which is as doubtful as DB_PASSWORD_FILE.
func isSecretName(name string) bool {
	return endsWithAny(name, secretNames...) || endsWithAny(name, doubtfulNames...) ||
		containsAny(name, "PASSWORD_", "SECRET_", "TOKEN_", "API_KEY_")
}

func endsWithAny(name string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
	})
}

// assignment is a name that may be a credential's, and the way to its value.
type assignment struct {
	name       string
	valueStart int
	ends       string // the characters that end the value
	quoted     bool
	// setting means NAME=value in an environment, a URL or a flag, where a bare word is the value itself.
	// In code and in prose it may be a variable, or the rest of a sentence.
	setting bool
}

const (
	// judgedLength keeps the time linear in a text that is nothing but names.
	judgedLength = 64
	// maxValue is twice the length of the longest credentials, such as AWS session tokens.
	maxValue = 4096
)

// readAssignment returns the zero value unless the word from start to end is such a name.
func readAssignment(text string, start, end int) assignment {
	name := text[start:end]
	if name == "" {
		return assignment{}
	}
	signs := text[end : len(text)-len(strings.TrimLeft(text[end:], "\\\"'] \t:：=>"))]
	isPair := endsWithAny(name, "value") && strings.ContainsAny(signs, ":=")
	if isPair {
		name = secretNameAtEnd(text[:start])
	}
	isFlag := strings.HasPrefix(name, "--")
	inCapitals := !strings.ContainsFunc(name[max(len(name)-2, 0):], unicode.IsLower)
	isVariable := inCapitals && strings.Contains(name, "_") // a space is enough after ENV or setenv
	isTag := signs == ">" && strings.HasSuffix(text[:start], "<")
	assigns := (isFlag || isVariable || isTag || strings.ContainsAny(signs, ":：=")) &&
		!containsAny(signs, "==", `""`, "''")
	if !assigns || !isSecretName(name) {
		return assignment{}
	}
	inQuery := start > 0 && strings.ContainsAny(text[start-1:start], "?&;")
	a := assignment{name: name, valueStart: end + len(signs), ends: " \t\r\n\"'`"}
	a.setting = strings.TrimRight(signs, `\"'`) == "=" && (inCapitals || inQuery || isFlag) || isPair
	closesQuote := !strings.ContainsAny(signs, ":：= \t")
	if a.quoted = endsWithAny(signs, `"`, "'") && !closesQuote; a.quoted {
		a.ends = "\r\n" + signs[len(signs)-1:]
	} else if isTag {
		a.ends = "\r\n<"
	} else if !inCapitals || !endsWithAny(name, secretNames...) {
		a.ends += ";&,，。"
	}
	return a
}

// pairName finds the name to which a value belongs, on the same line or on the one above.
var pairName = lazily(`(?is).*(?:name|key)\W{1,8}([\w.-]+)\W*(?:\n[^\n]{0,40})?$`)

// secretNameAtEnd returns DB_PASSWORD for a text that ends in "name: DB_PASSWORD,", and otherwise "".
func secretNameAtEnd(text string) string {
	const reach = 160
	text = text[max(len(text)-reach, 0):]
	if !containsAny(strings.ToLower(text), "name", "key") {
		return ""
	}
	if match := pairName().FindStringSubmatch(text); match != nil && isSecretName(match[1]) {
		return match[1]
	}
	return ""
}

// value returns at most limit bytes of it.
func (a assignment) value(text string, limit int) string {
	value := text[a.valueStart:min(a.valueStart+limit, len(text))]
	searched := value
	if isInString := strings.HasSuffix(text[:a.valueStart], `\"`); a.quoted && !isInString {
		searched = strings.NewReplacer(`\\`, "..", `\"`, "..").Replace(value)
	}
	if end := strings.IndexAny(searched, a.ends); end >= 0 {
		value = strings.TrimRight(value[:end], `\;`)
	}
	value, _, _ = strings.Cut(value, `\n`)
	return value
}

func (a assignment) isSecret(value string) bool {
	switch value = withoutChinese(value); {
	case isPlaceholder(value), a.isSmall(value):
		return false
	case !endsWithAny(a.name, secretNames...):
		isPlace := strings.HasPrefix(value, "/") || strings.HasSuffix(value, ".json") || strings.Contains(value, "://")
		isLongKey := endsWithAny(a.name, "_key", "-key") && len(value) >= shortestToken
		return (a.setting || isLongKey) && looksGenerated(value) && !isPlace
	case endsWithAny(a.name, "token"): // parsers say "unexpected token: 'else'"
		return a.setting || looksGenerated(value)
	}
	return a.setting || a.quoted || looksGenerated(value)
}

// isSmall accepts a small number or word, and a count of tokens. A password is one however short.
func (a assignment) isSmall(value string) bool {
	if a.setting && endsWithAny(a.name, "password", "passwd", "_pwd") {
		return false
	}
	const longestWord, longestCount = 5, 9
	value = strings.ToLower(strings.TrimRight(value, ".,:;)?"))
	isNumber := strings.Trim(strings.TrimSuffix(value, "k"), "0123456789_,.") == ""
	return len(value) <= longestWord && (isNumber || isPlainWords(value)) ||
		len(value) <= longestCount && isNumber && endsWithAny(a.name, "token")
}

// withoutChinese returns the longest part that is not Chinese, since no space sets a value apart from that.
func withoutChinese(value string) string {
	parts := strings.FieldsFunc(value, func(r rune) bool { return r >= '\u3000' })
	return slices.MaxFunc(append(parts, ""), func(a, b string) int { return len(a) - len(b) })
}

// aboutSecret matches what says where a secret is, as ~/.ssh/id and process.env.KEY do,
// or what it is like, as argon2id, RS256-signed and 15-minute do.
var aboutSecret = lazily(`^(?:(?:\.{1,2}|~)/[\w./-]+|(?:process\.env|os|self|this|config|settings)\.[\w.]+|` +
	`(?:[A-Z][A-Z0-9]*_)+(?:KEY|TOKEN|SECRET|PASSWORD)|(?i:(?:(?:sha|aes|rsa|[hre]s)-?(?:1|128|256|384|512|2048|4096)|` +
	`argon2i?d?|pbkdf2|md5|ed25519|base64|oauth2|v\d|\d{1,3})(?:-[a-z]+)*))[.,:;)]*$`)

// looksGenerated tells a made-up string from a word, a number and a piece of code.
func looksGenerated(value string) bool {
	hasLetter := strings.ToLower(value) != strings.ToUpper(value)
	isEncoded := len(value) >= shortestToken && looksEncoded(value)
	isMixed := hasLetter && strings.ContainsAny(value, "0123456789") || isEncoded
	return len(value) >= 7 && isMixed && !strings.ContainsAny(value, "([ ")
}

// isPlaceholder accepts variables, blanks, what is hidden already, and the values that manuals use.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(strings.TrimRight(value, ".,:)"))
	if strings.Trim(lower, "x*.…01") == "" {
		return true
	}
	isBlank := strings.ContainsAny(lower[:1], "<[{") && (strings.ContainsAny(lower, ">]}") || !looksGenerated(value[1:]))
	isVariable := lower[0] == '$' && !looksEncoded(value) || lower[0] == '%' && strings.HasSuffix(lower, "%") ||
		containsAny(lower, "${", "$(")
	isInstruction := strings.HasPrefix(lower, "your") && isPlainWords(lower)
	usual := []string{"true", "false", "none", "null", "nil", "test", "postgres", "root", "pass", "password", "secret",
		"token", "changeme", "example", "dummy", "%s", "%v", "yes", "no", "on", "off", "empty",
		"enabled", "disabled", "required", "optional", "default", "undefined", "missing", "expired", "invalid"}
	isHidden := containsAny(lower, redacted, "***")
	return isBlank || isVariable || isInstruction || isHidden || slices.Contains(usual, lower) ||
		aboutSecret().MatchString(value)
}

// patterns hide their one group. Each is tried only on the lines that hold its cue.
var patterns = []struct {
	cue    string
	finder func() *regexp.Regexp
}{
	{"eyJ", lazily(`eyJ([\w-]{8,}\.[\w-]*\.[\w.-]{8,}[\w-])`)}, // a JWT
	{"uthorization", lazily(`uthorization[\\"'\]]*\s*[:=]\W{0,4}(?i:bearer|basic|token|apikey) +([\w+/=.~-]{6,})`)},
	{"AUTHORIZATION", lazily(`AUTHORIZATION\W+(?i:bearer|basic|token) +([\w+/=.~-]{6,})`)},
	{"ookie: ", lazily(`(?:Cookie|-cookie): +([^\r\n"']*\w=[\w%+/.:-]{7}[^\r\n"']*)`)},
	{"machine ", lazily(`machine \S+ +login \S+ +password +(\S+)`)}, // .netrc
	{"%3D", lazily(`(?i:password|secret|token|api_?key)%3D([\w.~-]{6,})`)},
	{"密", lazily(`(?:密码|密钥)\s*[:：=]\s*([!-~]{3,}\d[!-~]{2,}|[!-~]{6,}\d)`)},
	// A login that findLogins cannot read: its slashes are escaped, or its password has one and is no port.
	{`:\/\/`, lazily(`:\\/\\/[\w.-]*:([^\s@"'\\]+)@`)},
	{"://", lazily(`://[\w.-]*:(\d*[A-Za-z+][\w+=-]*/[\w+/=-]*)@\w`)},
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
				value, isScheme := line[at[2]:at[3]], containsAny(pattern.cue, "uthorization", "Bearer")
				isInSentence := isScheme && isPlainWords(value) && strings.HasPrefix(line[at[3]:], " ")
				if !isPlaceholder(value) && !isInSentence {
					hidden = append(hidden, source.Range{Start: offset + at[2], End: offset + at[3]})
				}
			}
		}
		offset += len(line)
	}
	return hidden
}
