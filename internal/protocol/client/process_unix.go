//go:build unix

package client

import (
	"errors"
	"os"
	"syscall"
)

func killGroup(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
	_ = p.Kill() // it may have left its group
}

func quit(p *os.Process) error {
	return errors.Join(p.Signal(syscall.SIGQUIT), p.Signal(syscall.SIGCONT))
}
