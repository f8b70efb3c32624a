package shell

import (
	"path"
	"strings"
)

// IsWrapper reports whether a program starts the command that its arguments give.
func IsWrapper(program string) bool {
	_, ok := wrapperOptions(program)
	return ok
}

func wrapperOptions(program string) (valued string, ok bool) {
	switch program {
	case "sudo", "doas":
		return "-u -g", true
	case "env", "cross-env":
		return "-u", true
	case "timeout", "gtimeout":
		return "-k -s --kill-after --signal", true
	case "nice", "watch", "xvfb-run":
		return "-s -n", true
	case "dotenv":
		return "-e -f -v", true
	case "stdbuf":
		return "-i -o -e", true
	}
	return "", InList("time nohup exec caffeinate", program)
}

// Unwrapped returns the call that sudo, env, timeout and the like would start.
func (c Call) Unwrapped() Call {
	valued, ok := wrapperOptions(c.Program())
	if !ok {
		return c
	}
	a := Options{Valued: valued, Getopt: true}.ParseLeading(c.Words[1:])
	words := a.Operands
	if strings.HasSuffix(c.Program(), "timeout") && len(words) > 0 { // the duration
		words = words[1:]
	}
	for len(words) > 0 && (strings.Contains(words[0].Text, "=") || words[0].Text == "--") {
		words = words[1:]
	}
	if runsElsewhere := a.Has("-C -D --chdir"); runsElsewhere || len(words) == 0 {
		return c
	}
	c.Words = words
	return c.Unwrapped()
}

// InnerScript returns the script of a call such as `bash -lc SCRIPT` or `eval SCRIPT`.
func (c Call) InnerScript() (Word, bool) {
	if c.Program() == "eval" && len(c.Words) == 2 {
		return c.Words[1], true
	}
	if !InList("sh bash zsh dash", strings.TrimSuffix(path.Base(c.Program()), ".exe")) {
		return Word{}, false
	}
	options := Options{Valued: "-o -O", Getopt: true}
	a := options.ParseLeading(c.Words[1:])
	isScript := a.Has("-c")
	for len(a.Operands) > 0 && strings.HasPrefix(a.Operands[0].Text, "+") { // a shell also has +e and +o NAME
		a.Operands[0].Text = "-" + a.Operands[0].Text[1:]
		a = options.ParseLeading(a.Operands)
		isScript = isScript || a.Has("-c")
	}
	if !isScript || len(a.Operands) == 0 {
		return Word{}, false
	}
	return a.Operands[0], true
}
