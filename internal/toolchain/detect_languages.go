package toolchain

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

func languageOffers(p *project.Project, dir string) (offers []offer) {
	for _, language := range []func(folder) offer{detectGo, detectRust, detectPython, detectNode, detectDeno,
		detectRuby, detectPHP, detectJVM, detectDotnet, detectCMake, detectDart} {
		if o := language(folder{p, dir}); o.toolchain != "" {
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

// isPlainName reports whether a name from the tree can go into a command unquoted.
func isPlainName(name string) bool {
	return shell.IsProgramName(name) && !strings.ContainsAny(name, `\/`) && name[0] != '-'
}

func detectGo(f folder) offer {
	o := detectGoWorkspace(f)
	if file := f.find("go.mod"); file != "" && o.test == "" {
		o = offer{toolchain: versioned("Go", Directive(f.p, file, "go")), install: "go mod download",
			test: "go test ./...", check: "go vet ./..."}
	}
	if o.test == "" {
		return o
	}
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

func detectRust(f folder) offer {
	file := f.find(CargoFile)
	if file == "" {
		return offer{}
	}
	crate := Crate{File: file, Data: Load(f.p, file)}
	scope := when(crate.Get("workspace").Exists(), " --workspace")
	version := cmp.Or(crate.Get("package", "rust-version").Text(),
		crate.Get("workspace", "package", "rust-version").Text())
	programs := slices.Compact(crate.Targets(f.p, "bin"))
	return offer{toolchain: versioned("Rust", version), install: "cargo fetch", test: "cargo test" + scope,
		check: "cargo clippy" + scope, run: when(len(programs) == 1, "cargo run"), hasTests: hasUnitTests(f)}
}

// hasUnitTests looks for Rust's tests, which sit in the source files. A crate
// with tests has them in one of its first few files.
func hasUnitTests(f folder) bool {
	const maxFiles = 20
	tree, _ := f.p.Tree()
	files := tree.Under(path.Join(f.dir, "src"))
	return slices.ContainsFunc(files[:min(len(files), maxFiles)], func(file git.ListedFile) bool {
		return strings.Contains(Text(f.p, file.Path), "test]")
	})
}

func detectCMake(f folder) offer {
	file := f.find("CMakeLists.txt")
	if file == "" {
		return offer{}
	}
	text := Text(f.p, file)
	hasTests := strings.Contains(text, "enable_testing") || strings.Contains(text, "include(CTest)")
	return offer{toolchain: "CMake", hasTests: hasTests,
		test: when(hasTests, "cmake -B build && cmake --build build && ctest --test-dir build")}
}

// detectDart also keeps a Flutter app's android/ folder from passing for a project.
func detectDart(f folder) offer {
	if f.find("pubspec.yaml") == "" {
		return offer{}
	}
	name := cmp.Or(when(f.load("pubspec.yaml").Get("dependencies", "flutter").Exists(), "Flutter"), "Dart")
	tool := strings.ToLower(name)
	return offer{toolchain: name, install: tool + " pub get", check: tool + " analyze",
		test: when(hasTestFile(f.p, f.dir, ".dart"), tool+" test")}
}

func detectRuby(f folder) offer {
	rakefile := f.find(RakefileNames()...)
	if f.find("Gemfile") == "" && rakefile == "" {
		return offer{}
	}
	runner := when(f.find("Gemfile") != "", "bundle exec ")
	var o offer
	if rakefile != "" {
		o = byConvention(runner+"rake ", Rake(f.p, rakefile).Has)
	}
	isRails := f.find("bin/rails") != ""
	o.toolchain, o.install = "Ruby", when(runner != "", "bundle install")
	o.test = cmp.Or(o.test, when(f.find(".rspec", "spec/spec_helper.rb") != "", runner+"rspec"),
		when(isRails && hasTestFile(f.p, f.dir, ".rb"), "bin/rails test"))
	o.check = cmp.Or(o.check, when(f.find(".rubocop.yml") != "", runner+"rubocop"))
	o.run = cmp.Or(o.run, when(isRails && f.find("config.ru") != "", "bin/rails server"))
	return o
}

func detectPHP(f folder) offer {
	file := f.find("composer.json")
	if file == "" {
		return offer{}
	}
	o := byConvention("composer run ", Table(f.p, file, "scripts").Has)
	o.toolchain, o.install = versioned("PHP", Load(f.p, file).Get("require", "php").Text()), "composer install"
	hasPHPUnit := f.find("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml") != ""
	o.test = cmp.Or(o.test, when(hasPHPUnit, "vendor/bin/phpunit"))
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
	// A solution comes before a project. Of Shop.sln and Shop.Benchmarks.sln, the shorter is the whole.
	files := slices.Concat(f.children("*.sln"), f.children("*.slnx"))
	slices.SortStableFunc(files, func(a, b string) int { return len(a) - len(b) })
	projects := slices.Concat(f.children("*.csproj"), f.children("*.fsproj"))
	slices.SortStableFunc(projects, func(a, b string) int { return len(a) - len(b) })
	files = append(files, projects...)
	if len(files) == 0 || len(files) > 1 && !isPlainName(files[0]) {
		return offer{}
	}
	which := when(len(files) > 1, " "+files[0]) // dotnet refuses to choose
	return offer{toolchain: ".NET", install: "dotnet restore" + which, check: "dotnet build" + which,
		test: when(hasTestFile(f.p, f.dir, ".cs .fs"), "dotnet test"+which)}
}
