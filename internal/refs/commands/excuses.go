package commands

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/refs/paths"
	"github.com/agentpack/agentpack/internal/refs/prose"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// weigh decides whether a call that resolves nowhere is a fault of the document.
func (c *checker) weigh(s snippet, d deadCall) (Problem, bool) {
	call, shown := s.Calls[d.index], d.likeliest()
	declared := c.isDeclared(call.Range)
	if c.isExcused(s, d) {
		return Problem{}, false
	}
	problem := c.problem(s, d)
	// Outside Commands, a missing path is as doubtful as it is in any other text.
	isAside := shown.path != "" && !c.isIn(pack.Commands, call.Range)
	mayBeExample := shown.mild || call.ChangesDir() || isAside
	problem.Mild = (mayBeExample || shown.doubtful && !d.moved || shown.isStray()) && !declared
	isArgument := shown.word.Range != call.Unwrapped().Words[0].Range
	isAnyPath := isArgument && (shown.mayBeReaders || shown.path != "" && slices.ContainsFunc(call.Args(), isStandIn))
	needsProof := problem.Mild && shown.gap != "" && !shown.isPlain && strings.Contains(shown.word.Text, "/")
	if (isAnyPath || needsProof) && !declared && problem.Replacement == "" {
		return Problem{}, false // if it was ever here, path-missing shows that from history
	}
	if placeIsCertain := d.moved && (shown.path == "" || shown.doubtful && len(d.faults) == 1); placeIsCertain {
		return problem, true
	}
	possible, sure := c.otherPlaces(call, shown)
	saysRoot := slices.Contains(prose.Folders(c.doc, call.Range), prose.Root)
	// A path often leaves out the folder that the text has in mind.
	isShortForm := len(sure) > 0 && !saysRoot && shown.path != "" && !call.ChangesDir()
	mayMeanOne := len(possible) > 0 &&
		(shown.doubtful || c.isAboutItsParts(shown, possible) || !saysRoot && c.namesOneOf(possible, call))
	// A name that several packages define is meant for each of them, unless it is
	// one that a root usually has too, and is listed as a command.
	isListed := c.isIn(pack.Commands, call.Range) || blockOf(c.doc, call.Range).Kind != markdown.Paragraph
	isForEach := len(sure) > 1 && shown.path == "" && (!isListed || !isUsualScriptName(shown.word.Text))
	// A sentence that recalls a command leaves out the folder, which the text gave earlier.
	isRecalled := !isListed && !saysRoot && c.namesAbove(sure, call)
	// A package's own file also tells how to use it, in a project like one of the samples.
	isSample := func(dir string) bool { return project.IsInFolder(dir+"/file", project.Samples) }
	isForUsers := c.homes[0] != c.p.PackDir && slices.ContainsFunc(sure, isSample)
	if !declared && (isRecalled || isShortForm || mayMeanOne || isForEach || isForUsers) {
		return Problem{}, false
	}
	if len(sure) == 0 {
		return problem, true
	}
	nearest := slices.MinFunc(sure, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	problem.Help = fmt.Sprintf("it works in %s: say so, or `cd` there first", describeDir(nearest))
	problem.Replacement, problem.Mild = "", !declared
	return problem, true
}

// isExcused reports whether the document does not really tell anyone to run the call here.
func (c *checker) isExcused(s snippet, d deadCall) bool {
	call, shown := s.Calls[d.index], d.likeliest()
	declared := c.isDeclared(call.Range)
	words := s.Range // a sentence speaks of a whole code span, and a fence of each line
	if blockOf(c.doc, words).Kind == markdown.Code {
		words = call.Range
	}
	hasInnocentReading := shown.doubtful && !declared && !c.entersMissingProject(s, d) && !c.lacksItsManifest(call, d)
	// A call that lacks only a stand-in in one of its folders works there, whatever the others lack.
	isPlaceholder := slices.ContainsFunc(d.faults, func(f *fault) bool {
		return prose.IsStandIn(path.Clean(f.word.Text)) && (!declared || f.path != "")
	})
	switch {
	case hasInnocentReading, isPlaceholder, !c.isDeclared(s.Range) && c.isAnotherProjects(s, shown),
		isMadeEarlier(s.callsBefore(d.index), shown),
		c.doc.InGenerated(call.Range.Start) && !declared,
		call.ChangesDir() && c.startsWithCloneName(shown), !call.ChangesDir() && call.ReadsAsProse():
		return true
	}
	return prose.StanceOf(c.doc, words) != prose.Asserted
}

// isStandIn spots an argument such as TestFoo. In its call, any path would do.
func isStandIn(arg string) bool {
	return !strings.ContainsAny(arg, "*.") && prose.IsStandIn(strings.Trim(arg, "^$"))
}

// isAnotherProjects spots a command in a paragraph about "the code-app repo". If no part
// of its path is here, it is enough that its section has spoken of such a repository.
func (c *checker) isAnotherProjects(s snippet, missing *fault) bool {
	block := blockOf(c.doc, s.Range)
	context := block.Range
	if missing.isStray() && block.Heading != markdown.None {
		context.Start = c.doc.Headings[block.Heading].Range.Start
	} else if block.Kind == markdown.Code {
		return false
	}
	text := c.doc.Text[max(context.Start, s.Range.Start-maxContext):min(context.End, s.Range.End+maxContext)]
	words := strings.Fields(strings.NewReplacer("仓库", " repo ", "`", "", "*", "").Replace(strings.ToLower(text)))
	for i, word := range words[min(1, len(words)):] {
		isNamed := strings.ContainsAny(strings.Trim(words[i], "-"), "-_/") && !c.isProjectName(path.Base(words[i]))
		isOther := inList("another other separate sibling upstream downstream", words[i]) ||
			strings.HasSuffix(words[i], "另一个")
		if inList("repo repository", strings.TrimRight(word, ".,:;)")) && (isNamed || isOther) {
			return true
		}
	}
	return false
}

// entersMissingProject spots `cd dashboard && npm run build`, where nothing
// suggests that dashboard is the clone's own folder.
func (c *checker) entersMissingProject(s snippet, d deadCall) bool {
	cd, next := s.Calls[d.index], d.index+1
	if !cd.ChangesDir() || next == len(s.Calls) {
		return false
	}
	runsToolThere := s.Calls[next].LastCd == d.index && resolverFor(s.Calls[next].Program()) != nil
	isGit := func(call shell.Call) bool { return call.Program() == "git" }
	mayBeCloned := slices.ContainsFunc(s.callsBefore(d.index), isGit)
	if !runsToolThere || mayBeCloned || c.isProjectName(path.Clean(d.likeliest().word.Text)) {
		return false
	}
	return s.Calls[next].Statement == cd.Statement || len(c.failsEverywhere(s.Calls[next], c.starts)) > 0
}

// lacksItsManifest spots a tool with nothing to read, where the document does
// say that it is run here: after a cd, or among the root file's own commands.
func (c *checker) lacksItsManifest(call shell.Call, d deadCall) bool {
	missing := d.likeliest()
	isManifest := missing.path != "" && len(missing.manifests) > 0
	runsHere := d.moved || c.isIn(pack.Commands, call.Range) && slices.Contains(c.homes, c.p.PackDir)
	return isManifest && runsHere && missing.word.Text != "task" // many programs have that name
}

// isProjectName goes by the title and the manifests. The folder's own name would differ by machine.
func (c *checker) isProjectName(name string) bool {
	root := folder{p: c.p, dir: c.p.PackDir}
	names := []string{"project repo repository root", root.load(toolchain.PackageFile).Get("name").Text(),
		root.load("pyproject.toml").Get("project", "name").Text(),
		root.load(toolchain.CargoFile).Get("package", "name").Text(),
		toolchain.Directive(c.p, root.find("go.mod"), "module")}
	if len(c.doc.Headings) > 0 {
		names = append(names, c.doc.Headings[0].Text)
	}
	plain := strings.NewReplacer("-", "", "_", "", " ", "")
	all := plain.Replace(strings.ToLower(strings.Join(names, "/")))
	return strings.Contains(all, plain.Replace(strings.ToLower(name)))
}

// callsBefore looks back about a screen, so that a long fence costs no more for each line.
func (s snippet) callsBefore(index int) []shell.Call { return s.Calls[max(index-40, 0):index] }

// isMadeEarlier reports whether a line above may have made the missing path, as
// mkdir, git clone, `-o` and a redirection do.
func isMadeEarlier(earlier []shell.Call, missing *fault) bool {
	if missing.path == "" {
		return false
	}
	wanted := path.Clean(missing.word.Text)
	creates := func(arg string) bool { return inList("-o new init", arg) || strings.Contains(arg, "create") }
	return slices.ContainsFunc(earlier, func(call shell.Call) bool {
		made := call.Writes
		if resolverFor(call.Program()) == nil || slices.ContainsFunc(call.Args(), creates) {
			made = slices.Concat(made, call.Words[min(1, len(call.Words)):])
		}
		return !call.ChangesDir() && slices.ContainsFunc(made, func(word Word) bool {
			name := path.Clean(strings.TrimSuffix(word.Text, ".git"))
			return strings.HasPrefix(wanted+"/", name+"/") || strings.HasPrefix(wanted+"/", path.Base(name)+"/")
		})
	})
}

// startsWithCloneName spots `cd myrepo/web`, where web is at the root.
func (c *checker) startsWithCloneName(missing *fault) bool {
	first, rest, nested := strings.Cut(path.Clean(missing.word.Text), "/")
	return nested && !inList(partNames, first) && len(paths.EndingIn(c.p, first)) == 0 &&
		slices.Contains(paths.EndingIn(c.p, rest), rest)
}
