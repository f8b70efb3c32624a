package rules

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agentpack/agentpack/internal/testrepo"
)

const backwards = "warning state-stale*went backwards"

// updatedBranch leaves HEAD on main, which has moved on since "topic" was handed off.
func (s *story) updatedBranch() {
	s.branch("topic")
	s.code("a.go")
	s.code("b.go")
	s.update("topic")
	s.checkout("main")
	s.code("theirs.go")
}

func (s *story) commitAs(author, subject string) {
	s.Append("go.mod", "// "+s.Clock.String()+"\n")
	s.Git("commit", "--quiet", "--all", "--author", author+" <bot@example.com>", "--message", subject)
}

func TestStaleOnOneBranch(t *testing.T) {
	tell(t, map[string]func(*story){
		"code after the last update": func(s *story) {
			s.code("a.go")
			first := s.head()
			s.code("b.go")
			s.finds(stale + "*2 work commits (" + s.head() + ", " + first + ") to a.go, b.go*Change b.go: b.go*Change a.go: a.go")
			s.options.InProgress = true
			s.finds("warning state-stale")
		},
		"three code commits, then an update": func(s *story) {
			s.code("a.go")
			s.code("b.go")
			s.code("c.go")
			s.update("next")
			s.finds()
		},
		"both in one commit": func(s *story) {
			s.Append("go.mod", "\n")
			s.update("next")
			s.finds()
		},
		"new times": func(s *story) {
			s.code("a.go")
			s.setStamp()
			s.finds(stale)
			s.Commit("Stamp")
			s.Replace(testrepo.State, "2026-12-20 16:00 +00:00", "2026年12月21日 0:07，UTC+8")
			s.Commit("Time")
			s.finds(stale + "*1 work commit")
			s.Replace(testrepo.State, "2026年12月21日 0:07，UTC+8", "18:30 today")
			s.finds(stale)
		},
		"a formatter": func(s *story) {
			s.code("a.go")
			s.Write(testrepo.Files{testrepo.State: testrepo.AsWindows(strings.NewReplacer(
				"\n- ", "\n* ", "Doing:", "**Doing**：", "so that", "so\n  that", "## Goal", "Goal\n----", "## Blockers", "---\n\n### 5. 🚧 Blockers",
				"1. Write", "<!-- seen -->\n\n1) Write", "`main`", "main",
			).Replace(s.Read(testrepo.State)))})
			s.Commit("Format")
			s.finds(stale)
		},
		"sections are moved, and a time is wrapped": func(s *story) {
			s.Append(testrepo.State, "\n## Assumptions\n\nUp since 2026-12-20 09:00 +00:00.\n\n## Task rules\n\nBe brief.\n")
			s.update("one")
			s.code("a.go")
			s.Replace(testrepo.State, "\n## Task rules\n\nBe brief.\n", "")
			s.Replace(testrepo.State, "## Assumptions\n\nUp since 2026-12-20 09:00", "## Task rules\n\nBe brief.\n\n## Assumptions\n\nUp since 2026-12-20\n09:00")
			s.finds(stale)
		},
		"a section that --fix adds": func(s *story) {
			s.code("a.go")
			s.Append(testrepo.State, "\n## Assumptions\n\nNone yet.\n\n## 恢复点\n\n- 暂无\n\n## Task rules\n")
			s.finds(stale)
		},
		"a fact that agentpack records in a comment": func(s *story) {
			s.code("a.go")
			s.Append(testrepo.State, "\n<!-- agentpack-disable-file state-stale: busy -->\n")
			s.finds(stale)
			s.Append(testrepo.State, "\n<!-- agentpack: v1:00ff -->\n")
			s.Commit("Record")
			s.finds()
		},
		"the update was reverted, and put back": func(s *story) {
			s.code("a.go")
			s.update("next")
			s.revert()
			s.finds(stale+"*a.go", backwards)
			s.revert()
			s.finds()
		},
		"a return to earlier text under a new stamp": func(s *story) {
			original := s.Read(testrepo.State)
			s.update("one")
			s.update("two")
			s.code("a.go")
			s.Write(testrepo.Files{testrepo.State: original})
			s.setStamp()
			s.finds(stale)
			s.Commit("Return")
			s.finds(stale)
		},
		"code that was reverted leaves no net change": func(s *story) {
			s.code("a.go")
			s.revert()
			s.commitAs("dependabot[bot]", "Bump x")
			s.finds()
		},
		"code that was reverted in a file that a bot changed": func(s *story) {
			s.commitAs("dependabot[bot]", "Bump x")
			s.commitAs("Kim", "Try y")
			s.revert()
			s.finds()
			s.commitAs("renovate[bot]", "Bump z") // the revert may come before the bot too
			s.finds()
			s.revert()
			s.finds(stale + "*to go.mod") // to take a bot's change back is work
		},
		"a revert of only the last of two changes": func(s *story) {
			s.commitAs("dependabot[bot]", "Bump x")
			s.commitAs("Kim", "Try y")
			s.commitAs("Kim", "Try z")
			s.revert()
			s.finds(stale + "*to go.mod")
		},
		"a revert that a merge dropped": func(s *story) {
			s.code("a.go")
			s.branch("topic")
			s.revert()
			s.checkout("main")
			s.Git("merge", "--quiet", "--no-ff", "--no-edit", "--strategy=ours", "topic")
			s.finds(stale + "*to a.go")
		},
		"uncommitted code": func(s *story) {
			s.Append("model/level.go", "// more\n")
			s.Write(testrepo.Files{"new.go": ""})
			s.finds()
		},
		"an uncommitted update": func(s *story) {
			s.code("a.go")
			s.setStamp()
			s.Append(testrepo.State, "\nMore.\n")
			s.finds("warning state-stale*CI will not see it")
			s.options.InProgress = true
			s.finds()
		},
		"only upkeep": func(s *story) {
			s.Write(testrepo.Files{"README.md": "Hi\n", ".github/workflows/ci.yml": "on: push\n", "LICENSE": "MIT\n"})
			s.Commit("Upkeep")
			s.finds()
			s.configure("[state]\ninclude = ['README.md']\n")
			s.finds(stale + "*to README.md;")
		},
		"bots": func(s *story) {
			for _, bot := range []string{"dependabot[bot]", "renovate[bot]", "Renovate Bot", "semantic-release-bot", "github-actions[bot]"} {
				s.commitAs(bot, "chore: release 1.2")
			}
			s.finds()
			for _, agent := range []string{"copilot-swe-agent[bot]", "claude[bot]", "github-actions[bot]", "Renovate Smith"} {
				s.commitAs(agent, "Add the lunar term")
			}
			s.finds(stale + "*4 work commits")
			s.configure("[state]\nignore_authors = ['Claude[bot]', 'copilot-*']\n")
			s.finds(stale + "*2 work commits")
		},
		"a year without commits": func(s *story) {
			s.options.Now = s.Clock.AddDate(1, 0, 0)
			s.finds()
			s.configure("[state]\nmax_age = '30d'\n")
			s.finds(stale + "*365 days old")
			s.Clock = s.options.Now
			s.setStamp()
			s.Commit("Still true")
			s.finds()
		},
		"state.max_commits and state.ignore": func(s *story) {
			s.configure("[state]\nmax_commits = 2\nignore = ['gen/']\n")
			s.code("a.go")
			s.code("gen/x.go")
			s.code("b.go")
			s.finds()
			s.code("c.go")
			s.finds(stale + "*3 work commits*state.max_commits is 2")
		},
		"work behind a long run of upkeep": func(s *story) {
			s.code("a.go")
			var stream strings.Builder
			for i := range 150 {
				stream.WriteString("commit refs/heads/main\ncommitter T <t@example.com> 1797790000 +0000\ndata 0\n")
				if i == 0 {
					stream.WriteString("from refs/heads/main^0\n")
				}
				stream.WriteString("M 100644 inline " + strconv.Itoa(i) + ".md\ndata 0\n")
			}
			s.Write(testrepo.Files{".git/stream": stream.String()})
			if _, err := s.Try("sh", "-c", "git fast-import --quiet < .git/stream"); err != nil {
				s.t.Fatal(err)
			}
			s.finds(stale + "*cover 1 work commit*a.go")
		},
	})
}

