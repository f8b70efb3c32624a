package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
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
	case err != nil && !isNoFile(err):
		l.err = err
	}
	return file
}

// isNoFile also covers words after an @ that no file could be named.
func isNoFile(err error) bool {
	return project.IsAbsent(err) || !errors.Is(err, fs.ErrPermission) && !errors.Is(err, safefile.ErrTooLarge)
}

func (l *loader) exists(name string) bool {
	_, err := l.project.Read(name)
	return err == nil || errors.Is(err, safefile.ErrOutside) || !isNoFile(err)
}

func (l *loader) add(file File) {
	l.Files = append(l.Files, file)
	l.loaded[file.Source.Path] = true
	l.spend(file.Kept)
}

func (l *loader) spend(bytes int) {
	if l.bytes += bytes; l.bytes > maxBytes || len(l.Files) > maxFiles {
		l.err = cmp.Or(l.err, fmt.Errorf("the imports expand past the limit of %d files or %d MiB; import each file from one place only", maxFiles, maxBytes>>20))
	}
}

func (l *loader) leaveOut(name, reason string) { remark(&l.LeftOut, name, reason) }

// remark keeps a list short enough to read, which also bounds the search in it.
func remark(list *[]Remark, name, text string) {
	const maxRemarks = 100
	if r := (Remark{name, text}); len(*list) < maxRemarks && !slices.Contains(*list, r) {
		*list = append(*list, r)
	}
}

// setText joins the parts with a blank line, as every agent does.
func (l *loader) setText(parts []string) { l.Text = strings.Join(parts, "\n\n") }

// repositoryFolders lists the folders from the nearest one with a .git down to
// Dir. Without one, an agent looks in Dir alone.
func (l *loader) repositoryFolders() []string {
	folders := Folders(l.Dir)
	for i, dir := range slices.Backward(folders) {
		if _, err := os.Stat(l.project.Abs(path.Join(dir, ".git"))); err == nil {
			return folders[i:]
		}
	}
	return []string{l.Dir}
}

// Folders lists the folders from the root down to dir.
func Folders(dir string) []string {
	folders := []string{dir}
	for dir != "." {
		dir = path.Dir(dir)
		folders = append(folders, dir)
	}
	slices.Reverse(folders)
	return folders
}

// filesUnder lists the files below dir whose names end in suffix.
func (l *loader) filesUnder(dir, suffix string) []string {
	target, err := l.project.Resolve(dir)
	if err != nil {
		return nil
	}
	var names []string
	// A folder that cannot be listed gives the agent nothing either.
	_ = fs.WalkDir(os.DirFS(l.project.Abs(target)), ".", func(name string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(name, suffix) {
			names = append(names, path.Join(dir, name))
		}
		return nil
	})
	return names
}

// readSettings decodes an agent's JSON settings, which may have comments.
func readSettings(p *project.Project, name string, settings any) error {
	file, err := p.Read(name)
	if project.IsAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	data, err := hujson.Standardize([]byte(file.Content()))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, settings)
}

func (l *loader) readSettings(name string, settings any) {
	if err := readSettings(l.project, name, settings); err != nil {
		remark(&l.Settings, name, "could not be read, so the defaults are shown: "+err.Error())
	}
}

// decode replaces bad UTF-8 as Rust and Node do: one U+FFFD for each broken
// character, where strings.ToValidUTF8 would give one for each run of them.
func decode(text string) string {
	decoded, _ := unicode.UTF8.NewDecoder().String(text) // it replaces, and so cannot fail
	return decoded
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
