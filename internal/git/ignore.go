package git

import (
	"maps"
	"slices"
	"strings"
)

// Ignored returns, sorted, those of the paths that any ignore rule matches.
func (r *Repo) Ignored(paths []string) ([]string, error) {
	sources, err := r.IgnoreSources(paths)
	return slices.Sorted(maps.Keys(sources)), err
}

// IgnoreSources maps each of the paths that an ignore rule matches, whether or not
// it exists, to the file that holds the rule. No path may lead through a symlink.
func (r *Repo) IgnoreSources(paths []string) (map[string]string, error) {
	// "./" keeps a leading colon from being read as pathspec magic.
	input := "./" + strings.Join(paths, "\x00./") + "\x00"
	out, err := r.runWithInput(input, "-c", "core.ignoreCase=false", "check-ignore", "--no-index", "--verbose", "--stdin", "-z")
	if err != nil && ExitCode(err) != 1 { // 1 means that none matched
		return nil, err
	}
	sources := map[string]string{}
	for fields := splitNUL(out); len(fields) >= 4; fields = fields[4:] {
		if source, pattern, name := fields[0], fields[2], fields[3]; !strings.HasPrefix(pattern, "!") {
			sources[strings.TrimPrefix(name, "./")] = source
		}
	}
	return sources, nil
}
