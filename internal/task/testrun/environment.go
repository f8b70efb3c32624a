package testrun

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// environment is a list of NAME=value, in which the last entry for a name counts.
type environment []string

func (e environment) get(name string) string { return project.Getenv(e, name) }

// withoutCaches makes Go, Turborepo and Nx run the tests and not replay a result.
// Go also has to name each test, since it prints "ok" for a package that skipped them all.
//
// Go's flags go in a copy of its settings file. As a variable they would reach
// every Makefile that has a GOFLAGS of its own, and break `go build $(GOFLAGS)`.
func (w watcher) withoutCaches(env environment) (environment, error) {
	configDir, _ := os.UserConfigDir() // without one there are no settings to keep
	settings, _ := os.ReadFile(cmp.Or(env.get("GOENV"), filepath.Join(configDir, "go", "env")))
	text := string(settings) + "\nGOFLAGS=-count=1 -test.v " + setting(string(settings), "GOFLAGS") + "\n"
	err := errors.Join(os.WriteFile(w.file("goenv"), []byte(text), 0o600), os.WriteFile(w.file("log"), nil, 0o600))

	env = append(slices.Clone(env), "GOENV="+w.file("goenv"), "TURBO_FORCE=true", "NX_SKIP_NX_CACHE=true")
	if env.get("GOFLAGS") != "" {
		env = append(env, "PATH="+w.dir+string(os.PathListSeparator)+cmp.Or(env.get("PATH"), env.get("Path")))
		err = errors.Join(err, os.WriteFile(w.file("go"), []byte(goWithFlags), 0o700))
	}
	return env, err
}

// goWithFlags stands in for go when the user's own GOFLAGS, which is left as it is, hides the settings file.
const goWithFlags = `#!/bin/sh
PATH=${PATH%%"${0%/*}":*}${PATH#*"${0%/*}":}
if [ "$1" = test ] && [ "${2#-C}" = "$2" ]; then shift; set -- test -count=1 -v "$@"; fi
exec go "$@"
`

// setting returns the last value for a key in a file of key=value lines.
func setting(text, key string) (value string) {
	for line := range strings.Lines(text) {
		if name, rest, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
			value = strings.TrimSpace(rest)
		}
	}
	return value
}
