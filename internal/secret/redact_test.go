package secret

import (
	"encoding/base64"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

// leaks gives texts in which the start of body is a credential.
func leaks() []string {
	short, token := body[:11], "glpat-"+body[:24]
	return []string{
		"\x1b[38;5;196m" + token + "\x1b[0m", "got\x1b[1m" + token, "glpat-\x1b[01;31m\x1b[K" + body[:24],
		`"a\t` + token + `"`, `\u003d` + token, "next=%2Fx%3D" + token, `\u001b[32m` + token,
		"cookie eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0." + body[:43],
		"MYSQL_PWD=" + short + " make test", "export APP_SECRET='two words " + short + "'", "env DB_PASS=a,b&" + short,
		`AWS_SECRET_ACCESS_KEY="` + body[:40] + `"`, `log:\nNPM_TOKEN=` + short + `\n`, "STRIPE_KEY=" + short,
		"https://h.test/cb?a=1&access_token=" + short + "&b=2", "https://h.test/f?sv=1&sig=" + short,
		"Server=h;Pwd=" + short + ";",
		"host=h password=" + short + " dbname=x", "go test -args --db-password " + short, "--api-key=" + short,
		`{"clientSecret":"` + short + `"}`, `"{\"password\": \"` + short + `\"}"`, "  password: " + short,
		"X-Api-Key: " + short,
		"\x1b[34m\"password\"\x1b[0m: \x1b[32m\"" + short + "\"\x1b[0m", "PASSWORD=ab.." + short,
		"os.environ['TOKEN'] = '" + short + "'",
		"Authorization: Basic " + body[:16], "https://" + body[:30] + "@git.test/x",
		"postgres://app:" + body[:6] + "123@db/x",
		"app:" + short + "@tcp(db:3306)/x", "curl -s -u me:" + short + " h.test", "mysql -u root -p" + short,
		"REDIS_PASSWORD_2=" + short, "SECRET_FOR_CI=" + short, "ENV APP_SECRET " + short, "<token>" + short + "</token>",
		"amqp://u:" + short + "/+b@mq.test/v", `"redis:\/\/:` + short + `@h"`, "to=%3Ftoken%3D" + short,
		"Set-Cookie: sid=" + short + "; Secure", "HTTP_AUTHORIZATION=Basic " + short, "数据库密码：" + short,
		"machine h.test login me password " + short, "AccountName=a;AccountKey=" + body[:40] + "==;",
		"APP_SECRET=a;" + short, `{"password": "a\"` + short + `"}`, "DB_PASS={" + short,
		"{name: DB_PASSWORD, value: " + short + "}", "- name: API_TOKEN\r\n  value: '" + short + "'",
		`[{"name":"A","value":"b"},{"key":"clientSecret","value":"` + short + `"}]`,
		"ParameterKey=DBPassword,ParameterValue=" + short, "name: DB_PASSWORD\nweb-1 |   value: " + body[:6],
		"password：改成" + short + "了", "Cookie: a=1; sid=" + short, "DB_PASSWORD=sha256-" + short,
		"数据库password：" + short + "。", "sshpass -p " + short + " ssh h", "redis-cli -h h -a " + short,
	}
}

func TestLikelyCredentialsAreHidden(t *testing.T) {
	for _, text := range leaks() {
		shown := Redact(text)
		if strings.Contains(shown+Mask(text), body[:6]) || Redact(shown) != shown || len(Mask(text)) != len(text) {
			t.Errorf("%q is shown as %q, and then as %q", text, shown, Redact(shown))
		}
	}
	if got := Redact("DB_PASSWORD=123456 API_TOKEN=swordfish"); strings.Count(got, redacted) != 2 {
		t.Errorf("got %q", got)
	}
	if got := Redact("A=1 PGPASSWORD=hunter sh t.sh"); got != "A=1 PGPASSWORD=[redacted] sh t.sh" {
		t.Errorf("got %q", got)
	}
}

func TestOrdinaryOutputIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		"--- PASS: TestSha256OfAFileThatIsLong (0.01s)", "authorization, token exchange", `f(apiKey: "", q: "a")`,
		"PASS=12 FAIL=0", "PWD=/home/u2/src", "TOKEN=$X PASSWORD=postgres", `SECRET="${S:-}"`,
		"API_KEY=<key> API_KEY=your-key-here API_KEY=... TOKEN=", "unexpected token: 'else'",
		"Invalid password: too short",
		"login(password=password, token=self.token)", "token := sha256(x)", `if password == "" {`, "MAX_TOKENS=4096",
		"cache key: linux-x64", "SORT_KEY=name", "--password-file pw1.txt", "Authorization: Bearer $TOKEN",
		"mkdir -p build", "TOKEN_URL=https://h.test/oauth2", "PASSWORD_MIN_LENGTH=12", "DB_PASSWORD is not set",
		`getenv("API_TOKEN") or "x"`, `["APP_SECRET", "B"]`, "http://localhost:4873/@scope/a", "--token <token> now", "密码：见保险库",
		"=== RUN   TestHTTPServerHandlesV2RequestsWithTLSAndALPNWhenTheClientIsSlowToRead",
		"/Users/Bob/Projects/MyApp2/Sources/MyAppCore/Networking/HTTPClient", strings.Repeat("9f86d081", 8),
		"\x1b[32mok\x1b[0m", `print("Password: " + name)`, "Set `DB_PASSWORD=` first",
		"- name: DB_PASSWORD\n  valueFrom: vault-2024\n- name: IMAGE\n  value: postgres16",
	} {
		if got := Redact(text); got != text {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}

func TestWhatWouldBeHiddenIsRefusedAndNotRepeated(t *testing.T) {
	for _, text := range append(leaks(), "the password:\n"+body[:11]) {
		if refusal := Refusal(text); refusal == "" || strings.Contains(refusal, body[:6]) {
			t.Errorf("%q: got %q", text, refusal)
		}
	}
	if got := Refusal("set $DB_PASSWORD first"); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestEverydaySentencesAreNotRefused(t *testing.T) {
	for text := range strings.Lines(`raise MAX_TOKEN=4096
Set MAX_TOKEN=128000, then retry (or MAX_TOKEN=200k).
try --max-token=8192 and max_token: 32768
Run with USE_TOKEN=yes and REQUIRE_PASSWORD=off; SHOW_SECRET=disabled
CSRF_TOKEN=auto breaks login?
Add a --token flag and a --password option
Rotate GITHUB_TOKEN before 2027-02-01
GITHUB_TOKEN read-only on forks
Blocked: no API key for staging
Missing secret: STRIPE_SECRET_KEY
Missing secret: S3_SECRET_KEY
Need a token: ask ops
Refresh token: 30-day lifetime
Access token: 15-minute expiry, refresh token: rotated
Auth token: RS256-signed JWT
Hash the password: argon2id, not bcrypt
Password: bcrypt(12)
Password: 12-character minimum
Store the secret: base64-encoded in Vault
Label the field password: "Password"
Rename token: "access_token" to "id_token"
Read API_KEY=process.env.API_KEY at start
password = os.environ["DB_PASSWORD"]
Pass token=self.token2 to the client
Use OPENAI_API_KEY=sk-... from .env
Move JWT_SECRET to k8s-secrets
JWT_SECRET base64-decoded first
Set CACHE_KEY=v2-linux and SORT_KEY=created_at
Primary key: user_id, cache key: sha256-of-lockfile
Use PRIVATE_KEY=./certs/dev.pem
SSH_PRIVATE_KEY=~/.ssh/id_ed25519
Send Authorization: Bearer tokens on each call
Authorization: Bearer header is dropped by the proxy
Authorization: Basic authentication stays
Set-Cookie: SameSite=Lax is missing
Cookie: session=<id> must be HttpOnly
Fix the cookie: Secure=true in production
Use Bearer authentication-middleware here
把 MAX_TOKEN=4096，然后重试
设置MAX_TOKEN=8192后重跑测试
修复 token：过期后返回401
刷新token：有效期7天
密码：至少8位，用bcrypt加密
密码：argon2id 哈希
密钥：AES-256-GCM 加密后存入数据库
缺少 API_KEY，等运维提供
API_KEY=待运维提供
DB_PASSWORD 改为从k8s读取
password：改用sha256加盐
把 USE_TOKEN=true。`) {
		if refusal := Refusal(text); refusal != "" {
			t.Errorf("%q %s", text, refusal)
		}
	}
}

func TestAGuessIsNoFinding(t *testing.T) {
	for _, text := range []string{"PASSWORD=hunter2", "eyJhbGciOiJub25lIn0.eyJzdWIiOiJ4In0." + body[:43], body[:64]} {
		if Redact(text) == text || len(Find(text)) > 0 {
			t.Errorf("%q is shown as %q, and found as %v", text, Redact(text), Find(text))
		}
	}
}

// keyLines makes up the body of a key.
func keyLines(seed uint64, size int) []string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data)
	var lines []string
	for line := range slices.Chunk([]byte(base64.StdEncoding.EncodeToString(data)), 64) {
		lines = append(lines, string(line))
	}
	return lines
}

