package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/testrepo"
)

// workflow plays random git commands on one branch, beside a model of what lint and resume must then say.
// The model knows nothing of git: it only follows what each step does to each file.
type workflow struct {
	*testrepo.Repo
	t      *testing.T
	random *rand.Rand
	team   bool
	told   []string // the steps so far
	serial int

	later      map[string]bool // committed after the card
	unrecorded map[string]bool // in the card's own commit, and not as the card recorded it
	byHand     bool            // an edit by hand covers work that the card's test never saw
	cardIsLast bool            // HEAD is the commit of the last handoff
}

// TestRandomWorkflows holds lint and resume, on a clean checkout, to the table in docs/history.md.
// RAPID_SEED picks other workflows, and RAPID_CHECKS says how many.
func TestRandomWorkflows(t *testing.T) {
	seed, _ := strconv.ParseUint(os.Getenv("RAPID_SEED"), 10, 64)
	count, err := strconv.Atoi(os.Getenv("RAPID_CHECKS"))
	if err != nil {
		count = 8
	}
	for i := range count {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			newWorkflow(t, rand.New(rand.NewPCG(seed, uint64(i))), i%2 == 1).play()
		})
	}
}

func newWorkflow(t *testing.T, random *rand.Rand, team bool) *workflow {
	if runtime.GOOS == "windows" {
		t.Skip("the steps use `true` and the executable bit")
	}
	w := &workflow{Repo: testrepo.Pack(t, "en"), t: t, random: random, team: team}
	w.Env = append(w.Env, "HOME="+t.TempDir(), "AGENTPACK_TRANSCRIPTS=off")
	w.Write(testrepo.Files{".agentpack.toml": fmt.Sprintf("team = %v\n", w.team), "old1.sh": "1\n", "old2.sh": "2\n"})
	w.Commit("Configure")
	w.Git("switch", "--quiet", "--create", "topic")
	return w
}

func (w *workflow) play() {
	w.handOff()
	w.check(w.Repo)
	steps := []func(){w.handOff, w.commitWork, w.commitWork, w.amend, w.editCard, w.botCommit, w.mergeBase, w.rebase}
	for range 6 {
		steps[w.random.IntN(len(steps))]()
		w.check(w.Repo)
	}
	w.land()
}

func (w *workflow) tell(format string, args ...any) {
	w.told = append(w.told, fmt.Sprintf(format, args...))
}

// newFile never repeats a name or a text, so no step undoes another.
func (w *workflow) newFile(prefix string) string {
	w.serial++
	name := fmt.Sprintf("%s/%d.go", prefix, w.serial)
	w.Write(testrepo.Files{name: name + "\n"})
	return name
}

// work adds a file, or edits an old one, or makes one executable.
func (w *workflow) work() string {
	name := fmt.Sprintf("old%d.sh", 1+w.random.IntN(2))
	info, _ := os.Stat(w.Path(name))
	switch kind := w.random.IntN(3); {
	case kind == 0:
		return w.newFile("own")
	case kind == 1 && info.Mode()&0o100 == 0:
		if err := os.Chmod(w.Path(name), 0o755); err != nil {
			w.t.Fatal(err)
		}
	default:
		w.Append(name, "more\n")
	}
	return name
}

func (w *workflow) cardPath() string {
	file, err := history.FindCard(w.Project(), "")
	if err != nil || file.Path == "" {
		w.t.Fatalf("no card after %q: %v", w.told, err)
	}
	return file.Path
}

func (w *workflow) handOff() {
	added, order := w.newFile("own"), w.random.IntN(5)
	w.work()
	if order == 0 {
		w.Commit("The work, before the card")
	}
	out, err := w.Try("agentpack", "handoff", "--test", "test -d .", "--goal", "A goal", "--next", "After "+added)
	if err != nil {
		w.t.Fatal(out, err)
	}
	w.later, w.unrecorded, w.byHand, w.cardIsLast = map[string]bool{}, map[string]bool{}, false, order != 1
	switch order {
	case 1:
		w.Git("add", w.cardPath())
		w.Git("commit", "--quiet", "--message", "The card, before the work")
	case 2:
		w.unrecorded[w.work()] = true
	case 3: // never added
		w.Remove(added)
		w.unrecorded[added] = true
	}
	w.Commit("Hand off")
	w.tell("hand off in way %d", order)
}

func (w *workflow) commitWork() {
	name := w.work()
	w.Commit("Work")
	w.later[name], w.cardIsLast = true, false
	delete(w.unrecorded, name)
	w.tell("commit %s", name)
}

func (w *workflow) amend() {
	if w.cardIsLast {
		name := w.work()
		w.Git("add", "--all")
		w.Git("commit", "--quiet", "--amend", "--no-edit")
		w.unrecorded[name] = true
		w.tell("amend %s", name)
	}
}

func (w *workflow) editCard() {
	w.serial++
	w.Replace(w.cardPath(), "## Next steps\n\n", fmt.Sprintf("## Next steps\n\n1. By hand %d\n", w.serial))
	w.Commit("Edit the card")
	w.byHand = w.byHand || len(w.later)+len(w.unrecorded) > 0
	w.later, w.unrecorded, w.cardIsLast = map[string]bool{}, map[string]bool{}, false
	w.tell("edit the card")
}

func (w *workflow) botCommit() {
	w.Git("add", w.newFile("bot"))
	w.Git("commit", "--quiet", "--author", "dependabot[bot] <bot@example.com>", "--message", "Bump")
	w.cardIsLast = false
	w.tell("a bot commits")
}

