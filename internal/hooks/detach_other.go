//go:build !unix

package hooks

// outliveHook has no process group to leave here.
func outliveHook() {}
