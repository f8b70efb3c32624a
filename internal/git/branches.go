package git

import "strings"

// BranchesAt names the branches, local or a remote's, whose tip is one of the commits.
func (r *Repo) BranchesAt(commits []string) ([]string, error) {
	args := []string{"for-each-ref", "--format=%(refname)"}
	for _, commit := range commits {
		args = append(args, "--points-at="+commit)
	}
	out, err := r.run(append(args, "refs/heads", "refs/remotes")...)
	var names []string
	for ref := range strings.FieldsSeq(out) {
		name, isLocal := strings.CutPrefix(ref, "refs/heads/")
		if !isLocal {
			var remote string
			// GitHub checks a test merge out as refs/remotes/pull/N/merge, which is no branch.
			if remote, name, _ = strings.Cut(strings.TrimPrefix(ref, "refs/remotes/"), "/"); remote == "pull" {
				continue
			}
		}
		names = append(names, name)
	}
	return names, err
}

// IsPushed reports whether a remote's copy of the branch, as last fetched, holds HEAD.
// With no branch, as on a detached HEAD, any of a remote's branches will do.
func (r *Repo) IsPushed(branch string) (bool, error) {
	pattern := "refs/remotes"
	if branch != "" {
		pattern += "/*/" + branch
	}
	out, err := r.run("for-each-ref", "--count=1", "--contains=HEAD", pattern)
	return out != "", err
}

// FetchesOneBranch reports whether origin was cloned with --single-branch, as --depth implies.
func (r *Repo) FetchesOneBranch() bool {
	out, _ := r.run("config", "--get-all", "remote.origin.fetch") // it fails if there is no origin
	return out != "" && !strings.Contains(out, "*")
}
