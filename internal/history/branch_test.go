package history_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/testrepo"
)

// team is a repository with a team's pack, on main.
type team struct {
	*testrepo.Repo
	t *testing.T
}

func runStories(t *testing.T, stories map[string]func(team)) {
	t.Parallel()
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := testrepo.Pack(t, "en")
			repo.Write(testrepo.Files{".agentpack.toml": "team = true\n"})
			repo.Commit("Turn team on")
			story(team{repo, t})
		})
	}
}

func (r team) in(repo *testrepo.Repo) team { return team{repo, r.t} }
func (r team) git(command string) string   { return r.Git(strings.Fields(command)...) }

func (r team) writeCard(name, branch, status string) {
	text := "# Task\n\n## Goal\n\n- Doing: " + name + "\n- Status: " + status +
		"\n\n## Workspace\n\n- Branch: `" + branch + "`\n"
	r.Write(testrepo.Files{"docs/handoff/tasks/" + name + ".md": text})
}

// start makes a branch, with a committed card of the same name.
func (r team) start(branch string) {
	r.git("switch -c " + branch)
	r.writeCard(branch, branch, "open")
	r.Commit("Start " + branch)
}

func (r team) work(name string) string {
	r.Write(testrepo.Files{name: r.Clock.String()})
	r.Commit("Change " + name)
	return r.git("rev-parse HEAD")
}

func (r team) has(want string) {
	r.t.Helper()
	file, err := history.FindCard(r.Project(), "")
	got := strings.TrimSuffix(path.Base(file.Path), ".md")
	if err != nil {
		got = "error"
	} else if file.Path == "" {
		got = "none"
	}
	if got != want {
		r.t.Errorf("the card is %s (%v), want %s", got, err, want)
	}
}

func TestFindCard(t *testing.T) {
	runStories(t, map[string]func(team){
		"committed or not": func(r team) {
			r.has("STATE")
			r.git("switch -c a")
			r.has("none")
			r.writeCard("a", "a", "open")
			r.Write(testrepo.Files{"docs/handoff/tasks/README.md": "About\n"})
			r.has("a")
			r.git("switch -c second-thoughts")
			r.has("a")
			r.Commit("Start")
			r.has("a")
		},
		"renamed after a push, rebased and detached": func(r team) {
			r.start("a")
			r.git("update-ref refs/remotes/origin/a HEAD")
			r.git("branch -m 新/名")
			r.has("a")
			r.work("a.go")
			r.git("switch main")
			r.work("b.go")
			r.git("rebase main 新/名")
			r.has("a")
			r.git("switch --detach HEAD~")
			r.has("a")
		},
		"in the middle of a rebase": func(r team) {
			r.start("a")
			r.work("a.go")
			r.git("switch main")
			r.work("a.go")
			if _, err := r.Try("git", "rebase", "main", "a"); err == nil {
				r.t.Fatal("there was no conflict")
			}
			r.has("a")
		},
		"stacked": func(r team) {
			r.start("z")
			r.git("switch -c b")
			r.has("none")
			r.work("b.go")
			r.git("switch --detach")
			r.has("none")
			r.git("switch b")
			r.writeCard("b", "b", "open")
			r.Commit("Start b")
			r.has("b")
			r.git("switch --detach main")
			r.git("merge --no-ff --no-edit b")
			r.has("b")
			r.git("branch -D z b")
			r.has("b")
		},
		"squashed into the base": func(r team) {
			r.start("a")
			r.git("switch main")
			r.git("merge --squash a")
			r.Commit("Squashed")
			r.has("STATE")
			r.git("switch a")
			r.has("none")
			r.Append("docs/handoff/tasks/a.md", "\nMore to do.\n")
			r.has("a")
			r.git("checkout .")
			r.git("switch -c typos main")
			r.Append("docs/handoff/tasks/a.md", "\nA typo.\n")
			r.has("none")
		},
		"the base's cards in the middle of a merge": func(r team) {
			r.start("other")
			r.git("switch main")
			r.git("switch -c a")
			r.work("a.go")
			r.git("branch -f main other")
			r.git("branch -D other")
			r.git("merge --no-commit main")
			r.has("none")
		},
		"two candidates": func(r team) {
			r.start("a")
			r.writeCard("again", "a", "open")
			r.has("error")
			r.writeCard("a", "a", "finished")
			r.has("again")
			r.writeCard("a", "gone", "open")
			r.writeCard("again", "gone too", "open")
			r.writeCard("third", "gone as well", "open")
			r.has("error")
		},
		"a card that cannot be read": func(r team) {
			r.git("switch -c a")
			r.Write(testrepo.Files{"docs/handoff/tasks/a.md": "\xff\xfe#\x00"})
			r.has("a")
		},
		"a clone that cannot show the base": func(r team) {
			r.start("a")
			r.work("a.go")
			r.git("switch main")
			r.in(r.Clone("--depth=1", "--no-single-branch", "--branch=a")).has("a")
			r.in(r.Clone("--single-branch", "--branch=a")).has("a")
			r.in(r.Clone("--single-branch")).has("STATE")
			r.git("branch b")
			r.in(r.Clone("--depth=1", "--branch=b")).has("none")
		},
	})
}

