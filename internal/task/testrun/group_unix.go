//go:build unix

package testrun

import (
	"errors"
	"fmt"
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

// watchdog ends the group and removes the scratch folder if agentpack is killed:
// its input is a pipe, which closes however agentpack ends.
const watchdog = `read -r group; read -r _
kill -TERM -- "-$group" && sleep 1; kill -KILL -- "-$group"; rm -rf -- "$0"`

// runInGroup asks the whole group to end when cmd's context does, and kills what
// is left of it at the end. A session of its own also keeps a test from waiting
// for an answer at the terminal.
func runInGroup(cmd *exec.Cmd, scratch string) error {
	guard := exec.Command(cmd.Path, "-c", watchdog, scratch)
	guard.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	alive, err := guard.StdinPipe()
	if err != nil {
		return err
	}
	if err := guard.Start(); err != nil {
		return err
	}
	defer func() { _, _ = guard.Process.Kill(), guard.Wait() }()

	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(alive, cmd.Process.Pid) // without the watchdog, the time limit still holds
	err = cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // usually nothing is left
	return err
}
