package commands

import (
	"github.com/agentpack/agentpack/internal/project"
	"github.com/agentpack/agentpack/internal/shell"
	"github.com/agentpack/agentpack/internal/toolchain"
)

// These names stay only until their callers use shell and toolchain.

type Detected = toolchain.Detected

func Detect(p *project.Project, dir string) Detected { return toolchain.Detect(p, dir) }
func IsRunnable(text string) bool                    { return shell.IsRunnable(text) }
func Split(text string) ([]Call, error)              { return shell.Split(text) }
func MaskedStatus(text string) (shell.Mask, bool)    { return shell.MaskedStatus(text) }
func HereDocument(_ string, call Call) string        { return call.HereDocument }
