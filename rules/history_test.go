package rules

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/lint"
)

// story tells a repository's history, a step at a time, from the clean English pack.
type story struct {
	*testrepo.Repo
	t       *testing.T
	options lint.Options
}

// tell runs each story on a pack of its own.
func tell(t *testing.T, stories map[string]func(*story)) {
	t.Parallel()
	for name, run := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(&story{Repo: testrepo.Pack(t, "en"), t: t, options: lint.Options{Now: testrepo.Now()}})
		})
	}
}

func (s *story) in(repo *testrepo.Repo) *story { return &story{repo, s.t, s.options} }

func (s *story) head() string { return s.Git("rev-parse", "--short=10", "HEAD") }

func (s *story) branch(name string)   { s.Git("checkout", "--quiet", "-b", name) }
func (s *story) checkout(name string) { s.Git("checkout", "--quiet", name) }
func (s *story) merge(name string)    { s.Git("merge", "--quiet", "--no-ff", "--no-edit", name) }
func (s *story) revert()              { s.Git("revert", "--no-edit", "HEAD") }

func (s *story) squash(name string) {
	s.Git("merge", "--quiet", "--squash", name)
	s.Commit("Squash " + name)
}

// rebaseMerge replays "topic" onto main, as the button of that name does.
func (s *story) rebaseMerge() {
	s.Git("rebase", "--quiet", "--force-rebase", "main", "topic")
	s.checkout("main")
	s.Git("merge", "--quiet", "--ff-only", "topic")
}

// mergeAs merges a branch, and settles a file by hand.
func (s *story) mergeAs(name, file, text string) {
	_, _ = s.Try("git", "merge", "--no-ff", "--no-commit", name) // a conflict is expected
	s.Write(testrepo.Files{file: text})
	s.Commit("Merge " + name)
}

func (s *story) configure(text string) { s.Write(testrepo.Files{".agentpack.toml": text}) }

// code commits a new version of a source file.
func (s *story) code(name string) {
	s.Write(testrepo.Files{name: "package x // " + s.Clock.String() + "\n"})
	s.Commit("Change " + name)
}

// setStamp gives the card the scratch clock's time.
func (s *story) setStamp() {
	_, rest, _ := strings.Cut(s.Read(testrepo.State), "\n")
	s.Write(testrepo.Files{testrepo.State: "# Current state (updated " + s.Clock.Format("2006-01-02 15:04 -07:00") + ", by claude)\n" + rest})
}

// update commits a real update, with whatever else is uncommitted.
func (s *story) update(step string) {
	s.setStamp()
	s.Replace(testrepo.State, "## Next steps\n\n", "## Next steps\n\n1. "+step+"\n")
	s.Commit("Hand off: " + step)
}

func decisionText(title string, more ...string) string {
	return fmt.Sprintf("\n## 2026-12-20 %s\n\n- Choice: %s it is\n- Rejected: waiting\n- Reason: it was asked for\n- Revisit if: it hurts\n%s",
		title, title, strings.Join(more, ""))
}

func (s *story) decide(title string, more ...string) {
	s.Append(testrepo.Decisions, decisionText(title, more...))
	s.Commit("Decide " + title)
}

// testMerge clones as actions/checkout does for a pull request from "topic": detached at a merge that no branch holds.
func (s *story) testMerge(fetchOptions ...string) *story {
	s.Git("checkout", "--quiet", "--detach", "main")
	s.merge("topic")
	s.Git("update-ref", "refs/pull/1/merge", "HEAD")
	s.checkout("main")
	ci := s.in(testrepo.New(s.t, nil))
	if fetchOptions == nil {
		fetchOptions = []string{"+refs/heads/*:refs/remotes/origin/*"}
	}
	ci.Git(slices.Concat([]string{"fetch", "--quiet", "file://" + filepath.ToSlash(s.Dir), "+refs/pull/1/merge:refs/remotes/pull/1/merge"}, fetchOptions)...)
	ci.Git("checkout", "--quiet", "--detach", "refs/remotes/pull/1/merge")
	ci.Env = append(ci.Env, "GITHUB_ACTIONS=true", "GITHUB_BASE_REF=main")
	return ci
}

