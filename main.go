// Command agentpack writes a handoff pack for coding agents and proves that it is still true.
package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/agentpack/agentpack/internal/cli"
)

func main() {
	delayFirstCollection()
	os.Exit(cli.Run(os.Args, cli.System{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Env: os.Environ(), Now: time.Now,
	}))
}

// delayFirstCollection lets the heap reach 32 MB, not 4, before garbage is first collected. An ordinary
// lint ends before then, and saves a tenth of its time. A larger job goes on at the usual pace.
func delayFirstCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
