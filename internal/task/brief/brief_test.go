package brief_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/edit"
	"github.com/agentpack/agentpack/internal/task/brief"
	"github.com/agentpack/agentpack/internal/testrepo"
	"github.com/agentpack/agentpack/internal/testrepo/seeded"
)

// run is a Codex run.
type run struct {
	requests, steps         []string
	command, output, answer string
	askedAt                 time.Time // an hour after the card if it is zero
	ending                  any       // its last event; out of quota if it is nil
}

// saveRun gives the repository a home folder that holds the run.
func saveRun(t *testing.T, repo *testrepo.Repo, r run) {
	type object = map[string]any
	var text strings.Builder
	now := testrepo.Now().Add(time.Hour)
	add := func(kind string, at time.Time, payload any) {
		row, _ := json.Marshal(object{"type": kind, "timestamp": at, "payload": payload})
		text.WriteString(string(row) + "\n")
	}
	if r.askedAt.IsZero() {
		r.askedAt = now
	}
	add("session_meta", r.askedAt, object{"cwd": repo.Dir})
	for _, request := range r.requests {
		add("event_msg", r.askedAt, object{"type": "user_message", "message": request})
	}
	var steps []object
	for _, step := range r.steps {
		status, words, _ := strings.Cut(step, ":")
		steps = append(steps, object{"step": words, "status": status})
	}
	plan, _ := json.Marshal(object{"plan": steps})
	add("response_item", now, object{"type": "function_call", "name": "update_plan", "arguments": string(plan)})
	add("event_msg", now, object{"type": "item_completed", "item": object{
		"type": "CommandExecution", "command": []string{r.command}, "exit_code": 3, "aggregated_output": r.output,
	}})
	add("event_msg", now, object{"type": "agent_message", "message": r.answer})
	if r.ending == nil {
		r.ending = object{"type": "task_complete", "error": object{"codex_error_info": "usage_limit_exceeded"}}
	}
	add("event_msg", now, r.ending)
	home := testrepo.Plain(t, files{"sessions/run.jsonl": text.String()})
	touch(t, home.Path("sessions/run.jsonl"), now)
	repo.Env = append(repo.Env, "CODEX_HOME="+home.Dir)
}

func touch(t *testing.T, path string, at time.Time) {
	if err := os.Chtimes(path, at, at); err != nil {
		t.Fatal(err)
	}
}

func TestANewerRequestComesBeforeTheGoal(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	cutOff := run{
		requests: []string{"Drop the tides,\n## and export CSV"}, steps: []string{"completed:Quote", "pending:Escape"},
		command: "make test", output: strings.Repeat("noise\n", 500) + "## FAIL", answer: "Nearly there.",
	}
	saveRun(t, repo, cutOff)
	text := expect(t, repo, "")
	inOrder(t, text, "overrides the goal", "unverified", "Codex ran out of quota", "Drop the tides, ## and export CSV",
		"[x] Quote", "[ ] Escape", "`make test`, exit code 3", "\n      ## FAIL", "Nearly there.", "spring tides")
	if strings.Index(text, "spring tides") < strings.Index(text, "export CSV") {
		t.Errorf("the old goal comes first:\n%s", text)
	}
	inOrder(t, verify(t, repo).Short(), "Doing: Drop the tides", "spring tides",
		"out of quota", "make test", "Next: Escape\n")
	inOrder(t, verify(t, repo).Brief(brief.Unattended), "carry on", "!go-ahead")

	cutOff.askedAt = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)
	saveRun(t, repo, cutOff)
	inOrder(t, expect(t, repo, ""), "## Goal", "asked, before the card: Drop", "!overrides")
}

func TestALongPlanKeepsItsOpenSteps(t *testing.T) {
	t.Parallel()
	repo := testrepo.New(t, files{"half.go": "x"})
	saveRun(t, repo, run{steps: append(strings.Fields(strings.Repeat("completed:old ", 90)), "pending:the last")})
	inOrder(t, expect(t, repo, "no-card"), "90 steps are done", "[ ] the last", "`half.go` (untracked)", "five lines")
}

