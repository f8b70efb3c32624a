package tasklist

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/testrepo"
)

// commitCard commits a card as a person would write it on the present branch.
func commitCard(repo *testrepo.Repo, name, goal, status string) {
	repo.Write(testrepo.Files{name: fmt.Sprintf(
		"# %s\n\n## Goal\n\n- Doing: %s\n- Status: %s\n\n## Workspace\n\n- Branch: %s\n\n## Next steps\n\n1. go on\n",
		pack.CardTitle(pack.English, repo.Clock, "kim"), goal, status, repo.Git("branch", "--show-current"))})
	repo.Commit(goal)
}

func expect(t *testing.T, find func(*project.Project) (List, error), repo *testrepo.Repo, want ...string) {
	t.Helper()
	list, err := find(repo.Project())
	var got []string
	for _, task := range list.Tasks {
		got = append(got, fmt.Sprint(task.Goal, " ", task.Status, " ", task.Branch))
	}
	for _, fault := range list.Unreadable {
		got = append(got, fault.Error())
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

func TestTasksOfOneStateFile(t *testing.T) {
	t.Parallel()
	origin := testrepo.Pack(t, "en")
	commitCard(origin, testrepo.State, "export", "open")
	origin.Git("branch", "inherits")
	commitCard(origin, testrepo.State, "export", "finished")
	origin.Git("checkout", "-b", "squashed")
	commitCard(origin, testrepo.State, "import", "open")
	origin.Git("checkout", "main")
	origin.Git("merge", "--squash", "squashed")
	origin.Commit("Squash")
	commitCard(origin, testrepo.State, "import", "abandoned")
	origin.Git("checkout", "-b", "topic")
	commitCard(origin, testrepo.State, "sort", "open")
	origin.Git("branch", "a-stacked")
	origin.Git("checkout", "main")
	expect(t, Open, origin, "sort open topic")
	expect(t, All, origin, "sort open topic", "import abandoned main", "export finished main")

	clone := origin.Clone()
	clone.Clock = origin.Clock
	expect(t, Open, clone, "sort open origin/topic")
	clone.Git("checkout", "topic")
	commitCard(clone, testrepo.State, "sort stably", "open")
	expect(t, Open, clone, "sort stably open topic")

	commitCard(origin, testrepo.State, "release", "open")
	clone.Git("fetch")
	elsewhere, err := Elsewhere(clone.Project())
	if err != nil || len(elsewhere) != 1 || elsewhere[0].Branch != "origin/main" {
		t.Errorf("got %+v, %v", elsewhere, err)
	}
}

func team(t *testing.T) *testrepo.Repo {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(testrepo.Files{".agentpack.toml": "team = true\n", testrepo.State: "# State\n"})
	repo.Commit("Become a team")
	return repo
}

func branchWithCard(repo *testrepo.Repo, name, from string) {
	repo.Git("checkout", "-b", name, from)
	commitCard(repo, "docs/handoff/tasks/"+name+".md", name, "open")
}

func TestTasksOfATeam(t *testing.T) {
	repo := team(t)
	for _, name := range []string{"pruned", "merged"} {
		branchWithCard(repo, name, "main")
		repo.Git("checkout", "main")
		repo.Git("merge", "--squash", name)
		repo.Commit("Squash")
	}
	branchWithCard(repo, "lower", "main")
	branchWithCard(repo, "above", "lower")
	repo.Git("checkout", "-b", "garbled", "main")
	repo.Write(testrepo.Files{
		"docs/handoff/tasks/x.md": "\xff", "docs/handoff/tasks/README.md": "## Goal\n\nNo card.\n",
	})
	repo.Commit("Garble")
	repo.Git("checkout", "main")
	repo.Remove("docs/handoff/tasks/pruned.md")
	repo.Commit("Prune")

	const fault = "garbled:docs/handoff/tasks/x.md is not UTF-8 text"
	for _, branch := range []string{"main", "above", "merged"} {
		repo.Git("checkout", branch)
		expect(t, All, repo, "above open above", "lower open lower", "merged finished merged", fault)
	}
}

func TestTheNumberOfGitProcessesIsFixed(t *testing.T) {
	repo := team(t)
	count := func(branches ...string) int {
		for _, name := range branches {
			branchWithCard(repo, name, "main")
		}
		repo.Git("checkout", "main")
		repo.Git("merge", branches[0])
		env, trace := repo.Env, filepath.Join(t.TempDir(), "trace")
		repo.Env = append(slices.Clone(env), "GIT_TRACE="+trace)
		if list, err := All(repo.Project()); err != nil || len(list.Tasks) < len(branches) {
			t.Fatalf("got %+v, %v", list, err)
		}
		repo.Env = env
		log, _ := os.ReadFile(trace)
		return strings.Count(string(log), "built-in: git")
	}
	if few, many := count("a", "b"), count("c", "d", "e", "f", "g", "h"); few != many || few == 0 || few > 8 {
		t.Errorf("2 branches took %d processes, and 8 took %d", few, many)
	}
}
