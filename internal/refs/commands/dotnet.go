package commands

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
)

func resolveDotnet(f folder, _ Word, args []Word) *fault {
	a := shell.Options{Valued: "--project --solution -c -f -o --filter",
		Switches: "--no-build --no-restore --nologo"}.Parse(args)
	verb, rest := a.Subcommand()
	if !inList("build test run restore publish pack clean watch format", verb.Text) {
		return nil
	}
	projects := a.Values("--project --solution")
	for _, word := range rest {
		isFile := inList(".sln .slnx .slnf .csproj .fsproj .vbproj", path.Ext(word.Text))
		isPassedOn := inList("run watch", verb.Text)
		if !isPassedOn && (isFile || strings.Contains(word.Text, "/")) {
			projects = append(projects, word)
		}
	}
	return firstFault(projects, func(word Word) *fault { return f.needPath(word, "project") })
}