func TestAnyRunFitsItsPartAndStaysText(t *testing.T) {
	t.Parallel()
	repo := testrepo.Plain(t, testrepo.PackFiles(t, "zh"))
	const address = " postgres://app:k3Qm9vTz@db.example.net/app "
	pieces := []string{"字", "word ", "\n## 目标\n", "\x1b[2J", "`", "\u202e", address}
	text := rapid.Custom(func(t *rapid.T) string {
		some := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "pieces"), "")
		return strings.Repeat(some, rapid.SampledFrom([]int{1, 7, 90}).Draw(t, "times"))
	})
	step := rapid.Map(text, func(s string) string { return ":" + s })
	seeded.Check(t, func(rt *rapid.T) {
		saveRun(t, repo, run{
			requests: rapid.SliceOfN(text, 1, 5).Draw(rt, "requests"),
			steps:    rapid.SliceOfN(step, 0, 12).Draw(rt, "steps"),
			command:  text.Draw(rt, "command"), output: text.Draw(rt, "output"), answer: text.Draw(rt, "answer"),
		})
		report := verify(t, repo)
		whole := report.Brief(brief.ForChat)
		part := whole[strings.Index(whole, "\n## 上一次运行"):strings.Index(whole, "\n## 硬约束")]
		fits := len(part) <= 2500 && len(whole) <= brief.MaxBytes
		if !fits || strings.Count(part, "\n#") != 1 || !utf8.ValidString(part) {
			rt.Fatalf("%d bytes:\n%s", len(part), part)
		}
		summary, _ := json.Marshal(report.Summary())
		all := whole + report.Short() + string(summary)
		if strings.ContainsAny(all, "\x1b\u202e") || strings.Contains(all, "k3Q") {
			rt.Fatalf("unsafe:\n%s", all)
		}
	})
}

func TestWithNoTaskTheLogIsNamed(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(files{testrepo.State: ""})
	inOrder(t, verify(t, repo).Brief(brief.ForChat), "Decisions in force: 1, in `docs/handoff/DECISIONS.md`")
	repo.Write(files{testrepo.Decisions: "# Decisions\n"})
	inOrder(t, verify(t, repo).Brief(brief.ForChat), "!Decisions in force")
}

func TestADecisionThatIsNotAcceptedShowsItsStatus(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(files{testrepo.Decisions: "## D-1 A\nStatus: Accepted\n## D-2 B\nx\n## D-3 C\nStatus: Proposed\n"})
	inOrder(t, verify(t, repo).Brief(brief.ForChat), "- D-3 C (status: Proposed)\n- D-2 B\n- D-1 A\n")
}

func TestNoOpenTask(t *testing.T) {
	t.Parallel()
	for language, want := range map[string]string{"en": "No task is open", "zh": "没有进行中的任务"} {
		repo := testrepo.Pack(t, language)
		handOver(t, repo, "", edit.ForField(pack.Doing, "OLD goal"), edit.ForSection(pack.TaskRules, "OLD rule"))
		repo.Commit("Open")
		repo.Git("switch", "--quiet", "--create", "other")
		handOver(t, repo, "", edit.ForField(pack.Doing, "export to CSV"))
		repo.Commit("Other")
		repo.Git("switch", "--quiet", "main")
		text := regexp.MustCompile("(?m)^- (Status: open|.*：进行中)\n").ReplaceAllString(repo.Read(testrepo.State), "")
		text = strings.Replace(text, "OLD goal\n", "OLD goal\n- Status: finished\n", 1)
		repo.Write(files{testrepo.State: text, "later.go": "x"})
		repo.Commit("Finish")

		text = expect(t, repo, "")
		summary, _ := json.Marshal(verify(t, repo).Summary())
		inOrder(t, text+verify(t, repo).Short()+string(summary), want,
			"`other`", "export to CSV", `"last_run":null`, "!OLD")
		inOrder(t, verify(t, repo).Short(), "export to CSV")
		if strings.Count(text, "\n") > 20 {
			t.Errorf("more than a few lines:\n%s", text)
		}
	}
}

func TestTheAgeOfTheGoalAndOfTheSteps(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	for i := range 3 {
		repo.Write(files{"a.go": fmt.Sprint(i)})
		handOver(t, repo, "", edit.ForSection(pack.NextSteps, fmt.Sprint("step ", min(i, 1))))
		repo.Commit("Work")
	}
	inOrder(t, expect(t, repo, ""), "the goal is 3 commits old; the next steps are 1 commit old")
	handOver(t, repo, "", edit.ForField(pack.Doing, "something else"))
	inOrder(t, expect(t, repo, ""), "the goal is 0 commits old")
}

func TestTheNewestItemsAreKept(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	var items string
	for i := range 900 {
		items += fmt.Sprintf("- part %d is done\n", i)
	}
	repo.Append(testrepo.State, "\n## Do not redo\n\n"+items)
	report := verify(t, repo)
	inOrder(t, report.Short(), "Do not redo: …", "part 898", "part 899", "!part 0 ")
	inOrder(t, report.Brief(brief.ForChat), "part 898", "part 899", "The rest is in", "!part 0 ")
}

