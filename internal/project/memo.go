package project

import "sync"

type cache struct {
	entries sync.Map

	listing sync.Once
	tree    *Tree
	treeErr error
}

func remember[T any](c *cache, key any, compute func() (T, error)) (T, error) {
	entry, ok := c.entries.Load(key)
	if !ok {
		entry, _ = c.entries.LoadOrStore(key, sync.OnceValues(compute))
	}
	return entry.(func() (T, error))()
}

// Memo computes a value once for this view of the project. As with context
// values, the key should have an unexported type of the caller's own.
func Memo[T any](p *Project, key any, compute func() (T, error)) (T, error) {
	return remember(p.view, key, compute)
}

// MemoSaved is Memo for a value that no unsaved Markdown buffer can change, such
// as a manifest or a git answer. The editor keeps it from one keystroke to the next.
func MemoSaved[T any](p *Project, key any, compute func() (T, error)) (T, error) {
	return remember(p.saved, key, compute)
}
