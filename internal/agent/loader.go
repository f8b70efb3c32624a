package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
	"github.com/agentpack/agentpack/internal/source"
)

// Gemini and Copilot load a file each time it is imported, so a few small files
// can multiply without end. Both limits are far past any model's window.
const (
	maxFiles = 10_000
	maxBytes = 32 << 20
)

// loader fills in a Context. After its first error it reads nothing more.
type loader struct {
	*Context
	project *project.Project
	loaded  map[string]bool // by real path
	bytes   int
	err     error
}

// read returns nil if name is not a file that can be shown.
func (l *loader) read(name string) *source.File {
	if l.err != nil {
		return nil
	}
	file, err := l.project.Read(name)
	switch {
	case errors.Is(err, safefile.ErrOutside):
		remark(&l.Unknown, name, "leads outside the repository, so it was not read")
	case errors.Is(err, safefile.ErrTooLarge) && l.Agent == Claude:
		l.leaveOut(name, "is larger than 4 MiB")
	case isUnreadable(err):
		l.err = err
	}
	return file
}

// isUnreadable means that the file is there. Any other error is absence, or a word after an @ that is no file's name.
func isUnreadable(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, safefile.ErrTooLarge)
}

func (l *loader) exists(name string) bool {
	_, err := l.project.Read(name)
	return err == nil || errors.Is(err, safefile.ErrOutside) || isUnreadable(err)
}

func (l *loader) add(file File) {
	l.Files = append(l.Files, file)
	l.loaded[file.Source.Path] = true
	l.spend(file.Kept)
}

// addWhole adds a file for an agent that may load it more than once.
func (l *loader) addWhole(name string, file *source.File, hops int) {
	whole := File{Name: name, Source: file, Hops: hops, Kept: len(file.Text)}
	if l.loaded[file.Path] {
		whole.Note = "loaded again"
	}
	l.add(whole)
}

func (l *loader) spend(bytes int) {
	if l.bytes += bytes; l.bytes > maxBytes || len(l.Files) > maxFiles {
		const tooMany = "the imports expand past the limit of %d files or %d MiB; import each file from one place only"
		l.err = cmp.Or(l.err, fmt.Errorf(tooMany, maxFiles, maxBytes>>20))
	}
}

func (l *loader) leaveOut(name, reason string) { remark(&l.LeftOut, name, reason) }

// leaveOutAgents names each AGENTS.md on the way down that did not load.
func (l *loader) leaveOutAgents(folders []string, reason string) {
	for _, dir := range folders {
		name := path.Join(dir, project.AgentsFile)
		explained := slices.ContainsFunc(l.LeftOut, func(r Remark) bool { return r.Name == name })
		if file, err := l.project.Read(name); err == nil && !l.loaded[file.Path] && !explained {
			l.leaveOut(name, reason)
		}
	}
}

func tooDeep(n Name) string { return fmt.Sprintf("is more than %d imports deep", n.MaxHops()) }

// remark keeps a list short enough to read, which also bounds the search in it.
func remark(list *[]Remark, name, text string) {
	const maxRemarks = 100
	if r := (Remark{name, text}); len(*list) < maxRemarks && !slices.Contains(*list, r) {
		*list = append(*list, r)
	}
}

// setText joins the parts with a blank line, as most agents do.
func (l *loader) setText(parts []string) { l.Text = strings.Join(parts, "\n\n") }

// readSettings decodes an agent's JSON settings. All but Claude Code allow comments there.
func (l *loader) readSettings(name string, settings any) {
	file := l.read(name)
	if file == nil || file.IsBlank() {
		return
	}
	data, err := hujson.Standardize([]byte(file.Content()))
	if err == nil && l.Agent == Claude {
		err = json.Unmarshal([]byte(file.Content()), new(any))
	}
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "hujson: ")
		remark(&l.Settings, name, "is not valid JSON, so the defaults are shown: "+cause)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(data, settings)); ok {
		cause := fmt.Sprintf("has an unexpected %s at %q", wrong.Value, wrong.Field)
		remark(&l.Settings, name, cause+", so the default is shown")
	}
}

// textsOf reads a setting that is one string or a list of them. It trims each, and drops the blank ones.
func textsOf(setting any) (texts []string) {
	values, isList := setting.([]any)
	if !isList {
		values = []any{setting}
	}
	for _, value := range values {
		if text, _ := value.(string); !isBlank(text) {
			texts = append(texts, strings.TrimSpace(text))
		}
	}
	return texts
}

// decode replaces bad UTF-8 as Rust and Node do: one U+FFFD for each broken
// character, where strings.ToValidUTF8 would give one for each run of them.
func decode(text string) string {
	decoded, _ := unicode.UTF8.NewDecoder().String(text) // it replaces, and so cannot fail
	return decoded
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
