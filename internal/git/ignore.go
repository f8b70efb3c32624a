package git

import (
	"slices"
	"strings"
)

// Ignored returns, sorted, those of the paths that any ignore rule matches, whether
// or not they exist. No path may lead through a symlink.
func (r *Repo) Ignored(paths []string) ([]string, error) {
	// "./" keeps a leading colon from being read as pathspec magic.
	input := "./" + strings.Join(paths, "\x00./") + "\x00"
	out, err := r.runWithInput(input, "-c", "core.ignoreCase=false", "check-ignore", "--no-index", "--stdin", "-z")
	if err != nil && ExitCode(err) != 1 { // 1 means that none matched
		return nil, err
	}
	ignored := splitNUL(out)
	for i, name := range ignored {
		ignored[i] = strings.TrimPrefix(name, "./")
	}
	slices.Sort(ignored)
	return slices.Compact(ignored), nil
}
