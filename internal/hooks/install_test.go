package hooks

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func install(t *testing.T, r *testrepo.Repo, agents ...*Agent) {
	t.Helper()
	for _, a := range agents {
		if _, err := a.Install(r.Project()); err != nil {
			t.Fatal(err)
		}
	}
}

func uninstall(t *testing.T, r *testrepo.Repo, agents ...*Agent) {
	t.Helper()
	for _, a := range agents {
		if _, err := a.Uninstall(r.Project()); err != nil {
			t.Fatal(err)
		}
	}
}

func status(t *testing.T, r *testrepo.Repo, a *Agent) Status {
	t.Helper()
	s, err := a.Status(r.Project())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheHookLineInEachShell(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for agentpack is a sh script")
	}
	// Gemini CLI adds this in PowerShell.
	const checked = "; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
	for shell, line := range map[string]string{
		"sh": gemini().command(), "bash": gemini().command(), "zsh": gemini().command(),
		"pwsh": gemini().command() + checked,
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			program, err := exec.LookPath(shell)
			if err != nil {
				t.Skip(err)
			}
			home := testrepo.Plain(t, testrepo.Files{
				"bin/agentpack": "#!/bin/sh\nread -r event\necho \"$* $event\"\necho noise >&2\nexit 2\n",
			})
			if err := os.Chmod(home.Path("bin/agentpack"), 0o755); err != nil {
				t.Fatal(err)
			}
			for folder, want := range map[string]string{"bin": "hook gemini {\"a\":\"中\"}\n", "absent": ""} {
				cmd := exec.CommandContext(t.Context(), program, "-c", line)
				cmd.Dir, cmd.Stdin = home.Dir, strings.NewReader("{\"a\":\"中\"}\n")
				cmd.Env = append(os.Environ(), "HOME="+home.Dir, "POWERSHELL_TELEMETRY_OPTOUT=1",
					"PATH="+home.Path(folder)+":/usr/bin:/bin")
				if out, err := cmd.CombinedOutput(); string(out) != want || err != nil {
					t.Errorf("with %s on PATH: got %q and %v, want %q", folder, out, err, want)
				}
			}
		})
	}
}

func TestInstallUpgradesTheOldLineInPlace(t *testing.T) {
	t.Parallel()
	const old = `{"hooks": {"Stop": [
  {"hooks": [{"type": "command", "command": "/opt/agentpack hook codex 2>/dev/null; exit 0", "timeout": 7}]},
  {"hooks": [{"type": "command", "command": "notify 2>/dev/null; exit 0"}]}
]}}`
	a := codex()
	r := testrepo.New(t, testrepo.Files{a.Settings: old})
	if s := status(t, r, a); !s.Present || !strings.Contains(strings.Join(s.Lacks, " "), "PowerShell") {
		t.Errorf("before: %+v", s)
	}
	install(t, r, a)
	want := strings.TrimSuffix(strings.Replace(old, oldLineEnding, lineEnding, 1), "}}")
	if got := r.Read(a.Settings); !strings.HasPrefix(got, want) || len(status(t, r, a).Lacks) > 0 {
		t.Errorf("after:\n%s", got)
	}
}

func TestSettingsThatAClientRejects(t *testing.T) {
	t.Parallel()
	r := testrepo.Pack(t, "en")
	for _, c := range []struct {
		agent      *Agent
		text, want string
	}{
		{claude(), "{} // note", "plain JSON"}, {claude(), `{"env": {},}`, "plain JSON"}, {claude(), "\ufeff{}", ""},
		{claude(), `{"permissions": {"allow": "Bash"}}`, `"permissions.allow"`},
		{claude(), `{"cleanupPeriodDays": "30"}`, `"cleanupPeriodDays" must be a number`},
		{claude(), `{"model": null}`, `"model" must be a string`}, {claude(), `{"Model": 3, "effortLevel": 3}`, ""},
		{claude(), `{"sandbox": {"enabled": "yes"}}`, `"sandbox.enabled" must be true or false`},
		{claude(), `{"sandbox": {"enabled": false}, "cleanupPeriodDays": 7, "claudeMdExcludes": [], "model": "a"}`, ""},
		{claude(), `{"disableAllHooks": true}`, "disableAllHooks"}, {claude(), `{"disableAllHooks": false}`, ""},
		{codex(), `{"version": 1}`, `"version"`}, {codex(), "\ufeff{}", "plain JSON"},
		{codex(), `{"description": "x"}`, ""},
		{codex(), `{"hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}}`, `no "type"`},
		{codex(), `{"hooks": {"Stop": [{"hooks": [{"type": "command", "timeout": "3"}]}]}}`, "timeout"},
		{gemini(), "{} // note", ""}, {gemini(), `{"ui": {"a": [1,]}}`, "comma"}, {gemini(), "\ufeff{}", "byte order"},
		{gemini(), `{"hooksConfig": {"enabled": false}}`, "hooksConfig.enabled"},
		{opencode(), "export const Mine = 1\n", "not agentpack's"},
	} {
		r.Write(testrepo.Files{c.agent.Settings: c.text})
		install(t, r, c.agent)
		if got := status(t, r, c.agent).Obstacle; !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s, %s: got %q, want %q", c.agent.Name, c.text, got, c.want)
		}
	}
	r.Write(testrepo.Files{claudeLocalSettings: `{"disableAllHooks": true}`})
	if got := status(t, r, claude()).Obstacle; !strings.Contains(got, claudeLocalSettings) {
		t.Errorf("with hooks off locally: got %q", got)
	}
}

