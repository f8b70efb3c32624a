//go:build unix

package hooks

import "syscall"

// outliveHook takes this process out of the group that an agent kills when a hook's
// time is up. At a session's end that is one to three seconds, and a checkpoint of a
// large tree can take longer.
func outliveHook() { _, _ = syscall.Setsid() } // a group's leader cannot leave, and then has only that time
