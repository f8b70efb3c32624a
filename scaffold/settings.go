package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// siteSafeDir is where the pack goes if docs/ is published. Site builders skip hidden folders.
const siteSafeDir = ".handoff"

// place is one of the two files whose path is a setting.
type place struct {
	key, flag       string
	current, wanted string   // by the config, and by the flag
	usual           string   // where it is if nobody says
	candidates      []string // what the repository keeps already
	mayBeFolder     bool
}

// named is the path that the flag gives, or else the config, spelled as the config would read it.
func (at place) named() string {
	return path.Clean(strings.ReplaceAll(cmp.Or(at.wanted, at.current), `\`, "/"))
}

// settings points the config at what the repository keeps already. If it cannot tell what that is, init
// writes nothing: AGENTS.md would send agents to the wrong file.
func (p *planner) settings() error {
	now, usual, found := p.project.Config, config.Default(), newSurvey(p.project, p.tree)
	isNew := !p.project.HasPack()
	cards, namesakes := found.cards()
	places := []place{
		{"state.path", "--state", now.State.Path, p.options.State, usual.State.Path, cards, false},
		{"decisions.path", "--decisions", now.Decisions.Path, p.options.Decisions, usual.Decisions.Path, found.logs(), true},
	}
	if card := places[0].named(); strings.EqualFold(card, places[1].named()) {
		return p.errorf("the card and the log cannot both be %s; give each a file of its own",
			"状态卡和决策日志不能都是 %s；请各用一个文件", card)
	}
	site := ""
	if isNew {
		site = found.siteConfig()
	}
	if err := errors.Join(p.settle(places[0], site), p.settle(places[1], site)); err != nil {
		return err
	}
	if isNew && len(cards) == 0 && len(namesakes) > 0 && p.options.State == "" {
		p.notef("%s does not read as a record of the work, so it is left alone; if it is one, name it with --state",
			"%s 读起来不像工作记录，所以没有使用；如果它是，请用 --state 指定", strings.Join(namesakes, ", "))
	}
	needsInclude := isNew && len(now.State.Include) == 0 && found.isWrittenInMarkdown(p.project)
	if needsInclude && p.set("state.include", []string{"*.md"}) == nil {
		p.notef("most files here are Markdown, so state.include makes a change to one count as work",
			"这里的文件大多是 Markdown，所以设置了 state.include，改动它们也算作工作")
	}
	if p.options.Team && !now.Team {
		return p.set("team", true)
	}
	return nil
}

// settle decides where one file is. site is the config of a site that is built from docs/, or "".
func (p *planner) settle(at place, site string) error {
	wanted := at.named()
	_, err := p.project.Read(p.project.FromPack(at.current))
	switch isSettled := at.current != at.usual || !errors.Is(err, fs.ErrNotExist); {
	case wanted != at.current:
		if err := p.checkFlag(at); err != nil {
			return err
		}
	case isSettled, at.wanted != "":
		return nil
	case len(at.candidates) > 1:
		return p.errorf("nothing was written, because each of %s could be the pack's; name one, or a new file, with %s PATH",
			"没有写入任何文件：%s 都可能属于交接包；请用 %s PATH 指定其中一个，或一个新文件", strings.Join(at.candidates, ", "), at.flag)
	case len(at.candidates) == 1:
		wanted = at.candidates[0]
		p.notef("%s is here already, so the pack uses it; %s PATH names another", "已有 %s，交接包直接使用它；可用 %s PATH 另行指定",
			wanted, at.flag)
	case site != "":
		wanted = path.Join(siteSafeDir, path.Base(at.usual))
		p.notef("%s shows that docs/ is the source of a site, which would publish %s, so it goes in %s/",
			"从 %s 看，docs/ 是网站的源文件，%s 放在那里会被发布，所以改放在 %s/", site, path.Base(at.usual), siteSafeDir)
	default:
		wanted = path.Join(p.asSpelled(path.Dir(at.usual)), path.Base(at.usual))
	}
	if wanted == at.current {
		return nil
	}
	return p.set(at.key, wanted)
}

// asSpelled gives a folder of the pack the letter case that it has already, as in Docs/ or docs/HANDOFF/.
func (p *planner) asSpelled(folder string) (spelled string) {
	for name := range strings.SplitSeq(folder, "/") {
		spelled = path.Join(spelled, name)
		if twin := p.caseTwin(p.project.FromPack(spelled)); twin != "" {
			spelled = path.Join(path.Dir(spelled), path.Base(twin))
		}
	}
	return spelled
}

// checkFlag refuses a path before the config holds it, since a later init would not take it back.
func (p *planner) checkFlag(at place) error {
	name := at.named()
	if name == "." || !filepath.IsLocal(name) {
		return p.errorf("%s needs a path inside the pack's folder, not %s", "%s 需要交接包目录之内的路径，而不是 %s", at.flag, at.wanted)
	}
	name = p.project.FromPack(name)
	if at.mayBeFolder && (path.Ext(name) == "" || len(p.tree.Under(name)) > 0) {
		_, err := p.project.Resolve(name)
		return err
	}
	if !slices.Contains([]string{".md", ".markdown", ".mdx", ".txt"}, strings.ToLower(path.Ext(name))) {
		return p.errorf("%s needs a Markdown file, not %s", "%s 需要 Markdown 文件，而不是 %s", at.flag, at.wanted)
	}
	file, err := p.read(name)
	if err != nil {
		return err
	}
	// On macOS and Windows, agents.md is AGENTS.md.
	inCapitals := strings.ToUpper(strings.TrimSuffix(file.Path, path.Ext(file.Path))) + ".md"
	if project.IsInstructionName(file.Path) || project.IsInstructionName(inCapitals) {
		return p.errorf("%s needs a file of its own, and agents read %s as instructions",
			"%s 需要独立的文件，而智能体会把 %s 当作指令来读", at.flag, at.wanted)
	}
	return nil
}

// set adds a setting to the config, which the rest of the plan then follows.
func (p *planner) set(key string, value any) (err error) {
	if p.config == nil {
		file, err := p.read(p.project.ConfigPath())
		if err != nil {
			return err
		}
		p.config, p.opened = &file, append(p.opened, file.Path)
	}
	planned := p.config.File
	if len(p.Changes) > 0 { // the config is always the first change
		planned = source.New(planned.Path, p.Changes[0].New)
	}
	text, ok := config.WithSetting(planned, key, value)
	if !ok {
		return p.errorf("set %s to %v in %s yourself, and run init again: it changes no line",
			"请自行在 %[3]s 中把 %[1]s 设为 %[2]v，再运行 init：它不改动已有的行", key, value, planned.Path)
	}
	p.Changes, p.keys = nil, append(p.keys, key)
	p.write(*p.config, text, fmt.Sprintf(p.language.Pick("sets %s", "设置 %s"), strings.Join(p.keys, ", ")))
	p.project, err = p.project.Reconfigured()
	return err
}
