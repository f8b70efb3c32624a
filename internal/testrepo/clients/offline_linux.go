package clients

import (
	"fmt"
	"net"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// runOffline runs cmd in a new network namespace, where serve answers at modelAddress.
func runOffline(cmd *exec.Cmd, serve func(net.Listener)) error {
	done := make(chan error)
	go func() {
		// The namespace belongs to this thread, and passes to the sockets and the
		// children that it makes. The thread is never unlocked, so it ends with the goroutine.
		runtime.LockOSThread()
		listener, err := listenOffline()
		if err != nil {
			done <- fmt.Errorf("making a network namespace, which takes root: %w", err)
			return
		}
		go serve(listener)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
		err = cmd.Run()
		if cmd.Process != nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // whatever it left running
		}
		done <- err
	}()
	return <-done
}

func listenOffline() (net.Listener, error) {
	if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
		return nil, err
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(socket) }()
	loopback, _ := unix.NewIfreq("lo") // only a long name fails
	loopback.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback); err != nil {
		return nil, err
	}
	return net.Listen("tcp4", modelAddress)
}
