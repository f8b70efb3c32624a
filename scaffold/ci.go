package scaffold

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/templates"
)

// CI is a CI system as --ci spells it. The zero value asks for none.
type CI string

// The CI systems.
const (
	GitHub CI = "github"
	GitLab CI = "gitlab"
)

// CINames lists the values of --ci.
func CINames() []string { return []string{string(GitHub), string(GitLab)} }

// ParseCI reads a value of --ci.
func ParseCI(text string) (CI, error) {
	if name := strings.ToLower(text); slices.Contains(CINames(), name) {
		return CI(name), nil
	}
	return "", fmt.Errorf("unknown CI system %q; %s", text, display.OneOf(text, CINames()))
}

// firstRelease is pinned by a binary that does not know what it was built from.
const firstRelease = "v0.1.0"

// job is what the CI templates are given.
type job struct {
	Job   string // also the workflow's file name
	Dir   string // a YAML string; "" for the repository's root
	Stage string
	// MergeRequests has the job run in merge-request pipelines, as well as in those of branches.
	MergeRequests bool
	Version       string
}

func (p *planner) ci() {
	if p.options.CI == "" {
		return
	}
	j := job{Job: "agentpack", Version: p.options.Version}
	if j.Version == "" {
		j.Version = firstRelease
	}
	if dir := p.project.PackDir; dir != "." {
		// Both systems expand variables in a string, whatever its quotes.
		if strings.Contains(dir, "$") {
			p.refuse(p.errorf("the CI job: %s has a $ in its name, which CI would expand; rename it",
				"CI 任务：%s 的名字里有 $，会被 CI 展开；请改名", dir))
			return
		}
		words := strings.FieldsFunc(dir, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		j.Job, j.Dir = strings.Join(append([]string{j.Job}, words...), "-"), strconv.Quote(dir)
	}
	before := len(p.Changes)
	if p.options.CI == GitHub {
		p.workflow(j)
	} else {
		p.gitlabJob(j)
	}
	if len(p.Changes) == before {
		return
	}
	p.notef("CI builds agentpack from source, so set the CI variable AGENTPACK_SOURCE "+
		"to the URL of a git repository that holds it",
		"CI 从源码构建 agentpack，请把 CI 变量 AGENTPACK_SOURCE 设为存放其源码的 git 仓库地址")
	if p.options.Version == "" {
		p.notef("this binary does not know its own version, so CI is pinned to %s; check AGENTPACK_VERSION in %s",
			"这个程序不知道自己的版本，所以 CI 固定为 %s；请检查 %s 中的 AGENTPACK_VERSION", j.Version, p.Changes[before].Path)
	}
}

func (p *planner) workflow(j job) {
	file, ok := p.open(".github/workflows/" + j.Job + ".yml")
	switch {
	case !ok:
	case file.IsBlank():
		p.write(file, file.Text+templates.Render("ci.github.yml", "", j),
			p.language.Pick("runs lint on pull requests and the default branch", "在合并请求和默认分支上运行 lint"))
	case !strings.Contains(file.Text, "agentpack"):
		p.notef("%s is there already and does not run agentpack; rename it and run init again",
			"%s 已经存在，但不运行 agentpack；请给它改名后再运行 init", file.Path)
	}
}

// gitlabJob appends to the one file that GitLab reads, and checks that the
// result has the job.
func (p *planner) gitlabJob(j job) {
	file, ok := p.open(".gitlab-ci.yml")
	if !ok {
		return
	}
	pipeline, _ := readPipeline(file.Text) // a fault shows again below
	if _, done := pipeline[j.Job]; done {
		return
	}
	j.Stage, j.MergeRequests = stageFor(pipeline["stages"]), hasMergeRequestPipelines(file.Text, pipeline)
	rendered := strings.TrimSpace(templates.Render("ci.gitlab.yml", "", j))
	text := withAdditions(file.File, addition{offset: len(file.Text), text: rendered})
	pipeline, err := readPipeline(text)
	if _, added := pipeline[j.Job]; err != nil || !added {
		p.refuse(p.errorf("%s: it is not one block of valid YAML, so no job can be appended; "+
			"mend it, or copy the job from `agentpack init --ci gitlab --dry-run` in an empty folder",
			"%s：它不是一段有效的 YAML，无法追加任务；请修正，或在空目录里运行 `agentpack init --ci gitlab --dry-run` 并复制其中的任务", file.Path))
		return
	}
	p.write(file, text, fmt.Sprintf(p.language.Pick("the job %s, which runs lint", "运行 lint 的任务 %s"), j.Job))
}

// stageFor picks a stage that the pipeline has. A pipeline whose only jobs are in .pre or .post never runs.
// The job needs no other, so it starts at once even in the last stage, where it holds none back.
func stageFor(stages yaml.Node) string {
	last := "test"
	for _, stage := range stages.Content {
		if stage.Value == "test" {
			return stage.Value
		}
		if stage.Value != "" && !strings.HasPrefix(stage.Value, ".") {
			last = stage.Value
		}
	}
	return last
}

// hasMergeRequestPipelines is false for a project whose jobs all run on branches. A merge-request pipeline
// with our job alone would replace theirs as the one that must pass.
func hasMergeRequestPipelines(text string, pipeline map[string]yaml.Node) bool {
	_, includes := pipeline["include"]
	return len(pipeline) == 0 || includes || strings.Contains(strings.ToLower(text), "merge_request")
}

// readPipeline returns the top-level keys. They are in the last document, since
// a "spec" header may come first.
func readPipeline(text string) (map[string]yaml.Node, error) {
	var last map[string]yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var next map[string]yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return last, nil
		} else if err != nil {
			return nil, err
		}
		last = next
	}
}
