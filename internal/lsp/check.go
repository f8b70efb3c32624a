package lsp

import (
	"cmp"
	"fmt"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/lint"
)

// check is one run of the rules over a snapshot of the buffers. Running it
// touches nothing of the server's.
type check struct {
	pack    *pack
	edits   int
	view    *project.Project
	rules   []*lint.Rule
	options lint.Options

	result *lint.Result
	err    error // nothing was checked
}

// newCheck prepares to check the named files, or the whole pack.
func (s *server) newCheck(pk *pack, names ...string) *check {
	return &check{
		pack: pk, edits: pk.edits, view: pk.project.WithBuffers(s.buffers(pk)), rules: s.Rules,
		options: lint.Options{Now: s.Now(), Paths: names, InProgress: true},
		result:  new(lint.Result), err: pk.broken,
	}
}

// run fills in the result and returns c. A panic must not end the editor's session.
func (c *check) run() (done *check) {
	defer func() {
		if value := recover(); value != nil {
			done, c.err = c, fmt.Errorf("a bug in agentpack stopped the check; please report it: %v", value)
		}
	}()
	if c.err != nil {
		return c
	}
	result, err := lint.Run(c.view, c.rules, c.options)
	c.result, c.err = cmp.Or(result, c.result), err
	return c
}
