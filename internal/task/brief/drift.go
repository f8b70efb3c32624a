package brief

import (
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
)

// verify words what history says has changed since the card, as drift or as a note.
func (r *Report) verify() (err error) {
	if r.snapshot, err = fingerprint.Of(r.project); err != nil {
		return err
	}
	r.facts, r.status = pack.ReadFacts(r.card), r.snapshot.Status
	changes, err := history.SinceCard(r.project, r.card, r.snapshot)
	if err != nil {
		return err
	}
	r.Changes = *changes
	r.reportPlace()
	r.reportWork()
	if r.EvidenceStale {
		r.drift(evidenceStale, nil,
			"The test evidence is out of date: the last passing test ran on other code than this.",
			"测试证据已过期：最近一次通过的测试不是在现在的代码上跑的。")
	}
	if len(r.Incoming) > 0 {
		r.note("A bot or the base changed %s. The card holds, but the tests have not run on this code.",
			"机器人或基线分支改动了 %s。状态卡仍然成立，但测试还没有在这份代码上跑过。", r.names(r.Incoming))
	}
	if len(r.Documents) > 0 {
		r.note("Documents or settings changed since the card, which is no drift: %s.",
			"状态卡之后有文档或设置改动，不算漂移：%s。", r.names(r.Documents))
	}
	return nil
}

// reportPlace tells of another branch or a lost commit. With a fingerprint, where
// the work is kept does not matter; without one, it is all that there is to go by.
func (r *Report) reportPlace() {
	report := func(kind Kind, english, chinese string, args ...any) {
		if r.ByContent {
			r.note(english, chinese, args...)
		} else {
			r.drift(kind, nil, english, chinese, args...)
		}
	}
	if r.Unverifiable {
		r.drift(unverifiable, nil, "The card has no fingerprint, and no branch or base commit that git could confirm, "+
			"so nothing was verified; `agentpack handoff` records them.",
			"状态卡没有指纹，也没有可由 git 确认的分支或基线提交，因此什么都没有验证；运行 `agentpack handoff` 即可记录。")
	}
	if r.Shallow {
		r.drift(unverifiable, nil,
			"The history here does not show what was committed after the card. "+
				"In a shallow clone, run `git fetch --unshallow`.",
			"这里的历史看不出状态卡之后有哪些提交。若是浅克隆，请运行 `git fetch --unshallow`。")
	}
	if was, is := r.Branch, r.status.Branch; was != "" && is != "" && was != is {
		report(otherBranch, "The card was written on %s; this is %s.", "状态卡写于分支 %s，当前分支是 %s。", code(was), code(is))
	}
	if r.BaseLost {
		report(workMissing,
			"The card's base commit %s is not in this clone: it was squashed, rebased, or never pushed or fetched.",
			"基线提交 %s 不在这个克隆里：它已被压缩、变基，或没有推送、没有拉取。", code(r.BaseCommit))
	}
}

func (r *Report) reportWork() {
	if len(r.Changed) > 0 {
		r.drift(filesChanged, fingerprint.Paths(r.Changed), "%s changed since the card: %s.", "状态卡之后有 %s改动：%s。",
			r.files(len(r.Changed)), r.names(r.Changed))
	}
	if len(r.Missing) > 0 {
		r.drift(workMissing, fingerprint.Paths(r.Missing),
			"The card's work on %s is missing here: it was never committed and pushed, or it is stashed or was undone.",
			"状态卡记录的 %s 的改动在这里缺失：它没有提交并推送，或者已被暂存（stash）或撤销。", r.names(r.Missing))
	}
	if r.Unnamed > 0 {
		r.drift(workMissing, nil, "%s that the card counted but did not list cannot be found here.",
			"状态卡计入但未列出的 %s在这里找不到。", r.files(r.Unnamed))
	}
	if r.Inexact {
		r.drift(filesChanged, nil, "The work differs from the card's fingerprint, and the files cannot all be named "+
			"for certain. In a shallow clone, `git fetch --unshallow` helps.",
			"工作内容与状态卡的指纹不一致，且无法确切列出全部文件。若是浅克隆，可运行 `git fetch --unshallow`。")
	}
	if len(r.Commits) > 0 {
		var subjects []string
		for _, commit := range r.Commits {
			subjects = append(subjects, subjectOf(commit))
		}
		r.drift(newCommits, nil, "%s since the card: %s.", "状态卡之后有 %s：%s。", r.commits(len(r.Commits)), r.some(subjects))
	}
}
