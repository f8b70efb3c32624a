package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

const token = "ghp_" + "k3Qm9vTz1k3Qm9vTz1" + "Xw7Lp2Rd5Xw7Lp2Rd5"

func TestColumnsInEachEncoding(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	uri := uriOf(repo, testrepo.Agents)
	for e, column := range map[encoding]int{encodingUTF8: 11, encodingUTF16: 5, encodingUTF32: 4} {
		c := start(t, repo.Env, object{"general": object{"positionEncodings": []encoding{"latin-1", e}}})
		if got := c.open(uri, repo.Read(testrepo.Agents)); len(got) > 0 {
			t.Fatalf("a clean pack gave %+v", got)
		}
		second := position{1, 0}
		got := c.change(uri, contentChange{&textRange{second, second}, "潮汐🌊 \r\n"}, contentChange{&textRange{position{1, column}, position{1, column}}, token})
		want := textRange{position{1, column}, position{1, column + len(token)}}
		if len(got) != 1 || got[0].Range != want || got[0].Code != "secret" || got[0].Severity != severityError || strings.Contains(got[0].Message, token) {
			t.Fatalf("%s: got %+v, want a secret at %v", e, got, want)
		}
		for at, page := range map[position]bool{want.Start: true, second: false} {
			if m := c.request("textDocument/hover", object{"textDocument": object{"uri": uri}, "position": at}); strings.Contains(string(m.Result), "# secret") != page {
				t.Errorf("%s: hover at %v gave %s", e, at, m.Result)
			}
		}
		if got := c.change(uri, contentChange{&want, ""}); len(got) > 0 {
			t.Errorf("%s: still %+v", e, got)
		}
	}
}

func TestOtherMarkdownIsLeftAlone(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{".agentpack.toml": `exclude = ["examples"]`})
	c := start(t, repo.Env, nil)
	for _, uri := range []string{uriOf(repo, "README.md"), uriOf(repo, "examples/AGENTS.md"), "untitled:AGENTS.md"} {
		c.notify("textDocument/didOpen", object{"textDocument": object{"uri": uri, "text": token}})
		c.notify("textDocument/didSave", object{"textDocument": object{"uri": uri}})
	}
	other := testrepo.Pack(t, "en")
	other.Write(testrepo.Files{"sub/AGENTS.md": token})
	c.open(uriOf(other, testrepo.Agents), other.Read(testrepo.Agents))
	c.await(uriOf(other, "sub/AGENTS.md"), "secret", true) // by now there has been a pause
	if slices.ContainsFunc(c.heard, func(uri string) bool { return !strings.HasPrefix(uri, uriOf(other, ".")) }) {
		t.Errorf("heard of %v", c.heard)
	}
}

func TestClosing(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{"sub/AGENTS.md": testrepo.AsWindows(token)})
	root, state, nested := uriOf(repo, testrepo.Agents), uriOf(repo, testrepo.State), uriOf(repo, "sub/AGENTS.md")
	c := start(t, repo.Env, nil)
	c.open(root, repo.Read(testrepo.Agents))
	c.open(state, repo.Read(testrepo.State)+token)
	c.await(state, "secret", true)
	c.await(nested, "secret", true)
	if at := c.shown[nested].Diagnostics[0].Range.Start; at != (position{}) {
		t.Errorf("the BOM of a closed file moved its finding to %v", at)
	}
	c.notify("textDocument/didClose", object{"textDocument": object{"uri": state}})
	c.await(state, "secret", false)
	c.notify("textDocument/didClose", object{"textDocument": object{"uri": root}})
	c.await(nested, "secret", false)
}

func TestTheClientsSpellingIsKept(t *testing.T) {
	t.Parallel()
	repo := testrepo.Plain(t, testrepo.Files{"rules.md": "", "a b/AGENTS.md": token, ".agentpack.toml": "handoff = false"})
	repo.Symlink(testrepo.Agents, "rules.md")
	link := filepath.Join(t.TempDir(), "潮+link")
	if err := os.Symlink(repo.Dir, link); err != nil {
		t.Fatal(err)
	}
	root := strings.ReplaceAll(fileURI(filepath.ToSlash(link)), "+", "%2b")
	c := start(t, repo.Env, nil)
	for _, name := range []string{"/rules.md", "/AGENTS.md"} {
		if got := c.open(root+name, token); !has(got, "secret") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	c.await(root+"/a%20b/AGENTS.md", "secret", true)
}

func TestABrokenConfigIsShownUntilItIsMended(t *testing.T) {
	t.Parallel()
	for _, broken := range []string{"\nexclud = []\n", "[rules]\nsecrt = 'off'\n"} {
		repo := testrepo.Pack(t, "en")
		repo.Write(testrepo.Files{".agentpack.toml": broken})
		uri, config := uriOf(repo, testrepo.Agents), uriOf(repo, ".agentpack.toml")
		c := start(t, repo.Env, nil)
		if got := c.open(uri, token); len(got) != 1 || !strings.Contains(got[0].Message, ".agentpack.toml:2: ") {
			t.Fatalf("got %+v", got)
		}
		c.await(config, "", true)
		if at := c.shown[config].Diagnostics[0].Range; at.Start.Line != 1 {
			t.Errorf("shown at %v", at)
		}
		repo.Write(testrepo.Files{".agentpack.toml": ""})
		c.await(uri, "secret", true)
		c.await(config, "", false)
	}
}

func TestABufferPastTheLimitsIsNoPass(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	got := start(t, repo.Env, nil).open(uriOf(repo, testrepo.Agents), strings.Repeat("x", 5<<20))
	if len(got) == 0 || !strings.Contains(got[0].Message, "larger than the limit") {
		t.Errorf("got %+v", got)
	}
}

func TestNestedPacksKeepTheirOwnConfig(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{"app/.agentpack.toml": "handoff = false\n[rules]\nsecret = 'off'", "app/AGENTS.md": token, "z/AGENTS.md": token})
	c := start(t, repo.Env, nil)
	c.open(uriOf(repo, "app/AGENTS.md"), token)
	c.open(uriOf(repo, testrepo.Agents), repo.Read(testrepo.Agents))
	c.await(uriOf(repo, "z/AGENTS.md"), "secret", true)
	if got := c.shown[uriOf(repo, "app/AGENTS.md")].Diagnostics; has(got, "secret") {
		t.Errorf("got %+v", got)
	}
}
