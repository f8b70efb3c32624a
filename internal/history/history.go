// Package history answers what only git knows: whether STATE.md covers the work
// that was committed, and whether each sealed decision still stands.
//
// The committed history is read once and remembered. Holding the working tree
// against it starts no process, so an editor can do that on every keystroke.
package history

import (
	"errors"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// Why there is no history to judge. Neither is a fault.
var (
	ErrNoRepository = errors.New("not a git repository")
	ErrNoCommits    = errors.New("the repository has no commits yet")
)

// IsAbsent reports whether err means that there is no history at all.
func IsAbsent(err error) bool { return errors.Is(err, ErrNoRepository) || errors.Is(err, ErrNoCommits) }

// Unavailable is history that a verdict needs and this clone does not have.
type Unavailable struct {
	Reason, Help string
	InConfig     bool // the fault is the value of decisions.since
}

func (u *Unavailable) Error() string { return u.Reason }

// History is what the commits say of one pack.
type History struct {
	// Settings are the base's off the default branch, if it has any, so that a
	// pull request cannot loosen its own check.
	Settings *config.Config

	card *cardHistory
	log  *logHistory
}

// request keys the memo. A command that needs one file's history does not pay for the other's.
type request struct {
	base      string
	card, log bool
}

// Open reads the history against a base, which is usually "" for the default.
// Its error may be an *Unavailable, or one for which IsAbsent holds.
func Open(p *project.Project, base string) (*History, error) {
	return open(p, request{base: base, card: true, log: true})
}

// Settings returns History.Settings, or the project's own if there is no history.
func Settings(p *project.Project, base string) *config.Config {
	if p.Git != nil && !baseChoiceOf(p, base).isPlainlyDefault() {
		if h, err := Open(p, base); err == nil {
			return h.Settings
		}
	}
	return p.Config
}

type baseChoiceKey string

func baseChoiceOf(p *project.Project, flag string) baseChoice {
	choice, _ := project.MemoSaved(p, baseChoiceKey(flag), func() (baseChoice, error) { return chooseBase(p, flag), nil })
	return choice
}

func open(p *project.Project, want request) (*History, error) {
	if p.Git == nil {
		return nil, ErrNoRepository
	}
	choice := baseChoiceOf(p, want.base)
	return project.MemoSaved(p, want, func() (*History, error) {
		objects, err := p.Git.OpenObjects(safefile.MaxSize)
		if err != nil {
			return nil, err
		}
		defer objects.Close()
		r := &repository{
			project: p, objects: objects,
			configs: map[string]*config.Config{}, links: map[string]string{}, cards: map[string]*cardText{},
		}
		r.tips = r.possibleTips(choice)
		if err := r.watchPresentPaths(); err != nil {
			return nil, err
		}
		h, err := r.history(choice, want)
		if r.err != nil {
			err = r.err
		}
		if isPartialClone(err) {
			err = &Unavailable{
				Reason: "this partial clone lacks earlier versions of the files",
				Help:   "fetch them with `git fetch --refetch --no-filter`; in CI, remove the checkout's `filter`",
			}
		}
		return h, err
	})
}

func isPartialClone(err error) bool {
	failure, ok := errors.AsType[*git.Error](err)
	return errors.Is(err, errNoObject) || ok && (strings.Contains(failure.Stderr, "promisor") || strings.Contains(failure.Stderr, "lazy fetching"))
}

func (r *repository) history(choice baseChoice, want request) (*History, error) {
	if err := r.list(); err != nil {
		return nil, err
	}
	base, err := r.findBase(choice)
	if err != nil {
		return nil, err
	}
	h := &History{Settings: r.project.Config}
	if settings := r.configAt(base.mergeBase); settings != nil && !base.onDefault {
		h.Settings = settings
	}
	if want.card && h.Settings.Handoff {
		updates := r.realUpdates()
		if former := r.formerCardPath(updates); former != "" {
			r.watched.add(&r.watched.cards, former)
			return r.history(choice, want)
		}
		h.card = r.readCard(base, updates, h.Settings, choice.shallowHelp())
	}
	if want.log && h.Settings.Handoff {
		h.log = r.readLog(base, h.Settings.Decisions.Since, choice.shallowHelp())
	}
	return h, nil
}

// openIfAny is for callers that can do without a history: where there is none to
// be had, it returns neither one nor an error.
func openIfAny(p *project.Project, want request) (*History, error) {
	h, err := open(p, want)
	_, unavailable := errors.AsType[*Unavailable](err)
	switch {
	case unavailable || IsAbsent(err), err == nil && !h.Settings.Handoff:
		return nil, nil
	case err != nil:
		return nil, err
	}
	return h, nil
}
