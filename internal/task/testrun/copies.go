package testrun

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// copying runs its arguments, and copies both of their streams to a file named after $0.
// It waits only a second for the copies to end, since a server may hold the streams open.
const copying = `copy() { command -p tee -a "$0.$$"; }
exec 9> >(copy >&2); err=$!; exec 8> >(exec 9>&-; copy); out=$!
"$@" >&8 2>&9 8>&- 9>&-; status=$?; exec 8>&- 9>&-
for _ in {1..100}; do kill -0 $out || kill -0 $err || break; command -p sleep 0.01; done 2>/dev/null
exit $status`

// copyingOutput keeps a copy of what the tests print, if the script may send it out of
// sight. So `pytest >/dev/null` and `go test | tail -1` are judged as they would be alone.
func (w watcher) copyingOutput(script string, calls []shell.Call) (edits []source.Edit) {
	mayHide := strings.ContainsAny(strings.NewReplacer("2>&1", "", "||", "", "$(", "|").Replace(script), ">|`")
	for _, call := range calls {
		text := strings.Join(call.Args(), " ")
		mayBeTests := startsRecipes(call) || alwaysCounts(call) || shell.RunsTests(text) && shell.DoesWork(text)
		needsThisShell := call.Program() == "eval" || strings.Contains(script, call.Program()+"()")
		if mayHide && mayBeTests && !needsThisShell {
			start := quoted(w.bash) + " -c " + quoted(copying) + " " + quoted(w.file("copy")) + " "
			edits = append(edits, source.Insert(call.Words[0].Range.Start, start))
		}
	}
	return edits
}

// fullest returns the counts that were shown, or those of a copy that tells
// more. It adds none up, since the same tests may be in several.
func (w watcher) fullest(counts Counts) Counts {
	entries, _ := os.ReadDir(w.dir) // without copies, what was shown decides
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "copy.") {
			continue
		}
		var output reader
		if file, err := os.Open(filepath.Join(w.dir, entry.Name())); err == nil {
			_, _ = io.Copy(&output, file)
			_ = file.Close()
		}
		if copied := output.finish(); copied.tellsMoreThan(counts) {
			counts = copied
		}
	}
	return counts
}

func (c Counts) tellsMoreThan(other Counts) bool {
	switch {
	case c.Failed != other.Failed:
		return c.Failed > other.Failed
	case !other.Seen:
		return c.Seen && !other.Uncounted || c.Passed > 0 || c.Uncounted
	case c.Packages != other.Packages:
		return c.Seen && other.Packages
	}
	return c.Passed > other.Passed
}
