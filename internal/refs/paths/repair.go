package paths

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/display"
	"github.com/agentpack/agentpack/internal/project"
)

// Cause is why a repair is offered.
type Cause int

// WrongCase and Renamed are facts. Similar is a guess.
const (
	NoRepair Cause = iota
	WrongCase
	Renamed
	Similar
)

// Repair is the path that a dead reference most likely means.
type Repair struct {
	Cause Cause
	Path  string // the project path
	Text  string // what to write in place of the reference; empty if it cannot be written there
}

// maxGuesses is how many dead references get a search for a similar name, which
// reads a whole folder each time. Nobody mends more of them by hand in one go.
const maxGuesses = 200

func addRepairs(p *project.Project, tree *project.Tree, dead []Dead) {
	var unexplained []*Dead
	for i := range dead {
		if !dead[i].repair(WrongCase, indexOf(p, tree).inOtherCase) {
			unexplained = append(unexplained, &dead[i])
		}
	}
	renamed := renamesOf(p, unexplained)
	for i, d := range unexplained {
		if !d.repair(Renamed, func(place string) string { return renamed[place] }) && i < maxGuesses {
			d.repair(Similar, func(place string) string { return similar(p, tree, place) })
		}
	}
}

// repair takes the first place for which find gives a real path.
func (d *Dead) repair(cause Cause, find func(place string) string) bool {
	for _, base := range d.bases {
		if target := find(path.Join(base, d.tail)); target != "" {
			d.Repair = Repair{Cause: cause, Path: target, Text: d.spell(base, target)}
			return true
		}
	}
	return false
}

// spell writes target in the manner of the reference, which was relative to base.
func (d *Dead) spell(base, target string) string {
	relative, _ := filepath.Rel(base, target) // both are relative to the root, so it cannot fail
	text := filepath.ToSlash(relative)
	switch {
	case d.Form == Drawn && !strings.EqualFold(path.Dir(text), path.Dir(d.tail)):
		return "" // the line belongs on another branch
	case path.IsAbs(d.Path):
		text = "/" + text
	case isOutside(text) && d.Form != Link && !isOutside(d.tail):
		text = target
	case strings.HasPrefix(d.Path, "./") && !isOutside(text):
		text = "./" + text
	}
	if d.isFolder() {
		text += "/"
	}
	if d.Form == Link {
		return escapeLink(text)
	}
	if name, _ := pathIn(text); name != text && strings.ContainsFunc(text, func(r rune) bool { return !isAlphanumeric(r) && r != '-' && r != '_' }) {
		return "" // a space or a backtick would not be read back as a path
	}
	return text
}

// escapeLink encodes the ASCII characters that would end or change a destination.
func escapeLink(name string) string {
	var out strings.Builder
	for _, r := range name {
		if isAlphanumeric(r) || r == '/' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.ReplaceAll(url.QueryEscape(string(r)), "+", "%20"))
		}
	}
	return out.String()
}

// similar returns the only path with the same name, or a near name in the same folder.
func similar(p *project.Project, tree *project.Tree, place string) string {
	dir, name := path.Dir(place), path.Base(place)
	namesakes := indexOf(p, tree).endingIn
	found := sole(namesakes(path.Join(path.Base(dir), name)))
	if found == "" && extension(name) != "" && !project.IsInstructionName(name) {
		if found = sole(namesakes(name)); path.Dir(dir) != "." && !strings.HasPrefix(found, path.Dir(dir)+"/") {
			found = "" // too far away to be the same file
		}
	}
	if found == "" {
		ext := path.Ext(name)
		var stems []string
		for _, child := range tree.Children(dir) {
			if stem, ok := strings.CutSuffix(strings.TrimSuffix(child, "/"), ext); ok && (ext != "" || strings.HasSuffix(child, "/")) {
				stems = append(stems, stem)
			}
		}
		if near := display.Nearest(strings.TrimSuffix(name, ext), stems); near != "" {
			found = path.Join(dir, near+ext)
		}
	}
	if found == "" || !slices.Contains([]project.Kind{project.File, project.Dir}, p.Kind(found)) {
		return ""
	}
	return found
}
