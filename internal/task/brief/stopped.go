package brief

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/shell"
)

// mostLines is more lines than fit a brief, so later ones are not built at all.
const mostLines = 500

func (r *Report) stoppedTitle() string { return r.say("Where the work stopped", "停在哪里") }

// present opens the brief's account of where the work stopped, which goes from
// what git shows now back to what the card says.
func (r *Report) present() []string {
	status := r.status
	if r.project.Git == nil {
		return []string{r.say("- Now: not in a git repository", "- 现在：不在 git 仓库中")}
	}
	branch, commit := r.say("no branch", "不在任何分支上"), r.say("no commit yet", "还没有提交")
	if status.Branch != "" {
		branch = r.sayf("branch %s", "分支 %s", clip(code(status.Branch), maxGist))
	}
	if status.Head != "" {
		commit = r.sayf("commit %s", "提交 %s", code(git.ShortID(status.Head)))
	}
	return []string{r.sayf("- Now: %s; %s", "- 现在：%s；%s", branch, commit)}
}

func (r *Report) commitLines() []string {
	var lines []string
	for _, commit := range r.Commits[:min(len(r.Commits), mostLines)] {
		lines = append(lines, "- "+subjectOf(commit)+r.sayf(" (%s)", "（%s）", r.someCode(r.pathsOf(commit))))
	}
	return r.nested(r.say("Commits since the card, newest first", "状态卡之后的提交（从新到旧）"), lines)
}

func subjectOf(commit git.Commit) string {
	const longest = 100 // git's own advice is 50
	return git.ShortID(commit.ID) + " " + display.Shorten(commit.Subject, longest)
}

func (r *Report) pathsOf(commit git.Commit) []string {
	var paths []string
	for _, change := range commit.Changes {
		if r.snapshot.Covers(change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

func (r *Report) changedLines() []string {
	// The commits above tell more of the committed files than a long list would.
	const mostCommitted = 8
	state := map[string]string{}
	for _, file := range r.status.Files {
		if state[file.Path] = r.say(", uncommitted", "，未提交"); file.Untracked {
			state[file.Path] = r.say(", untracked", "，未跟踪")
		}
	}
	// What is not committed comes first: it is what a cut-off agent was in the middle of.
	var pending, committed []string
	for _, change := range r.Changed {
		line := "- " + code(change.Path) + r.language.Colon() + pack.KindName(change.Kind, r.language)
		switch where := state[change.Path]; {
		case where == "" && len(r.Commits) > 0:
			committed = append(committed, line+r.say(", committed", "，已提交"))
		case len(pending) < mostLines:
			pending = append(pending, line+where)
		}
	}
	if len(committed) > mostCommitted {
		committed = append(committed[:mostCommitted], r.restInJSON())
	}
	name := r.sayf("%s changed since the card, possibly half done; read and build on that work",
		"状态卡之后有 %s改动，可能只做了一半；先读这些改动，在其基础上继续", r.files(len(r.Changed)))
	if r.From != "" {
		name += r.sayf(" (%s shows what is tracked)", "（已跟踪的文件可用 %s 查看）", code(r.diffCommand()))
	}
	return r.nested(name, append(pending, committed...))
}

// diffCommand names the changed files if the card's own work is still uncommitted beside them.
func (r *Report) diffCommand() string {
	command, changed := "git diff "+git.ShortID(r.From), fingerprint.Paths(r.Changed)
	isCardsWork := func(file git.DirtyFile) bool {
		return !file.Untracked && r.snapshot.Covers(file.Path) && !slices.Contains(changed, file.Path)
	}
	if len(changed) > maxNamed || !slices.ContainsFunc(r.status.Files, isCardsWork) {
		return command
	}
	narrowed := command + " --"
	for _, name := range changed {
		word, err := shell.Quote(name)
		if err != nil {
			return command
		}
		narrowed += " " + word
	}
	return narrowed
}

// atHandoff is what the card says of the workspace, the tests, the blockers and the diff.
func (r *Report) atHandoff() []string {
	var lines []string
	if workspace := r.fieldsOnOneLine(pack.Workspace.Fields()); workspace != "" {
		lines = append(lines, r.say("- At the handoff: ", "- 交接时：")+workspace)
	}
	test := ""
	if !r.card.NoTestYet() {
		test = r.fieldsOnOneLine(pack.LastTest.Fields())
	}
	if test != "" || len(r.card.Other()) == 0 {
		test = cmp.Or(test, r.say("none yet", "暂无"))
		lines = append(lines, "- "+pack.LastTest.Title(r.language)+r.language.Colon()+test)
	}
	if r.facts.Attempt != nil {
		lines = append(lines, r.say("- The last attempt did not pass: ", "- 最近一次尝试没有通过：")+r.facts.Attempt.Text)
	}
	return slices.Concat(lines,
		r.nested(pack.Blockers.Title(r.language), r.blockers()),
		r.nested(pack.RecoveryPoint.Title(r.language), r.lines(pack.RecoveryPoint)),
		r.nested(r.say("The diff as of the handoff", "交接时的 diff"), r.lines(pack.CurrentDiff)))
}

// blockers leaves out what was ruled out, which has its own place.
func (r *Report) blockers() []string {
	ruledOut, _ := r.card.Field(pack.RuledOut)
	return r.flagged(r.lines(pack.Blockers, ruledOut))
}

func (r *Report) fieldsOnOneLine(fields []pack.Field) string {
	var said []string
	for _, field := range fields {
		if value, ok := r.card.Field(field); ok && value.Range.Len() > 0 {
			text := value.Typed()
			if written, ok := r.card.TestCommand(); ok && field == pack.Command {
				text = code(written.Text)
			}
			gap := r.say(" ", "：")
			if strings.HasPrefix(text, "`") { // a code span stands apart by itself
				gap = " "
			}
			said = append(said, strings.ToLower(field.Label(r.language))+gap+text)
		}
	}
	return r.clauses(said)
}

// claims quotes a section that later work may have made untrue.
func (r *Report) claims(section pack.Section) []string { return r.flagged(r.lines(section)) }

// flagged marks each line that names a file which is no longer as the card left
// it: such a step may be done, a blocker gone, or finished work broken.
func (r *Report) flagged(lines []string) []string {
	changes := slices.Concat(r.Missing, r.Changed, r.Documents, r.Incoming)
	for i, line := range lines[:min(len(lines), mostLines)] {
		for j, change := range changes[:min(len(changes), mostLines)] {
			if !namesFile(line, change.Path) {
				continue
			}
			if j < len(r.Missing) {
				lines[i] += r.sayf(" [recheck: the work on %s is missing here]",
					"【需复核：%s 的改动在这里缺失】", code(change.Path))
			} else {
				lines[i] += r.sayf(" [recheck: %s changed after the card]", "【需复核：%s 在状态卡之后有改动】", code(change.Path))
			}
			break
		}
	}
	return lines
}

// namesFile accepts the file's name alone or after its own folder's, since many
// folders hold an index.ts. A name that could be a word, such as build, must be in a code span.
func namesFile(line, file string) bool {
	name := path.Base(file)
	switch {
	case strings.Contains(line, "/"+name):
		return mentions(line, path.Base(path.Dir(file))+"/"+name)
	case strings.Contains(name, "."):
		return mentions(line, name)
	}
	return strings.Contains(line, "`"+name+"`")
}
