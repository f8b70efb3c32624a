package git

import (
	"os"
	"strings"
)

// Ignored returns those of the paths that the repository's ignore rules match,
// whether or not they exist. The user's global ignore file is left out, so that
// the answer is the same on every machine.
func (r *Repo) Ignored(paths []string) ([]string, error) {
	// "./" keeps a leading colon from being read as pathspec magic.
	input := "./" + strings.Join(paths, "\x00./") + "\x00"
	out, err := r.runWithInput(input, "-c", "core.excludesFile="+os.DevNull, "-c", "core.ignoreCase=false",
		"check-ignore", "--no-index", "--stdin", "-z")
	if err != nil && ExitCode(err) != 1 { // 1 means that none matched
		return nil, err
	}
	ignored := splitNUL(out)
	for i := range ignored {
		ignored[i] = strings.TrimPrefix(ignored[i], "./")
	}
	return ignored, nil
}
