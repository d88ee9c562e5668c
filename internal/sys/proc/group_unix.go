//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
)

// guardScript asks first, so that compilers remove their temporary files.
const guardScript = `trap '' HUP INT TERM; read -r _; kill -s TERM 0; kill -s CONT 0; sleep 1; kill -s KILL 0`

// A group is the process group of one child.
type group struct {
	guard    *exec.Cmd
	lifeline *os.File // llpass's end of the guard's standard input

	mu sync.Mutex
	id int // 0 if there is none, or once its number may be reused
}

// newGroup arranges for c to start in a new group, unless it is a foreground command.
func newGroup(c *Cmd) *group {
	g := &group{}
	if c.foreground {
		c.SysProcAttr = foregroundAttributes()
		return g
	}
	// On a system with no shell, the child leads its group unguarded.
	if !c.Childless && g.startGuard() == nil {
		g.id = g.guard.Process.Pid
	}
	c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	return g
}

func (g *group) startGuard() error {
	input, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()
	guard := exec.Command("/bin/sh", "-c", guardScript)
	guard.Stdin = input
	guard.Env = []string{"PATH=/usr/bin:/bin"}
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := guard.Start(); err != nil {
		return errors.Join(err, lifeline.Close())
	}
	g.guard, g.lifeline = guard, lifeline
	return nil
}

// joined notes the child, which leads the group if no guard does.
func (g *group) joined(child *os.Process) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if id, err := syscall.Getpgid(child.Pid); g.guard == nil && err == nil && id == child.Pid {
		g.id = id
	}
}

// signal reports whether there was a group to send the signal to.
func (g *group) signal(s syscall.Signal) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.id != 0 && syscall.Kill(-g.id, s) == nil
}

func (g *group) kill() { g.signal(syscall.SIGKILL) }

func (g *group) close() {
	g.kill()
	g.mu.Lock()
	g.id = 0
	g.mu.Unlock()
	if g.guard != nil {
		_ = g.guard.Wait()
		_ = g.lifeline.Close()
	}
}

func (c *Cmd) askToEnd() error {
	if c.group.signal(syscall.SIGTERM) {
		c.group.signal(syscall.SIGCONT)
		return nil
	}
	return c.Process.Signal(syscall.SIGTERM)
}

// Quit sends the process SIGQUIT, on which a Go program prints its stacks.
func (c *Cmd) Quit() error {
	return errors.Join(c.Process.Signal(syscall.SIGQUIT), c.Process.Signal(syscall.SIGCONT))
}

// PeakBytes returns the largest resident size of the process, which has been
// waited for, or of one of its descendants.
func (c *Cmd) PeakBytes() (int64, bool) {
	usage, ok := c.ProcessState.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0, false
	}
	unit := int64(1024)
	if runtime.GOOS == "darwin" {
		unit = 1
	}
	return int64(usage.Maxrss) * unit, true //nolint:unconvert // it has 32 bits on some systems
}

// Become cleans up as [Exit] does, and replaces llpass with the program at path,
// whose args begin with its name. If it returns, nothing is left to do but exit.
func Become(path string, args, env []string) error {
	cleanUp()
	return syscall.Exec(path, args, env)
}
