package testrun

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/agentpack/agentpack/internal/secret"
)

// Counts is what the runners in a command's output said about their tests.
type Counts struct {
	Passed, Failed, Skipped int
	// Packages means that the numbers are of Go packages: without -v, go test counts no tests.
	Packages bool
	// Seen means that a known runner reported, if only to say that it found no tests.
	Seen bool
	// Uncounted means that a runner showed tests running and gave no count, as Gradle and `pytest -qq` do.
	Uncounted bool
	// FromCache means that a runner replayed some result, and did not run those tests.
	FromCache bool
	// Failures names the first tests that failed, as their runner does.
	Failures []string
}

// ShowsPass reports whether the output alone shows a pass: a test passed and none failed.
func (c Counts) ShowsPass() bool { return c.Passed > 0 && c.Failed == 0 }

// ReadOutput reads the whole output of a command.
func ReadOutput(output string) Counts {
	var r reader
	_, _ = r.Write([]byte(output)) // it never fails
	return r.finish()
}

const (
	// maxLine is far above any summary line. The rest of a longer one is not kept.
	maxLine = 4096
	// maxFailures is enough names to tell one failure from another.
	maxFailures = 50
)

// reader takes output as it streams, in constant memory.
type reader struct {
	line []byte

	findings
	goReader
	ranUncounted bool
	fromCache    bool
	// For unittest: whether its progress showed a pass, and so how many of the tests that it ran may be skips.
	showedPass   bool
	mayBeSkipped int
}

// findings is what the output says, apart from the tests and packages that Go passed.
type findings struct {
	tests    Counts // from the summaries of every runner but go
	goFailed int
	failures []string
	// broken means that a runner reported a failure which its counts may leave out.
	broken bool
}

func (r *reader) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		r.line = append(r.line, part[:min(len(part), maxLine-len(r.line))]...)
		if part[len(part)-1] == '\n' {
			r.endLine()
		}
	}
	return len(data), nil
}

func (r *reader) endLine() {
	line := strings.TrimRight(secret.WithoutColours(string(r.line)), " \t\r\n")
	r.line = r.line[:0]
	line = line[strings.LastIndexByte(line, '\r')+1:] // a progress line that was drawn over
	if line == "" {
		return
	}
	if !r.readGo(line) && !r.readCaches(line) {
		r.readOthers(strings.TrimSpace(line))
	}
}

func (r *reader) finish() Counts {
	r.endLine()
	fromGo := r.goPackages
	if r.goVerbose {
		fromGo = r.goTests
		fromGo.Seen = true
		fromGo.Failed = max(r.goFailed, r.goPackages.Failed) // a package that does not build runs no test
	}
	total := r.tests
	total.Packages = !r.goVerbose && fromGo.Seen && total.Passed+total.Failed == 0
	total.add(fromGo)
	if r.broken && total.Seen {
		total.Failed = max(total.Failed, 1)
	}
	if r.ranUncounted && total.Passed+total.Failed == 0 || r.showedPass && !total.Seen {
		total.Seen, total.Uncounted = false, true
	}
	total.Failures, total.FromCache = r.failures, r.fromCache
	return total
}

func (c *Counts) add(other Counts) {
	c.Passed += other.Passed
	c.Failed += other.Failed
	c.Skipped += other.Skipped
	c.Seen = c.Seen || other.Seen
}

// count adds n tests with the outcome that a runner's word names, and reports
// whether it is such a word.
func (c *Counts) count(word string, n int) bool {
	switch word {
	case "passed", "pass", "passing", "xpassed", "xfailed":
		c.Passed += n
	case "failed", "fail", "failing", "failure", "failures", "error", "errors", "cancelled":
		c.Failed += n
	case "skipped", "skip", "skips", "ignored", "todo", "pending", "deselected":
		c.Skipped += n
	default:
		return false
	}
	c.Seen = true
	return true
}

// countPairs reads a summary such as "1 failed, 2 passed" or "1 failed | 2 passed (3)".
func (c *Counts) countPairs(summary string) {
	words := strings.FieldsFunc(summary, func(r rune) bool { return strings.ContainsRune(" ,;|", r) })
	for i := 1; i < len(words); i++ {
		if n, ok := number(words[i-1]); ok {
			c.count(words[i], n)
		}
	}
}

func number(text string) (int, bool) {
	n, err := strconv.ParseUint(text, 10, 31)
	return int(n), err == nil
}
