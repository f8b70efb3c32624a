// Package brief verifies the card against the work tree and words the next
// agent's opening brief. It writes nothing.
package brief

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
)

// ErrNoCard is wrapped by the error for a card that is absent, unreadable or blank.
var ErrNoCard = errors.New("nothing was verified")

// Kind is a kind of drift. The values are part of the JSON output.
type Kind string

// The kinds of drift.
const (
	NoCard        Kind = "no-card"
	Unverifiable  Kind = "unverifiable"
	Conflict      Kind = "conflict"
	FilesChanged  Kind = "changed"
	WorkMissing   Kind = "missing"
	NewCommits    Kind = "commits"
	OtherBranch   Kind = "branch"
	EvidenceStale Kind = "evidence-stale"
	TestFailed    Kind = "test-failed"
)

// Drift is one way in which the card is not true of the tree.
type Drift struct {
	Kind    Kind     `json:"kind"`
	Message string   `json:"message"`
	Paths   []string `json:"paths"`
}

// Report is a card and how it stands against the tree. Its words are in the card's language.
type Report struct {
	Drift []Drift
	Notes []string // worth knowing, but no drift
	// Changed is the work that changed since the card, and Missing the work that
	// the card describes and the tree lacks.
	Changed, Missing []fingerprint.Change
	Commits          []git.Commit // since the card, newest first; only with drift
	Rerun            *Rerun       // nil without --run

	project  *project.Project
	card     *pack.Card
	facts    pack.Facts
	snapshot *fingerprint.Snapshot
	since    string // the commit to diff against to see the changes; may be empty
	partial  bool   // Changed and Missing may be incomplete
}

// Verified reports whether the card is true of the tree.
func (r *Report) Verified() bool { return len(r.Drift) == 0 }

// differs reports whether the work is other than the card was written for.
func (r *Report) differs() bool { return len(r.Changed)+len(r.Missing) > 0 || r.partial }

// Verify compares the pack's card with the tree.
func Verify(p *project.Project) (*Report, error) {
	c, conflicted, err := readCard(p)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoCard, err)
	}
	snapshot, err := fingerprint.Take(p)
	if err != nil {
		return nil, fmt.Errorf("nothing was verified: %w", err)
	}
	r := &Report{project: p, card: c, facts: pack.ReadFacts(c), snapshot: snapshot}
	if conflicted {
		r.drift(Conflict, []string{c.Doc.Path}, "The card has a merge conflict, so it may describe either side; `agentpack handoff` settles it.",
			"状态卡有合并冲突，内容可能属于任何一方；运行 `agentpack handoff` 即可解决。")
	}
	if r.takenOverByHand() {
		r.facts = pack.Facts{}
	}
	compare := r.compareFields
	if r.facts.HasWork {
		compare = r.compareContent
	}
	if err := compare(); err != nil {
		return nil, fmt.Errorf("nothing was verified: %w", err)
	}
	return r, r.reportChanges()
}

// Moved reports whether the work has changed since the card was written.
func Moved(p *project.Project, c *pack.Card, snapshot *fingerprint.Snapshot) (bool, error) {
	r := &Report{project: p, card: c, facts: pack.ReadFacts(c), snapshot: snapshot}
	if r.facts.HasWork {
		return r.facts.Work != snapshot.Work, nil
	}
	err := r.compareFields()
	return len(r.Changed) > 0, err
}

func readCard(p *project.Project) (c *pack.Card, conflicted bool, err error) {
	file, err := p.Read(p.StatePath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, fmt.Errorf("%s does not exist; `agentpack init` writes the pack, and `agentpack handoff` records the work", p.StatePath())
	}
	if err == nil {
		c, conflicted, err = edit.Parse(file)
	}
	if err != nil {
		return nil, false, err
	}
	says := func(part pack.Part) bool { return len(sectionLines(c.Outline, part)) > 0 }
	if !pack.ReadFacts(c).HasWork && !slices.ContainsFunc(c.Parts, says) {
		return nil, false, fmt.Errorf("%s records no work yet; run `agentpack handoff --goal TEXT --next TEXT`", file.Path)
	}
	return c, conflicted, nil
}

// sayf words a message in the card's language.
func (r *Report) sayf(english, chinese string, args ...any) string {
	return fmt.Sprintf(r.card.Language.Pick(english, chinese), args...)
}

func (r *Report) drift(kind Kind, paths []string, english, chinese string, args ...any) {
	r.Drift = append(r.Drift, Drift{kind, r.sayf(english, chinese, args...), append([]string{}, paths...)})
}

func (r *Report) note(english, chinese string, args ...any) {
	r.Notes = append(r.Notes, r.sayf(english, chinese, args...))
}
