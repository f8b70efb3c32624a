package commands

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

const cargoCommands = "build b check c test t run r bench clippy doc d fmt fix rustc nextest llvm-cov"

func resolveCargo(f folder, program Word, args []Word) *fault {
	if len(args) > 0 && strings.HasPrefix(args[0].Text, "+") { // a toolchain
		args = args[1:]
	}
	const names = "-p --package --bin --example --test --bench -F --features"
	a := shell.Options{
		Valued:   names + " --manifest-path",
		Switches: "-q --quiet -v --verbose --locked --offline --frozen",
	}.Parse(args)
	verb, _ := a.Subcommand()
	if !inList(cargoCommands, verb.Text) {
		return f.needCargoAlias(verb)
	}
	const manifest = toolchain.CargoFile
	file, missing := f.chooseManifest(program, a.Values("--manifest-path"), f.findUp(manifest), manifest)
	if file == "" {
		return missing
	}
	crates := toolchain.Crates(f.p, file)
	if i := slices.IndexFunc(crates, func(c toolchain.Crate) bool { return !c.Exists() }); i >= 0 {
		if len(a.Values(names)) > 0 {
			f.consult(crates[i].File)
		}
		return nil
	}
	// need gathers one kind of name from the crates, and looks an option's values up in it.
	need := func(kind string, words []Word, names func(toolchain.Crate) []string) *fault {
		return firstFault(words, func(word Word) *fault {
			defined := &toolchain.Names{File: file}
			for _, crate := range crates {
				defined.List = append(defined.List, names(crate)...)
			}
			return f.needName(defined, kind, word.Before("@"))
		})
	}
	packages := a.Values("-p --package")
	if len(packages) == 1 {
		if i := slices.IndexFunc(crates, func(c toolchain.Crate) bool { return c.Name() == packages[0].Text }); i >= 0 {
			crates, file = crates[i:i+1], crates[i].File
		}
	}
	missing = need("package", packages, func(c toolchain.Crate) []string { return append(c.Dependencies(), c.Name()) })
	for _, kind := range []string{"bin", "example", "test", "bench"} {
		targets := func(c toolchain.Crate) []string { return c.Targets(f.p, kind) }
		target := need(kind+" target", a.Values("--"+kind), targets)
		if target != nil {
			target.mild = kind != "bin" // one of many is often only an example
		}
		missing = cmp.Or(missing, target)
	}
	return cmp.Or(missing, need("feature", a.Listed("-F --features"), func(c toolchain.Crate) []string {
		return slices.Concat(c.Get("features").Keys(), c.Dependencies(), []string{"default"})
	}))
}

// needCargoAlias cannot call an unknown subcommand dead, since any cargo-NAME
// on the path is one. Only xtask is, by convention, always an alias.
func (f folder) needCargoAlias(verb Word) *fault {
	aliases := &toolchain.Names{File: ".cargo/config.toml"}
	for _, dir := range project.Upward(f.dir) {
		file := toolchain.Find(f.p, dir, ".cargo/config.toml", ".cargo/config")
		config := toolchain.Load(f.p, file)
		if file != "" {
			aliases.Include(toolchain.Table(f.p, file, "alias"))
		}

		// An alias is as dead as what it stands for.
		var words []Word
		for text := range strings.FieldsSeq(strings.Join(config.Get("alias", verb.Text).Texts(), " ")) {
			words = append(words, Word{Text: text, Literal: true})
		}
		if len(words) > 0 && inList(cargoCommands, words[0].Text) {
			missing := resolveCargo(f, verb, words)
			if missing != nil {
				missing.word.Range, missing.message = verb.Range, missing.message+", which this alias in "+file+" names"
			}
			return missing
		}
	}
	if verb.Text != "xtask" || f.findUp(toolchain.CargoFile) == "" {
		return nil
	}
	return f.needName(aliases, "alias", verb)
}