func TestAHunkFromTheMiddleOfAKey(t *testing.T) {
	for seed := range uint64(50) {
		lines := keyLines(seed, 250)
		for from := range lines {
			hunk := "@@ -9 +9 @@\n " + strings.Join(lines[from:], "\n ") +
				"\n -----END EC PRIVATE" + " KEY-----\n+more\n"
			shown := Redact(hunk)
			if slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(shown, line) }) {
				t.Fatalf("shown:\n%s", shown)
			}
		}
	}
}

func TestALastLineThatLooksLikeAWord(t *testing.T) {
	for _, last := range []string{"YC7UT8FYUW75", "qwzkfmbd", "40718263"} {
		for _, prefix := range []string{"", "+", "postgres | "} {
			lines := append(keyLines(1, 96), last, "-----END PRIVATE"+" KEY-----")
			var streamed strings.Builder
			w := NewWriter(&streamed)
			for _, line := range lines {
				_, _ = io.WriteString(w, prefix+line+"\n")
			}
			hunk := Redact(prefix + last + "\n" + prefix + lines[3])
			if shown := streamed.String() + hunk; strings.Count(shown, prefix+redacted+"\n") != 4 {
				t.Errorf("shown:\n%s", shown)
			}
		}
	}
	if shown := Redact(keyLines(1, 48)[0] + "\nFAIL\n"); shown != redacted+"\nFAIL\n" {
		t.Errorf("shown:\n%s", shown)
	}
}

