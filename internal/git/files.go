package git

import "strings"

// The modes that git records.
const (
	ModeSymlink   = "120000"
	ModeSubmodule = "160000"
)

// ListedFile is a path in the index, or an untracked one that is not ignored.
type ListedFile struct {
	Path   string
	Mode   string // empty if untracked
	Object string // the staged blob; empty if untracked
	Sparse bool   // left off the disk by a sparse checkout
}

// ListFiles lists the index, and untracked files if asked, in one process. A
// path in conflict is listed once, and an untracked repository as a submodule.
func (r *Repo) ListFiles(untracked bool) ([]ListedFile, error) {
	args := []string{"ls-files", "-z", "-t", "--stage"}
	if untracked {
		args = append(args, "--others", "--exclude-standard")
	}
	out, err := r.run(args...)
	if err != nil {
		return nil, err
	}
	files := make([]ListedFile, 0, strings.Count(out, "\x00"))
	for record := range strings.SplitSeq(out, "\x00") {
		if record == "" {
			continue
		}
		file := ListedFile{Path: record[2:], Sparse: record[0] == 'S'}
		if record[0] != '?' {
			var stage string
			stage, file.Path, _ = strings.Cut(file.Path, "\t")
			file.Mode, file.Object = stage[:6], stage[7:len(stage)-2]
		} else if dir, nested := strings.CutSuffix(file.Path, "/"); nested {
			file.Path, file.Mode = dir, ModeSubmodule
		}
		if len(files) == 0 || files[len(files)-1].Path != file.Path {
			files = append(files, file)
		}
	}
	return files, nil
}

// Blob returns the content of one object.
func (r *Repo) Blob(object string) (string, error) {
	return r.run("cat-file", "blob", "--end-of-options", object)
}
