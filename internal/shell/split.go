package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentpack/agentpack/internal/source"
)

// Word is a program's name or one of its arguments.
type Word struct {
	Text    string // without quotes; an expansion stays as written
	Range   source.Range
	Literal bool // no variable, glob or substitution can change Text
}

// Call is a simple command.
type Call struct {
	Words   []Word // without the assignments before them; empty for a bare redirection
	Writes  []Word // the targets of its output redirections
	Appends []Word // those of Writes that keep what is in the file
	Reads   []Word // the sources of its input redirections
	Dir     string // where cd has led, from where the text starts; "" if that is unknown
	Range   source.Range
	// HereDocument is its input as written, if a here-document gives that.
	HereDocument string

	LastCd      int  // index of the cd that is in force, or NoCall
	Statement   int  // calls that && or a pipe joins share a number
	Conditional bool // it runs only if some test allows
}

// NoCall stands for an index that points at no call.
const NoCall = -1

// Args returns the text of each word.
func (c Call) Args() []string {
	args := make([]string, len(c.Words))
	for i, word := range c.Words {
		args[i] = word.Text
	}
	return args
}

// Program is the first word, or "".
func (c Call) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return c.Words[0].Text
}

// ChangesDir reports whether the call is a cd or its like.
func (c Call) ChangesDir() bool {
	return c.Program() == "cd" || c.Program() == "pushd" || c.Program() == "popd"
}

// Destination is the folder that a cd names, if the text alone tells.
func (c Call) Destination() (Word, bool) {
	if len(c.Words) != 2 || !c.Words[1].Literal || strings.HasPrefix(c.Words[1].Text, "-") {
		return Word{}, false
	}
	return c.Words[1], true
}

// Split parses text as Bash and returns its simple commands in source order,
// those in subshells, loops and substitutions included.
func Split(text string) ([]Call, error) {
	file, err := parse(text)
	if err != nil {
		return nil, err
	}
	s := newSplitter(text)
	for _, stmt := range file.Stmts {
		s.addStatement(stmt)
	}
	return s.calls, nil
}

type splitter struct {
	text  string
	base  int // offset in text of the first byte that the parser saw
	calls []Call
	next  Call // what the next call inherits
}

func newSplitter(text string) *splitter {
	return &splitter{text: text, next: Call{Dir: ".", LastCd: NoCall}}
}

func (s *splitter) addStatement(stmt *syntax.Stmt) {
	s.next.Statement++
	syntax.Walk(stmt, s.visit)
}

func (s *splitter) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Stmt:
		s.addCall(node)
	case *syntax.Subshell:
		s.addSubshell(node.Stmts)
		return false
	case *syntax.CmdSubst:
		s.addSubshell(node.Stmts)
		return false
	case *syntax.BinaryCmd:
		syntax.Walk(node.X, s.visit)
		was := s.next.Conditional
		s.next.Conditional = was || node.Op == syntax.OrStmt || isCondition(node.X)
		syntax.Walk(node.Y, s.visit)
		s.next.Conditional = was
		return false
	case *syntax.IfClause, *syntax.CaseClause, *syntax.ForClause, *syntax.WhileClause, *syntax.FuncDecl:
		was := s.next.Conditional
		s.next.Conditional = true
		syntax.Walk(node, func(inner syntax.Node) bool { return inner == node || s.visit(inner) })
		s.next.Conditional = was
		return false
	}
	return true
}

func (s *splitter) addSubshell(stmts []*syntax.Stmt) {
	outer := s.next
	for _, stmt := range stmts {
		syntax.Walk(stmt, s.visit)
	}
	s.next = outer
}

func isCondition(stmt *syntax.Stmt) bool {
	_, isTest := stmt.Cmd.(*syntax.TestClause)
	return isTest || InList("[ test", programOf(stmt))
}

// programOf is the first word of a simple command, or "".
func programOf(stmt *syntax.Stmt) string {
	if expr, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(expr.Args) > 0 {
		return expr.Args[0].Lit()
	}
	return ""
}

func (s *splitter) addCall(stmt *syntax.Stmt) {
	call := s.next
	call.Range = rangeOf(stmt, s.base)
	if expr, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		call.Range = rangeOf(expr, s.base)
		for _, arg := range expr.Args {
			call.Words = append(call.Words, s.word(arg))
		}
	}
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.RdrIn:
			call.Reads = append(call.Reads, s.word(redirect.Word))
		case syntax.AppOut, syntax.AppAll:
			call.Appends = append(call.Appends, s.word(redirect.Word))
			fallthrough
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.RdrInOut:
			call.Writes = append(call.Writes, s.word(redirect.Word))
		}
		if redirect.Hdoc != nil {
			call.HereDocument = s.hereDocument(redirect.Hdoc)
		}
	}
	if len(call.Words)+len(call.Writes)+len(call.Reads) == 0 {
		return
	}
	if call.ChangesDir() {
		s.next.Dir, s.next.LastCd = dirAfter(call), len(s.calls)
	}
	s.calls = append(s.calls, call)
}

func dirAfter(cd Call) string {
	to, ok := cd.Destination()
	switch {
	case ok && path.IsAbs(to.Text):
		return path.Clean(to.Text)
	case ok && cd.Dir != "":
		return path.Join(cd.Dir, to.Text)
	}
	return ""
}

func rangeOf(node syntax.Node, base int) source.Range {
	return source.Range{Start: base + int(node.Pos().Offset()), End: base + int(node.End().Offset())}
}

func (s *splitter) word(node *syntax.Word) Word {
	word := Word{Range: rangeOf(node, s.base), Literal: true}
	s.addParts(&word, node.Parts, false)
	return word
}

func (s *splitter) addParts(word *Word, parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			// Any other backslash is most likely a Windows path, which is kept as typed.
			text := strings.ReplaceAll(part.Value, `\ `, " ")
			if strings.Contains(text, `\`) || !quoted && strings.ContainsAny(text, "*?[{~") {
				word.Literal = false
			}
			word.Text += text
		case *syntax.SglQuoted:
			if part.Dollar {
				word.Text += strings.NewReplacer(`\\`, `\`, `\'`, "'", `\n`, "\n", `\r`, "\r", `\t`,
					"\t").Replace(part.Value)
			} else {
				word.Text += part.Value
			}
		case *syntax.DblQuoted:
			s.addParts(word, part.Parts, true)
		default:
			word.Text += s.asWritten(part)
			word.Literal = false
		}
	}
}

func (s *splitter) hereDocument(body *syntax.Word) string {
	var text strings.Builder
	for _, part := range body.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			text.WriteString(literal.Value)
		} else {
			text.WriteString(s.asWritten(part))
		}
	}
	return text.String()
}

func (s *splitter) asWritten(node syntax.Node) string {
	r := rangeOf(node, s.base)
	return s.text[min(r.Start, len(s.text)):min(max(r.Start, r.End), len(s.text))]
}
