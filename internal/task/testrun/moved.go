package testrun

import "github.com/agentpack/agentpack/internal/shell"

// InnerScript stays only until its caller uses shell.Call's.
func InnerScript(args []string) (string, bool) {
	var call shell.Call
	for _, arg := range args {
		call.Words = append(call.Words, shell.Word{Text: arg})
	}
	script, ok := call.InnerScript()
	return script.Text, ok
}
