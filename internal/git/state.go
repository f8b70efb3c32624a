package git

import (
	"os"
	"path/filepath"
	"strings"
)

// StateFiles lists files and folders of which git writes at least one when HEAD,
// the index or a branch moves, or when history is fetched. It starts no process.
func (r *Repo) StateFiles() []string {
	own := r.Dir()
	common := own
	if pointer, err := os.ReadFile(filepath.Join(own, "commondir")); err == nil {
		if common = strings.TrimSpace(string(pointer)); !filepath.IsAbs(common) {
			common = filepath.Join(own, common)
		}
	}
	var files []string
	for _, name := range []string{"HEAD", "index", "logs/HEAD", "FETCH_HEAD", "reftable/tables.list"} {
		files = append(files, filepath.Join(own, name))
	}
	for _, name := range []string{"refs/heads", "refs/remotes/origin", "packed-refs", "reftable/tables.list", "shallow", "info/exclude"} {
		files = append(files, filepath.Join(common, name))
	}
	return files
}
