package commands

import (
	"cmp"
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
	needProject := func(word Word) *fault { return f.needPath(word, "project") }
	return cmp.Or(firstFault(a.Values("--project --solution"), needProject), firstFault(rest, func(word Word) *fault {
		isProject := inList(".sln .slnx .slnf .csproj .fsproj .vbproj", path.Ext(word.Text)) ||
			strings.Contains(word.Text, "/")
		if !isProject || inList("run watch", verb.Text) { // what follows these is the program's
			return nil
		}
		return needProject(word)
	}))
}
