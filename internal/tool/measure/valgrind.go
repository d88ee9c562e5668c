package measure

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass/internal/sys/files"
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

// What a miss costs in an estimate of cycles, beside one for each instruction. These are KCachegrind's figures.
const branchMissCycles, firstLevelMissCycles, lastLevelMissCycles = 10, 10, 100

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

// A census is what valgrind's files say about the processes of a run.
type census struct {
	processes map[string]bool // true once a process has written its last counts
	execs     int             // the greatest depth
	// How often counts were written before a fork, and before an exec.
	forkDumps, execDumps int
}

// gaps returns an error if some of the run was counted twice, or not at all.
func (c census) gaps() error {
	for _, ended := range c.processes {
		if !ended {
			return errors.New("one of its processes was killed, or outlived it, and left no count; -counter=perf can count that")
		}
	}
	if c.forkDumps < len(c.processes)-1 || c.execDumps < c.execs {
		return errors.New("it forks or execs where valgrind cannot see it, as in a stripped static program; -counter=perf can count that")
	}
	return nil
}

func (o *Outcome) readValgrind(dir string, cycles bool) (census, error) {
	seen := census{processes: map[string]bool{}}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return seen, err
	}
	var log []byte
	names := regexp.MustCompile(`^(\d+)(?:\.log|-(\d+)(\.\d+)?)$`)
	for _, entry := range entries {
		parts := names.FindStringSubmatch(entry.Name())
		if parts == nil {
			continue
		}
		path, process, isLog, isLast := filepath.Join(dir, entry.Name()), parts[1], parts[2] == "", parts[3] == ""
		if _, known := seen.processes[process]; !known {
			seen.processes[process] = false
		}
		if isLog {
			said, _ := files.Read(path, 1<<20)
			log = append(log, said...)
			continue
		}
		depth, _ := strconv.Atoi(parts[2])
		seen.execs = max(seen.execs, depth)
		trigger, complete, err := o.readCounts(path, cycles)
		switch {
		case err != nil:
			return seen, err
		case isLast && complete:
			seen.processes[process] = true
		case strings.Contains(trigger, "exec"):
			seen.execDumps++
		case trigger != "":
			seen.forkDumps++
		}
	}
	if o.Instructions == 0 {
		return seen, fmt.Errorf("valgrind counted nothing; it cannot run some instructions, such as AVX-512%s", indented(append(log, o.Stderr...)))
	}
	return seen, nil
}

// readCounts adds a file in callgrind's format, of which cachegrind's is a part.
// It returns the function that caused it to be written, if one did.
func (o *Outcome) readCounts(path string, cycles bool) (trigger string, complete bool, err error) {
	f, err := os.Open(path)
	if err != nil {
		return "", false, err
	}
	defer f.Close()
	var events []string
	function, isCall := "", false
	lines := bufio.NewScanner(f)
	lines.Buffer(nil, 16<<20) // the limit on a function's name
	for lines.Scan() {
		line := lines.Text()
		if line != "" && '0' <= line[0] && line[0] <= '9' {
			if !isCall { // a call's line repeats the cost of the callee
				o.add(function, costOf(events, strings.Fields(line)[1:], cycles))
			}
			isCall = false
			continue
		}
		key, value, _ := strings.Cut(line, "=")
		switch {
		case key == "fn":
			function = value
		case key == "calls":
			isCall = true
		case key == "desc: Trigger: --dump-before":
			trigger = value
		case strings.HasPrefix(line, "events:"):
			events = strings.Fields(line)[1:]
		case strings.HasPrefix(line, "summary:"):
			complete = true
		}
	}
	return trigger, complete, lines.Err()
}

func costOf(events, counts []string, cycles bool) Cost {
	var c Cost
	var firstLevelMisses int64
	for i, count := range counts[:min(len(counts), len(events))] {
		n, _ := strconv.ParseInt(count, 10, 64)
		switch events[i] {
		case "Ir":
			c.Instructions = n
		case "Bcm", "Bim":
			c.BranchMisses += n
		case "I1mr", "D1mr", "D1mw":
			firstLevelMisses += n
		case "ILmr", "DLmr", "DLmw":
			c.CacheMisses += n
		}
	}
	if cycles {
		c.Cycles = c.Instructions + branchMissCycles*c.BranchMisses + firstLevelMissCycles*firstLevelMisses + lastLevelMissCycles*c.CacheMisses
	}
	return c
}
