package command

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/command/manifest"
	"github.com/agentpack/agentpack/internal/project"
)

func languageOffers(p *project.Project, dir string) (offers []offer) {
	for _, detect := range []func(folder) offer{detectGo, detectRust, detectPython, detectNode, detectDeno,
		detectRuby, detectPHP, detectJVM, detectDotnet} {
		if o := detect(folder{p, dir}); o.toolchain != "" {
			offers = append(offers, o)
		}
	}
	return offers
}

// versioned drops a version that is not plainly one: it ends up in a document.
func versioned(name, version string) string {
	if version = strings.TrimSpace(version); version == "" || strings.Trim(version, "0123456789.x<>=^~, ") != "" {
		return name
	}
	return name + " " + version
}

func when(condition bool, command string) string {
	if condition {
		return command
	}
	return ""
}

// isPlainName reports whether a name from the tree can go into a command unquoted.
func isPlainName(name string) bool {
	return isProgramName(name) && !strings.ContainsAny(name, `\/`) && name[0] != '-'
}

func detectGo(f folder) offer {
	file := f.find("go.mod")
	if file == "" {
		return offer{}
	}
	o := offer{toolchain: versioned("Go", directive(manifest.Text(f.p, file), "go")), install: "go mod download",
		test: when(hasTestFile(f.p, f.dir, ".go"), "go test ./..."), check: "go vet ./..."}
	programs := slices.DeleteFunc(f.children("cmd/*"), func(name string) bool {
		return f.find("cmd/"+name+"main.go") == "" || !isPlainName(path.Clean(name))
	})
	if f.find("main.go") != "" {
		o.run = "go run ."
	} else if len(programs) == 1 {
		o.run = "go run ./cmd/" + path.Clean(programs[0])
	}
	return o
}

// directive returns the value of a one-line directive of go.mod.
func directive(text, name string) string {
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == name {
			return strings.Trim(fields[1], `"`)
		}
	}
	return ""
}

func detectRust(f folder) offer {
	file := f.find(manifest.CargoFile)
	if file == "" {
		return offer{}
	}
	crate := manifest.Crate{File: file, Data: manifest.Load(f.p, file)}
	scope := when(crate.Get("workspace").Exists(), " --workspace")
	version := cmp.Or(crate.Get("package", "rust-version").Text(), crate.Get("workspace", "package", "rust-version").Text())
	programs := slices.Compact(crate.Targets(f.p, "bin"))
	return offer{toolchain: versioned("Rust", version), install: "cargo fetch", test: "cargo test" + scope,
		check: "cargo clippy" + scope, run: when(len(programs) == 1, "cargo run")}
}

func detectPython(f folder) offer {
	if f.find("pyproject.toml", "setup.py", "requirements.txt", "Pipfile", "pytest.ini", "tox.ini", "noxfile.py", "manage.py") == "" {
		return offer{}
	}
	config := f.load("pyproject.toml")
	o := offer{toolchain: versioned("Python", config.Get("project", "requires-python").Text()), manager: "pip"}
	if locks := manifest.PythonLocks(f.p, f.dir); len(locks) > 0 {
		o.manager = locks[0].Manager
	} else if config.Get("tool", "poetry").Exists() {
		o.manager = "poetry"
	}
	runner := when(o.manager != "pip", o.manager+" run ")
	switch {
	case o.manager == "uv":
		o.install = "uv sync"
	case o.manager != "pip":
		o.install = o.manager + " install"
	case f.find("requirements.txt") != "":
		o.install = "pip install -r requirements.txt"
	case config.Get("project").Exists() || f.find("setup.py") != "":
		o.install = "pip install -e ."
	}
	switch {
	case f.find("pytest.ini", "conftest.py", "tests/conftest.py") != "" || f.pythonUses("pytest"):
		o.test = runner + "pytest"
	case f.find("manage.py") != "":
		o.test = runner + "python manage.py test"
	case f.find("tox.ini", "tox.toml") != "":
		o.test = "tox"
	case f.find("noxfile.py") != "":
		o.test = byConvention("nox -s ", manifest.Nox(f.p, f.find("noxfile.py")).Has).test
	case hasTestFile(f.p, f.dir, ".py"):
		o.test = runner + f.pythonTestRunner()
	}
	o.check = when(f.find("ruff.toml", ".ruff.toml") != "" || f.pythonUses("ruff"), runner+"ruff check .")
	o.run = when(f.find("manage.py") != "", runner+"python manage.py runserver")
	return o
}

