package markdown

import (
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/source"
)

// Conflict is what git leaves of a merge that it could not finish.
type Conflict struct {
	Range   source.Range   // from the first marker to the last
	Markers []source.Range // the marker lines that are there, without their endings
}

// findConflicts takes "=======" for a marker only inside a conflict, since it
// also underlines a heading.
func findConflicts(file *source.File) []Conflict {
	if !strings.Contains(file.Text, "<<<<<<<") && !strings.Contains(file.Text, ">>>>>>> ") {
		return nil
	}
	var conflicts []Conflict
	open := false
	for n := 1; n <= file.LineCount(); n++ {
		line := file.Line(n)
		marker, label, _ := strings.Cut(file.Slice(line), " ")
		switch {
		case marker == "<<<<<<<", marker == ">>>>>>>" && !open && label != "":
			conflicts = append(conflicts, Conflict{Range: line})
		case !open || marker != "=======" && marker != "|||||||" && marker != ">>>>>>>":
			continue
		}
		last := &conflicts[len(conflicts)-1]
		last.Range.End, last.Markers, open = line.End, append(last.Markers, line), marker != ">>>>>>>"
	}
	return conflicts
}

// LeftConflicts returns the conflicts that are not examples. A fence may show what a whole
// conflict looks like, but not among shell commands, nor with the very marker of a real one.
func (d *Document) LeftConflicts() []Conflict {
	lastMarker := func(conflict Conflict) string { return d.Slice(conflict.Markers[len(conflict.Markers)-1]) }
	realMarkers := map[string]bool{}
	for _, conflict := range d.Conflicts {
		if !d.mayBeExample(conflict) {
			realMarkers[lastMarker(conflict)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(d.Conflicts), func(conflict Conflict) bool {
		return !realMarkers[lastMarker(conflict)]
	})
}

func (d *Document) mayBeExample(conflict Conflict) bool {
	index := d.BlockAt(conflict.Range.Start)
	if index == None {
		return false
	}
	block := d.Blocks[index]
	isShell := slices.Contains([]string{"sh", "bash", "zsh", "shell"}, block.Lang)
	return block.Fenced && conflict.Range.End <= block.Range.End && !isShell
}
