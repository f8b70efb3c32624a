package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/source"
	"github.com/agentpack/agentpack/internal/testrepo"
)

// sh runs a script that must succeed, and returns its standard output.
func sh(t *testing.T, repo *testrepo.Repo, script string) string {
	t.Helper()
	// The dot keeps the indent of the first line from being trimmed.
	output, err := repo.Try("bash", "-ec", "echo .; exec 2>.git/stderr\n"+script)
	if err != nil {
		t.Fatalf("%s\n%v:\n%s\n%s", script, err, output, repo.Read(".git/stderr"))
	}
	return strings.TrimPrefix(output[1:], "\n")
}

// withPack is a project whose tests pass at once, after `agentpack init` with the flags.
func withPack(t *testing.T, flags string) *testrepo.Repo {
	t.Parallel()
	repo := testrepo.New(t, testrepo.Files{"Makefile": "test:\n\t@sh check.sh\n", "check.sh": "test -f Makefile\n"})
	repo.Env = append(repo.Env, "GIT_AUTHOR_NAME=kim", "HOME="+t.TempDir())
	sh(t, repo, "agentpack init --lang en "+flags+"; git add -A; git commit -m Start")
	return repo
}

func TestTaskPagesShowWhatHappens(t *testing.T) {
	varying := regexp.MustCompile(`\d{4}-\d\d-\d\d( \d\d:\d\d [+-]\d\d:\d\d)?|\b[0-9a-f]{10}\b`)
	for _, name := range []string{"docs/handoff.md", "docs/teams.md"} {
		t.Run(name, func(t *testing.T) {
			repo := withPack(t, "")
			text, _ := os.ReadFile(name)
			page, err := markdown.Parse(source.New(name, string(text)))
			if err != nil || !strings.Contains(page.Text, "```console") {
				t.Fatalf("the page has no example: %v", err)
			}
			for _, block := range page.Blocks {
				if block.Lang == "sh" {
					sh(t, repo, strings.ReplaceAll(page.PlainText(block), "&&", ";"))
				}
				if block.Lang != "console" {
					continue
				}
				for _, example := range strings.Split("\n"+page.PlainText(block), "\n$ ")[1:] {
					command, want, _ := strings.Cut(strings.TrimSpace(example), "\n")
					if got := sh(t, repo, command); varying.ReplaceAllString(got, "") != varying.ReplaceAllString(want, "") {
						t.Errorf("%s printed:\n%s", command, got)
					}
				}
			}
		})
	}
}

type listedTask struct{ Goal, Status string }

func listTasks(t *testing.T, repo *testrepo.Repo, flags string) []listedTask {
	t.Helper()
	var list struct{ Tasks []listedTask }
	if err := json.Unmarshal([]byte(sh(t, repo, "agentpack tasks --format json "+flags)), &list); err != nil {
		t.Fatal(err)
	}
	return list.Tasks
}

func TestTwentyBranchesLandWithoutAConflict(t *testing.T) {
	repo := withPack(t, "--team")
	const branches = 20
	for i := range branches {
		last := "handoff --next review"
		if i%2 == 0 {
			last = "finish --done all"
		}
		sh(t, repo, fmt.Sprintf(`git switch -c b%[1]d main
			agentpack start "task %[1]d"
			agentpack decide "Choice %[1]d" --choice a --rejected b --reason c --revisit d
			echo one >%[1]d.c; agentpack handoff --next more; git add -A; git commit -m one
			echo two >%[1]d.c; agentpack %s; git add -A; git commit -m two`, i, last))
	}
	if open := listTasks(t, repo, ""); len(open) != branches/2 {
		t.Errorf("the open tasks are %v", open)
	}
	landings := []string{
		"git switch main; git merge --no-ff -m Merge $b",
		"git switch main; git merge --squash $b; git commit -m Squash",
		"git rebase main $b; agentpack lint; git switch main; git merge --ff-only $b",
	}
	for i := range branches {
		sh(t, repo, fmt.Sprintf(`b=b%d
			git switch --detach main; git merge --no-ff -m "Test merge" $b
			GITHUB_ACTIONS=true GITHUB_EVENT_NAME=pull_request GITHUB_BASE_REF=main GITHUB_HEAD_REF=$b agentpack lint
			%s
			agentpack lint --strict`, i, landings[i%len(landings)]))
	}
	all := listTasks(t, repo, "--all")
	if len(all) != branches || slices.ContainsFunc(all, func(task listedTask) bool { return task.Status != "finished" }) {
		t.Errorf("the tasks are %v", all)
	}
	if decisions := sh(t, repo, "agentpack decisions"); strings.Count(decisions, "Choice ") != branches {
		t.Errorf("the decisions are:\n%s", decisions)
	}

	sh(t, repo, `git switch -c late; agentpack start late; git add -A; git commit -m card
		echo late >late.c; git add -A; git commit -m work`)
	if output, err := repo.Try("agentpack", "lint"); err == nil || !strings.Contains(output, "error[state-stale]") {
		t.Errorf("work that has passed its open card gave:\n%s", output)
	}
}

