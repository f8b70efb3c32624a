package brief

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
)

// takenOverByHand reports whether someone without the tool has since moved
// the card to another commit, and left the old fingerprint in it.
func (r *Report) takenOverByHand() bool {
	if !r.facts.HasWork || r.facts.Base == "" || r.facts.Work == r.snapshot.Work {
		return false
	}
	base, lost := r.baseCommit()
	return base != "" && !lost && !strings.HasPrefix(base, r.facts.Base)
}

// compareContent checks a card that has a fingerprint. Where the work is kept
// does not matter, so another branch or a lost commit is only a note.
func (r *Report) compareContent() error {
	if was, is := r.cardBranch(), r.status.Branch; was != "" && is != "" && was != is {
		r.note("The card was written on %s; this is %s.", "状态卡写于分支 %s，当前分支是 %s。", code(was), code(is))
	}
	base, lost := r.baseCommit()
	if r.since = base; lost {
		r.note("The card's base commit %s is not in this clone: it was squashed, rebased or not fetched.",
			"基线提交 %s 不在这个克隆里：它已被压缩、变基，或没有拉取。", code(base))
		r.since = ""
	}
	same := r.facts.Work == r.snapshot.Work
	if !same && r.since == "" && r.project.Git != nil {
		var err error
		if r.since, err = r.project.Git.LastChange(r.card.Doc.Path); err != nil {
			return err
		}
	}

	difference := r.difference(same)
	work, upkeep := r.splitWork(difference.Changes)
	if len(upkeep) > 0 && difference.Exact {
		r.note("Documents or settings changed since the card, which is no drift: %s.", "状态卡之后有文档或设置改动，不算漂移：%s。", r.names(upkeep))
	}
	// The sum also moves when state.ignore does, with no file changed.
	if same || difference.Exact && len(work) == 0 && difference.Unnamed == 0 {
		return nil
	}
	r.Changed, r.partial = work, !difference.Exact
	if difference.Unnamed > 0 {
		r.drift(WorkMissing, nil, "%s that the card counted but did not list cannot be found here.", "状态卡计入但未列出的 %s在这里找不到。", r.files(difference.Unnamed))
	}
	return nil
}

func (r *Report) difference(sameWork bool) fingerprint.Difference {
	if !r.facts.HasRecord { // only the commit is known, so the list is a guess
		changes, _ := r.snapshot.Since(cmp.Or(r.since, r.status.Head))
		return fingerprint.Difference{Changes: changes}
	}
	return r.snapshot.Compare(r.facts.Record, r.listedFiles(), func() string {
		if sameWork || r.project.Git == nil {
			return r.status.Head
		}
		commit, _ := r.project.Git.LastChange(r.card.Doc.Path) // without it the list is only less exact
		return cmp.Or(commit, r.status.Head)
	})
}

// listedFiles returns the project paths that Current diff lists.
func (r *Report) listedFiles() []string {
	var names []string
	for _, line := range pack.ReadDiff(r.card) {
		names = append(names, r.project.FromPack(line.Path))
	}
	return names
}

func (r *Report) splitWork(changes []fingerprint.Change) (work, upkeep []fingerprint.Change) {
	for _, change := range changes {
		if r.project.IsWork(r.project.Config, change.Path) {
			work = append(work, change)
		} else {
			upkeep = append(upkeep, change)
		}
	}
	return work, upkeep
}

// reportChanges turns the changed files into drift, with the commits behind them.
func (r *Report) reportChanges() error {
	if !r.differs() {
		return nil
	}
	if err := r.readCommits(); err != nil {
		return err
	}
	r.separateMissing()
	if len(r.Changed) > 0 {
		r.drift(FilesChanged, fingerprint.Paths(r.Changed), "%s changed since the card: %s.", "状态卡之后有 %s改动：%s。", r.files(len(r.Changed)), r.names(r.Changed))
	}
	if len(r.Missing) > 0 {
		r.drift(WorkMissing, fingerprint.Paths(r.Missing),
			"The card's work on %s is missing here: it was never committed and pushed, or it is stashed or was undone.",
			"状态卡记录的 %s 的改动在这里缺失：它没有提交并推送，或者已被暂存（stash）或撤销。", r.names(r.Missing))
	}
	if r.partial {
		r.drift(FilesChanged, nil, "The work differs from the card's fingerprint, and the files cannot all be named for certain. In a shallow clone, `git fetch --unshallow` helps.",
			"工作内容与状态卡的指纹不一致，且无法确切列出全部文件。若是浅克隆，可运行 `git fetch --unshallow`。")
	}
	if len(r.Commits) > 0 {
		var subjects []string
		for _, commit := range r.Commits {
			subjects = append(subjects, subjectOf(commit))
		}
		r.drift(NewCommits, nil, "%s since the card: %s.", "状态卡之后有 %s：%s。", r.commits(len(r.Commits)), r.some(subjects))
	}
	if _, ok := r.card.TestCommand(); ok && r.facts.Tested != r.snapshot.Work.String() {
		r.drift(EvidenceStale, nil, "The test evidence is out of date: the last passing test ran on other code than this.", "测试证据已过期：最近一次通过的测试不是在现在的代码上跑的。")
	}
	return nil
}

// readCommits lists the commits since the card, except those that only store
// the card and the work that it already describes.
func (r *Report) readCommits() error {
	if r.since == "" || strings.HasPrefix(r.status.Head, r.since) || r.status.Head == "" {
		return nil
	}
	commits, err := r.log(r.since + "..HEAD")
	described := setOf(r.listedFiles())
	for _, change := range r.Changed {
		delete(described, change.Path)
	}
	r.Commits = slices.DeleteFunc(commits, func(commit git.Commit) bool {
		return len(commit.Parents) > 1 || !slices.ContainsFunc(commit.Changes, func(change git.Change) bool {
			return r.snapshot.Covers(change.Path) && !described[change.Path] && !r.facts.Record.Holds(change.Path, change.New)
		})
	})
	return err
}

func (r *Report) log(revisions string) ([]git.Commit, error) {
	return r.project.Git.Log([]string{revisions}, []string{r.project.PackDir})
}

// separateMissing moves a file from Changed to Missing if it is as it was before
// the card's work, and no commit or edit here explains that.
func (r *Report) separateMissing() {
	touched := r.uncommitted()
	for _, commit := range r.Commits {
		for _, change := range commit.Changes {
			touched[change.Path] = true
		}
	}
	r.Changed = slices.DeleteFunc(r.Changed, func(change fingerprint.Change) bool {
		if change.Undone && !touched[change.Path] {
			r.Missing = append(r.Missing, change)
			return true
		}
		return false
	})
}

func (r *Report) uncommitted() map[string]bool {
	return setOf(fingerprint.Paths(r.snapshot.Uncommitted()))
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