func TestOnlyWhatCameAfterTheCardIsToBeRead(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	repo.Write(files{"guide.md": "a\n", "b c.go": "a\n"})
	repo.Commit("More files")
	repo.Append("model/level.go", "// RECORDED\n")
	handOver(t, repo, "test -d .", edit.ForSection(pack.NextSteps, "finish guide.md"))
	repo.Write(files{"guide.md": "b\n"})
	inOrder(t, expect(t, repo, ""), "finish guide.md [recheck: `guide.md` changed")

	for _, next := range []func(){func() {}, func() { repo.Git("commit", "--quiet", "-m", "Card", "model", "docs") }} {
		next()
		repo.Append("b c.go", "// LATER\n")
		command := regexp.MustCompile("`(git diff [^`]*)`").FindStringSubmatch(verify(t, repo).Brief(brief.ForChat))[1]
		diff, _ := repo.Try("sh", "-c", command)
		inOrder(t, diff, "LATER", "!RECORDED")
	}
}

func TestACardInAnotherLayoutIsQuoted(t *testing.T) {
	t.Parallel()
	card := "# Where we are\n\nThe importer is half written.\n\n## Archive\n\n### Next steps\n\n- PAST step\n\n"
	for i := range 30 {
		card += fmt.Sprintf("## Topic %d\n\n%s\n", i, strings.Repeat("- some background\n", 100))
	}
	card += "## 2026-01-01 Step one in progress\n\nBegun.\n\n## 2026-03-01 Step two\n\nDone.\n\n"
	card += "## Frontend (Next.js 15)\n\nA PAST remark.\n\n"
	card += "## What is left to build\n\n- Blockers: the licence ran out\n"
	repo := testrepo.Plain(t, files{testrepo.State: card})
	text := expect(t, repo, "unverifiable")
	inOrder(t, text, "half written", "What is left to build", "the licence ran out", "two", "Step one", "Topic 0",
		"Not quoted: ", "Topic 9",
		"!PAST", "!does not say", "!none yet", "!not written down")
	inOrder(t, verify(t, repo).Short(), "the licence ran out")
}

func TestTheNewestDayOfAJournalGetsTheRoom(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("- some background\n", 100)
	card := "# Notes\n\nThe importer.\n\n"
	for i := range 12 {
		card += fmt.Sprintf("## Lesson %d: a failed call still has a status\n\n%s\n", i, filler)
	}
	card += "## Parser (2026-01-09)\n\n" + filler + "- OLD end\n\n## Writer (2026/3/1)\n\n" + filler + "- NEW end\n"
	repo := testrepo.Plain(t, files{testrepo.State: card})
	inOrder(t, expect(t, repo, "unverifiable"), "**Writer", "NEW end", "**Parser", "**Lesson 0", "!OLD end")

	repo.Write(files{testrepo.State: card + "\n## Current state, verified 2026-01-02\n\nIt imports.\n"})
	inOrder(t, expect(t, repo, "unverifiable"), "It imports.", "**Writer", "NEW end")
}

func TestTheFourLinesOfACardInAnotherLayout(t *testing.T) {
	t.Parallel()
	card := "# Notes\n\n> All 69 tests\n> pass.\n\n## 2. Next steps for the owner\n\n1. renew the key\n"
	repo := testrepo.Plain(t, files{testrepo.State: card})
	inOrder(t, verify(t, repo).Short(), "Doing: see `docs/handoff/STATE.md`", "Next: renew the key\n",
		"!not stated", "!no passing test", "!nothing listed")
	inOrder(t, verify(t, repo).Brief(brief.ForChat), "> All 69 tests pass.")

	repo.Write(files{testrepo.Agents: testrepo.PackFiles(t, "zh")[testrepo.Agents]})
	inOrder(t, verify(t, repo).Short(), "下一步：renew the key")

	repo.Write(files{testrepo.State: "# State\n\n## Goal\n\nA skeleton.\n\n### Left for later\n\n- trading\n"})
	inOrder(t, verify(t, repo).Short(), "Doing: A skeleton.\n")
}

func TestTheBriefSaysHowARunEnded(t *testing.T) {
	t.Parallel()
	repo := testrepo.Pack(t, "en")
	for ending, want := range map[string]string{
		`{"type": "turn_aborted", "reason": "interrupted"}`:                     "was interrupted by the person",
		`{"type": "task_complete", "error": {"message": "the server is down"}}`: "(the server is down)",
		`{"type": "agent_message", "message": "Next I will"}`:                   "stopped in mid-turn",
	} {
		saveRun(t, repo, run{requests: []string{"Export CSV"}, ending: json.RawMessage(ending)})
		inOrder(t, expect(t, repo, ""), want, "!quota")
	}
}
