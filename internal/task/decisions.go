package task

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/history/seal"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
)

// noteDecisions finds the decisions of a task that ends.
//
// A decision has a date and no time, and a day may see several tasks. So `start`
// and `finish` leave a note in the card, as in "2027-01-04,9f2c07,51ab3e": the day, and
// a hash of each decision that it had by then. The task's decisions are the later
// ones or, on a branch, those of them that have not reached the base.
func (o *Outcome) noteDecisions(p *project.Project, card *target, action Action) error {
	o.Decided = pack.ReadFacts(card.old).Decided
	if action != Start && !o.Status.Ended() {
		return nil
	}
	catalog, err := pack.LoadDecisions(p)
	if err != nil {
		return err
	}
	since, known, _ := strings.Cut(o.Decided, ",")
	today := o.Now.Format(time.DateOnly)
	o.Decided = today
	for _, entry := range catalog.InForce() {
		if entry.Date.Date == today {
			o.Decided += "," + hashOf(entry)
		}
	}
	if action == Start {
		return nil
	}
	// Where history cannot say what the base has, the dates alone decide.
	var unsealed []*pack.Entry
	h, err := history.Open(p, "")
	onBranch := err == nil && !h.Base.OnDefault
	if onBranch {
		unsealed, err = seal.Unsealed(p)
		onBranch = err == nil
	}
	if since == "" && !onBranch {
		since = today
	}
	for _, entry := range catalog.InForce() {
		isEarlier := entry.Date.Date < since || entry.Date.Date == since && strings.Contains(known, hashOf(entry))
		isSame := func(e *pack.Entry) bool { return e.Name() == entry.Name() }
		isOwn := !onBranch || slices.ContainsFunc(unsealed, isSame)
		if !isEarlier && isOwn {
			o.Decisions = append(o.Decisions, entry)
		}
	}
	return nil
}

func hashOf(entry *pack.Entry) string { return fmt.Sprintf("%.3x", sha256.Sum256([]byte(entry.Title))) }
