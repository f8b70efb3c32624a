package scaffold

import (
	"strings"

	"github.com/agentpack/agentpack/internal/git"
)

// recentCommits is some weeks of a small team's work.
const recentCommits = 50

// recommendTeam speaks up before the first two branches conflict on the card.
func (p *planner) recommendTeam() {
	if p.project.Git == nil || !p.project.Config.Handoff || p.project.Config.Team || len(p.Changes) == 0 {
		return
	}
	isEnough := func(seen []git.Commit) bool { return len(seen) >= recentCommits }
	// A repository with no commits has no team yet.
	commits, _ := p.project.Git.LogUntil([]string{"HEAD"}, nil, isEnough)
	people, pullRequests := map[string]bool{}, 0
	for _, commit := range commits {
		if name, _, _ := strings.Cut(commit.Author, " <"); !strings.HasSuffix(name, "[bot]") {
			people[name] = true
		}
		if strings.HasPrefix(commit.Subject, "Merge pull request") || strings.Contains(commit.Subject, " (#") {
			pullRequests++
		}
	}
	// One person often commits under two names.
	if len(people) > 2 || pullRequests > 1 {
		p.notef("recent commits show several authors or pull requests, whose branches would conflict on one card; "+
			"`agentpack init --team` gives each branch its own",
			"最近的提交来自多位作者或多个合并请求，各分支会在同一张状态卡上冲突；`agentpack init --team` 让每个分支有自己的状态卡")
	}
}
