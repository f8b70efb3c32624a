package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/cli"
	"github.com/agentpack/agentpack/internal/testrepo"
)

//go:embed testdata/v1/*.fast-export
var releasedFixtures embed.FS

// released is a repository that the first release wrote; see testdata/v1.
type released struct {
	*testrepo.Repo
	t *testing.T
}

func openReleased(t *testing.T, name string) released {
	t.Helper()
	stream, err := releasedFixtures.ReadFile("testdata/v1/" + name + ".fast-export")
	if err != nil {
		t.Fatal(err)
	}
	repo := testrepo.New(t, nil)
	importer := exec.Command("git", "fast-import", "--quiet")
	importer.Dir, importer.Env, importer.Stdin = repo.Dir, repo.Env, bytes.NewReader(stream)
	if out, err := importer.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	repo.Git("reset", "--quiet", "--hard")
	return released{repo, t}
}

// try runs agentpack a little after the fixtures were written.
func (r released) try(input string, args ...string) (output string, code int) {
	r.t.Chdir(r.Dir)
	var out strings.Builder
	code = cli.Run(append([]string{"agentpack"}, args...), cli.System{
		Stdin: strings.NewReader(input), Stdout: &out, Stderr: &out, Env: append(r.Env, "HOME="+r.t.TempDir()),
		Now: func() time.Time { return time.Date(2027, 1, 4, 16, 0, 0, 0, time.UTC) },
	})
	return out.String(), code
}

// expect runs a command that must succeed and print each of the texts.
func (r released) expect(command string, texts ...string) {
	r.t.Helper()
	out, code := r.try("", strings.Fields(command)...)
	if code != 0 || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(out, text) }) {
		r.t.Errorf("agentpack %s should print %q; it exited %d with:\n%s", command, texts, code, out)
	}
}

func TestAReleasedPackOpensWhole(t *testing.T) {
	for language, want := range map[string]struct{ goal, next, decision, reason string }{
		"en": {"Predict the next tide", "Add the moon's pull", "Store levels in metres", "the gauges report them"},
		"zh": {"预测下一次涨潮", "加入月球引力", "水位用米", "验潮仪以米为单位"},
	} {
		r := openReleased(t, language)
		r.expect("lint --strict")
		r.expect("resume", want.goal, want.next, "make test")
		r.expect("resume --format json", `"verified": true`)
		r.expect("decisions", want.decision, want.reason)
		if changes := r.Git("status", "--short"); changes != "" {
			t.Errorf("reading the %s pack changed it: %s", language, changes)
		}
		r.Write(testrepo.Files{"tide.txt": "high tide\n"})
		if out, code := r.try("", "resume"); code != 1 {
			t.Errorf("the %s card's fingerprint no longer shows drift; exit %d:\n%s", language, code, out)
		}
		r.expect("handoff --no-test")
		r.expect("resume", want.goal, want.next)
	}
}

func TestAReleasedBaselineHidesWhatItHid(t *testing.T) {
	const baseline = ".agentpack-baseline.json"
	r := openReleased(t, "baseline")
	var stored struct{ Findings []struct{ Rule string } }
	if err := json.Unmarshal([]byte(r.Read(baseline)), &stored); err != nil || len(stored.Findings) < 10 {
		t.Fatalf("%d findings: %v", len(stored.Findings), err)
	}
	all, _ := r.try("", "lint", "--format", "concise")
	left, code := r.try("", "lint", "--format", "concise", "--baseline", baseline)
	stillFound := 0
	for _, finding := range stored.Findings {
		if strings.Contains(all, "["+finding.Rule+"]") {
			stillFound++
		}
		if strings.Contains(left, "["+finding.Rule+"]") {
			t.Errorf("%s is no longer hidden", finding.Rule)
		}
	}
	// A rule may have grown more lenient, but with few findings this would prove little.
	if code != 0 || stillFound < 8 {
		t.Errorf("exit %d with the baseline:\n%s\nand without it:\n%s", code, left, all)
	}
}

func TestReleasedCheckpointsMoveWithTheirIDs(t *testing.T) {
	for _, packed := range []bool{false, true} {
		r := openReleased(t, "en")
		side := released{testrepo.Plain(t, nil), t}
		side.Dir = filepath.Join(side.Dir, "side")
		r.Git("worktree", "add", "--quiet", "--detach", side.Dir)
		if packed {
			r.Git("gc", "--quiet")
		}
		r.expect("checkpoint list", "adffa82f81", "tides agree", "23829a2ee0", "passed: make test", "fadfd86df9")
		if refs := r.Git("for-each-ref", "--format=%(refname)"); refs != "refs/heads/main" {
			t.Errorf("a push would still carry %s", refs)
		}
		r.Git("reflog", "expire", "--expire=now", "--all")
		r.Git("gc", "--quiet", "--prune=now")

		r.Write(testrepo.Files{".env": "left out then"})
		r.expect("checkpoint restore latest", "adffa82f81")
		side.expect("checkpoint restore bfaabbb7e69c", "on the side")
		r.expect("checkpoint diff fadf", "-left behind")
		got := r.Read("tide.txt") + r.Read("moon.txt") + side.Read("side.txt") + r.Read(".env")
		if got != "high water\nmoon\r\nside work\nleft out then" {
			t.Errorf("restored %q", got)
		}
	}
}

func TestAHandoffLeavesNoReleasedCheckpointToPush(t *testing.T) {
	r := openReleased(t, "en")
	r.expect("handoff --no-test")
	if refs := r.Git("for-each-ref", "refs/agentpack"); refs != "" {
		t.Errorf("a push would still carry %s", refs)
	}
}

func TestReleasedHookSettingsStillWork(t *testing.T) {
	r := openReleased(t, "en")
	settings := map[string]string{
		"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json",
	}
	event, _ := json.Marshal(map[string]string{
		"hook_event_name": "SessionStart", "source": "startup", "session_id": "s", "cwd": r.Dir,
	})
	for agent, name := range settings {
		args := regexp.MustCompile(`agentpack (hook \w+)`).FindStringSubmatch(r.Read(name))[1]
		if out, _ := r.try(string(event), strings.Fields(args)...); !strings.Contains(out, "Predict the next tide") {
			t.Errorf("%s is told: %s", agent, out)
		}
	}
	if refs := r.Git("for-each-ref", "refs/agentpack"); refs != "" {
		t.Errorf("after a session's start, a push would still carry %s", refs)
	}
	// Installing over the old settings must give what a fresh install gives: no hook twice, and none left out.
	r.expect("hooks install --agent claude --agent codex --agent gemini")
	fresh := openReleased(t, "zh")
	fresh.expect("hooks install --agent claude --agent codex --agent gemini")
	for agent, name := range settings {
		if strings.Count(r.Read(name), "hook "+agent) != strings.Count(fresh.Read(name), "hook "+agent) {
			t.Errorf("%s is now:\n%s", name, r.Read(name))
		}
	}
	r.Git("checkout", "--quiet", ".")
	r.expect("hooks uninstall")
	if left, _ := r.Try("git", "grep", "agentpack hook "); left != "" {
		t.Errorf("uninstall left %s", left)
	}
}
