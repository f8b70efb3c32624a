// Package history answers what only git knows: where the base is, which card is
// this branch's, and what changed since that card.
//
// A card is true of the work that its fingerprint records. Whatever differs from
// that now is explained by the commit that brought it. Take this branch:
//
//	main    A --------- B
//	         \           \
//	topic     C --- D --- M      C holds the card, D edits x.go, M merges main
//
// The base is B. The card's last real update is C, which covers C and A. D is work
// that nothing covers, so the card is stale, and x.go is drift. The files that B
// changed are incoming: the card still holds for them, but no test has seen them.
// Had C itself held an edit that the card did not record, that edit would be
// unrecorded work: the card is as new as it, but the card's tests never ran on it.
//
// Open lists the commits once and finds the base; package seal builds on that too.
// FindCard and Locate place the branch. CheckCard judges the commits, for lint, and
// SinceCard makes the same judgement of the working tree.
//
// To follow a verdict of "stale", read updates.go for which commits really updated the
// card, work.go for the work that they do not cover, and check.go, which joins the two.
// causes.go says why each other file differs from the card's fingerprint.
package history

import (
	"cmp"
	"errors"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/project"
)

// History is the commits of one pack, and where HEAD stands among them. It never changes once it is open.
type History struct {
	*Graph
	Project *project.Project // only for its git, its paths and its config: it may lack the caller's buffers
	Head    *Commit
	Reached CommitSet // HEAD and its ancestors
	Base    *Base
	// Settings are the base's off the default branch, so that a pull request cannot loosen its own check.
	Settings *config.Config
	// Horizon is the commit that stands for all before the pack. It is empty if the graph is whole.
	Horizon string
	// ShallowHelp says how to deepen the clone, here or in the CI file.
	ShallowHelp string

	request request
	watched watchList
	links   map[string]string // the text of each watched symlink, by blob
}

// request is what a History was opened with.
type request struct {
	base string
	// formerCards are paths, joined by NUL, that the card has had and that no config names.
	formerCards string
}

// Open reads the history against a base, which is usually "" for the default. It
// does so once for a project. Its error may be one for which IsUnreadable holds.
func Open(p *project.Project, base string) (*History, error) { return open(p, request{base: base}) }

func open(p *project.Project, want request) (*History, error) {
	if p.Git == nil {
		return nil, ErrNoRepository
	}
	return project.MemoSaved(p, want, func() (*History, error) {
		choice := chooseBase(p, want.base)
		h := &History{Project: p, request: want, ShallowHelp: choice.shallowHelp(), links: map[string]string{}}
		r := h.Reader()
		err := r.list(choice)
		if err == nil {
			h.Base, err = r.findBase(choice)
		}
		if err = cmp.Or(r.Close(), explainPartialClone(err)); err != nil {
			return nil, err
		}
		h.Settings = h.baseSettings()
		return h, nil
	})
}

// objectReader opens a Reader that lists no commits, and so answers only for objects.
func objectReader(p *project.Project) *Reader { return (&History{Project: p}).Reader() }

// Settings returns History.Settings, or the project's own if there is no history.
func Settings(p *project.Project, base string) *config.Config {
	if p.Git == nil || chooseBase(p, base).isPlainlyDefault() || NeverHadPack(p, base) {
		return p.Config
	}
	h, err := Open(p, base)
	if err == nil {
		return h.Settings
	}
	if _, lacksBase := errors.AsType[*Unavailable](err); lacksBase {
		return config.Default() // the branch's own config could switch off the finding that says so
	}
	return p.Config
}

func (h *History) baseSettings() *config.Config {
	own, base, defaults := h.Project.Config, h.Base.MergeBase, config.Default()
	holds := func(name string) bool { return h.BlobAt(base, h.Project.FromPack(name)) != "" }
	switch {
	case h.Base.OnDefault:
		return own
	case base.settings != nil:
		return base.settings
	case !holds(defaults.State.Path) && !holds(defaults.Decisions.Path): // this branch adopts the pack
		return own
	}
	// This branch adds the first config. It may say where the files are, and forgive
	// the base's past, which leaves all that the base now holds sealed.
	defaults.State.Path, defaults.Decisions = own.State.Path, own.Decisions
	return defaults
}

type neverHadPackKey string

// NeverHadPack reports whether there is no card, log or config, here or on the base.
// It lists no commits, and on the default branch it starts no process.
func NeverHadPack(p *project.Project, base string) bool {
	names := []string{p.StatePath(), p.DecisionsPath(), p.ConfigPath()}
	for _, name := range names {
		if _, err := p.Read(name); !project.IsAbsent(err) {
			return false
		}
	}
	if p.Git == nil || chooseBase(p, base).isPlainlyDefault() {
		return true
	}
	never, _ := project.MemoSaved(p, neverHadPackKey(base), func() (bool, error) {
		r := objectReader(p)
		found := false
		for _, tip := range r.possibleTips(chooseBase(p, base)) {
			for _, name := range names {
				found = found || r.Object(tip+":"+name).ID != ""
			}
		}
		return r.Close() == nil && !found, nil
	})
	return never
}
