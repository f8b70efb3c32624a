package git

import "strings"

// The modes that git records.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
	ModeSymlink    = "120000"
	ModeSubmodule  = "160000"
)

// ListedFile is a path in the index, or an untracked one that is not ignored.
type ListedFile struct {
	Path   string
	Mode   string // empty if untracked
	Object string // the staged blob; empty if untracked
	Sparse bool   // left off the disk by a sparse checkout
	// Unwatched is set if git status does not look at it.
	Unwatched bool
}

// ListFiles lists the index. A path in conflict is listed once.
func (r *Repo) ListFiles() ([]ListedFile, error) {
	out, err := r.run("ls-files", "-z", "-v", "--stage")
	if err != nil {
		return nil, err
	}
	files := make([]ListedFile, 0, strings.Count(out, "\x00"))
	for record := range strings.SplitSeq(out, "\x00") {
		if record == "" {
			continue
		}
		tag := record[0] // in lower case for a file that is assumed unchanged
		stage, name, _ := strings.Cut(record[2:], "\t")
		file := ListedFile{
			Path: name, Mode: stage[:6], Object: stage[7 : len(stage)-2],
			Sparse: tag == 'S' || tag == 's', Unwatched: tag == 'S' || tag >= 'a',
		}
		if len(files) == 0 || files[len(files)-1].Path != file.Path {
			files = append(files, file)
		}
	}
	return files, nil
}

// ListUntracked lists the untracked files that are not ignored, among the paths or, with none, everywhere.
// An untracked repository is listed as a submodule.
func (r *Repo) ListUntracked(paths []string) ([]ListedFile, error) {
	list := []string{"--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--"}
	out, err := r.run(append(list, paths...)...)
	var files []ListedFile
	for _, name := range splitNUL(out) {
		if dir, isRepository := strings.CutSuffix(name, "/"); isRepository {
			files = append(files, ListedFile{Path: dir, Mode: ModeSubmodule})
		} else {
			files = append(files, ListedFile{Path: name})
		}
	}
	return files, err
}

// ConvertedPaths lists the tracked files whose bytes on disk may differ from
// their blobs though they are unmodified: by line endings, encoding or a filter.
func (r *Repo) ConvertedPaths() ([]string, error) {
	autocrlf, err := r.run("config", "--default=false", "--type=bool-or-str", "core.autocrlf")
	if err != nil {
		return nil, err
	}
	const unfiltered = " !filter !ident !working-tree-encoding)*"
	args := []string{"ls-files", "-z", "--", ":(exclude,attr:-text" + unfiltered}
	if strings.TrimSpace(autocrlf) == "false" {
		args = append(args, ":(exclude,attr:!text !eol !crlf"+unfiltered)
	}
	out, err := r.run(args...)
	return splitNUL(out), err
}

// ListCommit lists the files that a commit has under dir, as the index would.
func (r *Repo) ListCommit(commit, dir string) (Index, error) {
	out, err := r.run(historyCommand("ls-tree", "-r", "-z", commit, "--", dir)...)
	var files Index
	for _, record := range splitNUL(out) {
		info, name, _ := strings.Cut(record, "\t")
		files = append(files, ListedFile{Path: name, Mode: info[:6], Object: info[strings.LastIndexByte(info, ' ')+1:]})
	}
	return files, err
}

// TrustsFileMode reports whether `git add` would take a new file's executable bit from the disk.
func (r *Repo) TrustsFileMode() bool {
	out, _ := r.run("config", "--type=bool", "core.fileMode") // it fails if unset, which means true
	return strings.TrimSpace(out) != "false"
}
