package markdown

import "sync"

// Derive computes a reading of the document once, however many rules ask for it.
// A document holds one value of each type, which callers must not change.
func Derive[T any](doc *Document, read func(*Document) T) T {
	key := (*T)(nil)
	entry, ok := doc.derived.Load(key)
	if !ok {
		entry, _ = doc.derived.LoadOrStore(key, sync.OnceValue(func() T { return read(doc) }))
	}
	return entry.(func() T)()
}
