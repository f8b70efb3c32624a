package scaffold

import (
	"errors"
	"strings"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/lint"
)

// PointGemini is the one change of `init --agent gemini` that has Gemini CLI load AGENTS.md.
func PointGemini(p *project.Project) (lint.Change, error) {
	tree, err := p.Tree()
	if err != nil {
		return lint.Change{}, err
	}
	plan := &planner{writer: writer{project: p}, tree: tree}
	if !plan.point(agent.Gemini, project.GeminiFile) {
		return lint.Change{}, errors.Join(append(plan.Problems, errors.New(strings.Join(plan.Notes, "; ")))...)
	}
	return plan.Changes[0], nil
}