func (s *story) lint() *lint.Result {
	s.t.Helper()
	result, err := lint.Run(s.Project(), []*lint.Rule{timestampOutdated(), stateStale(), decisionRewritten(), historyUnavailable()}, s.options)
	if err != nil || len(result.Failures) > 0 {
		s.t.Fatalf("lint failed: %v, %v", err, result)
	}
	return result
}

// finds checks all that the history rules report, against a pattern for each
// finding in which * stands for any text. With no patterns they must be quiet.
func (s *story) finds(patterns ...string) []lint.Diagnostic {
	s.t.Helper()
	result := s.lint()
	got := describeAll(result.Findings)
	matches := func(text, pattern string) bool {
		for part := range strings.SplitSeq(pattern, "*") {
			var found bool
			if _, text, found = strings.Cut(text, part); !found {
				return false
			}
		}
		return true
	}
	if !slices.EqualFunc(got, patterns, matches) || len(got) == 0 && len(result.Skipped) > 0 {
		s.t.Fatalf("\n got: %s\nwant: %s\nskipped: %v", strings.Join(got, "\n      "), strings.Join(patterns, "\n      "), result.Skipped)
	}
	return result.Findings
}

const (
	stale       = "error state-stale"
	rewritten   = "error decision-rewritten"
	unavailable = "error history-unavailable"
)

