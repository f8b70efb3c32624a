package testrun

import (
	"fmt"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
)

// Describe words a result. A pass is its counts. Anything else follows the
// command in a sentence, as in "failed (exit status 1; 2 passed, 1 failed)".
func (r Result) Describe(l pack.Language) string {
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
	case r.Outcome == Unproven:
		return l.Pick("proved nothing (it discards its exit status, and showed no passing test)", "无法证明通过（丢弃了退出码，也没有显示通过的测试）")
	case r.Outcome == Passed && r.Seen:
		return r.counts(l)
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
