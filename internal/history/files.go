package history

import (
	"path"
	"slices"
	"strings"

	"github.com/agentpack/agentpack/internal/config"
	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// watchList is every path that the card, the log or the config has had.
type watchList struct {
	cards, logs []string // the present ones first
	others      []string // the config, and whatever a symlink led to
	pathspecs   []string
}

func (w *watchList) has(name string) bool {
	return slices.Contains(w.cards, name) || slices.Contains(w.logs, name) || slices.Contains(w.others, name) || w.isArchive(name)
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

// addLog takes in the log's folder for the sake of its archives, since a
// wildcard makes git five times slower. The root is too much to take in.
func (w *watchList) addLog(name string) {
	if dir := path.Dir(name); dir != "." {
		w.cover(dir)
	}
	w.add(&w.logs, name)
}

func (w *watchList) cover(name string) {
	if !slices.ContainsFunc(w.pathspecs, func(known string) bool { return strings.HasPrefix(name+"/", known+"/") }) {
		w.pathspecs = append(w.pathspecs, name)
	}
}

// watchPresentPaths starts from the working tree, through its symlinks.
func (r *repository) watchPresentPaths() error {
	p, w := r.project, &r.watched
	withTarget := func(name string) []string {
		if target, err := p.Resolve(name); err == nil && target != "." {
			return []string{name, target}
		}
		return []string{name}
	}
	defaults := config.Default()
	for _, name := range append(withTarget(p.DecisionsPath()), p.FromPack(defaults.Decisions.Path)) {
		w.addLog(name)
	}
	for _, name := range append(withTarget(p.StatePath()), p.FromPack(defaults.State.Path)) {
		w.add(&w.cards, name)
	}
	archives, err := pack.Archives(p)
	for _, name := range append(withTarget(p.ConfigPath()), archives...) {
		w.add(&w.others, name)
	}
	return err
}

func (r *repository) watchFormerPaths() {
	p, w := r.project, &r.watched
	for _, c := range r.order {
		for _, change := range c.Changes {
			switch {
			case change.Mode == git.ModeSymlink && w.has(change.Path):
				if target := r.linkTarget(change); target != "" {
					w.add(&w.others, target)
				}
			case change.Path == p.ConfigPath():
				if settings := r.config(change.New); settings != nil {
					w.addLog(p.FromPack(settings.Decisions.Path))
					w.add(&w.cards, p.FromPack(settings.State.Path))
				}
			}
		}
	}
}

// files are the watched files of one commit, each as the change that last wrote it.
// Commits that change none of them share one list.
type files []git.Change

func (f files) after(changes []git.Change, watched *watchList) files {
	for _, change := range changes {
		if watched.has(change.Path) {
			f = slices.DeleteFunc(slices.Clone(f), func(old git.Change) bool { return old.Path == change.Path })
			if change.New != "" && change.Mode != git.ModeSubmodule {
				f = append(f, change)
			}
		}
	}
	return f
}

// blobAt returns the ID of a file's content in a commit, through symlinks, or "".
func (r *repository) blobAt(c *commit, name string) string {
	for range c.files { // more links than files would be a loop
		i := slices.IndexFunc(c.files, func(file git.Change) bool { return file.Path == name })
		switch {
		case i < 0:
			return ""
		case c.files[i].Mode != git.ModeSymlink:
			return c.files[i].New
		}
		name = r.linkTarget(c.files[i])
	}
	return ""
}

// linkTarget is empty for a link that leaves the repository.
func (r *repository) linkTarget(link git.Change) string {
	if _, known := r.links[link.New]; !known {
		r.links[link.New] = r.blob(link.New)
	}
	target := path.Join(path.Dir(link.Path), r.links[link.New])
	if path.IsAbs(r.links[link.New]) || target == "." || strings.HasPrefix(target+"/", "../") {
		return ""
	}
	return target
}

// config returns nil if there is no such blob, or if this version cannot read it.
func (r *repository) config(id string) *config.Config {
	if _, known := r.configs[id]; !known && id != "" {
		r.configs[id], _ = config.Parse(source.New(r.project.ConfigPath(), r.blob(id)))
	}
	return r.configs[id]
}

func (r *repository) configAt(c *commit) *config.Config {
	return r.config(r.blobAt(c, r.project.ConfigPath()))
}

// locate finds a file where a commit's config put it, or else under another of
// its names, as before that config was written.
func (r *repository) locate(c *commit, setting func(*config.Config) string, names []string) string {
	if settings := r.configAt(c); settings != nil {
		if id := r.blobAt(c, r.project.FromPack(setting(settings))); id != "" {
			return id
		}
	}
	for _, name := range names {
		if id := r.blobAt(c, name); id != "" {
			return id
		}
	}
	return ""
}

func (r *repository) cardBlob(c *commit) string {
	return r.locate(c, func(settings *config.Config) string { return settings.State.Path }, r.watched.cards)
}

// logBlobs returns the log and then its archives.
func (r *repository) logBlobs(c *commit) []string {
	blobs := []string{r.locate(c, func(settings *config.Config) string { return settings.Decisions.Path }, r.watched.logs)}
	for _, file := range c.files {
		if r.watched.isArchive(file.Path) {
			blobs = append(blobs, r.blobAt(c, file.Path))
		}
	}
	return withoutEmpty(blobs)
}
