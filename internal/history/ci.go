package history

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"

	"github.com/agentpack/agentpack/internal/project"
)

// pipeline is what a CI system says about the run. Outside CI it is empty.
type pipeline struct {
	branch        string   // the branch that a detached HEAD stands for
	source        string   // the name of the branch that a pull request comes from
	defaultBranch string   // its name
	forkPoint     string   // a commit on the default branch, for a clone that lacks the branch
	target        string   // the name of the branch that a pull request goes to
	targetRevs    []string // revisions for the target, the most exact first
	fullHistory   string   // how to make the job fetch everything
}

func readPipeline(p *project.Project) pipeline {
	if run := readGitLab(p); p.Getenv("GITLAB_CI") != "" || run.defaultBranch != "" || run.target != "" {
		return run
	}
	return readGitHub(p)
}

// How to make a CI job fetch the whole history.
const (
	GitHubFullHistory = "add `fetch-depth: 0` under `with:` in the actions/checkout step"
	gitlabFullHistory = "add `GIT_DEPTH: 0` under `variables:` in .gitlab-ci.yml"
)

func readGitLab(p *project.Project) pipeline {
	run := pipeline{
		branch:        p.Getenv("CI_COMMIT_BRANCH"),
		source:        p.Getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"),
		defaultBranch: p.Getenv("CI_DEFAULT_BRANCH"),
		forkPoint:     p.Getenv("CI_COMMIT_DEFAULT_BRANCH_BASE_SHA"),
		fullHistory:   gitlabFullHistory,
	}
	name, diffBase := p.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), p.Getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA")
	if run.target = cmp.Or(name, diffBase); run.target != "" {
		tip := p.Getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
		run.targetRevs = append([]string{tip, diffBase}, branchRefs(p.Git, name)...)
	}
	return run
}

// githubEvent is the part of the payload at GITHUB_EVENT_PATH that names a base.
type githubEvent struct {
	Repository struct {
		DefaultBranch string `json:"default_branch"`
	}
	PullRequest struct {
		Base struct{ Ref, SHA string }
	} `json:"pull_request"`
	MergeGroup struct {
		BaseRef string `json:"base_ref"`
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
}

func readGitHub(p *project.Project) pipeline {
	var event githubEvent
	if payload, err := os.ReadFile(p.Getenv("GITHUB_EVENT_PATH")); err == nil {
		_ = json.Unmarshal(payload, &event) // without it, the variables and the refs still name a base
	}
	run := pipeline{defaultBranch: event.Repository.DefaultBranch, source: p.Getenv("GITHUB_HEAD_REF")}
	if p.Getenv("GITHUB_ACTIONS") != "" {
		run.fullHistory = GitHubFullHistory
	}
	queue := event.MergeGroup
	queueTarget := strings.TrimPrefix(queue.BaseRef, "refs/heads/")
	name := cmp.Or(p.Getenv("GITHUB_BASE_REF"), event.PullRequest.Base.Ref, queueTarget)
	if run.target = cmp.Or(name, queue.BaseSHA, event.PullRequest.Base.SHA); run.target != "" {
		// A pull request's base.sha can be older than the test merge, so the branch comes first.
		run.targetRevs = append([]string{queue.BaseSHA}, branchRefs(p.Git, name)...)
		run.targetRevs = append(run.targetRevs, event.PullRequest.Base.SHA)
	}
	return run
}

// shallowHelp says how to deepen a clone, here or in the CI file.
func (run pipeline) shallowHelp() string {
	const anywhere = "run `git fetch --unshallow`; on GitHub, " + GitHubFullHistory +
		"; on GitLab, " + gitlabFullHistory
	return cmp.Or(run.fullHistory, anywhere)
}
