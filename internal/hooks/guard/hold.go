package guard

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/secret"
	"github.com/agentpack/agentpack/internal/task/checkpoint"
)

// holdBack refuses a call once if AGENTS.md forbids what it does. It goes through the
// second time, because a person may have asked for it, and a hook cannot know.
func (g *guard) holdBack() Verdict {
	var text strings.Builder
	for _, r := range g.risks() {
		if rule := g.ruleAgainst(r.kind); rule != "" && g.firstTime(r.dir, r.what) && text.Len() < maxQuoted {
			fmt.Fprintf(&text, "`%s` is held back, since %s says: \"%s\"\n", shown(r.what), project.AgentsFile, shown(rule))
			if r.kind == discard {
				text.WriteString(g.keepWork(r))
			}
		}
	}
	if text.Len() == 0 {
		return Verdict{}
	}
	return refuse("%sIf a person has asked for exactly this, make the same call again and it will go through. "+
		"If not, do without it, or ask.", text.String())
}

// risks are the call's, as far as there is something to lose or to see.
func (g *guard) risks() []risk {
	risks := slices.DeleteFunc(slices.Clone(g.action.risks), func(r risk) bool {
		return len(r.reverts) > 0 && !slices.ContainsFunc(g.uncommitted(r.dir, r.reverts), isTracked)
	})
	for _, write := range g.action.writes {
		if !write.Removes || write.Moves || !isFolder(write.Path) {
			continue
		}
		isHistory := write.name == ".git"
		if isHistory || slices.ContainsFunc(g.removedWork(write), isTracked) {
			risks = append(risks, risk{kind: discard, what: "removing " + write.name, dir: filepath.Dir(write.Path)})
		}
	}
	for _, file := range g.action.shown {
		if g.holdsSecret(file) {
			risks = append(risks, risk{kind: readSecret, what: "reading " + file})
		}
	}
	return risks
}

func isTracked(file git.DirtyFile) bool { return !file.Untracked }

type statusKey struct{ root string }

// uncommitted lists the changed files at or below the paths, in the repository that holds dir.
func (g *guard) uncommitted(dir string, paths []string) []git.DirtyFile {
	p := g.repositoryAt(dir)
	if p == nil {
		return nil
	}
	status, err := project.Memo(g.project, statusKey{p.Root}, func() (*git.WorkStatus, error) {
		return p.Git.WorkStatus(".")
	})
	if g.failed(err) {
		return nil
	}
	var files []git.DirtyFile
	for _, name := range paths {
		name = nameIn(p, name)
		for _, file := range status.Files {
			if name != "" && isUnder(file.Path, name) {
				files = append(files, file)
			}
		}
	}
	return files
}

// repositoryAt opens the whole repository, since git's commands do not stop at a pack's folder.
// It takes the session's own where dir is not known, and is nil outside git.
func (g *guard) repositoryAt(dir string) *project.Project {
	repo := g.project.Git
	if dir != "" {
		repo = git.Find(dir, g.project.Env)
	}
	if repo == nil {
		return nil
	}
	if repo.Root == g.project.Abs(g.project.PackDir) {
		return g.project
	}
	p, err := project.OpenAt(repo.Root, g.project.Env)
	if g.failed(err) {
		return nil
	}
	return p
}

// removedWork lists the uncommitted files that a write removes from the session's project.
// Git is not asked about a file that is absent, or about what a tool can make again.
func (g *guard) removedWork(write Write) []git.DirtyFile {
	_, err := os.Lstat(write.Path)
	isOutput := project.IsInFolder(path.Join(write.name, "x"), project.Installed|project.Output)
	if err != nil || !write.Removes || write.Moves || write.name == "" || isOutput {
		return nil
	}
	return g.uncommitted(g.project.Root, []string{write.Path})
}

// holdsSecret goes by a file's name. Projects commit files such as .npmrc on purpose,
// so one that git tracks must also hold a credential.
func (g *guard) holdsSecret(file string) bool {
	if !secret.IsFileName(filepath.ToSlash(file)) {
		return false
	}
	if info, err := os.Stat(file); err != nil || info.IsDir() {
		return false
	}
	name := nameIn(g.project, file)
	tree, err := g.project.Tree()
	if g.failed(err) {
		return true
	}
	if listed, ok := tree.File(name); !ok || listed.Mode == "" {
		return true
	}
	read, err := g.project.Read(name)
	return err != nil || secret.Redact(read.Text) != read.Text
}

// saveBeforeLoss saves the work that a call is about to discard, whatever AGENTS.md says.
func (g *guard) saveBeforeLoss() {
	if len(g.action.risks) > 0 || slices.ContainsFunc(g.action.writes, func(w Write) bool { return w.Removes }) {
		for _, r := range g.risks() {
			if r.kind == discard {
				g.keepWork(r)
				return
			}
		}
	}
	// Removing a file is everyday work, so this checkpoint is one of those that later ones push out.
	for _, write := range g.action.writes {
		if len(g.removedWork(write)) > 0 {
			g.saveCheckpoint(g.repositoryAt(""), "before removing "+write.name)
			return
		}
	}
}

// keepWork saves a checkpoint that stays, and says how to get it back.
func (g *guard) keepWork(r risk) string {
	p := g.repositoryAt(r.dir)
	if p == nil {
		return ""
	}
	saved, err := checkpoint.SaveKept(p, "before "+r.what, g.now.time())
	if g.failed(err) {
		return "No checkpoint could be saved.\n"
	}
	return fmt.Sprintf("A checkpoint holds the files as they are, though no ignored one, stash or branch: "+
		"`agentpack checkpoint restore %s` in %s brings them back.\n", saved.ID, shown(p.Root))
}

// ruleAgainst finds the line of AGENTS.md that forbids a kind of thing, or "".
func (g *guard) ruleAgainst(kind riskKind) string {
	topic := [...]string{
		forcePush:  "force-push|force push|--force|push -f|强推|强制推送",
		discard:    "hard-reset|hard reset|--hard|work away|away work|discard|git clean|destructive|硬重置|丢弃",
		readSecret: "secret|credential|.env|密钥|凭据|凭证",
		publish:    "deploy|publish|部署|发布",
	}[kind]
	doc, err := g.project.Markdown(g.project.AgentsPath())
	if project.IsAbsent(err) || g.failed(err) {
		return ""
	}
	outline := pack.ReadAgents(doc)
	for _, block := range doc.Blocks {
		if block.Kind != markdown.Paragraph {
			continue
		}
		var lines []string
		for _, line := range block.Lines {
			lines = append(lines, strings.TrimSpace(doc.Slice(line)))
		}
		text := strings.Join(lines, " ")
		part, _ := outline.At(block.Range.Start)
		forbids := part.Section == pack.Forbidden || mentions(text, "never|do not|don't|must not|不要|不得|不许|禁止|严禁")
		if forbids && mentions(text, topic) && (kind != readSecret || !onlyAboutCommitting(text)) {
			return text
		}
	}
	return ""
}

// onlyAboutCommitting spots "never commit secrets", which does not forbid reading them.
func onlyAboutCommitting(rule string) bool {
	return mentions(rule, "commit|提交") && !mentions(rule, "read|print|读|打印")
}

func mentions(text, phrases string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(strings.Split(phrases, "|"), func(p string) bool { return strings.Contains(text, p) })
}
