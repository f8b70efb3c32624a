package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentpack/agentpack/internal/source"
)

// Mask is the part of a command that hides the failure of what comes before it.
type Mask struct {
	Range source.Range
	Piped bool // a pipe is the only cause, so `set -o pipefail` is a cure
}

// chores prepare, feed or report on a test run. Their failure is not the test's.
const chores = "cd pushd popd export set unset source . echo printf yes cat find ls git true : sleep clear mkdir rm cp mv touch " +
	"ulimit umask trap kill wait date pwd tail head tee grep rg sed awk sort uniq cut tr wc jq nvm conda"

// MaskedStatus reports whether text can exit 0 although a command in it failed,
// as with `| tail`, `|| true`, `; echo done` or a final `&`.
func MaskedStatus(text string) (Mask, bool) {
	file, err := parse(text)
	if err != nil {
		return Mask{}, false
	}
	// A command that looks at the status itself is taken to know what it does.
	finder := maskFinder{pipefail: strings.Contains(text, "PIPESTATUS")}
	finder.list(file.Stmts)
	for _, mask := range finder.found {
		if !mask.Piped {
			return mask, true
		}
	}
	if len(finder.found) == 0 {
		return Mask{}, false
	}
	return finder.found[0], true
}

type maskFinder struct {
	pipefail, errexit bool
	found             []Mask
}

func (f *maskFinder) add(from, to syntax.Pos, piped bool) {
	f.found = append(f.found, Mask{source.Range{Start: int(from.Offset()), End: int(to.Offset())}, piped})
}

func (f *maskFinder) list(stmts []*syntax.Stmt) {
	for i, stmt := range stmts {
		last := stmts[len(stmts)-1]
		f.statement(stmt)
		switch {
		case !doesWork(stmt):
		case stmt == last && stmt.Background:
			f.add(stmt.Semicolon, stmt.End(), false)
		case stmt != last && !stmt.Background && !f.endsOnFailure(stmt) && !canFail(last) && !stopsOnFailure(stmt):
			from := stmts[i+1].Pos()
			if stmt.Semicolon.IsValid() {
				from = stmt.Semicolon
			}
			f.add(from, stmts[i+1].End(), false)
		}
	}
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

// endsOnFailure reports whether `set -e` ends the script if stmt fails. It overlooks
// a failure before &&, so `cd web && make; echo done` exits 0 without the folder.
func (f *maskFinder) endsOnFailure(stmt *syntax.Stmt) bool {
	chain, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return f.errexit && (!ok || chain.Op != syntax.AndStmt)
}

func (f *maskFinder) statement(stmt *syntax.Stmt) {
	f.noteOptions(stmt)
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Subshell:
		f.list(cmd.Stmts)
	case *syntax.Block:
		f.list(cmd.Stmts)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			f.statement(cmd.Stmt)
		}
	case *syntax.BinaryCmd:
		f.statement(cmd.X)
		f.statement(cmd.Y)
		switch {
		case cmd.Op == syntax.AndStmt || !doesWork(cmd.X):
		case cmd.Op == syntax.OrStmt && !canFail(cmd.Y) && !doesWork(cmd.Y):
			f.add(cmd.OpPos, cmd.Y.End(), false)
		case cmd.Op != syntax.OrStmt && !f.pipefail && programOf(cmd.Y) != "xargs":
			f.add(cmd.OpPos, cmd.Y.End(), true)
		}
	}
}

// doesWork reports whether stmt runs anything but chores.
func doesWork(stmt *syntax.Stmt) bool {
	work := false
	syntax.Walk(stmt, func(node syntax.Node) bool {
		expr, isCall := node.(*syntax.CallExpr)
		if isCall && len(expr.Args) > 0 {
			work = work || !InList(chores+" exit return", expr.Args[0].Lit())
		}
		return !isCall && !work
	})
	return work
}

// canFail reports whether stmt ends in `false`, or in an exit that is not `exit 0`.
func canFail(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		return len(cmd.Stmts) > 0 && canFail(cmd.Stmts[len(cmd.Stmts)-1])
	case *syntax.Subshell:
		return len(cmd.Stmts) > 0 && canFail(cmd.Stmts[len(cmd.Stmts)-1])
	case *syntax.BinaryCmd:
		return canFail(cmd.Y)
	case *syntax.CallExpr:
		program := programOf(stmt)
		return program == "false" || InList("exit return", program) && (len(cmd.Args) < 2 || cmd.Args[1].Lit() != "0")
	}
	return false
}

func stopsOnFailure(stmt *syntax.Stmt) bool {
	cmd, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return ok && cmd.Op == syntax.OrStmt && canFail(cmd.Y)
}
