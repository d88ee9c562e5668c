package measure

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/llpass/llpass/internal/sys/proc"
)

// A job is one run of a program under a counter. Its exported fields travel to other hosts.
type job struct {
	ID                      int
	Counter, CounterVersion string
	ByFunction              bool
	Name                    string
	Args                    []string
	Input                   []byte
	Timeout                 time.Duration

	// For the interpreter:
	Module   []byte
	MaxSteps int64

	// For the other counters: a program in a folder, which travels as Files.
	Run       string
	Files     []file
	Functions []string // of an instrumented program

	dir     string
	ownsDir bool
}

func (j *job) discard() {
	if j != nil && j.ownsDir {
		_ = os.RemoveAll(j.dir)
	}
}

// run returns an error only if the fault is not the program's.
func (j *job) run(ctx context.Context) (*Outcome, error) {
	if j.Counter == Interp {
		return j.interpret(ctx)
	}
	scratch, remove, err := proc.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	counts := filepath.Join(scratch, "counts")
	var outcome *Outcome
	switch j.Counter {
	case Native:
		outcome = j.execute(ctx, nil, []string{countsVariable + "=" + counts})
		err = outcome.readNative(counts, j.Functions)
	case Perf:
		outcome = j.execute(ctx, perfCommand(counts), nil)
		err = outcome.readPerf(counts)
	case Valgrind:
		outcome = j.execute(ctx, valgrindCommand(scratch), nil)
		err = outcome.readCachegrind(scratch)
	default:
		return nil, fmt.Errorf("unknown counter %q", j.Counter)
	}
	if err != nil {
		outcome.Failure = cmp.Or(outcome.Failure, err.Error())
	}
	if !j.ByFunction {
		outcome.Functions = nil
	}
	return outcome, ctx.Err()
}

// execute runs the program after prefix. It gets no environment but env, which
// would show in the count.
func (j *job) execute(ctx context.Context, prefix, env []string) *Outcome {
	ctx, cancel := context.WithTimeout(ctx, j.Timeout)
	defer cancel()
	args := slices.Concat(prefix, []string{"./" + filepath.ToSlash(filepath.Clean(j.Run))}, j.Args)
	stdout, stderr := newCapture(outputLimit), newCapture(stderrLimit)
	cmd := proc.Command(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = j.dir, append([]string{}, env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(j.Input), stdout, stderr
	err := cmd.Run()
	outcome := &Outcome{Output: stdout.output(), Stderr: stderr.head}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
		outcome.Status = exit.ExitCode()
	} else if err != nil && ctx.Err() != nil {
		outcome.Failure = j.tooSlow()
	} else if err != nil {
		outcome.Failure = fmt.Sprintf("did not finish (%v)%s", err, indented(stderr.head))
	}
	return outcome
}

func (j *job) tooSlow() string {
	return fmt.Sprintf("did not finish within %v; -run-timeout allows more", j.Timeout)
}

func (o *Outcome) add(function string, n int64) {
	if o.Functions == nil {
		o.Functions = map[string]int64{}
	}
	if o.Instructions += n; n > 0 {
		o.Functions[function] += n
	}
}

func (o *Outcome) readNative(path string, functions []string) error {
	text, _ := os.ReadFile(path)
	counts := strings.Fields(string(text))
	if len(counts) != len(functions) {
		return errors.New("left no count: it must return from main or call exit")
	}
	for i, count := range counts {
		n, err := strconv.ParseInt(count, 10, 64)
		if err != nil {
			return err
		}
		o.add(functions[i], n)
	}
	return nil
}

func perfCommand(output string) []string {
	return []string{"perf", "stat", "-x", ",", "-e", "instructions:u", "-o", output, "--"}
}

// perfWorks reports whether perf is there and can count, which in many virtual machines it cannot.
func perfWorks(ctx context.Context) bool {
	dir, remove, err := proc.Scratch()
	if err != nil {
		return false
	}
	defer remove()
	counts := filepath.Join(dir, "counts")
	args := append(perfCommand(counts), "true")
	return proc.Command(ctx, args[0], args[1:]...).Run() == nil && new(Outcome).readPerf(counts) == nil
}

// readPerf adds up the lines, as a processor with two kinds of core has one for each.
func (o *Outcome) readPerf(path string) error {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		count, rest, _ := strings.Cut(line, ",")
		if n, err := strconv.ParseInt(count, 10, 64); err == nil && strings.Contains(rest, "instructions") {
			o.Instructions += n
		}
	}
	if o.Instructions == 0 {
		return fmt.Errorf("perf counted nothing%s", indented(append(text, o.Stderr...)))
	}
	return nil
}

func valgrindCommand(dir string) []string {
	// Debian's valgrind is a script, whose shell would put the working directory in the environment.
	tool := "valgrind"
	if path, err := exec.LookPath(tool); err == nil {
		if bare, err := exec.LookPath(path + ".bin"); err == nil {
			tool = bare
		}
	}
	dir = strings.ReplaceAll(dir, "%", "%%")
	return []string{tool, "--tool=cachegrind", "--cache-sim=no", "--branch-sim=no", "--trace-children=yes", "--vgdb=no", "-q",
		"--cachegrind-out-file=" + filepath.Join(dir, "counts.%p"), "--log-file=" + filepath.Join(dir, "log.%p")}
}

func (o *Outcome) readCachegrind(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var log []byte
	for _, entry := range entries {
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		if strings.HasPrefix(entry.Name(), "log") {
			log = append(log, text...)
			continue
		}
		function := ""
		for line := range strings.Lines(string(text)) {
			if name, ok := strings.CutPrefix(line, "fn="); ok {
				function = strings.TrimSpace(name)
			} else if words := strings.Fields(line); len(words) >= 2 && '0' <= line[0] && line[0] <= '9' {
				n, _ := strconv.ParseInt(words[1], 10, 64)
				o.add(function, n)
			}
		}
	}
	if o.Instructions == 0 {
		return fmt.Errorf("valgrind counted nothing; some releases cannot run AVX-512, or need -gdwarf-4%s", indented(append(log, o.Stderr...)))
	}
	return nil
}
