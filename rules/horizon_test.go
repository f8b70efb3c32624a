package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// idle adds n empty commits to main through one process.
func (s *story) idle(n int) {
	commit := fmt.Sprintf("commit refs/heads/main\ncommitter Test <test@example.com> %d +0000\ndata 4\nIdle\n", s.Clock.Unix())
	s.Write(testrepo.Files{".git/import": commit + "from refs/heads/main^0\n" + strings.Repeat(commit, n-1)})
	if _, err := s.Try("sh", "-c", "git fast-import --quiet < .git/import"); err != nil {
		s.t.Fatal(err)
	}
}

// adoptLate starts over in a repository whose pack comes 500 commits after the tag "first".
func (s *story) adoptLate() *story {
	late := s.in(testrepo.New(s.t, testrepo.Files{"old.go": "package x\n"}))
	late.Commit("Begin")
	late.Git("tag", "first")
	late.idle(500)
	late.Write(testrepo.PackFiles(s.t, "en"))
	late.Commit("Adopt")
	return late
}

// readopt removes the pack, and brings it back n commits later with an empty log.
func (s *story) readopt(n int) {
	s.Remove("docs")
	s.Commit("Give up")
	s.idle(n)
	s.Write(testrepo.PackFiles(s.t, "en"))
	s.Write(testrepo.Files{testrepo.Decisions: "# Decisions\n"})
	s.Commit("Adopt again")
}

func TestTheWalkEndsWhereThePackBegan(t *testing.T) {
	tell(t, map[string]func(*story){
		"a rewrite stays reported however many commits follow": func(s *story) {
			s.Replace(testrepo.Decisions, "fixed point", "integers")
			s.Commit("Rewrite")
			s.idle(700)
			s.finds("decision-rewritten")
		},
		"a short absence is a removal":        func(s *story) { s.readopt(150); s.finds("decision-rewritten", "decision-rewritten") },
		"after a long absence it starts anew": func(s *story) { s.readopt(250); s.finds() },
		"work from before the pack is merged after it": func(s *story) {
			s = s.adoptLate()
			s.finds()
			s.Git("checkout", "--quiet", "-b", "topic", "first")
			s.code("old.go")
			s.checkout("main")
			s.merge("topic")
			s.finds("state-stale*old.go")
		},
		"since and the base name a commit before the pack": func(s *story) {
			s = s.adoptLate()
			s.configure("[decisions]\nsince = 'first'\n")
			s.finds()
			s.branch("topic")
			s.options.Base = "first"
			s.finds()
		},
	})
}
