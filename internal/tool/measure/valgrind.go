package measure

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Cachegrind is the faster tool, but a forked child inherits its parent's counts,
// and exec loses them. So a program that turns out to do either is run again under
// callgrind, which can write out and clear its counts on entering a function.
//
// Each process writes PID-DEPTH at its end, where DEPTH counts the execs that led
// to it, and under callgrind PID-DEPTH.PART before each of these functions.
var (
	forkFunctions = []string{"fork", "__fork", "__libc_fork", "_Fork", "vfork", "__vfork", "clone", "__clone", "clone3", "__clone3"}
	execFunctions = []string{"execve", "__execve", "execveat", "fexecve"}
)

// relauncher is what valgrind starts in its own place on an exec. The process
// keeps its number, so without a new depth it would overwrite its earlier counts.
const relauncher = `#!/bin/sh
output=${1%%-*}-$((${1##*-} + 1))
shift
unset PWD
VALGRIND_LAUNCHER=$0 exec %s "$output" "$@"
`

// simulation describes one processor, so that estimates do not depend on the host.
var simulation = []string{"--cache-sim=yes", "--branch-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"}

func (j *job) countByValgrind(ctx context.Context) (*Outcome, error) {
	if !j.Forks {
		outcome, err := j.runValgrind(ctx, "cachegrind")
		if err != nil || !outcome.Forks || outcome.Failure != "" {
			return outcome, err
		}
	}
	return j.runValgrind(ctx, "callgrind")
}

func (j *job) runValgrind(ctx context.Context, tool string) (*Outcome, error) {
	return j.inCopy(func(dir, counts string) (*Outcome, error) {
		command := j.valgrindCommand(tool, counts)
		launcher := filepath.Join(counts, "launcher")
		if err := writeProgram(launcher, fmt.Sprintf(relauncher, shellescape.Quote(command[0]))); err != nil {
			return nil, err
		}
		outcome := j.execute(ctx, dir, command, []string{"VALGRIND_LAUNCHER=" + launcher})
		seen, err := outcome.readValgrind(counts, j.Cycles)
		outcome.fail(err)
		outcome.Forks = len(seen.processes) > 1 || seen.execs > 0
		if tool == "callgrind" || !outcome.Forks {
			outcome.fail(seen.gaps())
		}
		return outcome, nil
	})
}

func (j *job) valgrindCommand(tool, counts string) []string {
	// Debian's valgrind is a script, whose shell would put the working directory in the environment.
	valgrind := "valgrind"
	if path, err := exec.LookPath(valgrind); err == nil {
		valgrind = path
		if bare, err := exec.LookPath(path + ".bin"); err == nil {
			valgrind = bare
		}
	}
	counts = strings.ReplaceAll(counts, "%", "%%")
	command := []string{
		valgrind, "--" + tool + "-out-file=" + filepath.Join(counts, "%p-0"), // first, for the relauncher
		"--tool=" + tool, "--log-file=" + filepath.Join(counts, "%p.log"), "-q", "--vgdb=no", "--trace-children=yes",
		"--fair-sched=try",     // or a thread that spins may keep the others from running
		"--vex-guest-chase=no", // or the skipped half of an a && b is counted
	}
	if j.Cycles {
		command = append(command, simulation...)
	} else {
		command = append(command, "--cache-sim=no", "--branch-sim=no")
	}
	if j.Mangled {
		command = append(command, "--demangle=no")
	}
	if tool == "callgrind" {
		command = append(command, "--compress-strings=no", "--compress-pos=no", "--separate-recs=1")
		for _, function := range append(forkFunctions, execFunctions...) {
			command = append(command, "--dump-before="+function)
		}
	}
	return command
}
