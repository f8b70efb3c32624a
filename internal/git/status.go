package git

import (
	"strconv"
	"strings"
)

// WorkStatus is how the work tree stands against HEAD, and HEAD against its upstream.
type WorkStatus struct {
	Head   string // empty before the first commit
	Branch string // empty if HEAD is detached
	Ahead  int    // commits that the upstream lacks
	Files  []DirtyFile
}

// DirtyFile is a path that differs from HEAD, in the index or on disk.
type DirtyFile struct {
	Path   string
	AtHead string // the object at HEAD; empty if HEAD has none
	// HeadMode and Mode are as git sees them at HEAD and on disk, so under core.fileMode.
	// An untracked file has neither.
	HeadMode, Mode string
	Untracked      bool
	Submodule      bool
}

// WorkStatus reads the state of the folder dir. A file that was only taken out of
// the index is listed twice: as deleted, then as untracked. Untracked
// repositories, such as a linked worktree kept inside this one, are left out.
func (r *Repo) WorkStatus(dir string) (*WorkStatus, error) {
	args := []string{"--literal-pathspecs", "status", "--porcelain=v2", "-z", "--branch", "--ahead-behind",
		"--untracked-files=all", "--no-renames", "--ignore-submodules=none"}
	if dir != "." { // any pathspec turns off git's untracked cache
		args = append(args, "--", dir)
	}
	out, err := r.run(args...)
	if err != nil {
		return nil, err
	}
	status := &WorkStatus{}
	for _, record := range splitNUL(out) {
		kind, rest, _ := strings.Cut(record, " ")
		switch kind {
		case "#":
			switch key, value, _ := strings.Cut(rest, " "); {
			case key == "branch.oid" && value != "(initial)":
				status.Head = value
			case key == "branch.head" && value != "(detached)":
				status.Branch = value
			case key == "branch.ab":
				ahead, _, _ := strings.Cut(value, " ")
				status.Ahead, _ = strconv.Atoi(ahead)
			}
		case "1":
			f := strings.SplitN(rest, " ", 8)
			status.Files = append(status.Files, DirtyFile{
				Path: f[7], AtHead: objectOrNone(f[5]), HeadMode: f[2], Mode: f[4], Submodule: f[1][0] == 'S',
			})
		case "u":
			f := strings.SplitN(rest, " ", 10)
			status.Files = append(status.Files, DirtyFile{
				Path: f[9], AtHead: objectOrNone(f[7]), HeadMode: f[3], Mode: f[5], Submodule: f[1][0] == 'S',
			})
		case "?":
			if !strings.HasSuffix(rest, "/") {
				status.Files = append(status.Files, DirtyFile{Path: rest, Untracked: true})
			}
		}
	}
	return status, nil
}

// objectOrNone turns the row of zeros that stands for no object into "".
func objectOrNone(object string) string {
	if strings.Trim(object, "0") == "" {
		return ""
	}
	return object
}
