//go:build !linux

package clients

import (
	"errors"
	"net"
	"os/exec"
)

func runOffline(*exec.Cmd, func(net.Listener)) error {
	return errors.New("the clients run only in a network namespace, which takes Linux")
}