func TestBase(t *testing.T) {
	// Main is stale and a branch from it is not, so the verdict shows which of the two HEAD is taken for.
	staleMain := func(s *story) {
		s.code("theirs.go")
		s.branch("topic")
		s.Commit("Nothing")
	}
	// A branch from a stale "release" is in order against that, and stale against main.
	release := func(s *story) {
		s.branch("release")
		staleMain(s)
		s.finds(stale)
	}
	event := func(s *story, payload string) {
		name := filepath.Join(s.t.TempDir(), "event.json")
		if err := os.WriteFile(name, []byte(payload), 0o666); err != nil {
			s.t.Fatal(err)
		}
		s.Env = append(s.Env, "GITHUB_EVENT_PATH="+name)
	}
	tell(t, map[string]func(*story){
		"master, trunk, or no default at all": func(s *story) {
			staleMain(s)
			s.Git("branch", "--move", "main", "master")
			s.finds()
			s.Git("branch", "--move", "master", "trunk")
			s.finds()
			s.Git("branch", "--move", "trunk", "other")
			s.finds(stale)
		},
		"the remote's default": func(s *story) {
			s.branch("develop")
			s.code("theirs.go")
			clone := s.in(s.Clone())
			clone.finds(stale)
			clone.branch("topic")
			clone.finds()
		},
		"a local main ahead of the remote's": func(s *story) {
			clone := s.in(s.Clone())
			staleMain(clone)
			clone.finds()
			clone.checkout("main")
			clone.finds(stale)
		},
		"detached at a commit of main": func(s *story) {
			s.code("a.go")
			s.update("later")
			s.Git("checkout", "--quiet", "--detach", "main^")
			s.finds(stale)
		},
		"an orphan branch": func(s *story) {
			s.Git("checkout", "--quiet", "--orphan", "pages")
			s.Commit("Anew")
			s.code("a.go")
			s.finds(stale)
		},
		"--base": func(s *story) {
			release(s)
			s.Git("tag", "--annotate", "--message=v1", "v1", "release")
			s.Git("update-ref", "refs/remotes/origin/fetched", "release")
			for _, s.options.Base = range []string{"release", "fetched", "v1", "HEAD^", ":/Change theirs"} {
				s.finds()
			}
			for _, s.options.Base = range []string{"absent", "--all", "main..topic", "^main", "HEAD:go.mod", "a\nb", "main@{99}", "@{upstream}"} {
				s.finds(unavailable + "*--base*names no commit")
			}
		},
		"--base hides nothing on main": func(s *story) {
			s.code("a.go")
			s.options.Base = "HEAD"
			s.finds(stale)
		},
		"a pull request on GitHub": func(s *story) {
			release(s)
			s.Env = append(s.Env, "GITHUB_BASE_REF=release")
			s.finds()
			s.Env = append(s.Env, "GITHUB_BASE_REF=gone")
			s.finds(unavailable + `*"gone"*fetch-depth: 0`)
		},
		"a pull request from a fork's main": func(s *story) {
			fork := s.in(s.Clone())
			fork.decide("Draft")
			fork.Replace(testrepo.Decisions, "Draft it is", "Final it is")
			fork.Commit("Revise")
			fork.finds(rewritten)
			fork.Git("branch", "release", "origin/main")
			fork.options.Base = "release"
			fork.finds()
			fork.options.Base = ""
			fork.Env = append(fork.Env, "GITHUB_BASE_REF=main")
			fork.finds()
		},
		"a merge queue": func(s *story) {
			release(s)
			event(s, `{"merge_group": {"base_ref": "refs/heads/gone", "base_sha": "`+s.Git("rev-parse", "release")+`"}}`)
			s.finds()
		},
		"a push on GitHub": func(s *story) {
			release(s)
			event(s, `{"before": "`+s.head()+`", "repository": {"default_branch": "release"}}`)
			s.finds()
			s.checkout("release")
			s.finds(stale)
		},
		"GitLab": func(s *story) {
			release(s)
			s.Git("checkout", "--quiet", "--detach")
			env := s.Env
			s.Env = slices.Concat(env, []string{"CI_DEFAULT_BRANCH=main", "CI_MERGE_REQUEST_DIFF_BASE_SHA=" + s.Git("rev-parse", "release")})
			s.finds()
			s.Env = slices.Concat(env, []string{"CI_DEFAULT_BRANCH=live", "CI_COMMIT_BRANCH=live"})
			s.finds(stale)
		},
		"a branch cannot switch off its own check": func(s *story) {
			s.configure("[state]\nmax_commits = 0\n")
			s.Commit("Configure")
			s.branch("topic")
			s.Replace(testrepo.Decisions, "fixed point", "nothing")
			s.code("a.go")
			s.configure("handoff = false\n[rules]\nstate-stale = 'off'\n[state]\nignore = ['*.go']\n[decisions]\nsince = 'HEAD'\n")
			s.finds(rewritten, stale)
			s.Commit("Loosen")
			s.checkout("main")
			s.merge("topic")
			s.finds()
		},
		"nor where the base has a pack and no config": func(s *story) {
			s.branch("topic")
			s.configure("handoff = false\n[state]\nmax_commits = 1\n")
			s.code("a.go")
			s.finds(stale)
		},
	})
}

