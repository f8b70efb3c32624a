package edit

import (
	"strings"

	"github.com/agentpack/agentpack/internal/pack"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// SettleLog gives the log and its archives the entries of both sides of a merge
// conflict, and returns the files that it wrote. p does not see their new text.
func SettleLog(p *project.Project) (settled []string, err error) {
	names, err := pack.Archives(p)
	if err != nil {
		return nil, err
	}
	for _, name := range append(names, p.DecisionsPath()) {
		// A file that cannot be read is for lint to report, and must not stop a handoff.
		if file, err := p.Read(name); err != nil || file.Garbled() || !strings.Contains(file.Text, "<<<<<<<") {
			continue
		}
		doc, err := p.Markdown(name)
		if err != nil {
			return settled, err
		}
		if len(doc.LeftConflicts()) == 0 {
			continue
		}
		ancestor := ""
		if p.Git != nil {
			ancestor, _ = p.Git.Blob(":1:" + doc.Path) // there is none once the markers are staged
		}
		text, err := pack.SettledLog(doc, ancestor)
		if err == nil {
			err = safefile.Replace(p.Root, doc.Path, doc.Text, text)
		}
		if err != nil {
			return settled, err
		}
		settled = append(settled, doc.Path)
	}
	return settled, nil
}
