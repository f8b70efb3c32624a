package commands

import (
	"path"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveJust(f folder, program Word, args []Word) *fault {
	a := shell.Options{Valued: "-f --justfile -d --working-directory --dotenv-path",
		Switches: "-n --dry-run -q --quiet -v --verbose --yes"}.ParseLeading(args)
	words := a.Operands
	for len(words) > 0 && strings.Contains(words[0].Text, "=") { // overrides of variables
		words = words[1:]
	}
	if len(words) == 0 || !words[0].Literal || a.Has("--set -g --global-justfile") {
		return nil
	}
	var moves []Word // `just web/build` searches from web/
	if slash := strings.LastIndexByte(words[0].Text, '/'); slash > 0 {
		moves = []Word{words[0].Part(0, slash)}
		words = append([]Word{words[0].Part(slash+1, len(words[0].Text))}, words[1:]...)
	}
	return f.inside(moves, func(f folder) *fault {
		names := toolchain.JustfileNames()
		file, missing := f.chooseManifest(program, a.Values("-f --justfile"), f.findUp(names...), names...)
		if file == "" {
			return missing
		}
		return f.needRecipes(file, words)
	}).doubtfulIf(len(moves) > 0) // or the slash means "or"
}

// needRecipes follows modules, and stops at the first recipe that takes arguments.
func (f folder) needRecipes(file string, words []Word) *fault {
	top := toolchain.Just(f.p, file)
	module := top
	for _, word := range words {
		start := 0
		for part := range strings.SplitSeq(word.Text, "::") {
			name := word.Part(start, start+len(part))
			start += len(part) + len("::")
			missing := f.needName(&module.Names, "recipe", name)
			if missing != nil && top.Fallback && path.Dir(file) != "." {
				above := toolchain.FindUp(f.p, path.Dir(path.Dir(file)), toolchain.JustfileNames()...)
				if above != "" && f.needRecipes(above, words) == nil {
					return nil
				}
			}
			switch inner := module.Modules[part]; {
			case inner != "":
				module = toolchain.Just(f.p, inner)
			case module.Plain[part]:
				module = top
			default:
				return missing
			}
		}
	}
	return nil
}