func TestHistoryUnavailable(t *testing.T) {
	tell(t, map[string]func(*story){
		"depth 1 never passes": func(s *story) {
			s.code("a.go")
			s.update("a")
			s.finds()
			clone := s.in(s.Clone("--depth=1"))
			clone.finds(unavailable + "*git fetch --unshallow*fetch-depth: 0*GIT_DEPTH: 0")
			if skipped := clone.lint().Skipped; len(skipped) != 3 {
				s.t.Errorf("skipped %v", skipped)
			}
			clone.Git("fetch", "--quiet", "--unshallow")
			clone.finds()
		},
		"GitHub's default checkout": func(s *story) {
			s.branch("topic")
			s.update("a")
			s.testMerge("--depth=1").finds(unavailable + "*; add `fetch-depth: 0`")
		},
		"a branch that does not reach its base": func(s *story) {
			s.branch("topic")
			s.update("a")
			s.update("b")
			s.checkout("main")
			s.in(s.Clone("--depth=1", "--no-single-branch", "--branch=topic")).finds(unavailable + "*meets main")
		},
		"a branch cannot switch the finding off": func(s *story) {
			s.branch("topic")
			s.configure("[rules]\nhistory-unavailable = 'off'\ndecision-rewritten = 'off'\nstate-stale = 'off'\n")
			s.update("a")
			s.checkout("main")
			s.in(s.Clone("--depth=1", "--branch=topic")).finds(unavailable + "*lacks the default branch")
			s.in(s.Clone("--depth=1", "--no-single-branch", "--branch=topic")).finds(unavailable + "*meets main")
		},
		"a clone that reaches the start of the pack is enough": func(s *story) {
			s = s.in(testrepo.New(s.t, nil))
			s.code("a.go")
			s.code("b.go")
			s.Write(testrepo.PackFiles(s.t, "en"))
			s.Commit("Adopt")
			s.in(s.Clone("--depth=2")).finds()
			s.in(s.Clone("--depth=1")).finds(unavailable)
		},
		"so is one that reaches decisions.since and an update": func(s *story) {
			s.code("a.go")
			s.configure("[decisions]\nsince = '" + s.head() + "'\n")
			s.update("a")
			s.in(s.Clone("--depth=2")).finds()
			s.in(s.Clone("--depth=1")).finds(unavailable + "*decisions.since*fetch-depth")
		},
		"staleness that the clone shows is reported": func(s *story) {
			s.configure("[rules]\n")
			s.code("a.go")
			s.code("b.go")
			s.in(s.Clone("--depth=2")).finds(unavailable, stale+"*at least 1 work commit*b.go")
		},
		"a partial clone": func(s *story) {
			s.update("a")
			s.decide("Cache")
			s.Git("config", "uploadpack.allowFilter", "true")
			for _, filter := range []string{"blob:none", "tree:0"} {
				clone := s.in(s.Clone("--filter=" + filter))
				clone.finds(unavailable + "*partial clone*--refetch")
				clone.Git("fetch", "--quiet", "--refetch", "--no-filter")
				clone.finds()
			}
		},
		"decisions.since names no commit": func(s *story) {
			s.configure("[decisions]\nsince = '0123456789abcdef'\n")
			s.finds(".agentpack.toml:2 " + unavailable)
		},
		"no repository and no commit are skipped": func(s *story) {
			files := testrepo.PackFiles(s.t, "en")
			for reason, repo := range map[string]*testrepo.Repo{"not a git repository": testrepo.Plain(s.t, files), "no commits": testrepo.New(s.t, files)} {
				result := s.in(repo).lint()
				if len(result.Findings) > 0 || len(result.Skipped) != 3 || !strings.Contains(result.Skipped[0].Reason, reason) {
					s.t.Errorf("%s: %+v", reason, result)
				}
			}
		},
	})
}

func TestTimestampOutdated(t *testing.T) {
	const outdated = "warning timestamp-outdated «2026-12-20 16:05 +00:00»"
	tell(t, map[string]func(*story){
		"committed within the hour, then after it": func(s *story) {
			s.Append(testrepo.State, "\nSoon.\n")
			s.Commit("Soon")
			s.finds()
			s.Clock = s.Clock.Add(2 * time.Hour)
			s.Append(testrepo.State, "\nLate.\n")
			s.Commit("Late")
			found := s.finds(outdated + "*" + s.head())
			applyFix(s.Repo, found[0].Fixes[0])
			s.finds()
			s.Commit("Stamp")
			s.finds()
		},
		"not committed": func(s *story) {
			s.Append(testrepo.State, "\nLate.\n")
			s.finds("warning state-stale", outdated)
		},
		"late formatting, a late commit of a new stamp, a late rebase": func(s *story) {
			s.branch("topic")
			s.Append(testrepo.State, "\nSoon.\n")
			s.Commit("Soon")
			s.Clock = s.Clock.Add(48 * time.Hour)
			s.rebaseMerge()
			s.Replace(testrepo.State, "- Doing:", "- **Doing:**")
			s.Commit("Format")
			s.finds()
			s.setStamp()
			s.Append(testrepo.State, "\nMore.\n")
			s.Clock = s.Clock.Add(48 * time.Hour)
			s.Commit("Commit it two days later")
			s.finds()
		},
	})
}

