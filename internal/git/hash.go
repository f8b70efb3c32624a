package git

import (
	"slices"
	"strings"
)

// HashFiles returns the blob that each file would become if it were added, with
// line endings and filters applied unless raw is set. It stores nothing.
func (r *Repo) HashFiles(names []string, raw bool) ([]string, error) {
	if raw {
		return r.hashObjects(names, "--no-filters")
	}
	return r.hashObjects(names)
}

// StoreFiles writes each file's exact bytes as a blob, with no filter applied.
func (s *Store) StoreFiles(names []string) ([]string, error) {
	return s.alone.hashObjects(names, "--no-filters", "-w")
}

func (r *Repo) hashObjects(names []string, options ...string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, name := range names {
		input.WriteString(quotePath(name) + "\n")
	}
	args := []string{"-c", "core.safecrlf=false", "hash-object", "--stdin-paths"}
	out, err := r.runWithInput(input.String(), append(args, options...)...)
	return strings.Fields(out), err
}

// quotePath writes a path as git reads it from a line of input.
func quotePath(name string) string {
	if strings.ContainsAny(name, "\\\"\n\r") {
		name = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(name)
	}
	return `"` + name + `"`
}

// pathsPerCall keeps a command line within Windows' 32,767 characters.
const pathsPerCall = 120

// KeepingCRLF returns those of the tracked files whose line endings `git add`
// would not convert, because the index already holds them with CRLF. HashFiles
// cannot tell: hash-object does not read the index.
func (r *Repo) KeepingCRLF(names []string) ([]string, error) {
	var keeping []string
	for some := range slices.Chunk(names, pathsPerCall) {
		out, err := r.run(append([]string{"--literal-pathspecs", "ls-files", "-z", "--eol", "--"}, some...)...)
		if err != nil {
			return nil, err
		}
		for _, record := range splitNUL(out) {
			info, name, _ := strings.Cut(record, "\t")
			forced := strings.Contains(info, "attr/text") && !strings.Contains(info, "attr/text=auto")
			if !forced && (strings.HasPrefix(info, "i/crlf") || strings.HasPrefix(info, "i/mixed")) {
				keeping = append(keeping, name)
			}
		}
	}
	return keeping, nil
}
