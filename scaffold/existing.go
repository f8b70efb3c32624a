package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
)

// survey finds out what kind of repository a pack is about to join. Its paths are relative to the pack's folder.
type survey struct {
	project *project.Project
	files   []string // the project's own, without what is vendored or built
}

func newSurvey(p *project.Project, tree *project.Tree) survey {
	s := survey{project: p}
	for _, file := range tree.Under(p.PackDir) {
		name, _ := p.InPack(file.Path)
		if !project.IsInFolder(name, project.NotOwn) {
			s.files = append(s.files, name)
		}
	}
	return s
}

// cards lists the files that look like a record of where the work stands, and those that only have the name of one.
func (s survey) cards() (cards, namesakes []string) {
	plain := append(s.notesNamed("state|status|handoff|handover|activecontext|交接|交接文档|当前状态|项目状态"),
		s.filesAt("status/current.md", "state/current.md", "handoff/current.md", "handoff/latest.md")...)
	// Beside one of those, a progress file is the diary and a README only explains.
	lesser := append(s.notesNamed("progress|进度|项目进度"), s.filesAt("handoff/readme.md")...)
	for _, names := range [][]string{plain, lesser} {
		for _, name := range names {
			if s.isAboutTheProduct(name) {
				namesakes = append(namesakes, name)
			} else {
				cards = append(cards, name)
			}
		}
		if len(cards) > 0 {
			break
		}
	}
	return cards, namesakes
}

// isAboutTheProduct reads a file whose name a page of the manual could have too: a product may have a
// state, a status or a handoff of its own.
func (s survey) isAboutTheProduct(name string) bool {
	folder, base := path.Split(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	inDocs := isDocsFolder(strings.ToLower(folder))
	mayBePage := (inDocs || folder == "") && shell.InList("state status progress", strings.ToLower(stem)) ||
		inDocs && shell.InList("handoff handover", stem)
	if !mayBePage {
		return false
	}
	doc, err := s.project.Markdown(s.project.FromPack(name))
	return err == nil && !doc.IsBlank() && !tellsOfWork(doc)
}

// tellsOfWork looks for a date near the top, which needs no language, or else for two signs of work:
// a ticked box, or a heading or a label such as "Done". One is not enough, as manuals have "Next steps" too.
func tellsOfWork(doc *markdown.Document) bool {
	const top = 8 // blocks: a title, a few labels and an opening paragraph
	topic := regexp.MustCompile(`(?i)state (management|machine)|redux|状态管理|状态机`)
	if len(doc.Headings) > 0 && topic.MatchString(doc.Headings[0].Text) {
		return false
	}
	work := regexp.MustCompile(`(?i)^\[[ x]\]|\b(next|done|completed?|in progress|to-?do|remaining|blocke(d|rs?)|` +
		`goals?|known issues|milestones?|backlog|where we|project (state|status)|` +
		`current (task|phase|focus|status))\b|下一步|完成|进行中|待办|目标`)
	signs := 0
	for i, block := range doc.Blocks {
		if block.Kind == markdown.Code {
			continue
		}
		if i < top {
			if _, isDated := pack.FindTimestamp(doc.File, block.Range); isDated {
				return true
			}
		}
		for _, line := range block.Lines {
			text := doc.Slice(line)
			if block.Kind != markdown.HeadingLine && !strings.HasPrefix(text, "[") {
				text = text[:max(strings.IndexAny(text, ":："), 0)]
			}
			if work.MatchString(text) {
				signs++
			}
		}
	}
	return signs >= 2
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
		isManualPage := isDocsFolder(folder) && slices.Contains([]string{"state", "status"}, written)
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
