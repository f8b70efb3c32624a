package checkpoint

import (
	"io"
	"slices"

	"github.com/agentpack/agentpack/internal/git"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// Texts returns each text that SaveText has kept of a file, newest first. It takes at most one process.
func Texts(p *project.Project, name string) (texts []string, err error) {
	all, err := List(p)
	var blobs []git.TreeEntry
	for _, c := range all {
		if isUndo := len(c.wrote) > 0; !isUndo && slices.Contains(c.only, name) {
			blobs = append(blobs, git.TreeEntry{Path: name, Object: c.tree + ":" + name})
		}
	}
	if len(blobs) == 0 {
		return nil, err
	}
	err = withStore(p, func(s *store) error {
		return s.objects.StreamBlobs(blobs, func(_ git.TreeEntry, content io.Reader) error {
			text, err := safefile.ReadAll(name, content)
			texts = append(texts, text)
			return err
		})
	})
	return texts, err
}