func TestStaleAcrossBranches(t *testing.T) {
	tell(t, map[string]func(*story){
		"squashed": func(s *story) { s.updatedBranch(); s.squash("topic"); s.finds() },
		"rebased":  func(s *story) { s.updatedBranch(); s.rebaseMerge(); s.finds() },
		"merged": func(s *story) {
			s.updatedBranch()
			s.merge("topic")
			s.finds()
			s.Git("rm", "--quiet", "theirs.go")
			s.Commit("Undo what main held")
			s.finds(stale + "*1 work commit*theirs.go")
		},
		"main is stale through someone else": func(s *story) {
			s.updatedBranch()
			s.finds(stale + "*theirs.go")
			s.checkout("topic")
			s.finds()
			s.merge("main")
			s.finds()
			s.testMerge().finds()
		},
		"an update, then more code": func(s *story) {
			s.updatedBranch()
			s.checkout("topic")
			s.code("late.go")
			const want = stale + "*1 work commit*to late.go;"
			s.finds(want)
			s.testMerge().finds(want)
			s.merge("topic")
			s.finds(want)
		},
		"a branch merges main's newer card": func(s *story) {
			s.branch("topic")
			s.code("a.go")
			s.checkout("main")
			s.update("theirs")
			s.testMerge().finds(stale + "*a.go")
			s.checkout("topic")
			s.merge("main")
			s.finds(stale + "*a.go")
			s.checkout("main")
			s.merge("topic")
			s.finds(stale + "*a.go")
		},
		"an automatic merge of two cards is no update, and one by hand is": func(s *story) {
			s.branch("topic")
			s.Replace(testrepo.State, "storm surges", "tsunamis")
			s.Commit("Narrow")
			s.code("late.go")
			s.checkout("main")
			s.update("theirs")
			s.checkout("topic")
			s.merge("main")
			s.finds(stale + "*late.go")
			s.Append(testrepo.State, "\nBoth are in.\n")
			s.Git("commit", "--quiet", "--all", "--amend", "--no-edit")
			s.finds()
		},
		"a merge brings back an older card": func(s *story) {
			s.updatedBranch()
			s.update("theirs")
			s.mergeAs("topic", testrepo.State, s.Git("show", "topic:"+testrepo.State)+"\n")
			s.finds(backwards + "*" + s.head())
			s.update("both")
			s.finds()
		},
		"a merge brings back an older card with the same stamp": func(s *story) {
			original := s.Read(testrepo.State)
			s.branch("topic")
			s.Commit("Nothing")
			s.checkout("main")
			s.Append(testrepo.State, "\nMore.\n")
			s.code("a.go")
			s.mergeAs("topic", testrepo.State, original)
			s.finds(backwards)
		},
		"a stamp in the future that is mended is no step back": func(s *story) {
			now := s.Clock
			s.Clock = now.Add(400 * 24 * time.Hour)
			s.update("slip")
			s.Clock = now
			s.update("mended")
			s.finds()
		},
	})
}

