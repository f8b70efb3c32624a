package rules

import (
	"testing"

	"github.com/agentpack/agentpack/internal/testrepo"
)

func TestSealingWhereTwoWordingsMeet(t *testing.T) {
	const sealed, edited = "Choice: Feet it is", "Choice: Feet, roughly"
	tell(t, map[string]func(*story){
		"the sealed text comes back beside its rewrite": func(s *story) {
			s.decide("Feet")
			s.Replace(testrepo.Decisions, sealed, edited)
			s.Commit("Reword")
			s.finds(rewritten)
			s.decide("Feet")
			s.finds()
			s.Replace(testrepo.Decisions, edited, "Choice: yards") // the rewrite is now an entry of its own
			s.finds(rewritten + "*Feet, roughly*yards")
		},
		"a merge undoes its branch's rewrite": func(s *story) {
			s.decide("Feet")
			log := s.Read(testrepo.Decisions)
			s.branch("topic")
			s.Replace(testrepo.Decisions, sealed, edited)
			s.Commit("Reword")
			s.checkout("main")
			s.mergeAs("topic", testrepo.Decisions, log)
			s.finds()
		},
		"conflict markers run through an entry": func(s *story) {
			s.decide("Feet")
			s.Replace(testrepo.Decisions, "- "+sealed+"\n", "<<<<<<< HEAD\n- "+sealed+"\n=======\n- x\n>>>>>>> topic\n")
			s.finds()
			s.Replace(testrepo.Decisions, sealed, edited)
			s.finds(rewritten)
		},
	})
}
