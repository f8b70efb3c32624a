package git

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// Index is sorted by path, and lists a path in conflict once.
type Index []ListedFile

// Find returns the entry for a path.
func (index Index) Find(name string) (ListedFile, bool) {
	i, found := slices.BinarySearchFunc(index, name, func(file ListedFile, name string) int {
		return strings.Compare(file.Path, name)
	})
	if !found {
		return ListedFile{}, false
	}
	return index[i], true
}

// Survey reads the state of the folder dir and, at the same time, the whole index.
func (r *Repo) Survey(dir string) (*WorkStatus, Index, error) {
	var listing sync.WaitGroup
	var index Index
	var listErr error
	listing.Go(func() { index, listErr = r.ListFiles() })
	status, err := r.WorkStatus(dir)
	listing.Wait()
	return status, index, cmp.Or(err, listErr)
}

// Filters maps each of the paths that has a filter attribute, such as "lfs", to its value.
func (r *Repo) Filters(names []string) (map[string]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	out, err := r.runWithInput(strings.Join(names, "\x00")+"\x00", "check-attr", "--stdin", "-z", "filter")
	filters := map[string]string{}
	for fields := splitNUL(out); len(fields) >= 3; fields = fields[3:] {
		if name, value := fields[0], fields[2]; value != "unspecified" {
			filters[name] = value
		}
	}
	return filters, err
}

// UsesSHA256 reports whether objects are named by SHA-256.
func (r *Repo) UsesSHA256() bool {
	out, _ := r.run("rev-parse", "--show-object-format")
	return strings.TrimSpace(out) == "sha256"
}