func (r team) open(base string) *history.History {
	r.t.Helper()
	h, err := history.Open(r.Project(), base)
	if err != nil {
		r.t.Fatal(err)
	}
	return h
}

func (r team) locate() history.Position {
	r.t.Helper()
	at, err := history.Locate(r.Project())
	if err != nil {
		r.t.Fatal(err)
	}
	return at
}

func (r team) dropped(base string, want ...string) {
	r.t.Helper()
	var got []string
	for _, c := range r.open(base).Base.Dropped {
		got = append(got, c.ID)
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("dropped %q, want %q", got, want)
	}
}

func TestBaseAndPosition(t *testing.T) {
	runStories(t, map[string]func(team){
		"only upstream has the default branch": func(r team) {
			fork := r.git("rev-parse HEAD")
			r.git("update-ref refs/remotes/upstream/main HEAD")
			r.start("a")
			r.git("branch -D main")
			if at := r.locate(); at.DiffStart != fork || at.Shared != fork {
				r.t.Errorf("got %+v, want %s", at, fork)
			}
		},
		"in the middle of a merge": func(r team) {
			r.start("a")
			r.git("switch main")
			newer := r.work("b.go")
			r.git("switch a")
			r.git("merge --no-commit main")
			if at := r.locate(); at.DiffStart != newer {
				r.t.Errorf("the diff starts at %s, want %s", at.DiffStart, newer)
			}
		},
		"pushed": func(origin team) {
			r := origin.in(origin.Clone())
			for _, step := range []struct {
				command string
				want    bool
			}{
				{"status", true}, {"switch -c fix/a origin/main", false}, {"push origin fix/a", true},
				{"commit --allow-empty -m more", false}, {"switch --detach HEAD~", true},
			} {
				if r.git(step.command); r.locate().Pushed != step.want {
					r.t.Errorf("after %s, pushed is not %v", step.command, step.want)
				}
			}
		},
		"origin/HEAD is out of date": func(origin team) {
			origin.git("branch -m develop")
			r := origin.in(origin.Clone())
			origin.git("switch -c main")
			newer := origin.work("a.go")
			r.git("fetch")
			r.git("switch -c topic origin/main")
			if base := r.open("").Base; base.Name != "main" || base.MergeBase.ID != newer {
				r.t.Errorf("the base is %s at %s", base.Name, base.MergeBase.Subject)
			}
		},
		"main only receives releases": func(origin team) {
			origin.git("switch -c develop")
			origin.work("a.go")
			origin.git("switch main")
			origin.git("merge --no-ff --no-edit develop")
			origin.git("switch develop")
			if base := origin.in(origin.Clone()).open("").Base; base.Name != "develop" || !base.OnDefault {
				origin.t.Errorf("the base is %s", base.Name)
			}
		},
		"dropped, or only not pulled": func(origin team) {
			pushed := origin.work("a.go")
			r := origin.in(origin.Clone())
			origin.work("theirs.go")
			r.work("mine.go")
			r.git("fetch")
			r.dropped("")
			r.dropped("origin/main")
			r.git("rebase --onto HEAD~2 HEAD~")
			r.dropped("", pushed)
			r.git("update-ref refs/remotes/origin/main HEAD") // as a force-push does
			r.dropped("")
			r.dropped(pushed, pushed)
		},
	})
}
