package git

// ShortID is how people are shown a commit. It is long enough to stay unique in
// all but the very largest repositories.
func ShortID(id string) string { return id[:min(len(id), 10)] }

// DefaultBranches returns the names that the default branch may have, the likeliest first.
func (r *Repo) DefaultBranches() []string {
	usual := []string{"main", "master", "trunk"}
	if recorded := r.RemoteDefault("origin"); recorded != "" {
		return append([]string{recorded}, usual...)
	}
	return usual
}
