package paths

import (
	"strings"
	"sync"

	"github.com/agentpack/agentpack/internal/markdown"
)

// passage is the text between one heading and the next.
type passage struct {
	paths       []*Dead // what it names with a folder, dead or not
	once        sync.Once
	isElsewhere bool
}

func (c *checker) addToPassage(d *Dead) {
	if d.Form == Code || !strings.Contains(d.Path, "/") || !d.isFileOrFolder() {
		return
	}
	heading := d.headingOf()
	if c.passages[heading] == nil {
		c.passages[heading] = &passage{}
	}
	c.passages[heading].paths = append(c.passages[heading].paths, d)
}

// headingOf returns the index of the heading that a reference stands directly under.
func (d *Dead) headingOf() int {
	if block := d.Doc.BlockAt(d.Range.Start); block != markdown.None {
		return d.Doc.Blocks[block].Heading
	}
	return markdown.None
}

// isAboutElsewhere reports whether most of the paths under a reference's heading are unknown
// here. Such a passage describes another repository, or what a program makes as it runs.
func (c *checker) isAboutElsewhere(d *Dead) bool {
	p := c.passages[d.headingOf()]
	if p == nil {
		return false
	}
	p.once.Do(func() {
		known, unknown := map[string]bool{}, map[string]bool{}
		for _, ref := range p.paths {
			if first, _, _ := strings.Cut(ref.tail, "/"); c.resolves(ref.starts, first) || c.isShortForm(ref) {
				known[ref.tail] = true
			} else {
				unknown[ref.tail] = true
			}
		}
		p.isElsewhere = len(unknown) > max(len(known), 1)
	})
	return p.isElsewhere
}
