package hooks

import "github.com/agentpack/agentpack/internal/hooks/guard"

// reply is what goes to stdout. Codex drops a reply with a field that it does not
// expect, so each agent gets only its own. No reply ever allows a call: that
// would skip the user's permission prompt.
type reply struct {
	Decision string    `json:"decision,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Specific *specific `json:"hookSpecificOutput,omitempty"`
	advice
}

type specific struct {
	Event string `json:"hookEventName"`
	advice
}

type advice struct {
	Context          string `json:"additionalContext,omitempty"`
	Permission       string `json:"permissionDecision,omitempty"`
	PermissionReason string `json:"permissionDecisionReason,omitempty"`
}

func claudeAnswer(event string, kind guard.Kind, v guard.Verdict) reply {
	switch {
	case kind == guard.Stop:
		return reply{Decision: "block", Reason: v.Text}
	case v.Refuse:
		return reply{Specific: &specific{event, advice{Permission: "deny", PermissionReason: v.Text}}}
	}
	return reply{Specific: &specific{event, advice{Context: v.Text}}}
}

func geminiAnswer(event string, kind guard.Kind, v guard.Verdict) reply {
	if kind == guard.BeforeCall {
		return reply{Decision: "deny", Reason: v.Text}
	}
	return claudeAnswer(event, kind, v)
}

// copilotAnswer says it twice: the CLI reads the top level, and VS Code Claude's form.
func copilotAnswer(event string, kind guard.Kind, v guard.Verdict) reply {
	r := claudeAnswer(event, kind, v)
	if r.Specific != nil {
		r.advice = r.Specific.advice
	}
	return r
}
