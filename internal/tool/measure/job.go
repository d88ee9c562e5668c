package measure

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/llpass/llpass/internal/sys/proc"
)

// A job is one run of a program under a counter. Its exported fields travel to other hosts.
type job struct {
	ID                          int
	Counter, CounterVersion     string
	ByFunction, Mangled, Cycles bool
	Name                        string
	Args, Mask                  []string
	Input                       []byte
	Timeout                     time.Duration

	// For the interpreter:
	Module   []byte
	MaxSteps int64

	// For the other counters: a program in a folder, which travels as Files.
	Run       string
	Libraries []string
	Files     []entry
	Functions []string // of an instrumented program
	Forks     bool     // it is known to fork or exec

	dir   string
	stdin *os.File      // during inCopy
	took  time.Duration // by the last call of execute
}

// run returns an error only if the fault is not the program's.
func (j *job) run(ctx context.Context) (outcome *Outcome, err error) {
	switch j.Counter {
	case Interp:
		outcome, err = j.interpret(ctx)
	case Native:
		outcome, err = j.inCopy(func(dir, _ string) (*Outcome, error) { return j.countNatively(ctx, dir) })
	case Perf:
		outcome, err = j.countByPerf(ctx)
	case Valgrind:
		outcome, err = j.countByValgrind(ctx)
	default:
		err = fmt.Errorf("unknown counter %q", j.Counter)
	}
	if err != nil {
		return nil, err
	}
	if !j.ByFunction {
		outcome.Functions = nil
	}
	return outcome, ctx.Err()
}

// inCopy calls run with a copy of the program's folder, so that no run sees what
// another wrote, and with an empty folder for the counter.
func (j *job) inCopy(run func(dir, counts string) (*Outcome, error)) (*Outcome, error) {
	scratch, remove, err := proc.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	dir, counts := filepath.Join(scratch, "run"), filepath.Join(scratch, "counts")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.Mkdir(counts, 0o700)); err != nil {
		return nil, err
	}
	if err := copyFolder(dir, j.dir); err != nil {
		return nil, err
	}
	// A pipe would hand the input over in pieces that depend on timing, which would show in the count.
	input := filepath.Join(scratch, "input")
	if err := os.WriteFile(input, j.Input, 0o600); err != nil {
		return nil, err
	}
	if j.stdin, err = os.Open(input); err != nil {
		return nil, err
	}
	defer j.stdin.Close()
	return run(dir, counts)
}

// lingering is how long a program's children may go on after it has exited. Their work counts too.
const lingering = 10 * time.Second

// path is how the program is started.
func (j *job) path() string { return "./" + filepath.ToSlash(filepath.Clean(j.Run)) }

// execute runs the program in dir, after prefix. It gets no more environment than
// it needs, as that would show in the count.
func (j *job) execute(ctx context.Context, dir string, prefix, env []string) *Outcome {
	ctx, cancel := proc.WithAwakeTimeout(ctx, j.Timeout)
	defer cancel()
	args := slices.Concat(prefix, []string{j.path()}, j.Args)
	stdout, stderr := newCapture(outputLimit, j.Mask), &tail{}
	cmd := proc.Command(ctx, args[0], args[1:]...)
	cmd.Dir = dir
	cmd.WaitDelay = lingering
	cmd.Env = append([]string{}, env...)
	if len(j.Libraries) > 0 { // or the system's library of the same name might be measured
		cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+strings.Join(j.Libraries, ":"))
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = j.stdin, stdout, stderr
	began := time.Now()
	err := cmd.Run()
	j.took = time.Since(began)

	outcome := &Outcome{Output: stdout.output(), Stderr: stderr.last}
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		outcome.Failure = j.tooSlow()
	case exited && exit.ExitCode() > 0:
		outcome.Status = exit.ExitCode()
	case exited:
		outcome.diedOf(exit.Sys().(syscall.WaitStatus).Signal())
	default:
		outcome.Failure = fmt.Sprintf("did not start (%v)", err)
	}
	return outcome
}

func (o *Outcome) diedOf(signal syscall.Signal) {
	o.Failure = fmt.Sprintf("did not finish (signal: %v)%s", signal, indented(o.Stderr))
	o.Killed = slices.Contains([]syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}, signal)
}

func (j *job) tooSlow() string {
	return fmt.Sprintf("did not finish within %v; -run-timeout allows more", j.Timeout)
}
