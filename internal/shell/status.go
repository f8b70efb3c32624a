package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentpack/agentpack/internal/source"
)

// Cause is how a script loses the exit status of one of its commands.
type Cause int

// Only Tolerated and Replaced show that the script's author expects a failure.
const (
	Piped      Cause = iota + 1 // pytest | tail
	Followed                    // pytest; echo done
	Background                  // pytest & jest & wait
	Abandoned                   // pytest &, which nothing waits for
	Tolerated                   // pytest || true
	Replaced                    // pytest || ./notify.sh
)

// Mask is a simple command whose failure would not fail its script.
type Mask struct {
	Command source.Range
	Range   source.Range // what hides the failure, such as "| tail"
	Cause   Cause

	// mayBeMeant is set if the script may see to the status in some other way, or
	// if the command may be a server. Only a run can tell.
	mayBeMeant bool
}

// Masks returns the commands of a script, other than chores, that can fail while it exits 0.
func Masks(text string) []Mask {
	file, err := parse(text)
	if err != nil {
		return nil
	}
	calls, _ := Split(text)
	finder := maskFinder{text: text, calls: calls}
	finder.list(file.Stmts, Mask{})
	return finder.found
}

// PlainMasks returns the masks that are plain from the text alone.
func PlainMasks(text string) []Mask {
	return slices.DeleteFunc(Masks(text), func(mask Mask) bool { return mask.mayBeMeant })
}

// MaskedStatus returns one of the PlainMasks. A pipe comes last, since `set -o pipefail` would not cure the others.
func MaskedStatus(text string) (Mask, bool) {
	masks := PlainMasks(text)
	if len(masks) == 0 {
		return Mask{}, false
	}
	return masks[max(slices.IndexFunc(masks, func(mask Mask) bool { return mask.Cause != Piped }), 0)], true
}

// maskFinder walks down a script with the mask that is in force, which is zero
// while a failure would still reach the top.
type maskFinder struct {
	text              string
	calls             []Call
	pipefail, errexit bool
	found             []Mask
}

// or keeps an outer mask: `a | b || true` tolerates the failure of a as well.
func (m Mask) or(cause Cause, from, to syntax.Pos, mayBeMeant bool) Mask {
	if m.Cause != 0 && (!m.mayBeMeant || mayBeMeant) {
		return m
	}
	r := source.Range{Start: int(from.Offset()), End: int(to.Offset())}
	return Mask{Range: r, Cause: cause, mayBeMeant: mayBeMeant}
}

func (f *maskFinder) list(stmts []*syntax.Stmt, outer Mask) {
	for i, stmt := range stmts {
		mask, last := outer, stmts[len(stmts)-1]
		if stmt != last && isCondition(stmts[i+1]) && strings.Contains(f.source(stmts[i+1]), "$?") {
			continue // tool --bad-flag; test $? = 2
		}
		if stmt != last && !stmt.Background && !f.endsOnFailure(stmt) {
			from := stmts[i+1].Pos()
			if stmt.Semicolon.IsValid() {
				from = stmt.Semicolon
			}
			if keepsStatus(last) { // pytest; s=$?; clean up; exit $s
				mask = outer.or(Tolerated, from, stmts[i+1].End(), true)
			} else {
				mask = outer.or(Followed, from, stmts[i+1].End(), false)
			}
		}
		f.statement(stmt, mask)
	}
}

// endsOnFailure reports whether `set -e` ends the script if stmt fails. It overlooks
// a failure before &&, so `cd web && make; echo done` exits 0 without the folder.
func (f *maskFinder) endsOnFailure(stmt *syntax.Stmt) bool {
	chain, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return f.errexit && (!ok || chain.Op != syntax.AndStmt)
}

func (f *maskFinder) statement(stmt *syntax.Stmt, mask Mask) {
	if stmt.Background {
		if f.callsAfter(stmt, func(c Call) bool { return c.Program() == "kill" }) || strings.Contains(f.text, "trap ") {
			return // a server, which the script ends itself
		}
		mask = f.inBackground(stmt)
	}
	if stmt.Negated {
		return
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr, *syntax.TimeClause:
		f.noteOptions(stmt)
		if doesWork(stmt) {
			f.add(stmt, mask)
		} else if call, ok := cmd.(*syntax.CallExpr); ok {
			f.substitutions(call, mask)
		}
		if timed, ok := cmd.(*syntax.TimeClause); ok && timed.Stmt != nil && mask.Cause == 0 {
			f.statement(timed.Stmt, mask)
		}
	case *syntax.Subshell:
		f.list(cmd.Stmts, mask)
	case *syntax.Block:
		f.list(cmd.Stmts, mask)
	case *syntax.BinaryCmd:
		f.pair(cmd, mask)
	case *syntax.IfClause:
		f.branches(cmd, mask)
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			f.list(item.Stmts, mask)
		}
	case *syntax.FuncDecl: // each call of it answers for its last status
		f.statement(cmd.Body, Mask{})
	case *syntax.ForClause:
		f.loop(cmd.Do, cmd.DonePos, stmt.End(), mask)
	case *syntax.WhileClause:
		f.loop(cmd.Do, cmd.DonePos, stmt.End(), mask)
	}
}

// substitutions follows tests into $(...). An assignment passes their status on, and `echo` does not.
func (f *maskFinder) substitutions(call *syntax.CallExpr, mask Mask) {
	if len(call.Args) > 0 {
		mask = mask.or(Followed, call.Pos(), call.End(), true)
	}
	syntax.Walk(call, func(node syntax.Node) bool {
		inner, ok := node.(*syntax.CmdSubst)
		if ok && !inner.Backquotes && len(inner.Stmts) > 0 && RunsTests(f.source(inner.Stmts[len(inner.Stmts)-1])) {
			f.list(inner.Stmts, mask)
		}
		return !ok
	})
}

