package recovery

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
)

// longestText keeps a pasted log out of the card, which every later agent loads.
const longestText = 300

// Plan words f.Run for a card, each text on one line. A part of which the run says nothing new is empty.
func (f Found) Plan(l pack.Language) (goal string, next []string, blocker string) {
	requests := f.NewRequests()
	if len(requests) == 0 && !f.hasGoal { // an older request is then the best goal there is
		requests = Found{Run: f.Run}.NewRequests()
	}
	for i, request := range requests {
		requests[i] = oneLine(request)
	}
	goal = strings.Join(requests, l.Pick("; then: ", "；随后："))
	for _, step := range f.Run.Plan {
		if !step.Done {
			next = append(next, oneLine(step.Text))
		}
	}
	if failure := f.Run.Failure; failure != nil {
		command := pack.CodeSpan(oneLine(failure.Command))
		blocker = fmt.Sprintf(l.Pick("%s exited with %d", "%s 的退出码是 %d"), command, failure.ExitCode)
		if lastLine := failure.Output[strings.LastIndex(failure.Output, "\n")+1:]; lastLine != "" {
			blocker += l.Colon() + oneLine(lastLine)
		}
	}
	return goal, next, blocker
}

func oneLine(text string) string {
	return display.Line(display.Shorten(strings.Join(strings.Fields(text), " "), longestText))
}
