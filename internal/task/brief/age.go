package brief

import (
	"fmt"
	"slices"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// oldest is as far as commits are counted. Past it, the exact number changes nobody's mind.
const oldest = 200

// ages are how many commits have been made since the card's goal and its next steps
// were written. A handoff renews the card's stamp, and may leave both as they were.
type ages struct{ goal, next int }

// agesOf walks back along first parents until the card says something else.
func agesOf(p *project.Project, card *pack.Card) ages {
	var found ages
	name, err := p.Resolve(card.Doc.Path)
	if err != nil || p.Git == nil {
		return found
	}
	objects, err := p.Git.OpenObjects(2*len(card.Doc.Text) + 1<<20)
	if err != nil {
		return found
	}
	defer objects.Close()
	goal, next := card.Goal(), card.Items(pack.NextSteps)
	sameGoal, sameNext, version := goal != "", len(next) > 0, ""
	for back := 0; back <= oldest && (sameGoal || sameNext); back++ {
		blob, err := objects.Read(fmt.Sprintf("HEAD~%d:%s", back, name))
		if err != nil || blob.ID == "" {
			break
		}
		if blob.ID != version {
			doc, err := markdown.Parse(source.New(name, blob.Content))
			if err != nil {
				break
			}
			then := pack.ReadCard(doc)
			version = blob.ID
			sameGoal = sameGoal && then.Goal() == goal && !then.Status().Ended()
			sameNext = sameNext && slices.Equal(then.Items(pack.NextSteps), next)
		}
		if sameGoal {
			found.goal = back
		}
		if sameNext {
			found.next = back
		}
	}
	return found
}

func (r *Report) ageLines() []string {
	old := func(age int) string {
		if age == oldest {
			return r.sayf("at least %s", "至少 %s", r.commits(age))
		}
		return r.commits(age)
	}
	var said []string
	if r.card.Goal() != "" {
		said = append(said, r.sayf("the goal is %s old", "目标写下之后已有 %s", old(r.ages.goal)))
	}
	if len(r.card.Items(pack.NextSteps)) > 0 {
		said = append(said, r.sayf("the next steps are %s old", "下一步写下之后已有 %s", old(r.ages.next)))
	}
	if len(said) == 0 || r.status.Head == "" {
		return nil
	}
	return []string{r.say("- Age: ", "- 时效：") + r.clauses(said)}
}
