package paths

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/history/removed"
	"github.com/agentpack/agentpack/internal/project"
)

// Cause is why a repair is offered.
type Cause int

// WrongCase and Renamed are facts. Namesake is a guess.
const (
	NoRepair Cause = iota
	WrongCase
	Renamed
	Namesake
)

// Repair is the path that a dead reference most likely means.
type Repair struct {
	Cause Cause
	Path  string // the project path
	Text  string // what to write in place of the reference; empty if it cannot be written there
	Sure  bool   // any maintainer would make this edit
}

func addRepairs(p *project.Project, log *removed.Log, dead []Dead) {
	var places []string
	for _, d := range dead {
		if isSaved(p, &d) {
			places = append(places, d.Place())
		}
	}
	renamed := log.Destinations(places)
	for i := range dead {
		d := &dead[i]
		if actual := indexOf(p).inOtherCase(d.Place()); actual != "" {
			d.Repair = Repair{Cause: WrongCase, Path: actual}
		} else if renamed[d.Place()] != "" {
			d.Repair = Repair{Cause: Renamed, Path: renamed[d.Place()]}
		} else if other := d.namesake(p); other != "" {
			d.Repair = Repair{Cause: Namesake, Path: other}
		} else {
			continue
		}
		d.Repair.Text = d.spell(d.Repair.Path)
		d.Repair.Sure = d.Repair.Text != "" && d.isRepairSure()
	}
}

// isRepairSure leaves to a person a name without a folder, which may be a product's or
// a convention's, and code, where more than the path may be out of date.
func (d *Dead) isRepairSure() bool {
	if d.Form != Link && (d.Form == Code || d.Form == Drawn || !strings.Contains(d.tail, "/")) {
		return false
	}
	if d.Form == Link && strings.Contains(d.Doc.Text[d.labelStart():d.Range.Start], path.Base(d.tail)) {
		return false // the label would go on spelling the old path
	}
	return d.Repair.Cause == WrongCase || d.Repair.Cause == Renamed && d.isSimplyMoved()
}

// isSimplyMoved reports whether the very file that the document named in full has a new
// path, and no more. What is said of a folder seldom holds for the one that took its files.
func (d *Dead) isSimplyMoved() bool {
	if d.Removal == nil || d.Removal.IsFolder || !slices.Contains(d.starts, d.start) {
		return false
	}
	isRetired := func(name string) bool { return hasWord("archive archived deprecated legacy old", name) }
	isShorthand := d.Form != Link && endsIn(d.Repair.Path, d.tail)
	isNamedAlready := len(removed.LinesWith(d.Doc.Text, d.Repair.Text)) > 0
	isArchived := slices.ContainsFunc(strings.Split(d.Repair.Path, "/"), isRetired)
	return !isShorthand && !isNamedAlready && !isArchived && !d.hasRivalName()
}

// hasRivalName reports whether a file changed its name, and the old name fits one beside it as well.
// If cache.go became disk_cache.go beside page_cache.go, the text may describe either.
func (d *Dead) hasRivalName() bool {
	from, to := stem(d.Removal.Path), stem(d.Repair.Path)
	tree, _ := d.checker.project.Tree() // Check has it
	return from != to && slices.ContainsFunc(tree.Children(path.Dir(d.Repair.Path)), func(name string) bool {
		words := strings.FieldsFunc(stem(name), func(r rune) bool { return !isAlphanumeric(r) })
		return slices.Contains(words, from) && !strings.Contains(stem(name), to)
	})
}

// namesake returns the only other file of the same name. One that every folder has shows
// nothing, and neither does one that did not come when the path went.
func (d *Dead) namesake(p *project.Project) string {
	if d.Removal != nil && !d.Removal.KeptItsName() {
		return ""
	}
	place := d.Place()
	name := path.Base(place)
	found := sole(indexOf(p).endingIn(path.Join(path.Base(path.Dir(place)), name)))
	if extension(name) != "" {
		found = cmp.Or(found, sole(indexOf(p).endingIn(name)))
	}
	if project.IsInstructionName(name) || found == place || d.Removal == nil && !d.isLikelySlip(found) {
		return ""
	}
	return found
}

// isLikelySlip reports whether a namesake is near enough to be what was meant, with no history to
// say so. One in another package is not, nor any if a folder has the file's name, as after a split.
func (d *Dead) isLikelySlip(namesake string) bool {
	place := d.Place()
	above := path.Dir(path.Dir(place))
	isNear := above == "." || strings.HasPrefix(namesake, above+"/")
	return (isNear || d.Form == Link) && !d.checker.isDir(strings.TrimSuffix(place, path.Ext(place)))
}

// spell writes target in the manner of the reference.
func (d *Dead) spell(target string) string {
	relative, _ := filepath.Rel(d.start, target) // both are relative to the root, so it cannot fail
	text := filepath.ToSlash(relative)
	switch {
	case d.start == "":
		return ""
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
	if name, ok := pathIn(text); !ok || name != text {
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