func TestAStreamMayBeSplitAnywhere(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		key := keyLines(rapid.Uint64().Draw(t, "key"), rapid.IntRange(3, 9).Draw(t, "size")*50+1)
		prefix := rapid.SampledFrom([]string{"", "E   ", "+", "db-1  | 12:00:01 ", "\x1b[31m> "}).Draw(t, "prefix")
		end := rapid.SampledFrom([]string{"\n", "\r\n", " stream=out\n"}).Draw(t, "end")
		lines := slices.Concat(rapid.SliceOfN(rapid.SampledFrom(leaks()), 1, 4).Draw(t, "leaks"),
			[]string{"-----BEGIN PRIVATE" + " KEY-----"}, key, []string{"-----END PRIVATE" + " KEY-----", "Done"})
		var shown strings.Builder
		w := NewWriter(&shown)
		text := []byte(prefix + strings.Join(lines, end+prefix))
		for part := range slices.Chunk(text, rapid.IntRange(1, 90).Draw(t, "split")) {
			_, _ = w.Write(part)
		}
		w.Flush()
		isShown := func(line string) bool { return len(line) > 4 && strings.Contains(shown.String(), line) }
		if slices.ContainsFunc(append(key, body[:6]), isShown) || !strings.HasSuffix(shown.String(), "Done\n") {
			t.Fatalf("shown:\n%s", &shown)
		}
	})
}

func TestALongLineIsCutBesideACredential(t *testing.T) {
	setting := " DB_PASSWORD=" + body[:20] + " "
	for shift := 0; shift < len(setting); shift += 8 {
		for _, at := range []int{maxPending - lookBack, maxPending} {
			var shown strings.Builder
			w := NewWriter(&shown)
			text := strings.Repeat("-", at-shift) + setting + strings.Repeat("-", lookBack)
			_, _ = io.WriteString(w, text[:maxPending+1])
			if shown.Len() == 0 {
				t.Fatal("the line is held back")
			}
			_, _ = io.WriteString(w, text[maxPending+1:])
			if w.Flush(); strings.Trim(shown.String(), "- \n") != "DB_PASSWORD=[redacted]" {
				t.Fatalf("shown: %q", strings.Trim(shown.String(), "-"))
			}
		}
	}
}

func TestDotsShowAsTheyCome(t *testing.T) {
	var shown strings.Builder
	if _, _ = io.WriteString(NewWriter(&shown), "tests/test_tide.py ..."); shown.String() != "tests/test_tide.py ..." {
		t.Errorf("shown: %q", &shown)
	}
}

func TestAShortPasswordIsHidden(t *testing.T) {
	for _, name := range []string{"PGPASSWORD=", "MYSQL_PWD=", "https://db.test/?password="} {
		for _, value := range []string{"admin", "4821"} {
			if got := Redact(name + value); got != name+"[redacted]" {
				t.Errorf("got %q", got)
			}
		}
	}
}
