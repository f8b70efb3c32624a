package lsp

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/agentpack/agentpack/internal/project"
)

// clockLag is how far a file's time may trail the clock: systems update theirs once a tick.
const clockLag = 20 * time.Millisecond

// disk tells, without starting git, whether a project's remembered answers still hold.
type disk struct {
	project *project.Project
	opened  time.Time
	git     []string
	stamps  map[watched]stamp
	inputs  int  // how many paths the verdicts rested on at the last look
	stale   bool // stays set: a file that was new at the first look has its stamp by the second
}

type watched struct {
	file    string
	content bool // its size and time count, not only whether it is there
}

type stamp struct {
	exists   bool
	mode     fs.FileMode
	size     int64
	modified int64
}

func newDisk(p *project.Project) *disk {
	// File times follow the machine's clock, whatever clock the rules are given.
	d := &disk{project: p, opened: time.Now().Add(-clockLag), stamps: map[watched]stamp{}}
	if p.Git != nil {
		d.git = p.Git.StateFiles()
	}
	d.changed(false) // takes the stamps of git's files before git reads them
	return d
}

// maxKeystrokeInputs takes about a millisecond to look at.
const maxKeystrokeInputs = 300

// changedAtKeystroke is changed, unless that would keep the typist waiting. The poll then sees it.
func (d *disk) changedAtKeystroke() bool {
	if d.inputs > maxKeystrokeInputs {
		return d.stale
	}
	return d.changed(false)
}

// changed looks at git's state, the files that were read and the paths that were
// looked up. With folders, it also sees files come and go beside those, which
// is too frequent an event to start afresh for in the middle of a keystroke.
func (d *disk) changed(folders bool) bool {
	read, lookedUp := d.project.Inputs()
	d.inputs = len(read) + len(lookedUp)
	see := func(file string, content bool) { d.stale = d.differs(watched{file, content}) || d.stale }
	for _, file := range d.git {
		see(file, true)
	}
	for _, name := range append(read, ".gitignore") {
		see(d.project.Abs(name), true)
	}
	if settings := d.project.Config; settings != nil && settings.Team { // `start` may have made this branch's card
		see(d.project.Abs(d.project.TasksDir()), true)
	}
	parents := map[string]bool{}
	for _, name := range lookedUp {
		// A document may name a path outside the repository.
		if !filepath.IsLocal(name) {
			continue
		}
		see(d.project.Abs(name), false)
		if parent := path.Dir(name); folders && !parents[parent] {
			parents[parent] = true
			see(d.project.Abs(parent), true)
		}
	}
	return d.stale
}

func (d *disk) differs(w watched) bool {
	var now stamp
	info, err := os.Lstat(w.file)
	if err == nil {
		now = stamp{exists: true, mode: info.Mode()}
		if w.content {
			now.size, now.modified = info.Size(), info.ModTime().UnixNano()
		}
	}
	if before, seen := d.stamps[w]; seen {
		return now != before
	}
	d.stamps[w] = now
	// At first sight, only its time can show that it is newer than our listing.
	return err == nil && info.ModTime().After(d.opened) && info.ModTime().Before(time.Now())
}
