package project

import (
	"runtime"
	"slices"
	"strings"
)

// Getenv returns a variable of the environment that the project was opened in.
func (p *Project) Getenv(name string) string { return Getenv(p.Env, name) }

// Getenv returns the value of a variable in a list like os.Environ's.
func Getenv(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Home is the user's home folder, or "".
func Home(env []string) string {
	if home := Getenv(env, "HOME"); home != "" && runtime.GOOS != "windows" {
		return home
	}
	return Getenv(env, "USERPROFILE")
}

// IsSwitchedOff reports whether a variable, such as AGENTPACK_HOOKS, turns its feature off.
func IsSwitchedOff(env []string, variable string) bool {
	value := strings.ToLower(strings.TrimSpace(Getenv(env, variable)))
	return slices.Contains([]string{"off", "0", "false", "no"}, value)
}
