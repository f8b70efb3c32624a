package guard

import (
	"fmt"
	"slices"
	"time"
)

// How many identical calls with identical results make a loop. A success gets one
// more than a failure, because checking twice is ordinary care.
const (
	maxFailed      = 3
	maxRepeated    = 4
	maxAlternating = 6
)

// pollingPause is longer than a model takes to repeat itself. An agent that waits
// this long is waiting for something outside the tree to change.
const pollingPause = 30 * time.Second

// rememberedSteps is the default guard.max_idle_steps, which readTree counts in them.
const rememberedSteps = 40

// step is a call that has ended.
type step struct {
	Call   hash   `json:"c"`
	Result hash   `json:"r"`
	Ended  moment `json:"t"`
	Failed bool   `json:"f,omitempty"`
	Acted  bool   `json:"a,omitempty"` // it may have changed something outside the tree
}

func (s step) repeats(other step) bool { return s.Call == other.Call && s.Result == other.Result }

// attempt is a call that has begun.
type attempt struct {
	Call  hash
	Began moment
	Tries int // in a row, with no end reported
}

// loop is a run of steps that goes nowhere.
type loop struct {
	calls        []hash
	count, limit int
	what         string
}

// findLoop describes the run that the last step ends, however short it is.
func findLoop(steps []step) loop {
	end := len(steps) - 1
	latest := steps[end]
	alternating := 2
	for end-alternating >= 0 && steps[end-alternating].repeats(steps[end-alternating+2]) {
		alternating++
	}
	if alternating > 3 && !latest.repeats(steps[end-1]) {
		calls := []hash{latest.Call, steps[end-1].Call}
		return loop{calls, alternating, maxAlternating, "two calls have alternated with the same results"}
	}

	count := 0
	for _, s := range slices.Backward(steps) {
		if s.repeats(latest) {
			count++
		} else if !latest.Failed || s.Acted || s.Call == latest.Call {
			break // reading between two failures changes nothing; anything else might
		}
	}
	if latest.Failed {
		return loop{[]hash{latest.Call}, count, maxFailed, "this call has failed in the same way"}
	}
	return loop{[]hash{latest.Call}, count, maxRepeated, "this call has given the same result"}
}

const wayOutOfLoop = "Stop, and report what you tried and what you ruled out. " +
	"`agentpack handoff --blocker \"...\"` records it."

// countRepeat adds the call that has just ended, and warns if it closes a loop.
func (g *guard) countRepeat(failed bool) string {
	t, latest := &g.Turn, step{g.callHash, resultHash(g.event.Result.Output), g.now, failed, !g.action.readOnly}
	if slices.Contains(t.Denied, latest.Call) {
		return "" // it was under way before the loop was found
	}
	if latest.Acted {
		t.Denied = nil // it may have mended the cause, as starting a server does
	}
	if g.isPolling(failed) {
		t.Steps = nil
	}
	t.Steps = last(append(t.Steps, latest), rememberedSteps)

	// The tree is first read one step short of a loop, to compare with at the next.
	if found := findLoop(t.Steps); found.count < found.limit-1 || !g.readTree() {
		return ""
	}
	found := findLoop(t.Steps)
	if found.count < found.limit {
		return ""
	}
	t.Denied = found.calls
	return fmt.Sprintf("%s %d times, and no file has changed. %s Another identical call will be denied.",
		found.what, found.count, wayOutOfLoop)
}

// isPolling reports whether the agent waited before repeating the call. A slow
// test that fails is not waiting, so its own time does not count.
func (g *guard) isPolling(failed bool) bool {
	if g.action.sleeps >= pollingPause {
		return true
	}
	repeated := g.now
	if failed && g.Turn.Pending.Call == g.callHash {
		repeated = g.Turn.Pending.Began
	}
	for _, s := range slices.Backward(g.Turn.Steps) {
		if s.Call == g.callHash {
			return repeated.since(s.Ended) >= pollingPause
		}
	}
	return false
}

// denyRepeat refuses a call that is in a loop, until the tree changes.
func (g *guard) denyRepeat() Verdict {
	t := &g.Turn
	if t.Pending.Call != g.callHash {
		t.Pending = attempt{Call: g.callHash, Began: g.now}
	}
	if g.event.Call.FailsSilently && t.Pending.Tries == maxFailed-1 {
		g.readTree() // to compare with at the next try
	}
	inLoop := func() bool {
		return slices.Contains(t.Denied, g.callHash) || g.event.Call.FailsSilently && t.Pending.Tries >= maxFailed
	}
	if inLoop() && g.readTree() && inLoop() { // a changed tree ends the loop
		return refuse("this call is denied: it keeps giving the same result, and no file has changed. %s", wayOutOfLoop)
	}
	return Verdict{}
}