func (f *maskFinder) source(stmt *syntax.Stmt) string {
	return f.text[stmt.Pos().Offset():min(int(stmt.End().Offset()), len(f.text))]
}

func (f *maskFinder) add(stmt *syntax.Stmt, mask Mask) {
	if mask.Cause != 0 {
		mask.Command = source.Range{Start: int(stmt.Pos().Offset()), End: int(stmt.Cmd.End().Offset())}
		f.found = append(f.found, mask)
	}
}

func (f *maskFinder) inBackground(stmt *syntax.Stmt) Mask {
	isAwaited := f.callsAfter(stmt, func(c Call) bool { return c.Program() == "wait" })
	mayServe := f.callsAfter(stmt, Call.doesWork) && !RunsTests(f.source(stmt))
	cause := Background
	if !isAwaited && !mayServe {
		cause = Abandoned
	}
	// `wait $pid` passes the status on, and a bare `wait` does not.
	return Mask{}.or(cause, stmt.Semicolon, stmt.End(), mayServe || isAwaited && strings.Contains(f.text, "$!"))
}

func (f *maskFinder) callsAfter(stmt *syntax.Stmt, test func(Call) bool) bool {
	return slices.ContainsFunc(f.calls, func(c Call) bool {
		return c.Range.Start >= int(stmt.End().Offset()) && test(c)
	})
}

func (f *maskFinder) pair(cmd *syntax.BinaryCmd, mask Mask) {
	switch {
	case cmd.Op != syntax.AndStmt && cmd.Op != syntax.OrStmt:
		left := mask
		if !f.pipefail {
			if checksOutput(cmd.Y) && !RunsTests(f.source(cmd.X)) { // tool --bad-flag | grep -q usage
				break
			}
			isFeed := programOf(cmd.Y) == "xargs" || strings.Contains(f.text, "PIPESTATUS")
			left = mask.or(Piped, cmd.OpPos, cmd.Y.End(), isFeed)
		}
		f.statement(cmd.X, left)
	case isCondition(cmd.X):
	case cmd.Op == syntax.AndStmt && programOf(cmd.X) == "cd": // its failure skips the work
		f.add(cmd.X, mask)
	case cmd.Op == syntax.AndStmt:
		f.statement(cmd.X, mask)
	case !doesWork(cmd.Y):
		f.statement(cmd.X, Mask{}.or(Tolerated, cmd.OpPos, cmd.Y.End(), keepsStatus(cmd.Y)))
	case f.source(cmd.X) != f.source(cmd.Y): // a second try of the same command decides
		f.statement(cmd.X, Mask{}.or(Replaced, cmd.OpPos, cmd.Y.End(), true))
	}
	f.statement(cmd.Y, mask)
}

func (f *maskFinder) branches(clause *syntax.IfClause, mask Mask) {
	var bodies []*syntax.Stmt
	for branch := clause; branch != nil; branch = branch.Else {
		f.list(branch.Then, mask)
		bodies = append(bodies, branch.Then...)
	}
	onlyReports := !slices.ContainsFunc(bodies, func(s *syntax.Stmt) bool { return doesWork(s) || keepsStatus(s) })
	if onlyReports && !slices.ContainsFunc(clause.Cond, isCondition) { // if pytest; then echo ok; else echo no; fi
		f.list(clause.Cond, Mask{}.or(Tolerated, clause.ThenPos, clause.End(), false))
	}
}

// loop reports the status of its last round alone.
func (f *maskFinder) loop(body []*syntax.Stmt, from, to syntax.Pos, mask Mask) {
	if len(body) > 0 && !f.endsOnFailure(body[len(body)-1]) {
		mask = mask.or(Followed, from, to, false)
	}
	f.list(body, mask)
}

func (f *maskFinder) noteOptions(stmt *syntax.Stmt) {
	if programOf(stmt) != "set" {
		return
	}
	on := true // as the last "-o" or "+o" says
	for _, arg := range stmt.Cmd.(*syntax.CallExpr).Args {
		option := arg.Lit()
		isFlags := strings.HasPrefix(option, "-") || strings.HasPrefix(option, "+")
		if isFlags {
			on = option[0] == '-'
		}
		if option == "pipefail" {
			f.pipefail = on
		}
		if option == "errexit" || isFlags && strings.Contains(option, "e") {
			f.errexit = on
		}
	}
}

// keepsStatus reports whether stmt ends in `false`, in an exit that is not `exit 0`,
// or in an assignment, as `|| failed=1` does.
func keepsStatus(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		return len(cmd.Stmts) > 0 && keepsStatus(cmd.Stmts[len(cmd.Stmts)-1])
	case *syntax.Subshell:
		return len(cmd.Stmts) > 0 && keepsStatus(cmd.Stmts[len(cmd.Stmts)-1])
	case *syntax.BinaryCmd:
		return keepsStatus(cmd.Y)
	case *syntax.IfClause:
		return slices.ContainsFunc(cmd.Then, keepsStatus)
	case *syntax.CallExpr:
		exits := InList("exit return", programOf(stmt)) && (len(cmd.Args) < 2 || cmd.Args[1].Lit() != "0")
		return exits || programOf(stmt) == "false" || len(cmd.Args) == 0
	}
	return false
}