func (f folder) pythonUses(tool string) bool {
	return slices.ContainsFunc(append(f.children("requirements*.txt"), "pyproject.toml", "setup.cfg", "setup.py", "Pipfile"), func(name string) bool {
		return f.find(name) != "" && strings.Contains(manifest.Text(f.p, f.find(name)), tool)
	})
}

// pythonTestRunner goes by how the first test file is written, where nothing declares a runner.
func (f folder) pythonTestRunner() string {
	for _, dir := range []string{"tests", "test", "."} {
		if files := f.children(dir + "/test*.py"); len(files) > 0 && strings.Contains(manifest.Text(f.p, path.Join(f.dir, dir, files[0])), "TestCase") {
			return "python -m unittest discover" + when(dir != ".", " -s "+dir)
		}
	}
	return "pytest"
}

func detectNode(f folder) offer {
	if f.find(manifest.PackageFile) == "" {
		return offer{}
	}
	pkg, manager := f.load(manifest.PackageFile), "npm"
	if locks := manifest.NodeLocks(f.p, f.dir); len(locks) > 0 && inList(nodeManagers, locks[0].Manager) {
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
		version = strings.TrimPrefix(manifest.Text(f.p, file), "v")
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
	o := byConvention("deno task ", manifest.Table(f.p, file, "tasks").Has)
	if f.find(manifest.PackageFile) == "" {
		o.test = cmp.Or(o.test, when(hasTestFile(f.p, f.dir, ".js .jsx .ts .tsx"), "deno test"))
		o.check = cmp.Or(o.check, "deno lint")
	}
	o.toolchain = "Deno"
	return o
}

func detectRuby(f folder) offer {
	rakefile := f.find(manifest.RakefileNames()...)
	if f.find("Gemfile") == "" && rakefile == "" {
		return offer{}
	}
	runner := when(f.find("Gemfile") != "", "bundle exec ")
	var o offer
	if rakefile != "" {
		o = byConvention(runner+"rake ", manifest.Rake(f.p, rakefile).Has)
	}
	isRails := f.find("bin/rails") != ""
	o.toolchain, o.install = "Ruby", when(runner != "", "bundle install")
	o.test = cmp.Or(o.test, when(f.find(".rspec", "spec/spec_helper.rb") != "", runner+"rspec"), when(isRails && hasTestFile(f.p, f.dir, ".rb"), "bin/rails test"))
	o.check = cmp.Or(o.check, when(f.find(".rubocop.yml") != "", runner+"rubocop"))
	o.run = cmp.Or(o.run, when(isRails && f.find("config.ru") != "", "bin/rails server"))
	return o
}

func detectPHP(f folder) offer {
	file := f.find("composer.json")
	if file == "" {
		return offer{}
	}
	o := byConvention("composer run ", manifest.Table(f.p, file, "scripts").Has)
	o.toolchain, o.install = versioned("PHP", f.load("composer.json").Get("require", "php").Text()), "composer install"
	o.test = cmp.Or(o.test, when(f.find("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml") != "", "vendor/bin/phpunit"))
	return o
}

func detectJVM(f folder) offer {
	switch {
	case f.find("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts") != "":
		gradle := cmp.Or(when(f.find("gradlew") != "", "./gradlew"), "gradle")
		return offer{toolchain: "JVM", manager: "Gradle", test: gradle + " test", check: gradle + " check"}
	case f.find("pom.xml") != "":
		maven := cmp.Or(when(f.find("mvnw") != "", "./mvnw"), "mvn")
		return offer{toolchain: "JVM", manager: "Maven", test: maven + " test", check: maven + " verify"}
	}
	return offer{}
}

func detectDotnet(f folder) offer {
	files := slices.Concat(f.children("*.sln"), f.children("*.slnx"), f.children("*.csproj"), f.children("*.fsproj"))
	if len(files) == 0 || len(files) > 1 && !isPlainName(files[0]) {
		return offer{}
	}
	which := when(len(files) > 1, " "+files[0]) // dotnet refuses to choose
	return offer{toolchain: ".NET", install: "dotnet restore" + which, check: "dotnet build" + which,
		test: when(hasTestFile(f.p, f.dir, ".cs .fs"), "dotnet test"+which)}
}
