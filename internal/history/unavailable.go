package history

import (
	"errors"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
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

func (h *History) endsBefore(what string) *Unavailable {
	return &Unavailable{Reason: "this shallow clone ends before " + what, Help: h.ShallowHelp}
}

// IsUnreadable reports whether err means only that the history is absent or unavailable.
func IsUnreadable(err error) bool {
	_, unavailable := errors.AsType[*Unavailable](err)
	return unavailable || IsAbsent(err)
}

// errNoObject is how a partial clone shows, which lists commits whose files it lacks.
var errNoObject = errors.New("an object is missing")

func explainPartialClone(err error) error {
	lacksObject := errors.Is(err, errNoObject)
	if failure, ok := errors.AsType[*git.Error](err); ok {
		lacksObject = strings.Contains(failure.Stderr, "promisor") || strings.Contains(failure.Stderr, "lazy fetching")
	}
	if !lacksObject {
		return err
	}
	return &Unavailable{
		Reason: "this partial clone lacks earlier versions of the files",
		Help:   "fetch them with `git fetch --refetch --no-filter`; in CI, remove the checkout's `filter`",
	}
}
