package testrun

import (
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

// PackCommand stays only until its callers use PackSuite.
func PackCommand(p *project.Project) (string, error) {
	suite, err := PackSuite(p)
	return suite.Command, err
}

// InnerScript stays only until its caller uses shell.Call's.
func InnerScript(args []string) (string, bool) {
	var call shell.Call
	for _, arg := range args {
		call.Words = append(call.Words, shell.Word{Text: arg})
	}
	script, ok := call.InnerScript()
	return script.Text, ok
}
