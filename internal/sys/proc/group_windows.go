package proc

import (
	"context"
	"errors"
	"os"
	"syscall"
)

// On Windows a group only keeps Ctrl-C from the child.
type group struct{}

func newGroup(c *Cmd) *group {
	if !c.foreground {
		c.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	}
	return &group{}
}

func (*group) joined(*os.Process) {}
func (*group) kill()              {}
func (*group) close()             {}

func (c *Cmd) askToEnd() error { return c.Process.Kill() }

// Quit is not supported on Windows.
func (*Cmd) Quit() error { return errors.ErrUnsupported }

// PeakBytes is not supported on Windows.
func (*Cmd) PeakBytes() (int64, bool) { return 0, false }

// Become runs the program at path, whose args begin with its name, and exits with its status.
func Become(path string, args, env []string) error {
	c := Foreground(context.Background(), path, args[1:]...)
	c.Env, c.Stdin, c.Stdout, c.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	err := c.Run()
	if c.ProcessState != nil {
		Exit(c.ProcessState.ExitCode())
	}
	return err
}

func outputIsClosed() bool { return false }
