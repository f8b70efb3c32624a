package scaffold

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/agentpack/agentpack/internal/agent"
	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// writer words the sections of one pack.
type writer struct {
	project  *project.Project
	language pack.Language
}

// body is what goes under a section's heading, with LF and no final newline.
func (w writer) body(outline pack.Outline, section pack.Section) string {
	if section.InCard() {
		return cardSection(w.language, section)
	}
	theirs := w.seeClaude(section)
	var ours string
	switch section {
	case pack.HardConstraints:
		ours = w.constraints()
	case pack.DirectoryMap:
		if theirs == "" { // a second map would only repeat the first
			ours = w.directoryMap()
		}
	case pack.Commands:
		ours = w.commandList(outline)
	default:
		ours = w.prose(section.Title(pack.English))
	}
	return cmp.Or(paragraphs(ours, theirs), noneYet(w.language))
}

// prose renders a block that may name the pack's files.
func (w writer) prose(block string) string {
	settings := w.project.Config
	return prose(w.language, block, map[string]any{
		"State":        pack.CodeSpan(settings.State.Path),
		"Decisions":    pack.CodeSpan(settings.Decisions.Path),
		"Team":         settings.Team,
		"TasksDir":     pack.CodeSpan(w.inPack(w.project.TasksDir()) + "/"),
		"DecisionsDir": pack.CodeSpan(w.inPack(w.project.DecisionsDir()) + "/"),
		"Import":       w.stateImport(),
		"IdleSteps":    cmp.Or(settings.Guard.MaxIdleSteps, config.Default().Guard.MaxIdleSteps),
	})
}

func (w writer) inPack(name string) string {
	name, _ = w.project.InPack(name)
	return name
}

// maxImported keeps a card that grew into a diary out of every session's context.
const maxImported = 16 << 10

// stateImport is "" if there is no card, in a team, where a branch has a card of its own, and where agents
// would disagree on what it names: from a symlink into another folder, or with a space or punctuation in it.
func (w writer) stateImport() string {
	name := w.project.Config.State.Path
	target, _ := w.project.Resolve(w.project.AgentsPath())
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
	}
	card, err := w.project.Read(w.project.StatePath())
	isAmbiguous := path.Dir(target) != w.project.PackDir || strings.ContainsFunc(name, isOdd)
	if err != nil || len(card.Text) > maxImported || w.project.Config.Team || isAmbiguous {
		return ""
	}
	return agent.ImportOf(".", name)
}

func (w writer) detected() toolchain.Detected { return toolchain.Detect(w.project, w.project.PackDir) }

func (w writer) constraints() string {
	var lines []string
	add := func(label string, names []string) {
		if len(names) > 0 {
			value := strings.Join(names, w.language.Pick(", ", "、"))
			if pack.Inert(value) != value { // a range such as "<4.0" reads better in code than escaped
				value = pack.CodeSpan(value)
			}
			lines = append(lines, item(w.language, prose(w.language, label, nil), value))
		}
	}
	add("runtime", w.detected().Toolchains)
	add("package manager", w.detected().PackageManagers)
	return strings.Join(lines, "\n")
}

func (w writer) directoryMap() string {
	var lines []string
	for _, name := range topFolders(w.project) {
		folder := pack.CodeSpan(name + "/")
		if role := prose(w.language, "folder", folderRole(name)); role != "" {
			lines = append(lines, item(w.language, folder, role))
		} else {
			lines = append(lines, "- "+folder)
		}
	}
	return strings.Join(lines, "\n")
}

// commandList leaves out Test if the document gives one elsewhere, since a
// labelled command would take the place of the one that its authors chose.
func (w writer) commandList(outline pack.Outline) string {
	var lines []string
	for _, field := range pack.Commands.Fields() {
		if field != pack.TestCommand || len(outline.TestSuite().Run) == 0 {
			lines = append(lines, w.commandLines(field)...)
		}
	}
	return strings.Join(lines, "\n")
}

// commandLines gives a line for each project in a monorepo.
func (w writer) commandLines(field pack.Field) []string {
	var lines []string
	for _, text := range w.commands(field) {
		lines = append(lines, item(w.language, field.Label(w.language), pack.CodeSpan(text)))
	}
	if len(lines) == 0 {
		return []string{item(w.language, field.Label(w.language), prose(w.language, "none", nil))}
	}
	return lines
}

func (w writer) commands(field pack.Field) []string {
	detected := w.detected()
	switch field {
	case pack.InstallCommand:
		return detected.Install
	case pack.CheckCommand:
		return detected.Check
	case pack.RunCommand:
		return detected.Run
	}
	return TestCommands(w.project)
}

// claudeText returns CLAUDE.md if it is a shared file with rules of its own.
func (w writer) claudeText() (*markdown.Document, bool) {
	name := w.project.FromPack(project.ClaudeFile)
	doc, err := w.project.Markdown(name)
	agents, _ := w.project.Resolve(w.project.AgentsPath())
	if err != nil || doc.Path == agents || w.project.Kind(name) != project.File {
		return nil, false
	}
	isRule := func(word string) bool { return word[0] != '@' && word != project.AgentsFile }
	return doc, slices.ContainsFunc(strings.Fields(doc.Content()), isRule)
}

// seeClaude points at a section that CLAUDE.md already has, which other agents
// would not find by themselves.
func (w writer) seeClaude(section pack.Section) string {
	doc, ok := w.claudeText()
	if !ok {
		return ""
	}
	outline := pack.ReadAgents(doc)
	if part, ok := outline.Find(section); ok && outline.HasContent(part) {
		return prose(w.language, "see claude", pack.Inert(part.Heading.Text))
	}
	return ""
}
