package commands

import "strings"

// Unwrapped returns the call that sudo, env, timeout and the like would start.
func (c Call) Unwrapped() Call {
	for {
		inner, ok := unwrap(c.Words)
		if !ok {
			return c
		}
		c.Words = inner
	}
}

func unwrap(words []Word) ([]Word, bool) {
	if len(words) < 2 {
		return nil, false
	}
	var valued string // its options that take a value
	operands := 0     // words of its own between the options and the command
	switch words[0].Text {
	case "sudo", "doas":
		valued = "-u -g"
	case "env", "cross-env":
		valued = "-u"
	case "timeout", "gtimeout":
		valued, operands = "-k -s --kill-after --signal", 1
	case "nice", "watch":
		valued = "-n"
	case "xvfb-run":
		valued = "-s -n"
	case "dotenv":
		valued = "-e -f -v"
	case "time", "nohup", "exec", "caffeinate", "stdbuf":
	default:
		return nil, false
	}
	rest := words[1:]
	for len(rest) > 0 && (strings.HasPrefix(rest[0].Text, "-") || strings.Contains(rest[0].Text, "=")) {
		option := rest[0].Text
		if option == "-C" || option == "-D" || strings.HasPrefix(option, "--chdir") {
			return nil, false // it would run somewhere else
		}
		if inList(valued, option) && len(rest) > 1 {
			rest = rest[1:]
		}
		rest = rest[1:]
	}
	if len(rest) <= operands {
		return nil, false
	}
	return rest[operands:], true
}