func TestFortyTasksLeaveNothingBehind(t *testing.T) {
	repo := withPack(t, "")
	const ended = 39
	var want []listedTask
	for i := range ended {
		open := fmt.Sprintf(`start "OLD %d"`, i)
		if i%2 == 0 {
			open = fmt.Sprintf(`handoff --no-test --goal "OLD %d" --blocker OLD`, i)
		}
		sh(t, repo, fmt.Sprintf(`agentpack %s --next OLD --set "Task rules=OLD" --set Assumptions=OLD
			echo %d >work.c; git add -A; git commit -m work; agentpack finish --no-test --done OLD; git commit -am done`, open, i))
		want = slices.Insert(want, 0, listedTask{fmt.Sprint("OLD ", i), "finished"})
	}
	brief := sh(t, repo, "agentpack handoff --goal newest; agentpack resume; cat "+testrepo.State)
	if strings.Contains(brief, "OLD") || !strings.Contains(brief, "newest") {
		t.Errorf("the brief and the card are:\n%s", brief)
	}
	if got := listTasks(t, repo, "--all"); !slices.Equal(got, slices.Insert(want, 0, listedTask{"newest", "open"})) {
		t.Errorf("the tasks are %v", got)
	}
}

// Two branches have their tasks in STATE.md when the pack becomes a team's.
const oldBranches = `
save() { git add -A; git commit -m "$1"; }
for b in sun moon; do
	git switch -c $b main; agentpack start "chart the $b"
	for step in 1 2; do echo $step >$b.txt; agentpack handoff --next "$b step $step"; save $b; done
done
git switch main; agentpack init --team; save team
`

func TestAnOldBranchTakesItsTaskIntoATeamPack(t *testing.T) {
	sh(t, withPack(t, ""), oldBranches+`
for b in sun moon; do
	git switch $b; git merge --no-edit main
	agentpack resume | grep "in progress: chart the $b"
	agentpack tasks | grep "^\* .*chart the $b"
	echo 3 >$b.txt; save more
	agentpack lint | grep 'error.state-stale'
	echo '- never committed' >>docs/handoff/STATE.md
	agentpack handoff --next "$b step 3"; save moved
	grep 'never committed' docs/handoff/tasks/*-$b-*
	git diff --exit-code main -- docs/handoff/STATE.md
	agentpack lint
	git switch main; git merge --squash $b; save landed
done
agentpack tasks | grep 'No task is open'`)
}

func TestATaskThatWasStartedBeforeItsBranch(t *testing.T) {
	sh(t, withPack(t, "--team"), `
agentpack start early; git switch -c late
agentpack resume | grep 'in progress: early'
agentpack handoff
grep 'Doing: early' docs/handoff/tasks/*-late-*
git diff --exit-code main -- docs/handoff/STATE.md
git add -A; git commit -m Late

# A task that the default branch has stays there, even if a branch corrects its card.
git switch main; agentpack start kept; git commit -am Kept
git switch -c fix; echo '- a correction' >>docs/handoff/STATE.md
agentpack resume | grep 'No task is open'`)
}

func TestHandoffSettlesATeamsSharedCard(t *testing.T) {
	const sunLands = "git merge --no-edit sun; git switch moon\n"
	const settle = "agentpack handoff; test -z \"$(git grep '^<<<<<<<')\"; git add -A"
	for name, script := range map[string]string{
		"merge": sunLands + "git merge main || { " + settle + "; save merged; }",
		"rebase after the move": "git switch moon; git cherry-pick main; agentpack handoff; save moved\n" +
			"git switch main; " + sunLands + "git rebase main || for commit in 1 2 3; do " + settle +
			"; GIT_EDITOR=true git rebase --continue && break; done",
	} {
		t.Run(name, func(t *testing.T) {
			sh(t, withPack(t, ""), oldBranches+script+`
test "$(git branch --show-current)" = moon
agentpack handoff; save settled
git diff --exit-code main -- docs/handoff/STATE.md
agentpack resume | grep 'moon step 2'
agentpack lint`)
		})
	}
}

func TestATeamsBranchIsToldOnlyWhatIsTrueOfIt(t *testing.T) {
	sh(t, withPack(t, "--team"), `
agentpack lint --strict
agentpack start "on main"; git commit -am Start
agentpack lint --strict
echo >>check.sh; agentpack handoff --no-test; git commit -am Work
agentpack lint | grep field-missing
git switch -c fix
test -z "$(agentpack lint | grep field-missing)"
agentpack decide Cents --choice a --rejected b --reason c --revisit d
agentpack handoff --goal round
agentpack resume | grep 'the decisions in .docs/handoff/DECISIONS.md. and .docs/handoff/decisions/'`)
}

func TestAConflictIsOneErrorHoweverManyPlacesItHas(t *testing.T) {
	sh(t, withPack(t, ""), `
for b in sun moon; do
	git switch -c $b main
	agentpack start $b --next $b; git commit -am $b
done
git merge sun || test "$(grep -c '^<<<<<<<' docs/handoff/STATE.md)" -gt 1
agentpack lint >.git/found || test "$(grep -c conflict-marker .git/found)" = 1
grep 'goes on at line' .git/found`)
}

func TestAConflictedLogIsOnlyAConflict(t *testing.T) {
	sh(t, withPack(t, ""), `
for b in sun moon; do
	git switch -c $b main
	agentpack decide $b --choice a --rejected b --reason c --revisit d; git commit -am $b
done
git merge sun || agentpack lint >.git/found || grep conflict-marker .git/found
test -z "$(grep decision-malformed .git/found)"`)
}
