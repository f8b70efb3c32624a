package guard

import (
	"hash/fnv"
	"slices"
	"time"
)

// session is what is remembered from one event to the next. It holds counts,
// times and hashes, and never a command, a path or any output.
type session struct {
	Turn           turn
	Prompts, Calls int

	BriefDue, ReminderDue bool
	Compaction            int64 // the last Event.Compaction that was not 0
	// QuotaLow and ContextLow mean that the agent has been told so.
	QuotaLow, ContextLow bool

	Tree     hash          // as last seen; zero before the first look
	LookedAt moment        // when that was
	Seen     recent        // trees, edits and commits; meeting one again is no progress
	Passing  recent        // commands whose last run showed a pass
	HeldBack map[hash]bool // files and commands that go through from now on

	TurnStart turnStart
}

// turn is what a person's prompt resets.
type turn struct {
	Began, Progressed moment
	Running           bool // from the prompt until the agent stops by itself
	// CallsBegun and CallsEnded differ: some calls never end, and an agent's user
	// may have approved only one of the two hooks.
	CallsBegun, CallsEnded int

	IdleSteps int
	Read      recent // calls that only read

	Steps   []step
	Denied  []hash // calls that are in a loop
	Pending attempt
}

// moment is a time in Unix microseconds, which is shorter and quicker to store.
type moment int64

func momentOf(t time.Time) moment { return moment(t.UnixMicro()) }

func (m moment) time() time.Time { return time.UnixMicro(int64(m)) }

func (m moment) since(earlier moment) time.Duration {
	return time.Duration(m-earlier) * time.Microsecond
}

type hash uint64

func hashOf(parts ...string) hash {
	sum := fnv.New64a()
	for _, part := range parts {
		_, _ = sum.Write(append([]byte(part), 0)) // a hash never fails
	}
	return hash(sum.Sum64())
}

// maxRecent keeps the file that every tool call rewrites at a few kilobytes.
const maxRecent = 64

// recent is a set that forgets its oldest members.
type recent []hash

// add reports whether h is new.
func (r *recent) add(h hash) bool {
	if slices.Contains(*r, h) {
		return false
	}
	*r = last(append(*r, h), maxRecent)
	return true
}

func (r *recent) remove(h hash) {
	*r = slices.DeleteFunc(*r, func(other hash) bool { return other == h })
}

// firstTime reports whether the session has not yet been held back for this, and notes that now it is.
func (s *session) firstTime(what string) bool {
	if s.HeldBack == nil {
		s.HeldBack = map[hash]bool{}
	}
	before := len(s.HeldBack)
	s.HeldBack[hashOf(what)] = true
	return len(s.HeldBack) > before
}

func last[T any](all []T, n int) []T { return all[max(len(all)-n, 0):] }