func (w *workflow) moveBase() {
	w.Git("switch", "--quiet", "main")
	w.newFile("base")
	w.Commit("Someone else's work")
	w.Git("switch", "--quiet", "topic")
}

func (w *workflow) mergeBase() {
	w.moveBase()
	w.Git("merge", "--quiet", "--no-edit", "main")
	w.cardIsLast = false
	w.tell("merge the base")
}

func (w *workflow) rebase() {
	w.moveBase()
	w.Git("rebase", "--quiet", "main")
	w.tell("rebase")
}

// TestWorkInsideAMerge is no step of a random workflow, because a rebase would drop such work.
func TestWorkInsideAMerge(t *testing.T) {
	t.Parallel()
	w := newWorkflow(t, rand.New(rand.NewPCG(0, 0)), false)
	w.handOff()
	w.moveBase()
	w.Git("merge", "--quiet", "--no-commit", "main")
	w.later[w.newFile("own")] = true
	w.Commit("Merge, and slip a file in")
	w.check(w.Repo)
}

// A branch too large to record against its base is anchored at its own tip, which a rebase replaces.
func TestALargeBranchIsRebased(t *testing.T) {
	t.Parallel()
	w := newWorkflow(t, rand.New(rand.NewPCG(0, 0)), false)
	for range 100 {
		w.newFile("many")
	}
	w.Commit("Add many files")
	w.handOff()
	w.rebase()
	w.check(w.Repo)
}

func TestAnEditAfterTheHandoffShowsAfterAFastForward(t *testing.T) {
	t.Parallel()
	w := newWorkflow(t, rand.New(rand.NewPCG(0, 0)), false)
	name := w.newFile("own")
	w.Commit("The work")
	if out, err := w.Try("agentpack", "handoff", "--test", "test -d .", "--next", "More"); err != nil {
		t.Fatal(out, err)
	}
	w.Append(name, "more\n")
	w.Commit("The card, and an edit")
	w.rebase()
	w.Git("checkout", "--quiet", "-B", "main")
	w.later, w.unrecorded = map[string]bool{}, map[string]bool{name: true}
	w.check(w.Repo)
}

// land looks at the branch as CI's test merge and, if its card is in order, at the default branch after it.
func (w *workflow) land() {
	w.moveBase()
	ci := w.Clone()
	ci.Env = append(slices.Clone(w.Env), "GITHUB_BASE_REF=main")
	ci.Git("switch", "--quiet", "--detach", "origin/main")
	ci.Git("merge", "--quiet", "--no-ff", "--no-edit", "origin/topic")
	w.tell("CI's test merge")
	w.check(ci)

	if w.team {
		w.later, w.unrecorded, w.byHand = nil, nil, false // the card is finished once it lands
	} else {
		w.handOff()
	}
	way := w.random.IntN(3)
	if way == 0 && len(w.unrecorded) > 0 {
		way = 2 // the limit in docs/history.md: a fast-forward hides which commits were the base's
	}
	if way == 0 {
		w.rebase()
	}
	w.Git("switch", "--quiet", "main")
	w.Git("merge", "--quiet", "--no-edit", []string{"--ff-only", "--no-ff", "--squash"}[way], "topic")
	w.Commit("Land")
	w.tell("land in way %d", way)
	if !w.team {
		w.check(w.Repo)
	} else if out, err := w.Try("agentpack", "lint"); err != nil {
		w.t.Fatalf("the default branch is red after %q:\n%s", w.told, out)
	}
}

func (w *workflow) run(repo *testrepo.Repo, into any, command string) string {
	out, _ := repo.Try("agentpack", command, "--format", "json") // findings and drift exit 1
	if err := json.NewDecoder(strings.NewReader(out[max(strings.Index(out, "{"), 0):])).Decode(into); err != nil {
		w.t.Fatalf("%s after %q: %v\n%s", command, w.told, err, out)
	}
	return out
}

func (w *workflow) check(repo *testrepo.Repo) {
	w.t.Helper()
	var linted struct {
		Findings []struct{ Rule, Message string }
	}
	lintOutput := w.run(repo, &linted, "lint")
	said := map[string]string{}
	for _, finding := range linted.Findings {
		said[finding.Rule] += finding.Message
	}
	isRight := (said["state-stale"] != "") == (len(w.later) > 0)
	isRight = isRight && (said["evidence-stale"] != "") == (len(w.unrecorded) > 0 || w.byHand)
	for name := range w.unrecorded {
		isRight = isRight && strings.Contains(said["evidence-stale"], name)
	}
	if !isRight {
		w.t.Fatalf("after %q, with later %v, unrecorded %v, by hand %v, lint says:\n%s",
			w.told, w.later, w.unrecorded, w.byHand, lintOutput)
	}

	var resumed struct {
		Verified bool
		Drift    []struct {
			Kind  string
			Paths []string
		}
	}
	resumeOutput := w.run(repo, &resumed, "resume")
	drifted, want := map[string]bool{}, maps.Clone(w.later)
	maps.Copy(want, w.unrecorded)
	for _, drift := range resumed.Drift {
		for _, name := range drift.Paths {
			drifted[name] = true
		}
	}
	if !maps.Equal(drifted, want) || resumed.Verified != (len(want) == 0 && !w.byHand) {
		w.t.Fatalf("after %q, with drift in %v, by hand %v, resume says:\n%s", w.told, want, w.byHand, resumeOutput)
	}
}
