package secret

import (
	"strings"
	"testing"
)

// Credentials are put together here, so that no scanner takes this file for a leak.
const body = "q7Lm2Xv9Rt4Kp8Wn3Zb6Yc1Hd5Fg0JsAe2Ui7Oo4Pl9Mk3Nj8Bh6Vg1Cf5Xd0Zs7Aw2Q"

func TestCredentialsAreFoundAndHidden(t *testing.T) {
	key := "-----BEGIN RSA PRIVATE " + "KEY-----"
	for text, kind := range map[string]string{
		"GH=ghp_" + body[:36]:                                   "GitHub token",
		"密钥sk-ant-api03-" + body + "。":                          "Anthropic API key",
		"`sk-" + body[:32] + "`":                                "API key",
		"https://hooks.slack.com/services/" + body:              "Slack webhook",
		key + "\r\n" + body + "\r\nAb==\r\n-----END RSA":        "private key",
		key + "\n" + body[:20] + "\n-----END RSA":               "private key",
		key + `\n` + body + `\n`:                                "private key",
		"postgres://app:" + body[:12] + "@db.example.net/x":     "password in a URL",
		"https://x:ghp_" + body[:36] + "@github.com/a/b":        "GitHub token",
		"redis://:" + body[:12] + "@localhost and more text...": "password in a URL",
	} {
		if matches := Find(text); len(matches) != 1 || matches[0].Kind != kind {
			t.Errorf("%q: %+v", text, matches)
		}
		isShown := strings.Contains(Redact(text)+Mask(text), body[:6])
		if isShown || len(Mask(text)) != len(text) || len(Find(Redact(text))) > 0 {
			t.Errorf("%q is shown as %q and %q", text, Redact(text), Mask(text))
		}
	}
}

func TestStandInsAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"ghp_" + strings.Repeat("x", 36), "AKIAIOSFODNN7EXAMPLE", "sk-ant-your-key-goes-here-and-nowhere-else-1",
		"task-" + body,
		"npm_config_registry_and_more_words_than_that", "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
		"postgres://user:password@host/db", "postgres://postgres:postgres@db.example.net",
		"https://x:${TOKEN}@example.net", "mysql://root:dev@127.0.0.1",
		"amqp://a:<pass>@example.net", "https://a:API_KEY@example.net", "http://localhost:8080/@me",
		"postgres://web3:web3_dev@localhost/a", "https://user:gitlab@example-host.com/a",
		"ssh://git@example.net:22/x",
	} {
		if matches := Find(text); len(matches) > 0 {
			t.Errorf("%q: %+v", text, matches)
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add("a://b:" + body + "@c.d -----BEGIN PRIVATE KEY-----" + body)
	f.Fuzz(func(t *testing.T, text string) {
		if masked := Mask(text); len(masked) != len(text) || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%q became %q", text, masked)
		}
	})
}
