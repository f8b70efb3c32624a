package testrun

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// environment is a list of NAME=value, in which the last entry for a name counts.
type environment []string

func (e environment) get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// withoutCaches makes Go, Turborepo and Nx run the tests and not replay a result.
// Go also has to name each test, since it prints "ok" for a package that skipped them all.
//
// Go's flags go in a copy of its settings file. As a variable they would reach
// every Makefile that has a GOFLAGS of its own, and break `go build $(GOFLAGS)`.
func (w watcher) withoutCaches(env environment) (environment, error) {
	configDir, _ := os.UserConfigDir() // without one there are no settings to keep
	settings, _ := os.ReadFile(cmp.Or(env.get("GOENV"), filepath.Join(configDir, "go", "env")))
	flags := cmp.Or(env.get("GOFLAGS"), setting(string(settings), "GOFLAGS"))
	text := string(settings) + "\nGOFLAGS=-count=1 -test.v " + flags + "\n"

	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, "GOFLAGS=") })
	env = append(env, "GOENV="+w.file("goenv"), "TURBO_FORCE=true", "NX_SKIP_NX_CACHE=true")
	return env, errors.Join(os.WriteFile(w.file("goenv"), []byte(text), 0o600), os.WriteFile(w.file("log"), nil, 0o600))
}

// setting returns the last value for a key in a file of key=value lines.
func setting(text, key string) (value string) {
	for line := range strings.Lines(text) {
		if name, rest, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
			value = strings.TrimSpace(rest)
		}
	}
	return value
}
