package commands

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveTox(f folder, program Word, args []Word) *fault {
	a := shell.Options{Valued: "-e -c --conf"}.Parse(args)
	if given := a.Values("-c --conf"); len(given) > 0 {
		return f.needPath(given[0], "config")
	}
	factors := toolchain.Tox(f.p, f.dir)
	if factors == nil {
		if f.findUp("pyproject.toml", "setup.cfg") != "" { // tox makes do with these
			return nil
		}
		return f.noManifest(program, "tox.ini", "tox.toml")
	}
	return firstFault(a.Listed("-e"), func(environment Word) *fault {
		f.consult(factors.File)
		for factor := range strings.SplitSeq(environment.Text, "-") {
			// Every interpreter is a factor: py, py312, pypy3, 3.13t.
			isPython := inList("py pypy cpython graalpy", strings.TrimRight(factor, "0123456789.t")) ||
				strings.Trim(factor, "0123456789.t") == ""
			if isJudgeableName(environment) && !isPython && factors.Lacks(factor) {
				return &fault{word: environment,
					message: fmt.Sprintf("%s has no environment %q", factors.File, environment.Text),
					nearby:  factors.List, advice: "use one that `tox list` shows",
					manifests: []string{"tox.ini", "tox.toml"}}
			}
		}
		return nil
	})
}
