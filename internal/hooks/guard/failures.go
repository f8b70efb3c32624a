package guard

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/git"
)

// A few recent failures are enough to act on, and old ones must not need clearing.
const (
	maxFailures   = 5
	failureExpiry = 7 * 24 * time.Hour
)

// Failure is a fault of a hook's own, after which the agent was let go on.
type Failure struct {
	Message string
	Last    time.Time
	Count   int
}

func failuresFile(repo *git.Repo) string { return filepath.Join(Dir(repo), "failures.json") }

// RecordFailure keeps a failure for `hooks status`.
func RecordFailure(repo *git.Repo, failure error, now time.Time) error {
	message := display.Shorten(failure.Error(), 500)
	return update(failuresFile(repo), func(all *[]Failure) {
		count := 1
		if i := slices.IndexFunc(*all, func(f Failure) bool { return f.Message == message }); i >= 0 {
			count += (*all)[i].Count
			*all = slices.Delete(*all, i, i+1)
		}
		*all = last(append(*all, Failure{message, now, count}), maxFailures)
	})
}

// Failures lists the last week's failures, oldest first.
func Failures(repo *git.Repo, now time.Time) []Failure {
	var all []Failure
	if data, err := os.ReadFile(failuresFile(repo)); err != nil || json.Unmarshal(data, &all) != nil {
		return nil
	}
	return slices.DeleteFunc(all, func(f Failure) bool { return now.Sub(f.Last) > failureExpiry })
}
