package project

import "maps"

// Buffers returns a copy of the unsaved texts, ready to be added to.
func (p *Project) Buffers() map[string]string {
	buffers := make(map[string]string, len(p.buffers))
	maps.Copy(buffers, p.buffers)
	return buffers
}

type inputKey string

// addInput records a path whose coming or going would change a verdict.
func (p *Project) addInput(name string) { p.saved.entries.Store(inputKey(name), nil) }

// Inputs lists the paths that the project's remembered answers rest on so far:
// the files that it read, and the paths that it only looked up.
func (p *Project) Inputs() (read, lookedUp []string) {
	p.saved.entries.Range(func(key, _ any) bool {
		switch key := key.(type) {
		case readKey:
			read = append(read, string(key))
		case inputKey:
			lookedUp = append(lookedUp, string(key))
		case resolveKey:
			lookedUp = append(lookedUp, string(key))
		}
		return true
	})
	return read, lookedUp
}
