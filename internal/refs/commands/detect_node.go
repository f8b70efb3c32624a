package commands

import (
	"cmp"
	"strings"

	"github.com/agentpack/agentpack/internal/toolchain"
)

func detectNode(f folder) offer {
	if f.find(toolchain.PackageFile) == "" {
		return offer{}
	}
	pkg, manager := f.load(toolchain.PackageFile), "npm"
	if locks := toolchain.NodeLocks(f.p, f.dir); len(locks) > 0 && inList(nodeManagers, locks[0].Manager) {
		manager = locks[0].Manager
	}
	o := byConvention(manager+" run ", func(name string) bool {
		script := pkg.Get("scripts", name)
		return script.Exists() && !strings.Contains(script.Text(), "no test specified") // what `npm init` writes only fails
	})
	if manager != "bun" && o.test == manager+" run test" { // `bun test` is Bun's own runner
		o.test = manager + " test"
	}
	if manager == "bun" && o.test == "" && hasTestFile(f.p, f.dir, ".js .jsx .ts .tsx") {
		o.test = "bun test"
	}
	version := pkg.Get("engines", "node").Text()
	if file := f.find(".nvmrc", ".node-version"); file != "" {
		version = strings.TrimPrefix(toolchain.Text(f.p, file), "v")
	}
	o.toolchain, o.manager, o.install = cmp.Or(when(manager == "bun", "Bun"), versioned("Node", version)), manager, manager+" install"
	return o
}

const nodeManagers = "npm pnpm yarn bun"

func detectDeno(f folder) offer {
	file := f.find("deno.json", "deno.jsonc")
	if file == "" {
		return offer{}
	}
	o := byConvention("deno task ", toolchain.Table(f.p, file, "tasks").Has)
	if f.find(toolchain.PackageFile) == "" {
		o.test = cmp.Or(o.test, when(hasTestFile(f.p, f.dir, ".js .jsx .ts .tsx"), "deno test"))
		o.check = cmp.Or(o.check, "deno lint")
	}
	o.toolchain = "Deno"
	return o
}
