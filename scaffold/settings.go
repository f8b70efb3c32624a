package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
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
}

// settings points the config at what the repository keeps already. If it cannot tell what that is, init
// writes nothing: AGENTS.md would send agents to the wrong file.
func (p *planner) settings() error {
	now, usual, found := p.project.Config, config.Default(), newSurvey(p.project, p.tree)
	isNew := !p.project.HasPack()
	places := []place{
		{"state.path", "--state", now.State.Path, p.options.State, usual.State.Path, found.cards()},
		{"decisions.path", "--decisions", now.Decisions.Path, p.options.Decisions, usual.Decisions.Path, found.logs()},
	}
	site := ""
	if isNew {
		site = found.siteConfig()
	}
	if err := errors.Join(p.settle(places[0], site), p.settle(places[1], site)); err != nil {
		return err
	}
	if isNew && len(now.State.Include) == 0 && found.isWrittenInMarkdown(p.project) && p.set("state.include", []string{"*.md"}) == nil {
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
	wanted := at.wanted
	_, err := p.project.Read(p.project.FromPack(at.current))
	switch isSettled := at.current != at.usual || !errors.Is(err, fs.ErrNotExist); {
	case wanted != "":
		if wanted = path.Clean(filepath.ToSlash(wanted)); wanted == "." || !filepath.IsLocal(wanted) {
			return p.errorf("%s needs a path inside the pack's folder, not %s", "%s 需要交接包目录之内的路径，而不是 %s", at.flag, at.wanted)
		}
	case isSettled:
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
	}
	if wanted == "" || wanted == at.current {
		return nil
	}
	return p.set(at.key, wanted)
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
