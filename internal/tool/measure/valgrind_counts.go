package measure

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
)

// What a miss costs in an estimate of cycles, beside one for each instruction. These are KCachegrind's figures.
const branchMissCycles, firstLevelMissCycles, lastLevelMissCycles = 10, 10, 100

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
