package paths

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/project"
)

// crowded is how many paths with one stem are worth grouping before a search. A
// monorepo has thousands called index.
const crowded = 32

// index finds files and folders by how their paths end.
type index struct {
	byStem map[string][]string
	crowds sync.Map // stem to byFolder
}

type indexKey struct{}

// EndingIn lists the files and folders whose last names are those of tail.
func EndingIn(p *project.Project, tail string) []string {
	return slices.Collect(indexOf(p).endingIn(tail))
}

func indexOf(p *project.Project) *index {
	built, _ := project.MemoSaved(p, indexKey{}, func() (*index, error) {
		tree, err := p.Tree() // a failure leaves it empty, and lint reports that once
		return newIndex(tree), err
	})
	return built
}

func newIndex(tree *project.Tree) *index {
	x := &index{byStem: make(map[string][]string, len(tree.Files)/2)}
	for _, file := range tree.Files {
		x.add(file.Path)
	}
	for _, folder := range tree.Folders()[1:] { // the first is the root
		x.add(folder)
	}
	return x
}

func (x *index) add(name string) {
	key := stem(name)
	x.byStem[key] = append(x.byStem[key], name)
}

// stem is a path's last name, in lower case and up to its first inner dot.
func stem(name string) string {
	name = name[strings.LastIndexByte(name, '/')+1:]
	if dot := strings.IndexByte(name[min(1, len(name)):], '.'); dot >= 0 {
		name = name[:dot+1]
	}
	return strings.ToLower(name)
}

// matching yields the paths that accept takes, of those that have the stem of
// tail and pass through its last folder.
func (x *index) matching(tail string, accept func(listed string) bool) iter.Seq[string] {
	candidates := x.byStem[stem(tail)]
	if folder := path.Base(path.Dir(tail)); len(candidates) > crowded && folder != "." && folder != ".." {
		candidates = x.byFolder(stem(tail))[strings.ToLower(folder)]
	}
	return func(yield func(string) bool) {
		for _, listed := range candidates {
			if accept(listed) && !yield(listed) {
				return
			}
		}
	}
}

// byFolder groups the paths of one stem by the name of each folder above them.
func (x *index) byFolder(key string) map[string][]string {
	if known, ok := x.crowds.Load(key); ok {
		return known.(map[string][]string)
	}
	groups := map[string][]string{}
	for _, listed := range x.byStem[key] {
		for folder := range strings.SplitSeq(strings.ToLower(path.Dir(listed)), "/") {
			if group := groups[folder]; len(group) == 0 || group[len(group)-1] != listed {
				groups[folder] = append(group, listed)
			}
		}
	}
	x.crowds.Store(key, groups)
	return groups
}

// endingIn yields the paths whose last names are those of tail.
func (x *index) endingIn(tail string) iter.Seq[string] {
	return x.matching(tail, func(listed string) bool { return endsIn(listed, tail) })
}

func endsIn(name, tail string) bool {
	rest, ok := strings.CutSuffix(name, tail)
	return ok && (rest == "" || rest[len(rest)-1] == '/')
}

// inOtherCase returns the one path that differs from name only in letter case.
func (x *index) inOtherCase(name string) string {
	return sole(x.matching(name, func(listed string) bool { return listed != name && strings.EqualFold(listed, name) }))
}

// sole returns the only path of a sequence, or "" if it has none or several.
func sole(paths iter.Seq[string]) string {
	found := ""
	for name := range paths {
		if found != "" {
			return ""
		}
		found = name
	}
	return found
}
