package commands

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
)

// A judge finds the fault of a whole command in one folder, or nil.
type judge func(folder, []Word) *fault

// walker follows a snippet from each folder that it may start in. A call is
// dead only if it fails in every one.
type walker struct {
	p     *project.Project
	file  *source.File
	judge judge
	// exact is set for what was run as one script. People also list alternatives
	// in a fence, each meant from the start whatever cd came before.
	exact bool

	consulted []string // see folder
}

type deadCall struct {
	index  int // in the snippet's calls
	faults []*fault
	moved  bool // a cd says where it runs
}

// walk returns the dead calls, and whether a cd led out of sight.
func (w *walker) walk(s snippet, starts []string) (dead []deadCall, lost bool) {
	after := make([][]string, len(s.Calls)) // where each cd may lead; empty if unknown
	for i, call := range s.Calls {
		dirs := starts
		if call.LastCd != shell.NoCall {
			dirs = after[call.LastCd]
			isInSight := len(dirs) > 0 || startsOver(s.Calls, dead, call)
			if isInSight && !w.follows(s.Calls, call.LastCd, i) {
				dirs = union(dirs, starts)
			}
		}
		var faults []*fault
		switch {
		case call.ChangesDir():
			after[i], faults = w.changeDir(call, dirs)
			lost = lost || len(after[i])+len(faults) == 0
		case len(call.Words) > 0:
			faults = w.failsEverywhere(call, dirs)
		}
		if len(faults) > 0 && !call.Conditional {
			dead = append(dead, deadCall{i, faults, call.LastCd != shell.NoCall})
		}
	}
	return dead, lost
}

// startsOver spots a list of `cd x && …` lines, so that one dead cd does not hide the next.
func startsOver(calls []shell.Call, dead []deadCall, call shell.Call) bool {
	if len(dead) == 0 || dead[len(dead)-1].index != call.LastCd || !call.ChangesDir() {
		return false
	}
	return !dead[len(dead)-1].likeliest().doubtful || slices.Equal(calls[call.LastCd].Args(), call.Args())
}

// follows reports whether a call surely runs after a cd: on its line, or below
// a cd that stands alone, with no blank line or comment line in between.
func (w *walker) follows(calls []shell.Call, cd, call int) bool {
	if w.exact || calls[cd].Statement == calls[call].Statement {
		return true
	}
	lines := w.file.LineNumber(calls[call].Range.Start) - w.file.LineNumber(calls[cd].Range.Start)
	standsAlone := calls[cd+1].Statement != calls[cd].Statement
	hasNoGap := lines <= calls[call].Statement-calls[cd].Statement
	return standsAlone && hasNoGap && !calls[call].ChangesDir()
}

func (w *walker) failsEverywhere(call shell.Call, dirs []string) (faults []*fault) {
	for _, dir := range dirs {
		found := w.judge(folder{w.p, dir, &w.consulted}, call.Words)
		if found == nil {
			return nil
		}
		faults = append(faults, found)
	}
	return faults
}

// maxPlaces bounds the folders that a long fence of cd lines may lead to.
const maxPlaces = 32

func (w *walker) changeDir(cd shell.Call, dirs []string) (to []string, faults []*fault) {
	destination, ok := cd.Destination()
	if !ok || w.isOneOfMany(cd) {
		return nil, nil
	}
	for _, dir := range dirs {
		missing := folder{p: w.p, dir: dir}.inside([]Word{destination}, func(f folder) *fault {
			to = appendNew(to, f.dir)
			return nil
		})
		if missing != nil {
			// A lone name may be the clone's own folder, or one beside it.
			name := path.Clean(destination.Text)
			faults = append(faults, missing.doubtfulIf(!strings.Contains(name, "/") && !inList(partNames, name)))
		}
	}
	if len(faults) < len(dirs) {
		faults = nil
	}
	if len(to) > maxPlaces {
		to = nil
	}
	return to, faults
}

// isOneOfMany spots `cd examples/chat  # or any other`.
func (w *walker) isOneOfMany(cd shell.Call) bool {
	_, comment, _ := strings.Cut(w.file.Text[cd.Range.End:max(cd.Range.End, w.file.LineAt(cd.Range.End).End)], "#")
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimLeft(comment, " (")), " ")
	return inList("or e.g. e.g., any", first) || strings.HasPrefix(first, "或")
}

// partNames are the usual names of a project's parts, which no clone is named after.
const partNames = "frontend backend web webapp website site client server api ui docs src tests e2e packages apps " +
	"mobile desktop cli infra"
