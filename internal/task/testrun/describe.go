package testrun

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/pack"
)

// Describe words a result. A pass is its counts. Anything else follows the
// command in a sentence, as in "failed (exit status 1; 2 passed, 1 failed)".
// It is Markdown: any command in it is a code span.
func (r Result) Describe(l pack.Language) string {
	const maxNamed = 3 // the card is read on every turn
	var names []string
	for _, command := range r.LeftOut[:min(len(r.LeftOut), maxNamed)] {
		names = append(names, code(command))
	}
	text := r.outcome(l)
	if len(names) > 0 {
		text += l.Pick("; not run: ", "；未运行：") + strings.Join(names, l.Pick(", ", "、"))
	}
	if more := len(r.LeftOut) - maxNamed; more > 0 {
		text += fmt.Sprintf(l.Pick(" and %d more", "，另有 %d 条"), more)
	}
	return text
}

func code(command string) string {
	const maxLength = 80
	return pack.CodeSpan(display.Shorten(display.Line(command), maxLength))
}

func (r Result) outcome(l pack.Language) string {
	status := l.Pick("exit status ", "退出码 ") + fmt.Sprint(r.ExitCode)
	if r.ExitCode < 0 {
		status = l.Pick("ended by a signal", "被信号终止")
	}
	switch {
	case r.Outcome == TimedOut:
		limit := r.Timeout.String()
		if strings.HasSuffix(limit, "m0s") {
			limit = strings.TrimSuffix(limit, "0s")
		}
		return l.Pick("timed out after "+limit, "超时（"+limit+"）")
	case r.Outcome == Empty:
		return l.Pick("ran no tests", "没有运行任何测试")
	case r.Silent != "":
		return fmt.Sprintf(l.Pick("proved nothing (%s counted no tests)", "无法证明通过（%s 没有给出测试数）"), code(r.Silent))
	case r.Outcome == Unproven:
		return fmt.Sprintf(l.Pick("proved nothing (it discards the exit status of %s)",
			"无法证明通过（丢弃了 %s 的退出码）"), code(r.Hidden))
	case r.Outcome == Cached:
		return l.Pick("replayed a cached result (turn the runner's cache off, as with `go test -count=1`)",
			"重放了缓存的结果（请关闭缓存，例如 `go test -count=1`）")
	case r.Hidden != "":
		status += fmt.Sprintf(l.Pick(", which hides the failure of %s", "，掩盖了 %s 的失败"), code(r.Hidden))
	case r.Outcome == Passed && r.Seen:
		return r.counts(l)
	case r.Outcome == Passed && r.Unwatched:
		return l.Pick("passed ("+status+"; its inner steps were not watched)", "通过（"+status+"；未监视其内部步骤）")
	case r.Outcome == Passed:
		return l.Pick("passed ("+status+")", "通过（"+status+"）")
	case r.Passed+r.Failed > 0:
		status += l.Pick("; ", "；") + r.counts(l)
	case r.Seen:
		status += l.Pick("; no test ran", "；没有运行任何测试")
	}
	return l.Pick("failed ("+status+")", "失败（"+status+"）")
}

func (c Counts) counts(l pack.Language) string {
	text := fmt.Sprintf(l.Pick("%d passed, %d failed", "通过 %d / 失败 %d"), c.Passed, c.Failed)
	if c.Skipped > 0 {
		text += fmt.Sprintf(l.Pick(", %d skipped", " / 跳过 %d"), c.Skipped)
	}
	if c.Packages {
		text += l.Pick(", counted by package", "，按包计")
	}
	return text
}
