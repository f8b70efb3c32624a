package config

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/source"
)

func TestSettingsLieOverTheDefaults(t *testing.T) {
	config, err := Parse(source.New(FileName, source.BOM+"[state]\r\npath = '.\\notes\\NOW.md'\r\n[guard]\r\nmax_steps = 9\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if config.State.Path != "notes/NOW.md" || config.Guard.MaxSteps != 9 || config.Guard.MaxIdleSteps != 40 || !config.Handoff {
		t.Errorf("%+v", config)
	}
}

func TestErrorsGiveTheLineAndTheRemedy(t *testing.T) {
	for text, want := range map[string]string{
		"\n[state]\nmax_comits = 1":          `:3: unknown key "state.max_comits"; did you mean "max_commits"?`,
		"[stat]\npath = 'a'":                 `:1: unknown key "stat"; did you mean "state"?`,
		"max_commits = 1":                    `:1: unknown key "max_commits"; it belongs under [state]`,
		"[state]\nhandoff = false":           `:2: unknown key "state.handoff"; it belongs at the top`,
		"[rules]\n\nsecret = 'warn'":         `:3: rules.secret cannot be "warn"; `,
		"[rules]\nsecret = false":            `:2: rules.secret must be a string in quotes`,
		"[rules]\nsecrets = 'off'":           `:2: unknown rule "secrets"; did you mean "secret"?`,
		"[state]\nmax_commits = '1'":         `:2: state.max_commits must be a whole number`,
		"state.max_commits = -1":             `:1: state.max_commits must be 0 or more`,
		"\nstate = { max_age = 'soon' }":     `:2: state.max_age: "soon" is not a duration`,
		"exclude = 'a'":                      `:1: exclude must be a list of strings`,
		"exclude = ['[a']":                   `:1: exclude: "[a" is not a valid glob`,
		"[state]\npath = '../x.md'":          `:2: state.path must be a relative path to a file inside`,
		"[decisions]\nsince = '--output=x'":  `:2: decisions.since must be a commit ID or a tag`,
		"handoff = true\nexclude = [“a”]":    `:2: not valid TOML`,
		"handoff = true\nhandoff = false":    `handoff`,
		"\xff\xfeh\x00":                      ` is not UTF-8`,
		"state.path='a'\ndecisions.path='a'": `:2: state.path and decisions.path name the same file`,
	} {
		config, err := Parse(source.New(FileName, text))
		if err == nil {
			err = config.CheckRules([]string{"secret"})
		}
		if err == nil || !strings.HasPrefix(err.Error(), FileName) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestMatch(t *testing.T) {
	for glob, want := range map[string]bool{
		"gen/**": true, "gen": true, "gen/": true, "/gen": true, "./gen": true, "*.sql": true, "db": true, "gen/*/a.sql": true,
		"/db": false, "ge": false, "gen/*.sql": false,
	} {
		if Match([]string{glob}, "gen/db/a.sql") != want {
			t.Errorf("%q: want %v", glob, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("exclude = ['a']\n[rules]\nsecret = 'off'\n[[state]]\nx.y = 1")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(source.New(FileName, text)); err != nil && !strings.HasPrefix(err.Error(), FileName) {
			t.Fatalf("the error does not name the file: %v", err)
		}
	})
}
