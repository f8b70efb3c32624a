package toolchain

import (
	"cmp"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
)

func detectNode(f folder) offer {
	if f.find(PackageFile, "pnpm-workspace.yaml") == "" {
		return offer{}
	}
	pkg, manager := f.load(PackageFile), cmp.Or(when(f.find("pnpm-workspace.yaml") != "", "pnpm"), "npm")
	if locks := NodeLocks(f.p, f.dir); len(locks) > 0 && shell.InList(NodeManagers, locks[0].Manager) {
		manager = locks[0].Manager
	}
	o := byConvention(manager+" run ", func(name string) bool { return hasScript(pkg, name) })
	o.manager, o.install = manager, manager+" install"
	if manager != "bun" && o.test == manager+" run test" { // `bun test` is Bun's own runner
		o.test = manager + " test"
	}
	o.testWorkspace(f)
	if manager == "bun" && o.test == "" && hasTestFile(f.p, f.dir, ".js .jsx .ts .tsx") {
		o.test = "bun test"
	}
	version := pkg.Get("engines", "node").Text()
	if file := f.find(".nvmrc", ".node-version"); file != "" {
		version = strings.TrimPrefix(Text(f.p, file), "v")
	}
	o.toolchain = cmp.Or(when(manager == "bun", "Bun"), versioned("Node", version))
	return o
}

func detectDeno(f folder) offer {
	file := f.find("deno.json", "deno.jsonc")
	if file == "" {
		return offer{}
	}
	o := byConvention("deno task ", Table(f.p, file, "tasks").Has)
	if f.find(PackageFile) == "" {
		o.test = cmp.Or(o.test, when(hasTestFile(f.p, f.dir, ".js .jsx .ts .tsx"), "deno test"))
		o.check = cmp.Or(o.check, "deno lint")
	}
	o.toolchain = "Deno"
	return o
}
