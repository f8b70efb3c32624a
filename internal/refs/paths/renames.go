package paths

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
)

const (
	// maxTraced keeps git's command line under Windows' limit, and its walk quick.
	maxTraced = 100
	// maxHops is how many renames in a row are followed. Each costs a git process.
	maxHops = 3
)

type renamesKey string

// renamesOf maps the places of dead references to where git shows that they went.
// The editor asks once for a set of documents and not at each keystroke, so a
// path typed since the last save is traced after the next.
func renamesOf(p *project.Project, dead []*Dead) map[string]string {
	if p.Git == nil || len(dead) == 0 {
		return nil
	}
	var docs, places []string
	for _, d := range dead {
		docs = append(docs, d.Doc.Path)
		// A path is nearly always written from its document's folder or from the root.
		for _, place := range d.Places()[:min(len(d.bases), 3)] {
			if len(places) < maxTraced {
				places = appendNew(places, place)
			}
		}
	}
	renamed, _ := project.MemoSaved(p, renamesKey(strings.Join(slices.Compact(docs), "\x00")), func() (map[string]string, error) {
		return trace(p, places), nil
	})
	return renamed
}

// trace passes over git's errors, such as having no commit or a partial clone's
// missing blobs: they cost a suggestion and change no verdict.
func trace(p *project.Project, places []string) map[string]string {
	staged := sync.OnceValue(func() []git.Rename {
		renames, _ := p.Git.StagedRenames()
		return renames
	})
	go staged()

	renamed, moving := map[string]string{}, map[string]string{}
	for _, place := range places {
		moving[place] = place
	}
	for hop := 0; hop < maxHops && len(moving) > 0; hop++ {
		committed, _ := p.Git.RecentRenames(slices.Sorted(maps.Values(moving)))
		renames := slices.Concat(staged(), committed)
		for place, last := range moving {
			moving[place] = destination(renames, last)
			if moving[place] != "" && p.Kind(moving[place]) != project.Missing {
				renamed[place] = moving[place]
			}
			if moving[place] == "" || renamed[place] != "" {
				delete(moving, place)
			}
		}
	}
	return renamed
}

// destination returns a file's newest new name, or a folder's if all the files
// that left it went to the same one.
func destination(renames []git.Rename, name string) string {
	folder, prefix := "", name+"/"
	for _, rename := range renames {
		if rename.From == name {
			return rename.To
		}
		if rest, inside := strings.CutPrefix(rename.From, prefix); inside && !strings.HasPrefix(rename.To, prefix) {
			to, kept := strings.CutSuffix(rename.To, "/"+rest)
			if !kept || folder != "" && to != folder {
				return ""
			}
			folder = to
		}
	}
	return folder
}
