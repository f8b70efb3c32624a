package agent

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/source"
)

// Codex is OpenAI's Codex CLI.
const Codex Name = "codex"

func codex() model { return model{name: Codex, title: "Codex", load: (*loader).loadCodex} }

const (
	// Budget is Codex's default project_doc_max_bytes: one limit, in raw bytes,
	// for all the files from the root down to where it starts.
	Budget = 32768
	// NearBudget is 90% of it: one more section may not fit.
	NearBudget = Budget * 9 / 10

	codexConfig = ".codex/config.toml"
)

// codexNames lists the candidates in a folder. The first that exists is the
// only one read, whatever it holds.
func codexNames(dir string) []string {
	return []string{path.Join(dir, project.OverrideFile), path.Join(dir, project.AgentsFile)}
}

// charge takes as much of the file as the budget has room for. If that part is
// only white space, it is dropped and costs nothing.
func (c *Context) charge(name string, file *source.File) {
	if isBlank(file.Text) {
		remark(&c.LeftOut, name, "is blank")
		return
	}
	kept := min(len(file.Text), c.Budget-c.Kept())
	if isBlank(file.Text[:kept]) {
		kept = 0
	}
	c.Files = append(c.Files, File{Name: name, Source: file, Kept: kept, Cut: kept < len(file.Text)})
}

func (l *loader) loadCodex() {
	l.Budget = Budget
	for _, dir := range l.repositoryFolders() {
		l.noteCodexConfig(path.Join(dir, codexConfig))
		picked := ""
		for _, name := range codexNames(dir) {
			if _, err := l.project.Read(name); errors.Is(err, safefile.ErrLinkLoop) && picked == "" {
				l.Files = nil
				l.leaveOut(name, "is a symlink that loops, which makes Codex drop every file")
				return
			}
			switch {
			case !l.exists(name):
			case picked != "":
				l.leaveOut(name, "is hidden by "+picked)
			default:
				picked = name
				if file := l.read(name); file != nil {
					l.charge(name, file)
				}
			}
		}
	}
	var parts []string
	for _, file := range l.Files {
		if file.Kept > 0 {
			parts = append(parts, decode(file.Source.Text[:file.Kept]))
		}
	}
	l.setText(parts)
}

// noteCodexConfig mentions a project's own limit and file names. They are not
// applied, because Codex ignores them until a user has trusted the project.
func (l *loader) noteCodexConfig(name string) {
	file, err := l.project.Read(name)
	if err != nil {
		return
	}
	var settings struct {
		MaxBytes  *int     `toml:"project_doc_max_bytes"`
		Fallbacks []string `toml:"project_doc_fallback_filenames"`
	}
	const ifTrusted = ", but only for people who have trusted the project"
	if err := toml.Unmarshal([]byte(file.Content()), &settings); err != nil {
		remark(&l.Settings, name, "is not valid, so Codex will not start for people who have trusted the project")
		return
	}
	if settings.MaxBytes != nil {
		remark(&l.Settings, name, fmt.Sprintf("sets the budget to %d bytes%s", *settings.MaxBytes, ifTrusted))
	}
	if len(settings.Fallbacks) > 0 {
		remark(&l.Settings, name, fmt.Sprintf("adds the file names %q%s", settings.Fallbacks, ifTrusted))
	}
}

// NamesFile looks for a file name as a word, so that PROJECT_STATE.md is not
// STATE.md. Code and comments count: Codex reads them like any other text.
func NamesFile(text, name string) bool {
	pieces := strings.Split(strings.ReplaceAll(text, `\_`, "_"), name)
	for _, before := range pieces[:len(pieces)-1] {
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, "_-"))
		if !unicode.In(last, unicode.Latin, unicode.Digit) {
			return true
		}
	}
	return false
}
