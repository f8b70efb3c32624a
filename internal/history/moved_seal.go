package history

import (
	"github.com/agentpack/agentpack/internal/project"
)

// Log is what the commits say of the decisions.
type Log struct {
	*History
	log *logHistory
}

type reader struct{ *Reader }

type logKey string

// Open reads the log's history once for a project. Its errors are those of Open.
func OpenLog(p *project.Project, base string) (*Log, error) {
	return project.MemoSaved(p, logKey(base), func() (*Log, error) {
		defer Hold(p)()
		h, err := Open(p, base)
		if err != nil || !h.Settings.Handoff {
			return &Log{History: h}, err
		}
		r := reader{h.Reader()}
		log := r.readLog(h.Base, h.Settings.Decisions.Since, h.ShallowHelp)
		return &Log{h, log}, r.Close()
	})
}

// openIfAny is for callers that can do without a history: where there is none to
// be had, it returns neither one nor an error.
func openIfAny(p *project.Project, base string) (*Log, error) {
	h, err := OpenLog(p, base)
	switch {
	case IsUnreadable(err), err == nil && !h.Settings.Handoff:
		return nil, nil
	case err != nil:
		return nil, err
	}
	return h, nil
}
