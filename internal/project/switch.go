package project

import (
	"slices"
	"strings"
)

// IsSwitchedOff reports whether a variable, such as AGENTPACK_HOOKS, turns its feature off.
func IsSwitchedOff(env []string, variable string) bool {
	value := strings.ToLower(strings.TrimSpace(Getenv(env, variable)))
	return slices.Contains([]string{"off", "0", "false", "no"}, value)
}
