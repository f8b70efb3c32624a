package guard

import (
	"fmt"

	"github.com/agentpack/agentpack/internal/agent/transcript"
)

// Kind is what an agent is doing.
type Kind int

// The zero Kind is an event that no guardrail is about.
const (
	Start   Kind = iota + 1 // a session begins or is resumed
	Restart                 // it goes on after a compaction
	Compact                 // a compaction is coming, and no Restart may follow
	Prompt
	BeforeCall
	AfterCall
	Stop    // the agent wants to end its turn
	Failure // an error, such as a spent quota, has ended the turn
	End     // the session is over
)

// Event is one moment in an agent's session, in no agent's own terms.
type Event struct {
	Kind       Kind
	Agent      string
	Session    string
	Dir        string // absolute; relative paths start here
	Transcript string // the session's own, which the brief leaves out

	Prompt string
	Call   Call
	Result Result
	// Continued means that a hook has already kept this turn from ending.
	Continued bool
	// Deaf means that the agent does not pass an answer to this event on to its model.
	Deaf bool
	// Compaction is for an agent that announces none. It is a new number after each, or 0.
	Compaction int64
	// QuotaUsed and ContextUsed are percentages, or 0 where the agent does not show them.
	QuotaUsed, ContextUsed float64
}

// Effect is what kind of thing a tool does.
type Effect int

// A tool that is not known may do anything.
const (
	Acts  Effect = iota
	Reads        // or plans, or asks a person
	Waits        // for a background job, so repeating it is its purpose
	Edits
	Runs
)

// Call is one use of a tool.
type Call struct {
	Effect     Effect
	Identity   string  // equal for identical calls
	Subagent   string  // empty for the main agent
	Command    string  // for Runs
	Dir        string  // where Command runs, if that is not the event's Dir
	PowerShell bool    // Command is in its language
	Writes     []Write // apart from those that Command shows
	Shows      string  // the file whose text the tool gives to the model, if any
	// FailsSilently means that no AfterCall follows a failure.
	FailsSilently bool
}

// Write is a change that a call would make to one file or folder.
type Write struct {
	Path string
	// Apply gives the file's text after the change. It is nil if that cannot be told.
	Apply   func(old string) string
	Appends bool
	Removes bool
	Moves   bool // it removes the file, but its text lives on under another name

	name string // its path in the session's project, or "" outside that
}

func (w Write) deletes() bool { return w.Removes && !w.Moves }

// Outcome is how a call ended.
type Outcome int

// Some agents give the output of a command and not its exit status.
const (
	Unknown Outcome = iota
	Succeeded
	Failed
)

// Result is what a call gave.
type Result struct {
	Outcome Outcome
	Output  string
}

// Verdict is the answer to an event. The zero value lets the agent go on in silence.
type Verdict struct {
	Refuse bool // deny the call, or keep the turn from ending
	Text   string
}

// signature opens every message, so that the model and the user know who speaks.
const signature = transcript.HookSignature

func refuse(format string, args ...any) Verdict {
	return Verdict{Refuse: true, Text: signature + fmt.Sprintf(format, args...)}
}
