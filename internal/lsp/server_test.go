package lsp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func framed(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func expectCode(t *testing.T, m message, code int) {
	t.Helper()
	if !strings.Contains(string(m.Error), fmt.Sprintf(`"code":%d`, code)) {
		t.Errorf("got result %s and error %s, want code %d", m.Result, m.Error, code)
	}
}

func TestLifecycle(t *testing.T) {
	t.Parallel()
	c := connect(t, nil)
	expectCode(t, c.request("textDocument/hover", object{}), -32002)
	if m := c.request("initialize", object{}); !strings.Contains(string(m.Result), `"positionEncoding":"utf-16"`) {
		t.Errorf("got %s", m.Result)
	}
	expectCode(t, c.request("initialize", object{}), -32600)
	c.notify("$/cancelRequest", object{"id": 1})
	expectCode(t, c.request("$/unknown", object{}), -32601)
	if m := c.request("shutdown", nil); string(m.Result) != "null" {
		t.Errorf("got %+v", m)
	}
	expectCode(t, c.request("textDocument/hover", object{}), -32600)
	c.notify("exit", nil)
	c.must(<-c.exited)

	c = start(t, nil, nil)
	c.notify("exit", nil)
	if err := <-c.exited; !errors.Is(err, ErrNoShutdown) {
		t.Errorf("got %v", err)
	}
}

func TestMalformedMessages(t *testing.T) {
	t.Parallel()
	c := start(t, nil, nil)
	for input, code := range map[string]int{
		framed(`{"id": 1, "meth`):                 -32700,
		framed(""):                                -32700,
		framed(`[]`):                              -32600,
		framed(`{"id": 1}`):                       -32600,
		framed(`{"id": 1, "method": 5}`):          -32600,
		"Content-Length: 3\r\n\r\n{\"id\": 1}":    -32700,
		framed(strings.Repeat(" ", maxMessage+1)): -32600,
		framed(`{"id": 1, "method": "textDocument/hover", "params": []}`):           -32602,
		framed(`{"method": "textDocument/didOpen", "params": {"textDocument": 1}}`): 0,
		framed(`{"method": "textDocument/didChange"}`):                              0,
		framed(`{"id": 7, "result": null}`):                                         0,
		"noise\r\n\r\n" + strings.Repeat("x", 100_000) + "\n":                       0,
		"Content-Length: many\r\n\r\n{}":                                            0,
		"content-length:2\nContent-Type: application/vscode-jsonrpc\n\n{}":          -32600,
	} {
		_, err := io.WriteString(c.in, input)
		c.must(err)
		if code != 0 {
			expectCode(t, c.response(), code)
		}
		if m := c.request("textDocument/hover", object{}); string(m.Result) != "null" {
			t.Errorf("after %.60q: got %+v", input, m)
		}
	}
}

func FuzzReadMessage(f *testing.F) {
	f.Add(framed(`{"id": 1, "method": "shutdown"}`) + "Content-Length: -1\n\n")
	f.Fuzz(func(t *testing.T, input string) {
		in := bufio.NewReader(strings.NewReader(input))
		for m, err := readMessage(in); err == nil; m, err = readMessage(in) {
			if m.fault == nil && m.Method == "" && m.Result == nil && m.Error == nil {
				t.Errorf("accepted %+v", m)
			}
		}
	})
}
