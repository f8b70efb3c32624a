package lsp

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestALargerRootPushesANestedFileOverTheBudget(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{"model/AGENTS.md": strings.Repeat("Keep it exact.\n", 300)})
	root, nested, text := uriOf(repo, testrepo.Agents), uriOf(repo, "model/AGENTS.md"), repo.Read(testrepo.Agents)
	c := start(t, repo.Env, nil)
	c.open(root, text)
	c.change(root, contentChange{Text: text + strings.Repeat("Keep it short.\n", 2000)})
	c.await(nested, "size-budget", true)
	c.change(root, contentChange{Text: text})
	c.await(nested, "size-budget", false)
}

func TestAKeystrokeSeesWhatChangedOnTheDisk(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	uri, text := uriOf(repo, testrepo.Agents), repo.Read(testrepo.Agents)
	c := start(t, repo.Env, nil)
	text += "\nSee `model/moon.go`.\n"
	if got := c.open(uri, text); !has(got, "path-missing") || has(got, "command-broken") {
		t.Fatalf("got %+v", got)
	}
	repo.Replace("Makefile", "check:", "vet:")
	if got := c.change(uri, contentChange{Text: text}); !has(got, "command-broken") {
		t.Errorf("after the target was renamed: %+v", got)
	}
	// A file that was just written makes the server start afresh, which would hide a path that it does not watch.
	for range 2 {
		time.Sleep(2 * clockLag)
		c.change(uri, contentChange{Text: text})
	}
	repo.Write(testrepo.Files{"model/moon.go": "package model\n"})
	if got := c.change(uri, contentChange{Text: text}); has(got, "path-missing") {
		t.Errorf("after the file was made: %+v", got)
	}
}

func TestACommitIsSeenWithoutAKeystroke(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	linked := testrepo.Plain(t, nil)
	repo.Git("worktree", "add", "--quiet", "-b", "topic/moon", linked.Dir)
	linked.Append("model/level.go", "// More.\n")
	linked.Git("add", "--all")
	uri := uriOf(linked, testrepo.State)
	c := start(t, repo.Env, nil)
	c.open(uri, linked.Read(testrepo.State))
	linked.Git("commit", "--quiet", "--message", "More")
	c.await(uri, "state-stale", true)
	if got := c.shown[uri].Diagnostics[0]; got.Severity != severityWarning {
		t.Errorf("got %+v, want a warning", got)
	}
}

// No folder that the server looks at changes here, so only the event can tell.
func TestWatchedFiles(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{"a/b/c/note.txt": "", "sub/AGENTS.md": token})
	c := start(t, repo.Env, object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}}})
	if m := c.next(); m.Method != "client/registerCapability" {
		t.Fatalf("got %+v", m)
	}
	c.open(uriOf(repo, testrepo.Agents), repo.Read(testrepo.Agents))
	c.await(uriOf(repo, "sub/AGENTS.md"), "secret", true)
	repo.Write(testrepo.Files{"a/b/c/AGENTS.md": token})
	created := uriOf(repo, "a/b/c/AGENTS.md")
	c.notify("workspace/didChangeWatchedFiles", object{"changes": []fileEvent{{created, 1}}})
	c.await(created, "secret", true)
}

func TestACardMadeWhileTheEditorIsOpenIsChecked(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{".agentpack.toml": "team = true\n", "docs/handoff/tasks/2026-12-01-old-000000.md": ""})
	repo.Commit("Become a team")
	repo.Git("switch", "--quiet", "--create", "moon")
	c := start(t, repo.Env, nil)
	c.open(uriOf(repo, testrepo.Agents), repo.Read(testrepo.Agents))
	const card = "docs/handoff/tasks/2026-12-21-moon-abcdef.md"
	repo.Write(testrepo.Files{card: "# Current state\n\n## Goal\n\n- Doing: the moon\n"})
	c.open(uriOf(repo, card), repo.Read(card))
	c.await(uriOf(repo, card), "section-missing", true)
}

func TestALargePackSeesTheDiskWithoutAKeystroke(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	for i := range maxKeystrokeInputs {
		repo.Write(testrepo.Files{fmt.Sprintf("part%d/GEMINI.md", i): "Be brief.\n"})
	}
	uri, text := uriOf(repo, testrepo.Agents), repo.Read(testrepo.Agents)
	c := start(t, repo.Env, nil)
	c.open(uri, text)
	repo.Replace("Makefile", "check:", "vet:")
	c.await(uri, "command-broken", true)
}
