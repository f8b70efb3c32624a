package commands

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// resolveMaven judges -f and -pl. Plugins add goals, so a goal is never dead.
func resolveMaven(f folder, program Word, args []Word) *fault {
	a := shell.Options{Valued: "-f --file -pl --projects", Switches: "-fae -ff -fn -am -q -B"}.Parse(args)
	if given := a.Values("-f --file"); len(given) > 0 {
		return f.needPath(given[0], "POM")
	}
	if f.find("pom.xml") == "" {
		return f.noManifest(program, "pom.xml")
	}
	return firstFault(a.Listed("-pl --projects"), func(module Word) *fault {
		module = module.Part(len(module.Text)-len(strings.TrimLeft(module.Text, "!-+")), len(module.Text))
		_, artifact, byArtifact := strings.Cut(module.Text, ":")
		if !byArtifact {
			return f.needPath(module, "module")
		}
		mayDeclare := func(pom string) bool {
			text := toolchain.Text(f.p, pom)
			f.consult(pom)
			isComputed := strings.Contains(text, "}</artifactId>") &&
				strings.HasPrefix(artifact, path.Base(path.Dir(pom)))
			return text == "" || strings.Contains(text, ">"+artifact+"<") || isComputed
		}
		if !isJudgeableName(module) || slices.ContainsFunc(toolchain.Named(f.p, "pom.xml"), mayDeclare) {
			return nil
		}
		return &fault{word: module, message: fmt.Sprintf("no pom.xml has the artifact %q", artifact),
			advice: "use a module's artifactId, or its folder"}
	})
}
