package cc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/proc"
)

// A Command is what a launcher turns into.
type Command struct {
	Args []string
	// Env holds NAME=VALUE for each variable to set.
	Env []string

	tidy func() error // if set, it follows the command
}

// An ExitError is the status of a tool that failed and has said why.
type ExitError int

func (e ExitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Become replaces llpass with the command, so that signals, the terminal and
// the exit status are the compiler's own. It returns only if that fails, or
// something is left to do afterwards.
func (c *Command) Become(ctx context.Context) error {
	if c.tidy != nil {
		return c.Run(ctx)
	}
	path, err := lookPath(c.Args[0])
	if err != nil {
		return err
	}
	return fmt.Errorf("cannot run %s: %w", c.Args[0], proc.Become(path, c.Args, c.environment()))
}

// Run runs the command as a child, on llpass's standard streams.
func (c *Command) Run(ctx context.Context) error {
	path, err := lookPath(c.Args[0])
	if err != nil {
		return err
	}
	cmd := proc.Foreground(ctx, path, c.Args[1:]...)
	cmd.Env = c.environment()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err = cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		err = ExitError(exit.ExitCode())
	} else if err != nil {
		return fmt.Errorf("%s: %w", c.Args[0], err)
	}
	if c.tidy == nil {
		return err
	}
	return errors.Join(err, c.tidy())
}

func (c *Command) environment() []string {
	env := os.Environ()
	for _, setting := range c.Env {
		name, _, _ := strings.Cut(setting, "=")
		env = slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") })
		env = append(env, setting)
	}
	return env
}

// lookPath finds a program as the user's shell would.
func lookPath(name string) (string, error) {
	path, err := exec.LookPath(name)
	switch cause, _ := errors.AsType[*exec.Error](err); {
	case err == nil:
		return path, nil
	case errors.Is(err, exec.ErrDot):
		return "./" + path, nil
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("cannot run %s: it is not on PATH", name)
	default:
		return "", fmt.Errorf("cannot run %s: %w", name, cause.Err)
	}
}
