package seal

import (
	"maps"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/history"
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/source"
)

// mainFile is the name under which the log and its archives count as one file.
const mainFile = ""

// versions reads the log's files as any commit has them, each blob once.
type versions struct {
	*history.Reader
	*entryReader
	layouts []pack.LogLayout // each that the log has had
	byBlob  map[string]logVersion
}

func newVersions(r *history.Reader) *versions {
	v := &versions{Reader: r, entryReader: newEntryReader(), byBlob: map[string]logVersion{}}
	p := r.Project
	paths := r.LogPaths()
	if target, err := p.Resolve(p.DecisionsPath()); err == nil && target != p.DecisionsPath() {
		paths = append(paths, target)
	}
	for _, path := range paths {
		v.layouts = append(v.layouts, pack.LogLayout{Path: path, Team: p.Config.Team || r.Settings.Team})
	}
	return v
}

// changedFile is a file of the log with its blobs in two commits.
type changedFile struct {
	name          string
	before, after []string
}

// changedFiles compares any two commits, of which the first may be nil. Listing
// each commit's entry files would take quadratic time, so it adds up their changes instead.
func (v *versions) changedFiles(from, to *history.Commit) []changedFile {
	if from != nil && to.FirstParent() == from && len(to.Changes) == 0 { // as most commits are
		return nil
	}
	var files []changedFile
	main := changedFile{name: mainFile, after: v.LogBlobs(to)}
	if from != nil {
		main.before = v.LogBlobs(from)
	}
	if !slices.Equal(main.before, main.after) {
		files = append(files, main)
	}
	// Both go back along first parents until they meet.
	atFork, inFrom, inTo := map[string]string{}, map[string][]string{}, map[string][]string{}
	for from != to {
		c, latest := &to, inTo
		if to == nil || from != nil && from.Index > to.Index {
			c, latest = &from, inFrom
		}
		for _, change := range (*c).Changes {
			if !v.isEntryFile(change) {
				continue
			}
			if _, isSet := latest[change.Path]; !isSet {
				latest[change.Path] = blobIfAny(change.New)
			}
			atFork[change.Path] = change.Old
		}
		*c = (*c).FirstParent()
	}
	for _, name := range slices.Sorted(maps.Keys(atFork)) {
		blobIn := func(latest map[string][]string) []string {
			if blobs, isSet := latest[name]; isSet {
				return blobs
			}
			return blobIfAny(atFork[name])
		}
		if file := (changedFile{name, blobIn(inFrom), blobIn(inTo)}); !slices.Equal(file.before, file.after) {
			files = append(files, file)
		}
	}
	return files
}

func (v *versions) isEntryFile(change git.Change) bool {
	return change.Mode != git.ModeSymlink && change.Mode != git.ModeSubmodule &&
		slices.ContainsFunc(v.layouts, func(layout pack.LogLayout) bool { return layout.IsEntryFile(change.Path) })
}

func blobIfAny(id string) []string {
	if id == "" {
		return nil
	}
	return []string{id}
}

// between returns what differs in the files that can be read in both commits.
func (v *versions) between(from, to *history.Commit) (diff difference) {
	for _, file := range v.changedFiles(from, to) {
		before, after := v.read(file.name, file.before), v.read(file.name, file.after)
		if !before.unreadable && !after.unreadable {
			diff.add(before.entries, after.entries)
		}
	}
	return diff.net()
}

// read returns the entries of a file's blobs.
func (v *versions) read(name string, blobs []string) (all logVersion) {
	for _, id := range slices.Backward(blobs) { // archives first
		version, isKnown := v.byBlob[id+name]
		if !isKnown && name == mainFile {
			version = v.readLog([]byte(v.Blob(id)))
		} else if !isKnown {
			version = v.readEntryFile(v.entryFile(name, id))
		}
		if v.byBlob[id+name] = version; len(blobs) == 1 {
			return version
		}
		all = logVersion{append(all.entries, version.entries...), all.unreadable || version.unreadable}
	}
	return all
}

// entryFile spares git and the parser the usual case: the working tree has that very blob.
func (v *versions) entryFile(name, id string) (*markdown.Document, error) {
	if file, err := v.Project.Read(name); err == nil && git.IsBlob(id, []byte(file.Text)) {
		return v.Project.Markdown(name)
	}
	return markdown.Parse(source.New(name, v.Blob(id)))
}
