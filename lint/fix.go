package lint

import (
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/source"
)

// maxRounds ends fixes that undo or feed each other. Honest ones need a second
// round only where they touch, or where one uncovers another.
const maxRounds = 10

// Change is what the safe fixes, or init, make of one file.
type Change struct {
	Path     string // the real project path, past any symlink
	Old, New string
	Created  bool
	Titles   []string // of the fixes, in the order that they were made
}

// Apply writes the change, unless the file has changed since it was read.
func (c Change) Apply(p *project.Project) error {
	return safefile.Replace(p.Root, c.Path, c.Old, c.New)
}

// Fixes works out every safe fix in memory and returns the files that would
// change, sorted by path. It writes nothing and runs no test.
func Fixes(p *project.Project, rules []*Rule, options Options) ([]Change, error) {
	options.RunOutput = nil
	changes := map[string]Change{}
	view, texts := p, p.Buffers()
	for range maxRounds {
		result, err := Run(view, rules, options)
		if err != nil {
			return nil, err
		}
		round := compatibleFixes(result.Findings)
		// A rule that failed may be the one that would have held a fix back.
		if len(round) == 0 || len(result.Failures) > 0 {
			break
		}
		for name, fixes := range round {
			change, seen := changes[name]
			if !seen {
				_, err := p.Read(name)
				change = Change{Path: name, Old: fixes[0].File.Text, Created: err != nil}
			}
			var edits []source.Edit
			for _, fix := range fixes {
				edits, change.Titles = append(edits, fix.Edits...), append(change.Titles, fix.Title)
			}
			change.New = source.Apply(fixes[0].File.Text, edits)
			changes[name], texts[name] = change, change.New
		}
		view = p.WithBuffers(maps.Clone(texts))
	}
	var sorted []Change
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if change := changes[name]; change.New != change.Old {
			sorted = append(sorted, change)
		}
	}
	return sorted, nil
}

// Fixable counts the findings that have a safe fix.
func (r *Result) Fixable() (count int) {
	for _, d := range r.Findings {
		if _, ok := d.SafeFix(); ok {
			count++
		}
	}
	return count
}

// holdBackFixes leaves to a person every fix to a file that a guarded rule
// reports on: any edit to a stale card would pass for an update of it.
func (r *Result) holdBackFixes(rules []*Rule) {
	guarded, held := GuardedNames(rules), map[string]bool{}
	for _, d := range r.Findings {
		held[d.File.Path] = held[d.File.Path] || slices.Contains(guarded, d.Rule)
	}
	for i := range r.Findings {
		fixes := slices.Clone(r.Findings[i].Fixes) // a rule may have remembered them
		for j := range fixes {
			fixes[j].Safe = fixes[j].Safe && !held[fixes[j].File.Path]
		}
		r.Findings[i].Fixes = fixes
	}
}

// dropFixesOfGeneratedText spares what another tool would write over.
func (r *Result) dropFixesOfGeneratedText(docs []*Document) {
	for i := range r.Findings {
		r.Findings[i].Fixes = slices.DeleteFunc(r.Findings[i].Fixes, func(fix Fix) bool {
			at := slices.IndexFunc(docs, func(doc *Document) bool { return doc.Path == fix.File.Path })
			return at >= 0 && slices.ContainsFunc(fix.Edits, func(edit source.Edit) bool {
				block, found := docs[at].GeneratedAt(edit.Start)
				return found && edit.End > block.Start
			})
		})
	}
}

// GuardedNames lists the rules that nothing may silence.
func GuardedNames(rules []*Rule) []string {
	return Names(slices.DeleteFunc(slices.Clone(rules), func(rule *Rule) bool { return !rule.Guarded }))
}

// compatibleFixes picks, for each file, safe fixes that can be made at once. The
// others wait for the next round, in which their rules see the new text.
func compatibleFixes(findings []Diagnostic) map[string][]Fix {
	picked := map[string][]Fix{}
	for _, d := range findings {
		fix, ok := d.SafeFix()
		if ok && !slices.ContainsFunc(picked[fix.File.Path], fix.conflictsWith) {
			picked[fix.File.Path] = append(picked[fix.File.Path], fix)
		}
	}
	return picked
}

// conflictsWith counts edits that only touch, since two insertions at one place
// may well add the same thing.
func (f Fix) conflictsWith(other Fix) bool {
	for _, a := range f.Edits {
		for _, b := range other.Edits {
			if a.Start <= b.End && b.Start <= a.End {
				return true
			}
		}
	}
	return false
}
