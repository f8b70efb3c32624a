package git

import "strings"

// Tips returns the commit of each ref that the patterns match, by its full name.
func (r *Repo) Tips(patterns ...string) (map[string]string, error) {
	out, err := r.run(append([]string{"for-each-ref", "--format=%(refname) %(objectname)", "--"}, patterns...)...)
	tips := map[string]string{}
	for line := range strings.Lines(out) {
		name, id, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips[name] = id
	}
	return tips, err
}

// ForkPoint returns the last commit that HEAD shares with another, or "" if they share none.
func (r *Repo) ForkPoint(other string) (string, error) {
	out, err := r.run("merge-base", "--end-of-options", "HEAD", other)
	if ExitCode(err) == 1 {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// AuthorName is who git would say wrote a commit, or "" if it does not know.
func (r *Repo) AuthorName() string {
	out, _ := r.run("var", "GIT_AUTHOR_IDENT")
	name, _, _ := strings.Cut(out, " <")
	return name
}
