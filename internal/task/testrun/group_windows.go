package testrun

import (
	"errors"
	"os/exec"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// findShell returns the bash that comes with Git for Windows. The one on PATH is
// often WSL's, which would run the tests on another system.
func findShell() (string, error) {
	if git, err := exec.LookPath("git"); err == nil {
		for _, up := range []string{"..", `..\..`} { // git.exe is in cmd, bin or mingw64\bin
			if shell, err := exec.LookPath(filepath.Join(filepath.Dir(git), up, "bin", "bash.exe")); err == nil {
				return shell, nil
			}
		}
	}
	return "", errors.New("test commands run in Git Bash, which was not found beside git; install Git for Windows")
}

// runInGroup keeps the command and all that it starts in a job, and ends the job
// when cmd's context does, when the command has finished, or when agentpack is killed.
func runInGroup(cmd *exec.Cmd, _ string) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(job) }() // nothing depends on it by then
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	cmd.Cancel = func() error { return windows.TerminateJobObject(job, 1) }
	if err := cmd.Start(); err != nil {
		return err
	}
	var assignErr error
	err = cmd.Process.WithHandle(func(process uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(process))
	})
	return errors.Join(err, assignErr, cmd.Wait(), cmd.Cancel())
}
