//go:build unix

package testrun

import (
	"errors"
	"os/exec"
	"syscall"
)

func findShell() (string, error) {
	shell, err := exec.LookPath("bash")
	if err != nil {
		return "", errors.New("bash is not on PATH; install it, since other shells may let a pipe hide a failed test")
	}
	return shell, nil
}

// runInGroup asks the whole group to end when cmd's context does, and kills what
// is left of it at the end. A session of its own also keeps a test from waiting
// for an answer at the terminal.
func runInGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually nothing is left
	return err
}
