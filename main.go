// Command agentpack writes a handoff pack for coding agents and proves that it is still true.
package main

import (
	"os"
	"time"

	"github.com/agentpack/agentpack/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args, cli.System{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Env: os.Environ(), Now: time.Now,
	}))
}
