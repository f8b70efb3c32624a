package rules

import (
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

const branchCard = "docs/handoff/tasks/2026-12-20-topic.md"

// teamBranch turns team on in main, and starts the branch "topic".
func (s *story) teamBranch(settings string) {
	s.configure("team = true\n" + settings)
	s.Commit("Turn team on")
	s.branch("topic")
}

func (s *story) commitCard(status string) {
	s.Write(testrepo.Files{branchCard: "# Task\n\n## Goal\n\n- Doing: tides\n- Status: " + status + "\n\n## Workspace\n\n- Branch: `topic`\n"})
	s.Commit("The card is " + status)
}

func TestStaleInATeam(t *testing.T) {
	const staleCard = branchCard + ":1 error state-stale"
	tell(t, map[string]func(*story){
		"an open card must cover its branch": func(s *story) {
			s.teamBranch("")
			s.code("a.go")
			s.finds()
			s.commitCard("open")
			s.finds()
			s.testMerge().finds()
			s.checkout("topic")
			s.code("b.go")
			s.finds(staleCard + "*b.go")
			s.testMerge().finds(staleCard + "*b.go")
			s.in(s.Clone("--single-branch", "--branch=topic")).finds(staleCard + "*b.go")
		},
		"a review fix may follow finish": func(s *story) {
			s.teamBranch("[state]\nrequire_card = true\n")
			s.commitCard("finished")
			s.code("a.go")
			s.finds()
		},
		"require_card is the base's": func(s *story) {
			s.teamBranch("[state]\nrequire_card = true\n")
			s.Write(testrepo.Files{"README.md": "No work\n"})
			s.Commit("Document")
			s.finds()
			s.configure("team = true\n")
			s.code("a.go")
			s.finds("error state-stale*require_card*a.go")
		},
		"the default branch only warns, and only of an open task": func(s *story) {
			s.teamBranch("[rules]\nstate-stale = 'error'\n")
			s.commitCard("open")
			s.code("a.go")
			s.Git("branch", "--move", "renamed")
			s.finds(staleCard)
			s.checkout("main")
			s.squash("renamed")
			s.finds("STATE.md:1 warning state-stale*agentpack finish")
			s.Replace(testrepo.State, "## Goal\n\n", "## Goal\n\n- Status: finished\n")
			s.update("none")
			s.code("b.go")
			s.finds()
		},
		"a branch that turns team on needs one card or the other": func(s *story) {
			s.branch("topic")
			s.configure("team = true\n")
			s.Commit("Turn team on")
			s.finds()
			s.code("a.go")
			s.finds(stale)
			s.commitCard("open")
			s.finds()
		},
		"cards and decisions are never work": func(s *story) {
			s.teamBranch("[state]\ninclude = ['*.md']\n")
			s.commitCard("open")
			s.Write(testrepo.Files{"docs/handoff/decisions/2026-12-20-a.md": "# A\n", ".handoff/notes.txt": "x"})
			s.Commit("Decide")
			s.finds()
		},
		"a pull request without a team is told of it": func(s *story) {
			s.branch("topic")
			s.code("a.go")
			s.testMerge().finds("error state-stale*init --team")
		},
	})
}
