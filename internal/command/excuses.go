package command

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/command/manifest"
	"github.com/agentpack/agentpack/internal/handoff"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/mention"
	"github.com/agentpack/agentpack/internal/pathref"
	"github.com/agentpack/agentpack/internal/source"
)

// weigh decides whether a call that resolves nowhere is a fault of the document.
func (c *checker) weigh(s snippet, d deadCall) (Problem, bool) {
	call, shown := s.calls[d.index], d.telling()
	declared := c.isDeclared(call.Range)
	switch {
	case shown.doubtful && !declared,
		!call.changesDir() && readsAsProse(call.Unwrapped(), c.doc.Text),
		mention.IsStandIn(shown.word.Text) && (!declared || shown.path != ""),
		isMadeEarlier(s.calls[:d.index], shown),
		!c.isAsserted(s, call):
		return Problem{}, false
	}
	problem := d.problem(c.doc.File, s)
	places := c.placesWhereItWorks(call, shown)
	if len(places) == 0 || d.moved && shown.path == "" {
		problem.Mild = shown.oneTest && !declared
		return problem, !call.changesDir() || !c.startsWithCloneName(shown)
	}
	saysRoot := slices.Contains(mention.Folders(c.doc, call.Range), mention.Root)
	isShortForm := shown.path != "" && !call.changesDir() && !saysRoot
	if !declared && (isShortForm || slices.ContainsFunc(places, func(place string) bool { return c.mayMean(s, call, place, saysRoot) })) {
		return Problem{}, false
	}
	nearest := slices.MinFunc(places, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	problem.Help, problem.Replacement = fmt.Sprintf("it works in %s: say so, or `cd` there first", describeDir(nearest)), ""
	part, _ := c.outline.At(call.Range.Start)
	problem.Mild = !declared && !saysRoot && (part.Section != handoff.Commands || !part.Exact)
	return problem, true
}

func (c *checker) isAsserted(s snippet, call Call) bool {
	r := call.Range
	if c.doc.Blocks[c.doc.BlockAt(r.Start)].Kind != markdown.Code {
		r = s.Range
	}
	stance := mention.StanceOf(c.doc, r)
	// An example of a command is still meant to work, unless its path is made up.
	return stance == mention.Asserted || stance == mention.Example && c.isDeclared(r)
}

// isMadeEarlier reports whether a line above may have made the missing path, as
// mkdir, git clone, `-o` and a redirection do.
func isMadeEarlier(earlier []Call, missing *fault) bool {
	if missing.path == "" {
		return false
	}
	wanted := path.Clean(missing.word.Text)
	return slices.ContainsFunc(earlier, func(call Call) bool {
		made := call.Writes
		if resolverFor(call.program()) == nil || slices.ContainsFunc(call.Args(), func(arg string) bool {
			return inList("-o new init", arg) || strings.Contains(arg, "create")
		}) {
			made = slices.Concat(made, call.Words[min(1, len(call.Words)):])
		}
		return !call.changesDir() && slices.ContainsFunc(made, func(word Word) bool {
			name := path.Clean(strings.TrimSuffix(word.Text, ".git"))
			return strings.HasPrefix(wanted+"/", name+"/") || strings.HasPrefix(wanted+"/", path.Base(name)+"/")
		})
	})
}

// startsWithCloneName spots `cd myrepo/web`, where web is at the root.
func (c *checker) startsWithCloneName(missing *fault) bool {
	first, rest, nested := strings.Cut(path.Clean(missing.word.Text), "/")
	return nested && !inList(partNames, first) && len(pathref.EndingIn(c.p, first)) == 0 && slices.Contains(pathref.EndingIn(c.p, rest), rest)
}

// placesWhereItWorks tries the other folders that have the same kind of
// manifest, or that hold the missing path.
func (c *checker) placesWhereItWorks(call Call, missing *fault) (places []string) {
	for _, name := range missing.manifests {
		for _, file := range manifest.Named(c.p, name) {
			if manifest.Text(c.p, file) != "" && c.judge(folder{c.p, path.Dir(file)}, call.Words) == nil {
				places = appendNew(places, path.Dir(file))
			}
		}
	}
	if len(missing.manifests) == 0 && missing.path != "" {
		tail := strings.TrimLeft(path.Clean(missing.word.Text), "./")
		for _, name := range pathref.EndingIn(c.p, tail) {
			places = appendNew(places, path.Clean(strings.TrimSuffix(name, tail)))
		}
	}
	return places
}

// mayMean reports whether the document could be speaking of a folder without
// saying "run this there": it is about the folders below it, its section names
// the folder, or the command is only mentioned in a sentence.
func (c *checker) mayMean(s snippet, call Call, place string, saysRoot bool) bool {
	if slices.ContainsFunc(c.homes, func(home string) bool { return home != c.p.PackDir && strings.HasPrefix(place, home+"/") }) {
		return true
	}
	if saysRoot {
		return false
	}
	block := c.doc.Blocks[c.doc.BlockAt(call.Range.Start)]
	context := source.Range{End: c.doc.LineAt(call.Range.End).End}
	text := ""
	if block.Heading != markdown.None {
		context.Start = c.doc.Headings[block.Heading].Range.Start
	}
	for h := block.Heading; h > 0; h = c.doc.Headings[h].Parent {
		text += " " + c.doc.Headings[h].Text
	}
	context.Start = max(context.Start, context.End-maxContext)
	words := strings.FieldsFunc(strings.ToLower(text+" "+c.doc.Slice(context)), func(r rune) bool {
		return !(r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '-' || r == '_')
	})
	return s.inProse || slices.Contains(words, strings.ToLower(path.Base(place)))
}

// maxContext is about a screen of text: a folder named further up is not the subject.
const maxContext = 2000
