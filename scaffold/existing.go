package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

// survey finds out what kind of repository a pack is about to join. Its paths are relative to the pack's folder.
type survey struct {
	files []string // the project's own, without what is vendored or built
}

func newSurvey(p *project.Project, tree *project.Tree) survey {
	var s survey
	for _, file := range tree.Under(p.PackDir) {
		name, _ := p.InPack(file.Path)
		if !project.IsInFolder(name, project.NotOwn) {
			s.files = append(s.files, name)
		}
	}
	return s
}

// cards lists the files that look like a record of where the work stands.
func (s survey) cards() []string {
	cards := s.notesNamed("state|status|handoff|handover|activecontext|交接|交接文档|当前状态|项目状态")
	cards = append(cards,
		s.filesAt("status/current.md", "state/current.md", "handoff/current.md", "handoff/latest.md")...)
	if len(cards) > 0 { // beside one of those, a progress file is the diary and a README only explains
		return cards
	}
	return append(s.notesNamed("progress|进度|项目进度"), s.filesAt("handoff/readme.md")...)
}

// filesAt finds paths from the root or from docs/, whatever the letter case.
func (s survey) filesAt(paths ...string) []string {
	return slices.DeleteFunc(slices.Clone(s.files), func(name string) bool {
		return !slices.Contains(paths, strings.TrimPrefix(strings.ToLower(name), "docs/"))
	})
}

// logs lists the decision logs, and the folders of decision records.
func (s survey) logs() []string {
	const log = "decisions|decisions?log|决策|决策日志|决策记录"
	logs := s.notesNamed(log)
	for _, name := range s.files {
		if folder := recordsFolder(name); folder != "" && !slices.Contains(logs, folder) {
			logs = append(logs, folder)
		}
	}
	if len(logs) > 0 { // beside one of those, "design decisions" are a page of the manual
		return logs
	}
	return s.notesNamed("(design|architectur(e|al)|tech|technical|key|设计|架构|技术)(" + log + ")")
}

// notesNamed finds Markdown files where people keep notes. The pattern is for the name in lower case, without
// its separators or a chapter's number.
func (s survey) notesNamed(pattern string) (found []string) {
	wanted := regexp.MustCompile("^(project)?(current)?(session)?(" + pattern + ")$")
	chapterNumber := regexp.MustCompile(`^\d\d?[-_. ]`)
	for _, name := range s.files {
		folder, base := path.Split(name)
		if folder = strings.ToLower(folder); !isMarkdown(name) || !holdsNotes(folder) {
			continue
		}
		written := chapterNumber.ReplaceAllString(strings.TrimSuffix(base, path.Ext(base)), "")
		stem := strings.ToLower(strings.NewReplacer("-", "", "_", "", " ", "").Replace(written))
		// docs/state.md explains the product's state, and docs/STATE.md records the project's.
		isManualPage := isDocsFolder(folder) && slices.Contains([]string{"state", "status", "progress"}, written)
		if wanted.MatchString(stem) && !isManualPage {
			found = append(found, name)
		}
	}
	return found
}

// holdsNotes leaves out deeper folders, whose notes are about one part of the project or are a tool's templates.
func holdsNotes(folder string) bool {
	isHidden := strings.HasPrefix(folder, ".") && strings.Count(folder, "/") == 1
	return isHidden || isDocsFolder(folder) ||
		slices.Contains([]string{"", "docs/handoff/", "handoff/", "memory-bank/", "notes/", "planning/"}, folder)
}

// isDocsFolder knows docs/, and a top-level folder such as dev-docs/.
func isDocsFolder(folder string) bool {
	lastWord := folder[strings.LastIndexAny(folder, "-_")+1:]
	return strings.Count(folder, "/") == 1 && (lastWord == "docs/" || lastWord == "doc/")
}

// recordsFolder returns the folder of architecture decision records that a file is an entry of, or "".
func recordsFolder(name string) string {
	const names = "adr adrs decisions decision-records architecture-decisions"
	for _, folder := range project.Upward(path.Dir(name)) {
		top, _, _ := strings.Cut(strings.ToLower(folder), "/")
		isNearTheTop := strings.Count(folder, "/") <= 1 || isDocsFolder(top+"/")
		isNamedSo := shell.InList(names, strings.ToLower(path.Base(folder)))
		if isNearTheTop && isNamedSo && (pack.LogLayout{Path: folder}).IsEntryFile(name) {
			return folder
		}
	}
	return ""
}

// siteConfig returns the file which shows that a site is built from docs/, or "".
func (s survey) siteConfig() string {
	for _, name := range s.files {
		for _, folder := range []string{"", "docs/", "website/"} {
			for _, start := range []string{"mkdocs.y", "docusaurus.config.", ".vitepress/", ".vuepress/", "_config.y"} {
				if strings.HasPrefix(name, folder) && strings.HasPrefix(name[len(folder):], start) {
					return name
				}
			}
		}
		if name == "docs/conf.py" {
			return name
		}
	}
	return ""
}

// isWrittenInMarkdown reports whether two in three files are Markdown, as in a book. Pictures, and the
// pages that any project has, count for neither side.
func (s survey) isWrittenInMarkdown(p *project.Project) bool {
	pages, others := 0, 0
	for _, name := range s.files {
		switch stem := strings.TrimSuffix(name, path.Ext(name)); {
		case isPicture(name), project.IsInstructionName(name), strings.HasPrefix(name, "."):
		case isMarkdown(name):
			if stem != strings.ToUpper(stem) || strings.ToLower(stem) == stem { // not README.md or CHANGELOG.md
				pages++
			}
		case p.IsWork(p.Config, p.FromPack(name)):
			others++
		}
	}
	return pages > 0 && pages >= 2*others
}

func isMarkdown(name string) bool { return strings.EqualFold(path.Ext(name), ".md") }

func isPicture(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"}, strings.ToLower(path.Ext(name)))
}
