package commands

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

const composerCommands = "about archive audit browse home bump check-platform-reqs clear-cache clearcache cc " +
	"completion config create-project depends why diagnose dump-autoload dumpautoload exec fund global help init " +
	"install licenses list outdated prohibits why-not reinstall remove rm uninstall repository require search " +
	"self-update selfupdate show info status suggests update upgrade validate"

func resolveComposer(f folder, program Word, args []Word) *fault {
	g := shell.Options{Valued: "-d --working-dir --timeout", Switches: "-n --no-interaction -q --quiet --dev --no-dev"}
	a, isRun := g.ParseLeading(args).After("run run-script", g)
	script, _ := a.Subcommand()
	// Composer takes any unambiguous start of a command's name.
	abbreviates := func(name string) bool { return !isRun && strings.HasPrefix(name, script.Text) }
	if script.Text == "" || slices.ContainsFunc(strings.Fields(composerCommands), abbreviates) {
		return nil
	}
	return f.inside(a.Values("-d --working-dir"), func(f folder) *fault {
		file := f.find("composer.json")
		if file == "" {
			return f.noManifest(program, "composer.json")
		}
		scripts, aliases := toolchain.Table(f.p, file, "scripts"), toolchain.Load(f.p, file).Get("scripts-aliases")
		for _, name := range aliases.Keys() {
			scripts.List = append(scripts.List, aliases.Get(name).Texts()...)
		}
		if slices.ContainsFunc(scripts.List, abbreviates) {
			return nil
		}
		isUsual := isUsualScriptName(script.Text) ||
			inList("phpstan psalm phpcs phpunit cs cs-fix cs-check rector", script.Text)
		return f.needName(scripts, "script", script).doubtfulIf(!isRun && !isUsual) // a plugin may add it
	})
}
