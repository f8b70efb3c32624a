package edit

import (
	"github.com/agentpack/agentpack/internal/markdown"
	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/pack/fingerprint"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/source"
)

// Parse has become pack.LoadCard.
func Parse(file *source.File) (*pack.Card, bool, error) {
	doc, err := markdown.Parse(file)
	if err != nil {
		return nil, false, err
	}
	c, err := pack.CardOf(new(project.Project), doc)
	return c, err == nil && c.Conflicted, err
}

// ReadDiff has moved to pack.
func ReadDiff(c *pack.Card) []pack.DiffLine { return pack.ReadDiff(c) }

// KindName has moved to pack.
func KindName(kind fingerprint.Kind, l pack.Language) string { return pack.KindName(kind, l) }
