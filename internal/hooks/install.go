package hooks

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agentpack/agentpack/internal/hooks/guard"
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/safefile"
)

// Status is how far an agent's settings are wired to agentpack.
type Status struct {
	Installed bool     // for at least one event
	Missing   []string // the events that lack a hook
	Obstacle  string   // why the agent would run none of them, or ""
}

// Status reads the agent's settings. Its error is the one that Install and
// Uninstall would give, so that a caller can check every file before writing one.
func (a *Agent) Status(p *project.Project) (Status, error) {
	text, _, err := a.read(p)
	if err != nil || isBlank(text) {
		return Status{}, err
	}
	d, err := parseDocument(text)
	if err == nil {
		_, err = a.withHooks(text)
	}
	if err != nil {
		return Status{}, a.refusal(p, err)
	}
	return Status{len(a.ourHandlers(d)) > 0, a.missingEvents(d), a.obstacle(d)}, nil
}

func (a *Agent) read(p *project.Project) (text string, exists bool, err error) {
	text, err = safefile.Read(p.Root, p.FromPack(a.Settings))
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	return text, err == nil, err
}

func (a *Agent) refusal(p *project.Project, err error) error {
	return fmt.Errorf("%s: %w; the file was left as it is, so mend it and try again", p.FromPack(a.Settings), err)
}

// Install adds the hooks that the settings lack, and reports whether there were any.
func (a *Agent) Install(p *project.Project) (bool, error) {
	old, exists, err := a.read(p)
	if err != nil {
		return false, err
	}
	text, err := a.withHooks(old)
	if err != nil {
		return false, a.refusal(p, err)
	}
	if text == old {
		return false, nil
	}
	if err := a.keepReceipt(p, old, exists, text); err != nil {
		return false, err
	}
	return true, safefile.Replace(p.Root, p.FromPack(a.Settings), old, text)
}

// Uninstall takes the hooks out, and reports whether there were any. A file that
// Install made, and that holds nothing else, goes too.
func (a *Agent) Uninstall(p *project.Project) (bool, error) {
	old, _, err := a.read(p)
	if err != nil {
		return false, err
	}
	text, err := a.withoutHooks(old)
	if err != nil {
		return false, a.refusal(p, err)
	}
	if text == old {
		return false, nil
	}
	name := p.FromPack(a.Settings)
	if original, ok := a.redeemReceipt(p, text); ok {
		return true, safefile.Replace(p.Root, name, old, original)
	}
	if text != "" {
		return true, safefile.Replace(p.Root, name, old, text)
	}
	if target, err := p.Resolve(name); err != nil || target != name {
		return true, safefile.Replace(p.Root, name, old, "{}\n") // a link must not be left dangling
	}
	if err := os.Remove(p.Abs(name)); err != nil {
		return false, err
	}
	_ = os.Remove(filepath.Dir(p.Abs(name))) // only an empty folder goes
	return true, nil
}

// receipt tells apart what the text alone cannot: an empty file, object or list
// that was there before the hooks from one that was made for them. It holds
// those few bytes and no copy of the settings, which may have credentials.
type receipt struct {
	For   [sha256.Size]byte // the text that taking the hooks out gives
	Edits []udiff.Edit      // lead from there to the original
}

func (a *Agent) receiptFile(p *project.Project) string {
	return filepath.Join(guard.Dir(p.Git), fmt.Sprintf("receipt-%.8x.json", sha256.Sum256([]byte(p.FromPack(a.Settings)))))
}

func (a *Agent) keepReceipt(p *project.Project, original string, exists bool, installed string) error {
	if without, err := a.withoutHooks(original); p.Git == nil || err != nil || without != original {
		return err // after an earlier install, its receipt stands
	}
	pruned, err := a.withoutHooks(installed)
	if err != nil {
		return err
	}
	name := a.receiptFile(p)
	if !exists || pruned == original && original != "" {
		return os.RemoveAll(name)
	}
	data, err := json.Marshal(receipt{sha256.Sum256([]byte(pruned)), udiff.Strings(pruned, original)})
	return errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, data, 0o600))
}

// redeemReceipt gives the original, if nothing but the hooks has changed since.
func (a *Agent) redeemReceipt(p *project.Project, pruned string) (string, bool) {
	if p.Git == nil {
		return "", false
	}
	var r receipt
	data, err := os.ReadFile(a.receiptFile(p))
	if err != nil || json.Unmarshal(data, &r) != nil || r.For != sha256.Sum256([]byte(pruned)) {
		return "", false
	}
	original, err := udiff.Apply(pruned, r.Edits)
	return original, err == nil
}
