// Package lsp is the language server. It is the only importer of jsonrpc2.
//
// One goroutine owns all state. It checks an edited file at once, and leaves the
// rest of the pack to a second goroutine when the typing pauses.
package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/lint"
)

const (
	// pause is about the gap between two keys of a quick typist.
	pause = 150 * time.Millisecond
	// pollInterval paces the look at the disk. Even clients that watch files
	// leave out the git folder, which may lie outside their workspace.
	pollInterval = time.Second
	// backlog lets a burst of changes arrive, and be checked once, during one check.
	backlog = 16
)

// ErrNoShutdown is an exit without a shutdown, for which the protocol asks exit code 1.
var ErrNoShutdown = errors.New("the client left without a shutdown request")

// Options is what the server takes from its program.
type Options struct {
	Rules   []*lint.Rule
	Page    func(rule string) string // a rule's documentation, in Markdown
	Version string
	Env     []string
	Now     func() time.Time
}

type phase int

const (
	starting phase = iota
	serving
	shutDown
)

type server struct {
	Options
	writer
	phase    phase
	client   clientCapabilities
	encoding encoding

	documents []*document          // the one that was edited last comes last
	packs     map[string]*pack     // by folder
	shown     map[string]published // by URI: the diagnostics that the client has

	paused     *time.Timer
	touched    time.Time // when a text last changed
	refreshing bool
	refreshed  chan *check
}

// Serve speaks the protocol until the client exits or closes its end.
func Serve(in io.Reader, out io.Writer, options Options) error {
	s := &server{
		Options: options, writer: writer{out: bufio.NewWriter(out)},
		packs: map[string]*pack{}, shown: map[string]published{},
		paused: time.NewTimer(pause), refreshed: make(chan *check, 1),
	}
	// This is never touched, so it takes no memory. The collector counts it all the same, and so
	// does not run at each keystroke. It is not in main, since making it would slow every hook.
	defer runtime.KeepAlive(make([]byte, 32<<20))
	messages, done := make(chan message, backlog), make(chan struct{})
	defer close(done)
	go receive(bufio.NewReaderSize(in, 64<<10), messages, done)

	poll := time.Tick(pollInterval)
	for s.err == nil {
		select {
		case m, ok := <-messages:
			if !ok || m.Method == "exit" {
				return s.exit()
			}
			s.handle(m)
			if len(messages) == 0 {
				s.publishEdited()
			}
		case <-poll:
			s.poll()
		case <-s.paused.C:
			s.startRefresh()
		case c := <-s.refreshed:
			s.finishRefresh(c)
		}
	}
	return s.err
}

func receive(in *bufio.Reader, messages chan<- message, done <-chan struct{}) {
	defer close(messages)
	for {
		m, err := readMessage(in)
		if err != nil {
			return
		}
		select {
		case messages <- m:
		case <-done:
			return
		}
	}
}

func (s *server) exit() error {
	if s.phase == shutDown {
		return nil
	}
	s.publishEdited()
	return ErrNoShutdown
}

func (s *server) handle(m message) {
	if m.Method != "textDocument/didChange" {
		s.publishEdited()
	}
	switch {
	case m.fault != nil:
		s.reply(m.ID, nil, m.fault)
	case m.Method == "": // the answer to our registration, which changes nothing
	case m.ID != nil:
		result, fault := s.call(m)
		s.reply(m.ID, result, fault)
	case s.phase == serving:
		if _, fault := s.call(m); fault != nil && fault.Code != jsonrpc2.CodeMethodNotFound {
			s.log(messageError, fault.Message)
		}
	}
}

func (s *server) call(m message) (any, *jsonrpc2.Error) {
	method := s.method(m.Method)
	switch {
	case s.phase == shutDown:
		return nil, rpcError(jsonrpc2.CodeInvalidRequest, "the server has been shut down")
	case s.phase == starting && m.Method != "initialize":
		return nil, rpcError(codeServerNotInitialized, "the first request must be initialize")
	case s.phase == serving && m.Method == "initialize":
		return nil, rpcError(jsonrpc2.CodeInvalidRequest, "the server is already initialized")
	case method == nil:
		return nil, rpcError(jsonrpc2.CodeMethodNotFound, "agentpack does not handle %s", m.Method)
	}
	var p params
	if err := json.Unmarshal(m.Params, &p); err != nil && m.Params != nil && m.Method != "shutdown" {
		return nil, rpcError(jsonrpc2.CodeInvalidParams, "the parameters of %s are malformed: %v", m.Method, err)
	}
	return method(p), nil
}

func (s *server) method(name string) func(params) any {
	notification := func(handle func(params)) func(params) any {
		return func(p params) any { handle(p); return nil }
	}
	switch name {
	case "initialize":
		return s.initialize
	case "initialized":
		return notification(s.watchFiles)
	case "shutdown":
		return notification(s.shutdown)
	case "textDocument/didOpen":
		return notification(s.didOpen)
	case "textDocument/didChange":
		return notification(s.didChange)
	case "textDocument/didSave":
		return notification(s.didSave)
	case "textDocument/didClose":
		return notification(s.didClose)
	case "workspace/didChangeWatchedFiles":
		return notification(s.didChangeWatchedFiles)
	case "textDocument/codeAction":
		return s.codeActions
	case "textDocument/hover":
		return s.hover
	}
	return nil
}

// initialize ignores the workspace's folders: each file finds its own pack.
func (s *server) initialize(p params) any {
	s.phase, s.client, s.encoding = serving, p.Capabilities, chooseEncoding(p.Capabilities.General.PositionEncodings)
	return object{
		"serverInfo": object{"name": "agentpack", "version": s.Version},
		"capabilities": object{
			"positionEncoding":   s.encoding,
			"textDocumentSync":   object{"openClose": true, "change": syncIncremental, "save": object{"includeText": false}},
			"codeActionProvider": object{"codeActionKinds": []string{kindQuickFix, kindFixAll}},
			"hoverProvider":      true,
			"workspace":          object{"workspaceFolders": object{"supported": true}},
		},
	}
}

// watchFiles asks for every file, since a document may name any.
func (s *server) watchFiles(params) {
	if s.client.Workspace.DidChangeWatchedFiles.DynamicRegistration {
		s.send(object{"id": "watch", "method": "client/registerCapability", "params": object{"registrations": []object{{
			"id": "watch", "method": "workspace/didChangeWatchedFiles",
			"registerOptions": object{"watchers": []object{{"globPattern": "**/*"}}},
		}}}})
	}
}

func (s *server) shutdown(params) {
	s.phase, s.documents = shutDown, nil
	clear(s.packs)
}

func (s *server) log(kind int, text string) {
	s.notify("window/logMessage", object{"type": kind, "message": display.Text(text)})
}
