package hooks

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

const otherTool = `{
    "$schema": "https://example.com/settings.json",
    "hooks": {
        "Stop": [
            { "hooks": [{ "type": "command", "command": "notify --agentpack hook claude" }] } // theirs
        ]
    },
    "unknown": 1.50
}
`

func TestInstallTwiceThenUninstallGivesBackTheBytes(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t, testrepo.Files{"AGENTS.md": "# Rules\n"})
	for name, original := range map[string]string{
		"another tool": otherTool, "Windows": testrepo.AsWindows(otherTool),
		"tabs":  strings.ReplaceAll(otherTool, "    ", "\t"),
		"empty": "", "blank": "\n", "bare": "{}", "bare on two lines": "{\n}\n", "one line": `{"model":"x"}`,
		"no hooks": `{"hooks": {}}`, "no handlers": "{\n  \"hooks\": {\n    \"Stop\": []\n  }\n}\n",
		"trailing comma": "{\n  \"a\": 1, // why  \n}", "only comments": "// top\n{ /* none */ }\n",
		"repeated key": `{"hooks":{},"hooks":{}}`,
	} {
		for _, a := range []*Agent{claude(), codex(), gemini()} {
			r.Write(testrepo.Files{a.Settings: original})
			for _, want := range []bool{true, false} {
				if added, err := a.Install(r.Project()); (len(added) > 0) != want || err != nil {
					t.Fatalf("%s: Install = %v, %v; want %v", name, added, err, want)
				}
			}
			installed := r.Read(a.Settings)
			if got := strings.Count(installed, a.command()); got != len(a.events) {
				t.Errorf("%s: %d handlers for %d events in\n%s", name, got, len(a.events), installed)
			}
			if name == "Windows" && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("mixed line endings in %q", installed)
			}
			if removed, err := a.Uninstall(r.Project()); len(removed) == 0 || err != nil ||
				r.Read(a.Settings) != original {
				t.Errorf("%s: Uninstall = %v, %v and left %q", name, removed, err, r.Read(a.Settings))
			}
		}
	}
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	t.Parallel()
	a := claude()
	installed, err := a.withHooks("")
	if err != nil {
		t.Fatal(err)
	}
	edited := strings.Replace(installed, "{\n", "{\n  \"model\": \"x\",\n", 1)
	edited = strings.Replace(edited, `"Stop": [`+"\n      {\n        \"hooks\": [",
		`"Stop": [`+"\n      {\n        \"hooks\": [{\"command\": \"mine\"},", 1)
	edited = strings.Replace(edited, a.command(), "/opt/bin/agentpack hook claude", 1)
	want := "{\n  \"model\": \"x\",\n  \"hooks\": {\n    \"Stop\": [\n      {\n" +
		"        \"hooks\": [{\"command\": \"mine\"}\n        ]\n      }\n    ]\n  }\n}\n"
	if got, err := a.withoutHooks(edited); got != want || err != nil {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestSettingsBehindASymlink(t *testing.T) {
	t.Parallel()
	a := claude()
	r := testrepo.New(t, testrepo.Files{"team.json": otherTool})
	r.Symlink(a.Settings, "../team.json")
	if _, err := a.Install(r.Project()); err != nil || !strings.Contains(r.Read("team.json"), a.command()) {
		t.Errorf("the link's target was not written: %v", err)
	}
	outside := testrepo.Plain(t, testrepo.Files{"settings.json": "{}"})
	r.Symlink(a.Settings, outside.Path("settings.json"))
	if _, err := a.Install(r.Project()); err == nil || outside.Read("settings.json") != "{}" {
		t.Error("a file outside the repository was written")
	}
}

func TestBadSettingsAreRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	a := claude()
	r := testrepo.Plain(t, nil)
	for text, cause := range map[string]string{
		"{\n\"a\": }": "line 2", "[]": "not a JSON object", `{"hooks": []}`: `"hooks" is not an object`,
		`{"hooks": {"Stop": {}}}`: `"hooks.Stop" is not a list`, "\xff\xfe{\x00}\x00": "not valid JSON",
		strings.Repeat("[", 1<<20): "more than",
	} {
		r.Write(testrepo.Files{a.Settings: text})
		if _, err := a.Install(r.Project()); err == nil || !strings.Contains(err.Error(), cause) ||
			r.Read(a.Settings) != text {
			t.Errorf("%.30q: got %v, want %q and no change", text, err, cause)
		}
	}
	if entries, _ := os.ReadDir(r.Path(".claude")); len(entries) != 1 {
		t.Errorf("files were left behind: %v", entries)
	}
}

// Settings with something in each container come back from the text alone, as they must in a clone.
func TestHooksComeOutOfAnyLayout(t *testing.T) {
	t.Parallel()
	gap := rapid.SampledFrom([]string{"", " ", "\n", "\n\n  ", "\t", " // c \n", " /* , */ ", "\n// }\n  "})
	seeded.Check(t, func(t *rapid.T) {
		shape := rapid.SampledFrom([]string{
			`{ "a" : 1 }`, `{ "a" : [ ] , }`, `{ "hooks" : { "Other" : [ ] } , "z" : null }`,
			`{ "hooks" : { "Stop" : [ { "hooks" : [ { "command" : "x" } ] } , ] , } }`,
		}).Draw(t, "shape")
		var original string
		for token := range strings.FieldsSeq(shape) {
			original += gap.Draw(t, "gap") + token
		}
		installed, err := claude().withHooks(original)
		if err != nil || json.Valid([]byte(original)) && !json.Valid([]byte(installed)) {
			t.Fatalf("got %v and\n%s", err, installed)
		}
		if got, err := claude().withoutHooks(installed); got != original || err != nil {
			t.Fatalf("got %v and %q, want %q", err, got, original)
		}
	})
}

func FuzzSettings(f *testing.F) {
	f.Add(otherTool)
	f.Add(`{"hooks":{"Stop":[{"hooks":[{"command":"agentpack hook claude"},1]}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		installed, err := claude().withHooks(text)
		if err != nil {
			return
		}
		if _, err := claude().withoutHooks(installed); err != nil {
			t.Errorf("%q cannot be uninstalled: %v", installed, err)
		}
	})
}