func TestUsersGitConfigChangesNoVerdict(t *testing.T) {
	tell(t, map[string]func(*story){"a checkout with autocrlf": func(s *story) {
		s.Append(testrepo.State, "\n-\n")
		s.update("a")
		s.code("a.go")
		s.in(s.Clone("--config=core.autocrlf=true")).finds(stale)
	}, "all at once": func(s *story) {
		s.Write(testrepo.Files{".mailmap": "dependabot[bot] <bot@example.com> <test@example.com>\n"})
		s.update("a")
		s.Git("mv", "model/level.go", "model/高 度.go")
		s.Replace(testrepo.Decisions, "fixed point", "nothing")
		s.Commit("Übersetze")
		want := describeAll(s.finds(rewritten, stale+"*model/level.go, model/高 度.go*Übersetze"))
		s.Git("replace", "--graft", "HEAD")
		s.Append(".git/config", `[log]
	showSignature = true
	showRoot = false
	follow = true
	mailmap = true
	diffMerges = combined
	decorate = full
	abbrevCommit = true
[diff]
	renames = copies
	orderFile = absent
	relative = true
	noprefix = true
[core]
	quotePath = true
	autocrlf = true
	abbrev = 4
[color]
	ui = always
[format]
	pretty = oneline
[i18n]
	logOutputEncoding = UTF-16
`)
		s.Env = append(s.Env, "GIT_GLOB_PATHSPECS=1")
		s.finds(want...)
	}})
}

// Not parallel, because programs are looked up on the PATH of the test itself.
func TestHistorySpawns(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the counting wrapper is a shell script")
	}
	s := &story{Repo: testrepo.Pack(t, "en"), t: t, options: lint.Options{Now: testrepo.Now()}}
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	bin := testrepo.Plain(t, testrepo.Files{"git": fmt.Sprintf("#!/bin/sh\necho \"$*\" >> \"$0.log\"\nexec %q \"$@\"\n", git)})
	if err := os.Chmod(bin.Path("git"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin.Dir+":"+os.Getenv("PATH"))
	spawns := func(situation string, want int, run func()) {
		t.Helper()
		bin.Write(testrepo.Files{"git.log": ""})
		run()
		calls := bin.Read("git.log")
		if got := strings.Count(calls, "\n") - strings.Count(calls, "ls-files"); got != want {
			t.Errorf("%s: %d processes, want %d:\n%s", situation, got, want, calls)
		}
	}
	s.branch("topic")
	for _, name := range []string{"a", "b", "c"} {
		s.decide(name)
		s.code(name + ".go")
	}
	spawns("stale", 3, func() { s.finds(stale) })
	s.update("done")
	spawns("fresh", 2, func() { s.finds() })
	plain := s.in(testrepo.New(t, testrepo.Files{"AGENTS.md": "# Rules\n"}))
	plain.Commit("No pack")
	spawns("no pack", 0, func() { plain.finds() })
	plain.branch("topic")
	spawns("no pack, on a branch", 1, func() { plain.finds() })

	p := s.Project()
	typed := func(text string) {
		buffers := map[string]string{testrepo.State: text, testrepo.Decisions: text}
		if result, _ := lint.Run(p.WithBuffers(buffers), []*lint.Rule{timestampOutdated(), stateStale(), decisionRewritten(), historyUnavailable()}, s.options); len(only(result, "decision-rewritten")) != 2 {
			t.Errorf("got %q", describeAll(result.Findings))
		}
	}
	typed("a")
	spawns("a keystroke", 0, func() { typed("ab") })
}
