package lsp

import (
	"bufio"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/rules"
)

// client drives a real server with the real rules.
type client struct {
	t        testing.TB
	in       *io.PipeWriter
	out      chan message
	exited   chan error
	versions map[string]int
	heard    []string // the URI of each set of diagnostics, in order
	shown    map[string]publishParams
}

func connect(t testing.TB, env []string) *client {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	c := &client{t: t, in: in, out: make(chan message, 1000), exited: make(chan error, 1), versions: map[string]int{}, shown: map[string]publishParams{}}
	go func() {
		c.exited <- Serve(serverIn, serverOut, Options{Rules: rules.All(), Page: rules.Page, Env: env, Now: testrepo.Now})
		_ = serverOut.Close()
	}()
	go receive(bufio.NewReader(out), c.out, nil)
	t.Cleanup(func() { _ = in.Close() })
	return c
}

func start(t testing.TB, env []string, capabilities object) *client {
	c := connect(t, env)
	c.request("initialize", object{"capabilities": capabilities})
	c.notify("initialized", object{})
	return c
}

func uriOf(repo *testrepo.Repo, name string) string {
	return fileURI(filepath.ToSlash(repo.Path(name)))
}

func (c *client) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) notify(method string, params any) {
	c.must(jsonrpc2.VSCodeObjectCodec{}.WriteObject(c.in, object{"jsonrpc": "2.0", "method": method, "params": params}))
}

func (c *client) request(method string, params any) message {
	c.must(jsonrpc2.VSCodeObjectCodec{}.WriteObject(c.in, object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
	return c.response()
}

func (c *client) response() message {
	for {
		if m := c.next(); m.Method == "" {
			return m
		}
	}
}

func (c *client) next() message {
	c.t.Helper()
	select {
	case m, ok := <-c.out:
		if !ok {
			c.t.Fatal("the server has left")
		}
		if m.Method == "textDocument/publishDiagnostics" {
			var p publishParams
			c.must(json.Unmarshal(m.Params, &p))
			c.shown[p.URI], c.heard = p, append(c.heard, p.URI)
		}
		return m
	case <-time.After(30 * time.Second): // only so that a failure does not hang
		c.t.Fatalf("nothing more came; the client has %+v", c.shown)
		return message{}
	}
}

// open returns the document's first diagnostics.
func (c *client) open(uri, text string) []diagnostic {
	c.versions[uri]++
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": uri, "version": c.versions[uri], "text": text}})
	return c.current(uri)
}

// change returns the first diagnostics of the new version.
func (c *client) change(uri string, changes ...contentChange) []diagnostic {
	c.versions[uri]++
	c.notify("textDocument/didChange", object{"textDocument": object{"uri": uri, "version": c.versions[uri]}, "contentChanges": changes})
	return c.current(uri)
}

func (c *client) current(uri string) []diagnostic {
	c.t.Helper()
	for c.shown[uri].Version == nil || *c.shown[uri].Version != c.versions[uri] {
		c.next()
	}
	return c.shown[uri].Diagnostics
}

// await reads until a file shows, or no longer shows, a finding of the rule.
func (c *client) await(uri, rule string, present bool) {
	c.t.Helper()
	for has(c.shown[uri].Diagnostics, rule) != present {
		c.next()
	}
}

func (c *client) actions(uri string, at textRange, only ...string) []codeAction {
	var actions []codeAction
	m := c.request("textDocument/codeAction", object{"textDocument": object{"uri": uri}, "range": at, "context": object{"only": only}})
	c.must(json.Unmarshal(m.Result, &actions))
	return actions
}

func has(diagnostics []diagnostic, rule string) bool {
	return slices.ContainsFunc(diagnostics, func(d diagnostic) bool { return d.Code == rule })
}
