package history

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// watchList is every path that the card, the log or the config has had.
type watchList struct {
	cards, logs []string // the present ones first
	others      []string // the config, and whatever a symlink led to
	pathspecs   []string
	team        bool
}

func (w *watchList) has(name string) bool {
	isListed := slices.Contains(w.cards, name) || slices.Contains(w.logs, name) || slices.Contains(w.others, name)
	return isListed || w.isArchive(name)
}

func (w *watchList) isArchive(name string) bool {
	return slices.ContainsFunc(w.logs, func(log string) bool { return pack.IsArchive(log, name) })
}

func (w *watchList) add(list *[]string, name string) {
	if !slices.Contains(*list, name) {
		*list = append(*list, name)
		w.cover(name)
	}
}

// addLog takes in the log's folder for the sake of its past archives, since a
// wildcard makes git five times slower. The root is too much to take in, and so is
// a team's folder, where git would compare thousands of finished cards in each commit.
func (w *watchList) addLog(name string) {
	if dir := path.Dir(name); dir != "." && !w.team {
		w.cover(dir)
	}
	w.add(&w.logs, name)
}

func (w *watchList) cover(name string) {
	if !slices.ContainsFunc(w.pathspecs, func(known string) bool { return project.IsUnder(name, known) }) {
		w.pathspecs = append(w.pathspecs, name)
	}
}

// watchPresentPaths starts from the working tree, through its symlinks.
func (r *Reader) watchPresentPaths() error {
	p, w := r.Project, &r.watched
	withTarget := func(name string) []string {
		if target, err := p.Resolve(name); err == nil && target != "." {
			return []string{name, target}
		}
		return []string{name}
	}
	defaults := config.Default()
	w.team = p.Config.Team
	for _, name := range append(withTarget(p.DecisionsPath()), p.FromPack(defaults.Decisions.Path)) {
		w.addLog(name)
	}
	for _, name := range append(withTarget(p.StatePath()), p.FromPack(defaults.State.Path)) {
		w.add(&w.cards, name)
	}
	for name := range strings.FieldsFuncSeq(r.request.formerCards, func(c rune) bool { return c == 0 }) {
		w.add(&w.cards, name)
	}
	w.cover(p.DecisionsDir())
	archives, err := pack.Archives(p)
	for _, name := range append(withTarget(p.ConfigPath()), archives...) {
		w.add(&w.others, name)
	}
	return err
}

func (r *Reader) watchFormerPaths(configs configsByBlob) {
	p, w := r.Project, &r.watched
	for _, c := range r.Order {
		for _, change := range c.Changes {
			switch {
			case change.Mode == git.ModeSymlink && w.has(change.Path):
				r.readLink(change)
				if target := r.linkTarget(change); target != "" {
					w.add(&w.others, target)
				}
			case change.Path == p.ConfigPath():
				if settings := configs.read(r, change.New); settings != nil {
					w.addLog(p.FromPack(settings.Decisions.Path))
					w.add(&w.cards, p.FromPack(settings.State.Path))
				}
			}
		}
	}
}

type configsByBlob map[string]*config.Config

// read returns nil if there is no such blob, or if this version cannot read it. A
// partial clone may lack an old config, and must still find its base and its card.
func (known configsByBlob) read(r *Reader, id string) *config.Config {
	if _, ok := known[id]; !ok && id != "" {
		known[id], _ = config.Parse(source.New(r.Project.ConfigPath(), r.Object(id).Content))
	}
	return known[id]
}

// files are the watched files of one commit, each as the change that last wrote it.
// Commits that change none of them share one list.
type files []git.Change

// applyChanges turns the files of c's first parent into c's own.
func (r *Reader) applyChanges(c *Commit) {
	for _, change := range c.Changes {
		if !r.watched.has(change.Path) {
			continue
		}
		c.files = slices.DeleteFunc(slices.Clone(c.files), func(old git.Change) bool { return old.Path == change.Path })
		if change.New != "" && change.Mode != git.ModeSubmodule {
			c.files = append(c.files, change)
			r.readLink(change)
		}
	}
}

func (r *Reader) readLink(file git.Change) {
	if _, known := r.links[file.New]; !known && file.Mode == git.ModeSymlink {
		r.links[file.New] = r.Blob(file.New)
	}
}

// BlobAt returns the blob of the card, the log, an archive or the config in a commit, through symlinks, or "".
func (h *History) BlobAt(c *Commit, name string) string {
	for range c.files { // more links than files would be a loop
		i := slices.IndexFunc(c.files, func(file git.Change) bool { return file.Path == name })
		switch {
		case i < 0:
			return ""
		case c.files[i].Mode != git.ModeSymlink:
			return c.files[i].New
		}
		name = h.linkTarget(c.files[i])
	}
	return ""
}

// linkTarget is empty for a link that leaves the repository.
func (h *History) linkTarget(link git.Change) string {
	target := path.Join(path.Dir(link.Path), h.links[link.New])
	if path.IsAbs(h.links[link.New]) || target == "." || strings.HasPrefix(target+"/", "../") {
		return ""
	}
	return target
}

// locate finds a file where a commit's config put it, or else under another of
// its names, as before that config was written.
func (h *History) locate(c *Commit, setting func(*config.Config) string, names []string) string {
	if c.settings != nil {
		if id := h.BlobAt(c, h.Project.FromPack(setting(c.settings))); id != "" {
			return id
		}
	}
	for _, name := range names {
		if id := h.BlobAt(c, name); id != "" {
			return id
		}
	}
	return ""
}

func (h *History) stateBlob(c *Commit) string {
	return h.locate(c, func(settings *config.Config) string { return settings.State.Path }, h.watched.cards)
}

// LogBlobs returns a commit's log and then its archives.
func (h *History) LogBlobs(c *Commit) []string {
	log := h.locate(c, func(settings *config.Config) string { return settings.Decisions.Path }, h.watched.logs)
	blobs := []string{log}
	for _, file := range c.files {
		if h.watched.isArchive(file.Path) {
			blobs = append(blobs, h.BlobAt(c, file.Path))
		}
	}
	return withoutEmpty(blobs)
}

// LogPaths returns each place that a config has given the log, in the working tree or in any commit.
func (h *History) LogPaths() []string {
	names := []string{h.Project.Config.Decisions.Path}
	for _, c := range h.Order {
		if c.settings != nil && !slices.Contains(names, c.settings.Decisions.Path) {
			names = append(names, c.settings.Decisions.Path)
		}
	}
	for i, name := range names {
		names[i] = h.Project.FromPack(name)
	}
	return names
}
