package clients

import (
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestEachClientPlaysAScript(t *testing.T) {
	for _, client := range []Client{Claude, Codex, Gemini, OpenCode} {
		t.Run(string(client), func(t *testing.T) {
			t.Parallel()
			repo := testrepo.New(t, nil)
			end := client.OutOfQuota()
			if client == OpenCode { // it would wait for the quota to return
				end = Say("Done.")
			}
			result := New(t, repo).Run(Run{Client: client, Prompt: "Count the birds", Script: []Step{
				client.Write(repo.Path("birds.txt"), "wren\nrook\n"), client.Shell("tr a-z A-Z <birds.txt"), end,
			}})
			if len(result.Requests) < 3 || (result.ExitCode == 0) != (end.Status == 0) {
				t.Fatalf("%d requests, exit code %d:\n%s", len(result.Requests), result.ExitCode, result.Output)
			}
			last := result.Requests[2]
			if !strings.Contains(last.Text, "Count the birds") || strings.Contains(last.New, "Count the birds") {
				t.Errorf("the prompt should be old by the third request, which adds:\n%s", last.New)
			}
			if !strings.Contains(last.New, "WREN\nROOK") {
				t.Errorf("the command's output is not in:\n%s", last.New)
			}
		})
	}
}

func TestAProgramIsShutIn(t *testing.T) {
	t.Setenv("OUR_SECRET", "1")
	m := New(t, testrepo.New(t, nil))
	got := m.Exec(".", "sh", "-c", `echo "$HOME$OUR_SECRET"; sed -n 's/ *\(.*\):.*/\1/p' /proc/net/dev`).Output
	if want := m.Home.Dir + "\nlo\n"; got != want {
		t.Errorf("got %q, want only the scratch home and the loopback", got)
	}
}

func TestClientsActOnTokensAndQuota(t *testing.T) {
	t.Parallel()
	m := New(t, testrepo.New(t, nil))
	for _, client := range []Client{Claude, Codex} {
		full := client.Shell("true")
		full.Tokens, full.Headers = 990_000, CodexQuota(93, time.Now().Add(time.Hour))
		result := m.Run(Run{Client: client, Script: []Step{client.Shell("true"), full, Say("Done.")}})
		if result.Summaries != 1 || len(result.Requests) != 3 {
			t.Errorf("%s: %d summaries and %d requests, want 1 and 3", client, result.Summaries, len(result.Requests))
		}
	}
	if m.Exec(".", "grep", "-rq", `"used_percent":93`, m.Home.Path(".codex/sessions")).ExitCode != 0 {
		t.Error("Codex did not record its quota")
	}
}
