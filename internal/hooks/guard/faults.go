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
	maxFaults   = 5
	faultExpiry = 7 * 24 * time.Hour
)

// Fault is an error of a hook's own, after which the agent was let go on.
type Fault struct {
	Message string
	Last    time.Time
	Count   int
}

func faultsFile(repo *git.Repo) string { return filepath.Join(Dir(repo), "failures.json") }

// RecordFault keeps a failure for `hooks status`.
func RecordFault(repo *git.Repo, failure error, now time.Time) error {
	message := display.Shorten(failure.Error(), 500)
	return update(faultsFile(repo), func(all *[]Fault) {
		count := 1
		if i := slices.IndexFunc(*all, func(f Fault) bool { return f.Message == message }); i >= 0 {
			count += (*all)[i].Count
			*all = slices.Delete(*all, i, i+1)
		}
		*all = last(append(*all, Fault{message, now, count}), maxFaults)
	})
}

// Faults lists the last week's failures, oldest first.
func Faults(repo *git.Repo, now time.Time) []Fault {
	var all []Fault
	if data, err := os.ReadFile(faultsFile(repo)); err != nil || json.Unmarshal(data, &all) != nil {
		return nil
	}
	return slices.DeleteFunc(all, func(f Fault) bool { return now.Sub(f.Last) > faultExpiry })
}
