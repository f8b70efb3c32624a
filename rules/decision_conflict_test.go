package rules

import (
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

// decideInFile commits a decision as `decide` writes it on a team's branch.
func (s *story) decideInFile(file, title string, more ...string) {
	text := strings.TrimPrefix(decisionText(title, more...), "\n#")
	s.Write(testrepo.Files{"docs/handoff/decisions/2026-12-20-" + file + ".md": text})
	s.Commit("Decide " + title)
}

func TestConflictsBetweenPullRequests(t *testing.T) {
	const (
		rule       = "decision-conflict"
		supersedes = "- Supersedes: Store heights in millimetres\n"
	)
	// landBoth merges the branch "topic", and one that was made beside it.
	landBoth := func(s *story, decide func()) {
		expect(s.t, s.Repo, rule)
		s.checkout("main")
		s.branch("other")
		decide()
		expect(s.t, s.Repo, rule)
		s.checkout("main")
		s.squash("topic")
		s.merge("other")
	}
	tell(t, map[string]func(*story){
		"two supersede one decision": func(s *story) {
			s.teamBranch("")
			s.decideInFile("feet", "Feet", supersedes)
			landBoth(s, func() { s.decideInFile("yards", "Yards", supersedes) })
			expect(s.t, s.Repo, rule, "warning "+rule)
			expect(s.t, s.Clone("--depth=1"), rule, "warning "+rule)
			s.branch("later")
			s.code("a.go")
			expect(s.t, s.Repo, rule, "warning "+rule)
		},
		"a branch that can see its rival": func(s *story) {
			s.teamBranch("")
			s.decideInFile("feet", "Feet", supersedes)
			s.checkout("main")
			s.merge("topic")
			s.branch("other")
			s.decideInFile("yards", "Yards", supersedes)
			expect(s.t, s.Repo, rule, "error "+rule)
		},
		"two choose one title": func(s *story) {
			s.teamBranch("")
			s.decideInFile("feet-1", "Feet")
			s.decideInFile("yards", "Yards", "- Supersedes: Feet\n")
			landBoth(s, func() { s.decideInFile("feet-2", "Feet", "- Note: again\n") })
			expect(s.t, s.Repo, rule, "warning "+rule)
			s.decideInFile("inches", "Inches", "- Supersedes: Cubits\n") // no merge explains this one
			expect(s.t, s.Repo, rule, "error "+rule, "warning "+rule)
		},
		"without a team": func(s *story) {
			s.decide("Feet", supersedes)
			s.decide("Yards", supersedes)
			expect(s.t, s.Repo, rule, "error "+rule)
		},
	})
}
