// Package proc owns what must not outlive llpass: child processes and scratch
// files. It also owns the signals that end llpass. No other package starts a process.
//
// Each child runs in a process group that a guard leads. The guard is a shell
// that waits on a pipe from llpass, and ends its group when that closes. So the
// child's own children end too, even after kill -9.
package proc

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"time"
)

// grace is how long a child has between being asked to end and being killed.
const grace = time.Second

// A Cmd is an [exec.Cmd] whose process ends, with all that it started, when its
// context or llpass does. Whatever it leaves running ends when it has been waited for.
type Cmd struct {
	*exec.Cmd

	// Childless says that the program starts no process and exits when its
	// standard input closes, which saves starting a guard.
	Childless bool

	foreground bool
	group      *group
	forget     func()
}

// Command returns a command that runs apart from the terminal.
func Command(ctx context.Context, name string, args ...string) *Cmd {
	c := &Cmd{Cmd: exec.CommandContext(ctx, name, args...)}
	c.Cancel = c.askToEnd
	c.WaitDelay = grace
	return c
}

// Foreground returns a command that stays in llpass's process group, so that it
// can use the terminal. It must end its own children. See also [Become].
func Foreground(ctx context.Context, name string, args ...string) *Cmd {
	c := Command(ctx, name, args...)
	c.foreground = true
	return c
}

// Start starts the process. The caller must call Wait.
func (c *Cmd) Start() error {
	exiting.RLock()
	defer exiting.RUnlock()
	c.group = newGroup(c)
	if err := c.Cmd.Start(); err != nil {
		c.group.close()
		return err
	}
	c.track()
	return nil
}

// track makes sure that the started process ends with llpass.
func (c *Cmd) track() {
	c.group.joined(c.Process)
	c.forget = atExit(endChildren, c.Kill)
}

// Adopt returns a started command for a child that is Childless and leads its group. The caller must call Wait.
func Adopt(pid int) (*Cmd, error) {
	process, err := os.FindProcess(pid)
	if err != nil {
		return nil, err
	}
	c := &Cmd{Cmd: &exec.Cmd{Process: process}, Childless: true, group: new(group)}
	c.track()
	return c, nil
}

// Wait waits for the process to exit, and then ends what it left running.
func (c *Cmd) Wait() error {
	err := c.Cmd.Wait()
	c.group.close()
	c.forget()
	if errors.Is(err, exec.ErrWaitDelay) { // it succeeded, but a process that it left held its output open
		return nil
	}
	return err
}

// Run starts the process and waits for it.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return err
	}
	return c.Wait()
}

// Output runs the process and returns its standard output.
func (c *Cmd) Output() ([]byte, error) {
	var out bytes.Buffer
	c.Stdout = &out
	err := c.Run()
	return out.Bytes(), err
}

// CombinedOutput runs the process and returns its standard output and error.
func (c *Cmd) CombinedOutput() ([]byte, error) {
	var out bytes.Buffer
	c.Stdout, c.Stderr = &out, &out
	err := c.Run()
	return out.Bytes(), err
}

// Kill ends a started process and its descendants at once.
func (c *Cmd) Kill() {
	c.group.kill()
	_ = c.Process.Kill() // it may have left its group
}
