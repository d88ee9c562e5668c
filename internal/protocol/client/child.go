package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/llpass/llpass/internal/sys/proc"
)

// A child is a process with its pipes.
type child struct {
	cmd       *proc.Cmd
	handshake string // the first line of standard output
	output    output

	stdin, stdout, stderr *os.File // the host's ends

	started chan struct{} // closed once cmd.Process is set
	exited  chan struct{} // closed once cmd.ProcessState is set
	stopped chan struct{} // closed once the pipes are
	closing sync.Once
	drained sync.WaitGroup
}

func newChild(cmd *proc.Cmd) *child {
	c := &child{cmd: cmd, started: make(chan struct{}), exited: make(chan struct{}), stopped: make(chan struct{})}
	c.output.onFlood = c.kill
	return c
}

func (c *child) start() error {
	theirStdin, stdin, err1 := os.Pipe()
	stdout, theirStdout, err2 := os.Pipe()
	stderr, theirStderr, err3 := os.Pipe()
	defer closeAll(theirStdin, theirStdout, theirStderr)
	c.stdin, c.stdout, c.stderr = stdin, stdout, stderr
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = theirStdin, theirStdout, theirStderr
	if err := c.cmd.Start(); err != nil {
		return err
	}
	c.watch()
	return nil
}

// watch notes that the process has started, and collects its standard error until it ends.
func (c *child) watch() {
	close(c.started)
	go func() {
		_ = c.cmd.Wait()
		close(c.exited)
	}()
	c.drained.Go(func() { _, _ = io.Copy(&c.output, c.stderr) })
}

// awaitHandshake reads the first line of standard output, and collects the rest.
func (c *child) awaitHandshake(ctx context.Context) error {
	first := make(chan string, 1)
	c.drained.Go(func() {
		r := bufio.NewReader(c.stdout)
		line, _ := r.ReadSlice('\n')
		first <- string(line)
		_, _ = io.Copy(&c.output, r)
	})
	select {
	case c.handshake = <-first:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *child) kill() {
	if isClosed(c.started) && !c.Exited() {
		c.cmd.Kill()
	}
}

func (c *child) stop() {
	if isClosed(c.started) {
		c.kill()
		<-c.exited
	}
	// A child that left the process group may hold the pipes for ever.
	giveUp := time.AfterFunc(time.Second, c.closePipes)
	c.drained.Wait()
	giveUp.Stop()
	c.closePipes()
}

func (c *child) closePipes() {
	c.closing.Do(func() {
		closeAll(c.stdin, c.stdout, c.stderr)
		close(c.stopped)
	})
}

// CloseInput closes the process's standard input, as the host's death would.
func (c *child) CloseInput() { closeAll(c.stdin) }

// PID returns the process's id.
func (c *child) PID() int { return c.cmd.Process.Pid }

// Exited reports whether the process has ended.
func (c *child) Exited() bool { return isClosed(c.exited) }

// AwaitExit reports whether the process ends within the given time.
func (c *child) AwaitExit(limit time.Duration) bool {
	select {
	case <-c.exited:
		return true
	case <-time.After(limit):
		return false
	}
}

// Ending says how the process ended, which it must have.
func (c *child) Ending() string {
	state := c.cmd.ProcessState
	switch {
	case c.output.flooded():
		return floodReason
	case state.Exited():
		return fmt.Sprintf("exited with status %d", state.ExitCode())
	}
	return "was killed (" + state.String() + ")"
}

// TakeOutput returns what the process has printed since the last call.
func (c *child) TakeOutput() string { return c.output.take() }

func isClosed(c chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

// maxOutput is how much a plugin may print during one stream.
const (
	maxOutput   = 16 << 20
	floodReason = "flooded its standard output or error, past the limit of 16 MiB"
)

// An output collects what a process prints.
type output struct {
	onFlood func()

	mu    sync.Mutex
	text  []byte
	flood bool
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.text)+len(p) <= maxOutput {
		o.text = append(o.text, p...)
	} else if !o.flood {
		o.flood = true
		o.onFlood()
	}
	return len(p), nil
}

func (o *output) flooded() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.flood
}

func (o *output) take() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := o.text
	if o.text = nil; o.flood {
		text = text[:min(len(text), 400)]
	}
	return string(text)
}

// A pluginRunner shows a child to go-plugin, which gets to read the handshake
// line and nothing else: its own readers lose output and block on long lines.
type pluginRunner struct {
	c        *child
	starting context.Context // ends the wait for the handshake
}

func (r pluginRunner) Start(context.Context) error {
	if err := r.c.start(); err != nil {
		return err
	}
	return r.c.awaitHandshake(r.starting)
}

func (r pluginRunner) Wait(context.Context) error    { <-r.c.exited; return nil }
func (r pluginRunner) Kill(context.Context) error    { return nil } // Start stops it, once it has seen why it failed
func (r pluginRunner) Stdout() io.ReadCloser         { return io.NopCloser(strings.NewReader(r.c.handshake)) }
func (r pluginRunner) Stderr() io.ReadCloser         { return io.NopCloser(strings.NewReader("")) }
func (r pluginRunner) Name() string                  { return r.c.cmd.Path }
func (r pluginRunner) ID() string                    { return strconv.Itoa(r.c.PID()) }
func (pluginRunner) Diagnose(context.Context) string { return "" }

func (pluginRunner) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (pluginRunner) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
