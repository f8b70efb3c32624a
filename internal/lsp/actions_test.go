package lsp

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// accept makes an action's edits to one document, as an editor would.
func (c *client) accept(uri string, action codeAction) []diagnostic {
	var edit struct{ Changes map[string][]textEdit }
	c.must(json.Unmarshal(c.encode(action.Edit), &edit))
	var changes []contentChange
	for _, e := range slices.Backward(edit.Changes[uri]) {
		changes = append(changes, contentChange{&e.Range, e.NewText})
	}
	return c.change(uri, changes...)
}

func (c *client) encode(value any) []byte {
	data, err := json.Marshal(value)
	c.must(err)
	return data
}

func TestQuickFixAndFixAll(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	uri := uriOf(repo, testrepo.Agents)
	c := start(t, repo.Env, nil)
	found := c.open(uri, testrepo.AsWindows(repo.Read(testrepo.Agents)+strings.Repeat("\n潮汐🌊 See `model/Level.go`.\n", 3)))
	if len(found) != 3 || len(c.actions(uri, textRange{})) > 0 || len(c.actions(uri, found[0].Range, "refactor")) > 0 {
		t.Fatalf("got %+v, or an action that was not asked for", found)
	}
	actions := c.actions(uri, found[0].Range)
	if len(actions) != 1 || !actions[0].IsPreferred || actions[0].Diagnostics[0] != found[0] {
		t.Fatalf("got %+v", actions)
	}
	if left := c.accept(uri, actions[0]); len(left) != 2 {
		t.Fatalf("left: %+v", left)
	}
	if left := c.accept(uri, c.actions(uri, textRange{}, "source.fixAll")[0]); len(left) > 0 {
		t.Errorf("left: %+v", left)
	}
}

func TestAPersonPicksTheRestoringOfADecision(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	uri := uriOf(repo, testrepo.Decisions)
	c := start(t, repo.Env, nil)
	found := c.open(uri, strings.Replace(repo.Read(testrepo.Decisions), "fixed point", "decimals", 1))
	if !has(found, "decision-rewritten") || len(c.actions(uri, found[0].Range, "source.fixAll")) > 0 {
		t.Fatalf("got %+v, or a fix on save", found)
	}
	actions := c.actions(uri, found[0].Range)
	if len(actions) != 1 || actions[0].IsPreferred {
		t.Fatalf("got %+v", actions)
	}
	if left := c.accept(uri, actions[0]); len(left) > 0 {
		t.Errorf("left: %+v", left)
	}
}

func TestAFixCreatesAFileOnlyWhereTheClientCan(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Remove(testrepo.Claude)
	uri, whole := uriOf(repo, testrepo.Agents), textRange{End: position{Line: 999}}
	for operation, want := range map[string]bool{"create": true, "rename": false} {
		c := start(t, repo.Env, object{"workspace": object{"workspaceEdit": object{"documentChanges": true, "resourceOperations": []string{operation}}}})
		c.open(uri, repo.Read(testrepo.Agents))
		got := string(c.encode(c.actions(uri, whole)))
		if strings.Contains(got, `{"kind":"create","uri":"`+uriOf(repo, testrepo.Claude)) != want {
			t.Errorf("with %s: got %s", operation, got)
		}
	}
}
