//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// shape is the size of a generated repository.
type shape struct {
	name                                 string
	files, commits, agentsFiles, entries int
}

const rootAgents = `# Generated

## Start here

1. Read @docs/handoff/STATE.md and ` + "`docs/handoff/DECISIONS.md`" + `.
2. Restate the goal and the next step, then repeat the last passing test.

## Hard constraints

- Go 1.26, standard library only.

## Directory map

- ` + "`pkg/`" + ` holds one folder for each service.

## Commands

- Test: ` + "`make test`" + `
- Check: ` + "`go vet ./...`" + `

## Forbidden

- No force-push.

## Guardrails

- Stop after three identical failures.

## Before you stop

- Update the card and the log.
`

const nestedAgents = `# Service %[1]d

This service answers for one kind of order. Its entry point is ` + "`d0/f%[1]d.go`" + `, and its
schema is under ` + "`pkg/s%[1]d/d0/`" + `. See the [root instructions](../../AGENTS.md) first.

## Testing

` + "```sh\nmake test\ngo test ./d0/...\n```" + `

## Conventions

- Return errors; do not log and return the same one.
- Keep each handler under **fifty** lines, and name it for what the *caller* wants.
- Money is in cents, and time is in UTC.
`

const card = `# Current state (updated %[1]s, by bench)

## Goal

- Doing: step %[2]d

## Workspace

- Branch: ` + "`main`" + `

## Current diff

None.

## Last passing test

- Command: ` + "`make test`" + `
- Directory: ` + "`.`" + `
- Result: passed
- Time: %[1]s

## Blockers

None.

## Next steps

1. Take step %[2]d further.

## Needs a human

None.
`

const entry = `
## %s Split service %d

- Choice: one queue for each region, drained in order
- Rejected: a single global queue
- Reason: one slow region held up the others for minutes
- Revisit if: regions share most of their orders
`

// generate writes a healthy pack with its whole history: each commit changes one
// file, every tenth updates the card, and the log grows one entry at a time.
func generate(dir string, s shape) error {
	if err := run(".", "git", "init", "--quiet", "--initial-branch=main", dir); err != nil {
		return err
	}
	importer := exec.Command("git", "fast-import", "--quiet")
	importer.Dir, importer.Stderr = dir, os.Stderr
	pipe, err := importer.StdinPipe()
	if err != nil {
		return err
	}
	if err := importer.Start(); err != nil {
		return err
	}
	stream := bufio.NewWriter(pipe)
	// Flush reports a failure.
	writeHistory(func(format string, args ...any) { _, _ = fmt.Fprintf(stream, format, args...) }, s)
	if err := errors.Join(stream.Flush(), pipe.Close(), importer.Wait()); err != nil {
		return err
	}
	// A clone gets a pack with good deltas, which fast-import does not make.
	return errors.Join(run(dir, "git", "repack", "-adfq"), run(dir, "git", "reset", "--quiet", "--hard"))
}

func writeHistory(printf func(string, ...any), s shape) {
	put := func(name, text string) { printf("M 100644 inline %s\ndata %d\n%s\n", name, len(text), text) }
	code := func(n, version int) {
		put(fmt.Sprintf("pkg/s%d/d%d/f%d.go", n%s.agentsFiles, n/s.agentsFiles%10, n),
			fmt.Sprintf("package d\n\nconst V%d = %d\n", n, version))
	}
	var log strings.Builder
	log.WriteString("# Decisions\n")
	for n := 1; n <= s.commits; n++ {
		when := time.Date(2025, 1, 1, 0, 10*n, 0, 0, time.UTC)
		printf("commit refs/heads/main\ncommitter Bench <bench@example.com> %d +0000\ndata 4\nStep\n", when.Unix())
		if n == 1 {
			writeFirstTree(put, code, s)
		}
		code(n*7919%s.files, n)
		if n%10 == 0 || n == 1 {
			put("docs/handoff/STATE.md", fmt.Sprintf(card, when.Format("2006-01-02 15:04 -07:00"), n))
		}
		if (n-1)%(s.commits/s.entries) == 0 {
			fmt.Fprintf(&log, entry, when.Format(time.DateOnly), n)
			put("docs/handoff/DECISIONS.md", log.String())
		}
	}
}

func writeFirstTree(put func(name, text string), code func(n, version int), s shape) {
	put("AGENTS.md", rootAgents)
	put("CLAUDE.md", "@AGENTS.md\n")
	put("go.mod", "module example.com/generated\n\ngo 1.26.0\n")
	put("Makefile", "test:\n\t@echo ok\n")
	for n := 1; n < s.agentsFiles; n++ {
		put(fmt.Sprintf("pkg/s%d/AGENTS.md", n), fmt.Sprintf(nestedAgents, n))
		put(fmt.Sprintf("pkg/s%d/CLAUDE.md", n), "@AGENTS.md\n")
	}
	for n := range s.files {
		code(n, 0)
	}
}
