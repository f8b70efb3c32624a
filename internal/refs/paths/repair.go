package paths

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/history/removed"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/source"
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

func (f finder) addRepairs(log *removed.Log, dead []Dead) {
	places := make([]string, len(dead))
	for i := range dead {
		places[i] = dead[i].Place()
	}
	renamed := log.Destinations(places)
	for i, place := range places {
		d := &dead[i]
		actual := f.respell(place)
		if strings.EqualFold(actual, place) && cmp.Or(renamed[place], actual) == actual {
			// A file elsewhere with the very name may be the one that was meant.
			isAlone := path.Base(actual) == path.Base(place) || f.soleNamesake(place) == ""
			d.Repair = Repair{Cause: WrongCase, Path: actual, Sure: isAlone}
		} else if to := renamed[place]; to != "" {
			d.Repair = Repair{Cause: Renamed, Path: to, Sure: f.isSimplyMoved(d, to)}
		} else if other := cmp.Or(actual, f.namesake(d)); other != "" {
			d.Repair = Repair{Cause: Namesake, Path: other}
		} else {
			continue
		}
		d.Repair.Text = d.spell(d.Repair.Path)
		d.Repair.Sure = d.Repair.Sure && d.Repair.Text != "" && d.standsAlone()
	}
}

// standsAlone reports whether nothing but the path need change. A name without a folder may be a
// product's or a convention's, code may be out of date in more ways, and a label may spell the old path.
func (d *Dead) standsAlone() bool {
	if d.Form == Link {
		return !strings.Contains(d.Doc.Text[d.labelStart():d.Range.Start], path.Base(d.tail))
	}
	return d.Form != Code && d.Form != Drawn && strings.Contains(d.tail, "/")
}

// isSimplyMoved reports whether the very file that the document named in full has a new
// path, and no more. What is said of a folder seldom holds for the one that took its files.
func (f finder) isSimplyMoved(d *Dead, to string) bool {
	isSameKind := path.Ext(to) == path.Ext(d.tail) || isCode(to) && isCode(d.tail) // unlike a.yml.example
	if d.Removal == nil || d.isLate || d.Removal.IsFolder || !isSameKind || !slices.Contains(d.starts, d.start) {
		return false
	}
	isRetired := func(name string) bool {
		const retired = "archive archived deprecated legacy old backup done completed 归档 废弃 已废弃"
		return shell.InList(retired, strings.Trim(name, "_.")) || project.IsFolder(name, project.NotOwn)
	}
	// If cache.go became disk_cache.go beside page_cache.go, the text may describe either.
	was, is := ending(d.tail, false), ending(to, false)
	isRival := func(name string) bool {
		words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !isAlphanumeric(r) })
		return slices.Contains(words, was) && !strings.Contains(strings.ToLower(name), is)
	}
	isShorthand := d.Form != Link && endsIn(to, d.tail)
	isNamedAlready := source.LinesWith(d.Doc.Text, d.spell(to)) != nil
	// Git takes a part of a split file, or another package's tsconfig.json, for the file itself.
	isGuess := path.Base(path.Dir(to)) == was || !isCode(to) && f.soleNamesake(to) == ""
	return !isShorthand && !isNamedAlready && !isGuess &&
		!slices.ContainsFunc(strings.Split(to, "/"), isRetired) &&
		!slices.ContainsFunc(f.tree.Children(path.Dir(to)), isRival)
}

// namesake returns the only other file of the same name, if it came when the path went or,
// with no history to say so, if it is near.
func (f finder) namesake(d *Dead) string {
	other := f.soleNamesake(d.tail)
	isLikely := d.Form == Link || project.IsUnder(other, path.Dir(path.Dir(d.Place())))
	if d.Removal != nil {
		isLikely = d.Removal.KeptItsName()
	}
	if !isLikely || project.IsInstructionName(other) {
		return ""
	}
	return other
}

// spell writes target in the manner of the reference.
func (d *Dead) spell(target string) string {
	relative, _ := filepath.Rel(d.start, target) // both are relative to the root, so it cannot fail
	text := filepath.ToSlash(relative)
	switch {
	case d.Form == Drawn && !strings.EqualFold(path.Dir(text), path.Dir(d.tail)):
		return "" // the line belongs on another branch
	case path.IsAbs(d.Path) && isOutside(text):
		text = "/" + target
	case path.IsAbs(d.Path):
		text = "/" + text
	case isOutside(text) && !slices.Contains(d.starts, d.start): // the reader would not know where "../" starts
		text = target
	case strings.HasPrefix(d.Path, "./") && !isOutside(text):
		text = "./" + text
	}
	if d.isFolder() {
		text += "/"
	}
	if d.Form == Link {
		// These would end or change a destination. Other text, such as Chinese, stays readable.
		var pairs []string
		for _, r := range " \t\r\n\"'#%&():<>?\\`|" {
			pairs = append(pairs, string(r), fmt.Sprintf("%%%02X", r))
		}
		return strings.NewReplacer(pairs...).Replace(text)
	}
	if name, _ := pathIn(text); name != text {
		return "" // a space or a backtick would not be read back as a path
	}
	return text
}
