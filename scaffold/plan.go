// Package scaffold writes a pack, or completes the one that is there. It only
// ever inserts: every byte that a file had stays, in its order. The command line
// is agentpack's stable interface; this package is not.
package scaffold

import (
	"fmt"
	"time"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/lint"
)

// Options are the choices of one init.
type Options struct {
	Language pack.Language
	Agents   []agent.Name
	CI       CI
	Team     bool
	// State and Decisions are the card and the log to use, from the pack's folder. Empty means to look for them.
	State, Decisions string
	Version          string // the tag or commit of agentpack that CI is pinned to
	Now              time.Time
}

// Plan is all that init would do. Making it writes nothing.
type Plan struct {
	// Changes has each file before those that refer to it, so that an
	// interrupted run leaves no broken import.
	Changes  []lint.Change
	Language pack.Language
	Notes    []string // what was left undone on purpose, or is for the user to do
	Problems []error  // files that could not be completed, each with its remedy
}

// New works out what the pack of p lacks.
func New(p *project.Project, options Options) (*Plan, error) {
	tree, err := p.Tree()
	if err != nil {
		return nil, err
	}
	plan := &planner{
		Plan: Plan{Language: options.Language}, writer: writer{p, options.Language}, options: options, tree: tree,
	}
	if !p.Config.Handoff && (options.Team || options.State+options.Decisions != "") {
		return nil, plan.errorf("%s says handoff = false, so there is no card or log; set it to true first",
			"%s 设置了 handoff = false，因此没有状态卡和决策日志；请先把它改为 true", p.ConfigPath())
	}
	if p.Config.Handoff {
		if err := plan.settings(); err != nil {
			return nil, err
		}
		// Before the files written next, which mark the pack as adopted.
		if err := plan.since(); err != nil {
			return nil, err
		}
		plan.card()
		plan.log()
	}
	if plan.agents() {
		plan.pointers()
	}
	plan.ci()
	plan.noteIgnored()
	plan.recommendTeam()
	return &plan.Plan, nil
}

// PackLanguage is the language of the first of the pack's files that has a heading, or else of a card or a
// log that init would adopt.
func PackLanguage(p *project.Project) (pack.Language, bool) {
	language, ok := languageOf(p, project.AgentsFile, p.Config.State.Path, project.ClaudeFile, p.Config.Decisions.Path)
	if ok {
		return language, true
	}
	tree, _ := p.Tree() // empty on failure, which New reports
	found := newSurvey(p, tree)
	cards, _ := found.cards()
	return languageOf(p, append(cards, found.logs()...)...)
}

func languageOf(p *project.Project, names ...string) (pack.Language, bool) {
	for _, name := range names {
		if doc, err := p.Markdown(p.FromPack(name)); err == nil && len(doc.Headings) > 0 {
			return pack.LanguageOf(doc), true
		}
	}
	return pack.English, false
}

// planner fills in a Plan. Its project shows the changes planned so far.
type planner struct {
	Plan
	writer
	options Options
	tree    *project.Tree
	config  *target  // as it is saved, once a setting is added
	keys    []string // the settings added
	opened  []string // the real paths of the files looked at so far
}

func (p *planner) notef(english, chinese string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(p.language.Pick(english, chinese), args...))
}

func (p *planner) errorf(english, chinese string, args ...any) error {
	return fmt.Errorf(p.language.Pick(english, chinese), args...)
}

func (p *planner) write(file target, text, summary string) {
	p.Changes = append(p.Changes, lint.Change{
		Path: file.Path, Old: file.Text, New: text, Created: !file.exists, Titles: []string{summary},
	})
	p.project = p.preview(file, text)
}

// preview is the project as it would be after one more change.
func (p *planner) preview(file target, text string) *project.Project {
	buffers := p.project.Buffers()
	buffers[file.Path] = text
	return p.project.WithBuffers(buffers)
}
