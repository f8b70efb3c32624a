// Package clients runs the real coding agents against a scripted model, for tests.
//
// A Machine is one person's computer: a home folder and a repository. Each Run
// starts a client there, answers its requests from a script, and returns them:
//
//	m := clients.New(t, repo)
//	m.Run(clients.Run{Client: clients.Claude, Prompt: "Fix the build", Script: []clients.Step{
//		clients.Claude.Shell("make"), clients.Claude.OutOfQuota(),
//	}})
//	next := m.Run(clients.Run{Client: clients.Codex, Script: []clients.Step{clients.Say("Done.")}})
//	// next.Requests[0].Text is all that Codex told its model.
//
// A client gets none of the test's environment, a made-up key, and a network
// namespace that holds only its own loopback. That takes Linux and root, or
// `go test -exec 'unshare --map-root-user'`.
package clients

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// Variable names the folder in which this folder's package.json was installed.
const Variable = "AGENTPACK_TEST_CLIENTS"

// timeout ends a client that hangs. A run takes seconds, but many more on a busy machine.
const timeout = 3 * time.Minute

// modelAddress is free in every run, because each has a network of its own.
const (
	modelAddress = "127.0.0.1:4141"
	modelURL     = "http://" + modelAddress
)

// Machine holds what outlasts a run. A test may change it between runs.
type Machine struct {
	Repo *testrepo.Repo
	Home *testrepo.Repo // has each client's settings, which trust Repo; bin/ leads PATH
	Env  []string       // the whole environment

	t       testing.TB
	modules string
}

// Run is one start of a client, with no terminal.
type Run struct {
	Client Client
	Prompt string // "Go on." if empty
	Script []Step
	Dir    string // where it starts, from the repository's root
	Args   []string
	Env    []string
}

// Result is how a program ended, and what the model got from it.
type Result struct {
	Requests  []Request // those that the script answered, one a step
	Summaries int       // how often the client had its history compacted
	Output    string    // stdout and stderr
	ExitCode  int
}

// Folder returns the node_modules that holds the clients, or skips the test.
func Folder(t testing.TB) string {
	t.Helper()
	if os.Getenv(Variable) == "" {
		t.Skipf("set %s to run the real clients; docs/agents.md says how", Variable)
	}
	return filepath.Join(os.Getenv(Variable), "node_modules")
}

// New makes a home folder for someone who works in repo. It skips the test unless Variable is set.
func New(t testing.TB, repo *testrepo.Repo) *Machine {
	t.Helper()
	m := &Machine{Repo: repo, t: t, modules: Folder(t)}
	m.Home = testrepo.Plain(t, settings(repo.Dir))
	m.Env = append(testrepo.GitEnv(), "HOME="+m.Home.Dir, "TMPDIR="+t.TempDir(),
		"PATH="+m.Home.Path("bin")+":/usr/bin:/bin", "LANG=C.UTF-8", "SHELL=/bin/bash")
	for _, name := range []string{"git", "node", "agentpack"} {
		// One that is absent fails the run that needs it.
		if program, err := exec.LookPath(name); err == nil {
			m.Home.Symlink("bin/"+name, program)
		}
	}
	return m
}

// Run starts a client and waits for its end. The test fails if the model got no request.
func (m *Machine) Run(run Run) Result {
	m.t.Helper()
	args, env := run.Client.start(cmp.Or(run.Prompt, "Go on."))
	command := slices.Concat([]string{m.Program(run.Client)}, args, run.Args)
	result := m.execute(run.Dir, command, append(env, run.Env...), run.Script)
	if len(result.Requests) == 0 {
		m.t.Fatalf("%s asked the model nothing, and exited %d:\n%s", run.Client, result.ExitCode, result.Output)
	}
	return result
}

// Exec runs any program in dir of the repository, shut in as a client is.
func (m *Machine) Exec(dir string, command ...string) Result {
	m.t.Helper()
	return m.execute(dir, command, nil, nil)
}

// Program is the path of a client's executable.
func (m *Machine) Program(client Client) string {
	m.t.Helper()
	found, _ := filepath.Glob(filepath.Join(m.modules, client.program()))
	if len(found) == 0 {
		m.t.Fatalf("%s is not installed in %s", client, m.modules)
	}
	return found[0]
}

func (m *Machine) execute(dir string, command, env []string, script []Step) Result {
	m.t.Helper()
	ctx, cancel := context.WithTimeout(m.t.Context(), timeout)
	defer cancel()
	// A file, unlike a pipe, does not make us wait for what the client leaves running.
	scratch := testrepo.Plain(m.t, nil)
	output, err := os.Create(scratch.Path("output"))
	if err != nil {
		m.t.Fatal(err)
	}
	defer func() { _ = output.Close() }()
	cmd := exec.CommandContext(ctx, "/usr/bin/env", command...) // env looks on the machine's PATH, not the test's
	cmd.Dir, cmd.Stdout, cmd.Stderr = m.Repo.Path(dir), output, output
	cmd.Env = slices.Concat(m.Env, env, []string{"PWD=" + cmd.Dir})

	model := &model{script: script}
	server := &http.Server{Handler: model}
	err = runOffline(cmd, func(listener net.Listener) { _ = server.Serve(listener) })
	_ = server.Close()

	result := model.heard()
	result.Output, result.ExitCode = scratch.Read("output"), cmd.ProcessState.ExitCode()
	if _, exited := errors.AsType[*exec.ExitError](err); ctx.Err() != nil || err != nil && !exited {
		m.t.Fatalf("%s: %v\n%s", command[0], cmp.Or(ctx.Err(), err), result.Output)
	}
	return result
}
