package cli

import (
	"fmt"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/report"
)

// advice is a list of errors, warnings and notes in one language.
type advice struct {
	language pack.Language
	palette  report.Palette
	lines    []string
}

func (a *advice) say(label, english, chinese string, args []any) {
	a.lines = append(a.lines, label+display.Line(fmt.Sprintf(a.language.Pick(english, chinese), args...)))
}

func (a *advice) fail(english, chinese string, args ...any) {
	a.say(a.palette.Bad(a.language.Pick("error: ", "错误：")), english, chinese, args)
}

func (a *advice) warn(english, chinese string, args ...any) {
	a.say(a.palette.Warn(a.language.Pick("warning: ", "警告：")), english, chinese, args)
}

func (a *advice) note(english, chinese string, args ...any) {
	a.say(a.palette.Hint(a.language.Pick("note: ", "提示：")), english, chinese, args)
}

func (s System) printAdvice(a *advice) {
	for _, line := range a.lines {
		s.notef("%s", line)
	}
}
