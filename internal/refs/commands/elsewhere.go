package commands

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/refs/paths"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// A command that fails where its document stands may be meant for another folder.

// otherPlaces tries the other folders that have the same kind of manifest, or
// that hold the missing path. The command may work in each possible one, and
// each sure one spells its name out.
func (c *checker) otherPlaces(call shell.Call, missing *fault) (possible, sure []string) {
	for _, name := range missing.manifests {
		for _, file := range toolchain.Named(c.p, name) {
			spelt := missing.doubtful || strings.Contains(toolchain.Text(c.p, file), missing.word.Text)
			// JSON includes nothing, and a monorepo has hundreds of such files.
			if !spelt && path.Ext(name) == ".json" || c.judge(folder{p: c.p, dir: path.Dir(file)}, call.Words) != nil {
				continue
			}
			if possible = append(possible, path.Dir(file)); spelt {
				sure = append(sure, path.Dir(file))
			}
		}
	}
	if len(missing.manifests) == 0 && missing.path != "" {
		tail := strings.TrimPrefix(path.Join("/", missing.word.Text), "/")
		for _, name := range paths.EndingIn(c.p, tail) {
			sure = append(sure, path.Clean(strings.TrimSuffix(name, tail)))
		}
		possible = sure
	}
	return possible, sure
}

// maxContext is about a screen of text: a folder named further up is not the subject.
const maxContext = 2000

// isAboutItsParts spots a nested file, such as apps/AGENTS.md, that speaks for the projects below it.
func (c *checker) isAboutItsParts(missing *fault, places []string) bool {
	for _, name := range missing.manifests {
		if toolchain.Find(c.p, c.homes[0], name) == "" {
			places = slices.Concat(places, toolchain.Named(c.p, name))
		}
	}
	return c.homes[0] != c.p.PackDir &&
		slices.ContainsFunc(places, func(place string) bool { return strings.HasPrefix(place, c.homes[0]+"/") })
}

// namesOneOf reports whether the command's section or headings name one of the folders.
func (c *checker) namesOneOf(places []string, call shell.Call) bool {
	heading := blockOf(c.doc, call.Range).Heading
	context := source.Range{Start: max(call.Range.Start-maxContext, 0),
		End: min(c.doc.LineAt(call.Range.End).End, call.Range.End+maxContext)}
	if heading != markdown.None {
		context.Start = max(context.Start, c.doc.Headings[heading].Range.Start)
	}
	text := c.doc.Slice(context)
	for ; heading > 0; heading = c.doc.Headings[heading].Parent {
		text += " " + c.doc.Headings[heading].Text
	}
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	})
	return slices.ContainsFunc(places, func(place string) bool {
		return slices.Contains(words, strings.ToLower(path.Base(place)))
	})
}

// namesAbove reports whether a command is inside a sentence, and the text before it has one of the folders as a path.
func (c *checker) namesAbove(places []string, call shell.Call) bool {
	const reach = 64 << 10 // twice what Codex reads; it keeps a huge file from costing quadratic time
	above := c.doc.Text[max(call.Range.Start-reach, 0):call.Range.Start]
	lead := c.doc.Text[blockOf(c.doc, call.Range).Range.Start:call.Range.Start]
	return strings.ContainsFunc(lead, unicode.IsLetter) &&
		slices.ContainsFunc(places, func(place string) bool {
			return strings.Contains(above, place+"/") || strings.Contains(above, "cd "+place)
		})
}
