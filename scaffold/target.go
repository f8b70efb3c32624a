package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// target is a file that init may add to. An absent one has no text.
type target struct {
	*source.File
	exists bool
}

// open reads a file for editing. If it is not safe to edit, the plan says why.
func (p *planner) open(name string) (target, bool) {
	file, err := p.read(name)
	if err != nil {
		p.refuse(err)
		return target{}, false
	}
	if file.exists && p.project.IsLinkAsText(file.File) {
		p.notef("%s is a symlink that git checked out as text, so it was left alone; turn on core.symlinks and clone again",
			"%s 是被 git 检出为文本的符号链接，因此没有改动；请开启 core.symlinks 后重新克隆", name)
		return target{}, false
	}
	p.opened = append(p.opened, file.Path)
	return file, true
}

func (p *planner) refuse(err error) {
	p.Problems = append(p.Problems, p.errorf("could not complete %w",
		"无法补全 %w", err))
}

func (p *planner) read(name string) (target, error) {
	resolved, err := p.project.Resolve(name)
	if err != nil {
		return target{}, p.errorf("%w; point it at a file in the repository",
			"%w；请让它指向仓库内的文件", err)
	}
	if _, inPack := p.project.InPack(name); inPack {
		if _, stays := p.project.InPack(resolved); !stays {
			return target{}, p.errorf("%s: it leads to %s, outside this pack; give it a file of its own",
				"%s：它指向交接包之外的 %s；请改用独立的文件", name, resolved)
		}
	}
	if slices.Contains(p.opened, resolved) {
		return target{}, p.errorf("%s: it leads to %s, which has another job in the pack; give it a file of its own",
			"%s：它指向 %s，而那个文件在交接包里另有用途；请改用独立的文件", name, resolved)
	}
	if twin := p.caseTwin(resolved); twin != "" {
		return target{}, p.errorf("%s: %s differs only in letter case, "+
			"and the two cannot both be checked out on macOS or Windows; rename it",
			"%s：%s 与它只有大小写不同，在 macOS 和 Windows 上无法同时检出；请改名", name, twin)
	}
	file, err := p.project.Read(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return target{File: source.New(resolved, "")}, p.checkCreatable(resolved)
	case err != nil:
		return target{}, err
	case file.Garbled():
		return target{}, p.errorf("%s: it is not UTF-8; save it as UTF-8 and run init again",
			"%s：它不是 UTF-8 编码；请另存为 UTF-8 后再运行 init", name)
	}
	return target{file, true}, nil
}

// caseTwin returns the listed file or folder that name would collide with.
func (p *planner) caseTwin(name string) string {
	if _, listed := p.tree.File(name); listed || name == "." || len(p.tree.Under(name)) > 0 {
		return ""
	}
	for _, child := range p.tree.Children(path.Dir(name)) {
		if child = strings.TrimSuffix(child, "/"); strings.EqualFold(child, path.Base(name)) {
			if _, err := os.Lstat(p.project.Abs(path.Join(path.Dir(name), child))); err == nil {
				return path.Join(path.Dir(name), child)
			}
		}
	}
	return p.caseTwin(path.Dir(name))
}

func (p *planner) checkCreatable(name string) error {
	if listed, _ := p.tree.File(name); listed.Sparse {
		return fmt.Errorf("%s: %w", name, project.ErrSparse)
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if listed, _ := p.tree.File(dir); listed.Mode == git.ModeSubmodule {
			return p.errorf("%s: %s is another repository; set state.path and decisions.path in %s",
				"%s：%s 是另一个仓库；请在 %s 中设置 state.path 和 decisions.path", name, dir, p.project.ConfigPath())
		}
		if info, err := os.Stat(p.project.Abs(dir)); err == nil && !info.IsDir() {
			return p.errorf("%s: %s is a file, not a folder; rename it",
				"%s：%s 是文件而不是目录；请给它改名", name, dir)
		}
	}
	return nil
}

// noteIgnored warns of files that would never reach a clone. The ignore rules
// are the user's own choice, so they are not edited.
func (p *planner) noteIgnored() {
	ignored, err := p.project.Ignored(p.opened...)
	if err != nil {
		p.notef("the ignore rules could not be checked: %v",
			"无法检查忽略规则：%v", err)
	}
	var hidden []string
	for _, name := range p.opened {
		if _, listed := p.tree.File(name); ignored[name] && !listed {
			hidden = append(hidden, name)
		}
	}
	if len(hidden) > 0 {
		p.notef("git ignores %s, which a clone needs; change the ignore rule, or run `git add -f` once",
			"git 忽略了 %s，而克隆需要它；请修改忽略规则，或运行一次 `git add -f`", strings.Join(hidden, ", "))
	}
}
