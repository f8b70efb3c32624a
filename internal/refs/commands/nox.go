package commands

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

func resolveNox(f folder, program Word, args []Word) *fault {
	const choose = "-s -e --session --sessions -rs -Rs"
	a := shell.Options{Valued: choose + " -f --noxfile -p --python -k -t"}.Parse(args)
	file, missing := f.chooseManifest(program, a.Values("-f --noxfile"), f.find("noxfile.py"), "noxfile.py")
	if file == "" {
		return missing
	}
	chosen := a.Values(choose)
	if len(a.Options) == len(chosen) { // `-s lint tests` names two
		chosen = append(chosen, a.Operands...)
	}
	sessions := toolchain.Nox(f.p, file)
	return firstFault(chosen, func(session Word) *fault {
		// A session has variants: tests-3.12, tests(django='5').
		session = session.Before("(")
		isVariantOf := func(name string) bool {
			variant, ok := strings.CutPrefix(session.Text, name+"-")
			return ok && strings.ContainsAny(variant, "0123456789")
		}
		if slices.ContainsFunc(sessions.List, isVariantOf) {
			return nil
		}
		return f.needName(sessions, "session", session)
	})
}
