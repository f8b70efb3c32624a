package toolchain

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

// Detected is what a folder's own files say about working in it. Each command
// runs from that folder. A list has several only where it has several projects.
type Detected struct {
	Toolchains      []string // such as "Go 1.26" or "Node"
	PackageManagers []string // only where the language offers a choice

	Install, Test, Check, Run []string

	// HasTests is set if a file is named as tests are, or a script or a target is.
	HasTests bool
}

// maxParts keeps what init writes short: these files cost tokens on every turn.
// Test may have more, since a pass that leaves a project out is not the repository's.
const maxParts, maxTestedParts = 4, 16

// maxFolders bounds the search for parts in a repository of many folders and no manifest.
const maxFolders = 100

// offer is what one tool contributes.
type offer struct {
	toolchain, manager        string
	install, test, check, run string
	hasTests                  bool     // beyond what file names show
	members                   []string // the folders that test covers, if it is a workspace's
}

// Detect finds the commands that the repository defines for dir, a project
// path. If dir has no test command, or only a workspace's, it looks for other
// projects up to two folders down.
func Detect(p *project.Project, dir string) Detected {
	return remember(p, memoKey{"detected", dir}, func() Detected { return detect(p, dir) })
}

func detect(p *project.Project, dir string) Detected {
	d := Detected{HasTests: hasTestFile(p, dir, sourceExtensions)}
	_, members := d.addFolder(p, dir, "")
	if len(d.Test) > 0 && len(members) == 0 {
		return d
	}
	own, parts, visited := d, 0, 0
	var descend func(at string, depth int)
	descend = func(at string, depth int) {
		tree, _ := p.Tree()
		for _, child := range tree.Children(path.Join(dir, at)) {
			name, isDir := strings.CutSuffix(child, "/")
			part := path.Join(at, name)
			quoted, err := shell.Quote(part)
			isEnough := parts == maxTestedParts || visited == maxFolders
			isTested := slices.Contains(members, path.Join(dir, part))
			if !isDir || err != nil || isEnough || isTested || isSideFolder(name) {
				continue
			}
			visited++
			if found, _ := d.addFolder(p, path.Join(dir, part), "cd "+quoted+" && "); found {
				parts++
			} else if depth < 2 {
				descend(part, depth+1)
			}
		}
	}
	descend(".", 1)
	// What the root defines covers its parts.
	d.Install, d.Check = ownOrParts(own.Install, d.Install), ownOrParts(own.Check, d.Check)
	d.Run = ownOrParts(own.Run, d.Run)
	return d
}

func isSideFolder(name string) bool {
	const names = "external example examples sample samples demo demos template templates doc docs test tests " +
		"benchmarks archive"
	return strings.ContainsAny(name[:1], "._-") || project.IsFolder(name, project.NotOwn) || shell.InList(names, name)
}

// addFolder reports whether dir holds a project, and which members its test covers.
// A task runner's command comes first, since it is the entry point that the
// maintainers chose; without one, each language adds its own.
func (d *Detected) addFolder(p *project.Project, dir, prefix string) (found bool, members []string) {
	runners, languages := runnerOffers(p, dir), languageOffers(p, dir)
	add := func(list *[]string, command func(offer) string) (covered []string) {
		offers := languages
		if i := slices.IndexFunc(runners, func(o offer) bool { return command(o) != "" }); i >= 0 {
			offers = runners[i : i+1]
		}
		for _, o := range offers {
			if command(o) != "" {
				*list, covered, found = append(*list, prefix+command(o)), append(covered, o.members...), true
			}
		}
		return covered
	}
	add(&d.Install, func(o offer) string { return o.install })
	members = add(&d.Test, func(o offer) string { return o.test })
	add(&d.Check, func(o offer) string { return o.check })
	add(&d.Run, func(o offer) string { return o.run })
	for _, o := range slices.Concat(runners, languages) {
		d.HasTests = d.HasTests || o.hasTests
		if o.toolchain != "" && !slices.Contains(d.Toolchains, o.toolchain) {
			d.Toolchains = append(d.Toolchains, o.toolchain)
		}
		if o.manager != "" && !slices.Contains(d.PackageManagers, o.manager) {
			d.PackageManagers = append(d.PackageManagers, o.manager)
		}
	}
	return found, members
}

func runnerOffers(p *project.Project, dir string) (offers []offer) {
	if file := Find(p, dir, JustfileNames()...); file != "" {
		justfile := Just(p, file)
		offers = append(offers, byConvention("just ", func(name string) bool { return justfile.Plain[name] }))
	}
	if file := Find(p, dir, TaskfileNames()...); file != "" {
		offers = append(offers, byConvention("task ", Task(p, file).Has))
	}
	if dir == "." || Find(p, dir, "mise.toml", ".mise.toml") != "" {
		offers = append(offers, byConvention("mise run ", Mise(p, dir).Has))
	}
	if file := Find(p, dir, MakefileNames()...); file != "" {
		offers = append(offers, byConvention("make ", Make(p, file, dir).Has))
	}
	return offers
}

// byConvention picks targets by their usual names. "install" is not among them:
// by long custom it installs the product, not its dependencies.
func byConvention(prefix string, has func(string) bool) offer {
	pick := func(names string) string {
		for name := range strings.FieldsSeq(names) {
			if has(name) {
				return prefix + name
			}
		}
		return ""
	}
	o := offer{
		install: pick("setup bootstrap deps install-deps install-dev"),
		test:    pick("test tests test:unit test-unit unit-test unittest spec"),
		check:   pick("check verify ci validate lint typecheck"),
		run:     pick("dev start run serve"),
	}
	o.hasTests = o.test != ""
	return o
}

// folder is a place that may hold a project.
type folder struct {
	p   *project.Project
	dir string
}

func (f folder) find(names ...string) string { return Find(f.p, f.dir, names...) }

func (f folder) load(name string) Data { return Load(f.p, f.find(name)) }

func (f folder) children(pattern string) []string { return Children(f.p, f.dir, pattern) }

// when gives the text if the condition holds, and otherwise "".
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func ownOrParts(own, parts []string) []string {
	if len(own) > 0 {
		return own
	}
	return parts[:min(len(parts), maxParts)]
}
