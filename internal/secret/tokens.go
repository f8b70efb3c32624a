package secret

import (
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

type tokenFormat struct {
	prefix, kind string
	shortest     int    // bytes after the prefix
	extra        string // allowed there besides letters and digits
}

// Longer prefixes come first, so that the most exact kind is named.
var tokenFormats = [...]tokenFormat{
	{"github_pat_", "GitHub token", 50, "_"},
	{"ghp_", "GitHub token", 36, ""},
	{"gho_", "GitHub token", 36, ""},
	{"ghu_", "GitHub token", 36, ""},
	{"ghs_", "GitHub token", 36, ""},
	{"ghr_", "GitHub token", 36, ""},
	{"glpat-", "GitLab token", 20, "_-"},
	{"sk-ant-", "Anthropic API key", 32, "_-"},
	{"sk-proj-", "OpenAI API key", 32, "_-"},
	{"sk-svcacct-", "OpenAI API key", 32, "_-"},
	{"sk-admin-", "OpenAI API key", 32, "_-"},
	{"sk-or-v1-", "OpenRouter API key", 32, ""},
	{"sk-", "API key", 32, ""},
	{"sk_live_", "Stripe key", 24, ""},
	{"rk_live_", "Stripe key", 24, ""},
	{"AKIA", "AWS access key", 16, ""},
	{"ASIA", "AWS access key", 16, ""},
	{"LTAI", "Alibaba Cloud access key", 16, ""},
	{"AKID", "Tencent Cloud access key", 32, ""},
	{"AIza", "Google API key", 35, "_-"},
	{"GOCSPX-", "Google OAuth secret", 28, "_-"},
	{"xoxb-", "Slack token", 24, "-"},
	{"xoxp-", "Slack token", 24, "-"},
	{"xapp-", "Slack token", 24, "-"},
	{"hooks.slack.com/services/", "Slack webhook", 40, "/"},
	{"npm_", "npm token", 36, ""},
	{"pypi-AgE", "PyPI token", 50, "_-"},
	{"hf_", "Hugging Face token", 34, ""},
	{"dop_v1_", "DigitalOcean token", 64, ""},
	{"SG.", "SendGrid key", 66, "_-."},
}

// shortestToken lets the scan pass over ordinary words without a table lookup.
const shortestToken = 20

// findTokens reads each run of token characters once, so it is linear in the text.
func findTokens(text string) []Match {
	var matches []Match
	for start := 0; start < len(text); start++ {
		end := start + runLength(text[start:], "_-./")
		for first := start; end-start >= shortestToken; start++ {
			if start > first+longestEscape && isAlphanumeric(text[start-1]) {
				continue
			}
			if match, ok := tokenAt(text, start, end); ok && startsWord(text, start) {
				if looksRandom(text[start+match.public : match.End]) {
					matches = append(matches, match)
				}
				start = match.End - 1
			}
		}
		start = end
	}
	return matches
}

// longestEscape is how much of an escape can stick to the word after it, as u001b does.
const longestEscape = 5

var escapeAtEnd = lazily(`(\\([a-z]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|[0-7]{3})|%(25)?[[:xdigit:]]{2}|` +
	`\[[0-9;?]*[mKGHJ]|\x1b\(B)$`)

// startsWord is also true right after an escape such as \n or %3D, or a colour code.
func startsWord(text string, start int) bool {
	return start == 0 || !isAlphanumeric(text[start-1]) || escapeAtEnd().MatchString(text[max(start-32, 0):start])
}

func tokenAt(text string, start, end int) (Match, bool) {
	for i := range tokenFormats {
		format := &tokenFormats[i]
		if body, ok := strings.CutPrefix(text[start:end], format.prefix); ok {
			if n := runLength(body, format.extra); n >= format.shortest {
				whole := source.Range{Start: start, End: start + len(format.prefix) + n}
				return Match{whole, format.kind, len(format.prefix)}, true
			}
		}
	}
	return Match{}, false
}

// looksRandom spares the stand-ins that documentation uses, such as a row of
// x's, "your-key-here" and the keys in vendors' manuals that say EXAMPLE.
func looksRandom(body string) bool {
	distinct := map[rune]bool{}
	for _, r := range body {
		distinct[r] = true
	}
	lower := strings.ToLower(body)
	onlyWords := body == lower && !strings.ContainsAny(body, "0123456789")
	isExample := containsAny(lower, "example", "xxxxx", "your_", "your-", "placeholder", "redacted", "00000000")
	return len(distinct) >= 8 && !onlyWords && !isExample
}