func TestGeminisHooksComeWithItsPointer(t *testing.T) {
	t.Parallel()
	a := gemini()
	r := testrepo.New(t, testrepo.Files{"GEMINI.md": "# Mine\r\n"})
	if written, err := a.Install(r.Project()); !errors.Is(err, ErrNoPointer) || len(written) > 0 {
		t.Errorf("with no AGENTS.md: wrote %v, %v", written, err)
	}
	r.Write(testrepo.Files{"AGENTS.md": "# Rules\n"})
	install(t, r, a)
	if got := r.Read("GEMINI.md"); got != "# Mine\r\n\r\n@AGENTS.md\r\n" {
		t.Errorf("GEMINI.md is %q", got)
	}
	uninstall(t, r, a)
	if got := r.Read("GEMINI.md"); got != "# Mine\r\n" {
		t.Errorf("after uninstall, GEMINI.md is %q", got)
	}

	r.Write(testrepo.Files{"GEMINI.md": "@AGENTS.md\n"})
	install(t, r, a)
	uninstall(t, r, a)
	if got := r.Read("GEMINI.md"); got != "@AGENTS.md\n" {
		t.Errorf("a pointer that was there before is now %q", got)
	}
	install(t, r, a)
	r.Remove("GEMINI.md")
	if lacks := status(t, r, a).Lacks; len(lacks) != 1 || !strings.Contains(lacks[0], "AGENTS.md") {
		t.Errorf("with the pointer gone: %v", lacks)
	}
}

func TestTheSkillIsOursUntilSomeoneEditsIt(t *testing.T) {
	t.Parallel()
	r := testrepo.Pack(t, "zh")
	install(t, r, installable()...)
	if skill := r.Read(sharedSkill); !strings.HasPrefix(skill, "---\nname: handoff\n") ||
		!strings.Contains(skill, "智能体") {
		t.Errorf("the skill is\n%s", skill)
	}

	older := generated{name: sharedSkill}.sign("An older version's text.\n")
	r.Write(testrepo.Files{sharedSkill: strings.ReplaceAll(older, "\n", "\r\n")})
	if written, err := codex().Install(r.Project()); err != nil || !slices.Equal(written, []string{sharedSkill}) {
		t.Errorf("an upgrade wrote %v, %v", written, err)
	}
	uninstall(t, r, codex(), gemini())
	r.Read(sharedSkill) // opencode still uses it

	r.Append(claude().skill, "4. Tell the team.\n")
	edited := r.Read(claude().skill)
	install(t, r, claude())
	uninstall(t, r, claude(), opencode())
	if got := r.Git("status", "--porcelain", "-uall"); got != "?? "+claude().skill || r.Read(claude().skill) != edited {
		t.Errorf("what is left:\n%s", got)
	}
}

func TestASkillNeverHidesAUsersCommand(t *testing.T) {
	t.Parallel()
	r := testrepo.New(t, testrepo.Files{".claude/commands/handoff.md": "Mine.\n"})
	if written, err := claude().Install(r.Project()); err != nil ||
		!slices.Equal(written, []string{claude().Settings}) {
		t.Errorf("wrote %v, %v", written, err)
	}
}

func TestInstallUpgradesAnotherVersionsPlugin(t *testing.T) {
	t.Parallel()
	r, a := testrepo.Pack(t, "en"), opencode()
	r.Write(testrepo.Files{a.Settings: a.pluginFile(r.Project()).sign("// older\n")})
	before := status(t, r, a)
	install(t, r, a)
	if after := status(t, r, a); len(before.Lacks) != 1 || !after.Present || len(after.Lacks) != 0 {
		t.Errorf("got %+v, then %+v", before, after)
	}
}
