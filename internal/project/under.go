package project

import "strings"

// IsUnder reports whether a project path is dir itself or lies below it.
func IsUnder(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}