func TestStaleWhereverTheCardIs(t *testing.T) {
	tell(t, map[string]func(*story){
		"renamed with the config": func(s *story) {
			s.code("a.go")
			s.Git("mv", testrepo.State, "NOW.md")
			s.configure("[state]\npath = 'NOW.md'\n")
			s.finds(stale)
			s.Commit("Rename")
			s.Git("mv", "NOW.md", "model/CARD.md")
			s.configure("[state]\npath = 'model/CARD.md'\n")
			s.Commit("Rename again")
			s.finds("model/CARD.md:1 " + stale + "*a.go")
		},
		"renamed from a path that no config names": func(s *story) {
			s = s.in(testrepo.New(s.t, testrepo.Files{"notes.md": s.Read(testrepo.State), testrepo.Decisions: ""}))
			s.Commit("Start")
			s.code("a.go")
			s.Git("mv", "notes.md", testrepo.State)
			s.setStamp()
			s.Commit("Adopt")
			s.finds(stale + "*a.go")
		},
		"behind a symlink": func(s *story) {
			s.code("a.go")
			s.Git("mv", testrepo.State, "NOW.md")
			s.Symlink(testrepo.State, "../../NOW.md")
			s.Commit("Link")
			s.options.Paths = []string{"NOW.md"}
			s.finds("NOW.md:1 " + stale)
			s.update("through the link")
			s.finds()
		},
		"in a subfolder": func(s *story) {
			files := testrepo.Files{}
			for name, text := range testrepo.PackFiles(s.t, "zh") {
				files["apps/[x]/"+name] = text
			}
			root := s.in(testrepo.New(s.t, files))
			root.Commit("Start")
			pack := *root.Repo
			pack.Dir = root.Path("apps/[x]")
			root.code("apps/x/a.go")
			s.in(&pack).finds()
			root.code("apps/[x]/a.go")
			s.in(&pack).finds("apps/[x]/docs/handoff/STATE.md:1 " + stale + "*1 work commit")
		},
	})
}
