package hooks

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agentpack/agentpack/internal/hooks/guard"
	"github.com/agentpack/agentpack/internal/project"
)

// receipt lets Uninstall tell what a file's text alone cannot, such as whether an
// empty list was there before the hooks. It holds those few bytes and no copy of
// the file, which may have credentials.
type receipt struct {
	For   [sha256.Size]byte // the text to which it applies
	Edits []udiff.Edit      // lead from there to the original
}

func receiptFile(p *project.Project, name string) string {
	return filepath.Join(guard.Dir(p.Git), fmt.Sprintf("receipt-%.8x.json", sha256.Sum256([]byte(name))))
}

// keepReceipt notes the way from text back to a file's original.
func keepReceipt(p *project.Project, name, text, original string) error {
	if p.Git == nil {
		return nil
	}
	data, err := json.Marshal(receipt{sha256.Sum256([]byte(text)), udiff.Strings(text, original)})
	return errors.Join(err, os.MkdirAll(guard.Dir(p.Git), 0o777), os.WriteFile(receiptFile(p, name), data, 0o600))
}

// takeReceipt uses up a file's receipt, and gives the original if the receipt is for this text.
func takeReceipt(p *project.Project, name, text string) (original string, ok bool) {
	if p.Git == nil {
		return "", false
	}
	var r receipt
	data, err := os.ReadFile(receiptFile(p, name))
	_ = os.Remove(receiptFile(p, name)) // one that stays fits only the same text again
	if err != nil || json.Unmarshal(data, &r) != nil || r.For != sha256.Sum256([]byte(text)) {
		return "", false
	}
	original, err = udiff.Apply(text, r.Edits)
	return original, err == nil
}
