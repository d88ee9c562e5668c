package measure

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

// errShared says that the processor had too few counters, and the events took turns.
var errShared = errors.New("perf counted instructions for only a part of the run; is another profiler running?")

// perfCommand says --no-scale, as on a processor with two kinds of core perf would
// scale the count of each kind up to the whole run.
func perfCommand(output string, cycles bool) []string {
	command := []string{"perf", "stat", "--no-scale", "-x", ",", "-e", "instructions:u"}
	if cycles {
		command = append(command, "-e", "cycles:u", "-e", "branch-misses:u", "-e", "cache-misses:u")
	}
	return append(command, "-o", output, "--")
}

// perfWorks reports whether perf is there and can count, which in many virtual machines it cannot.
func perfWorks(ctx context.Context) bool {
	dir, remove, err := proc.Scratch()
	if err != nil {
		return false
	}
	defer remove()
	counts := filepath.Join(dir, "counts")
	args := append(perfCommand(counts, false), "true")
	if proc.Command(ctx, args[0], args[1:]...).Run() != nil {
		return false
	}
	cost, _ := readPerf(counts)
	return cost.Instructions > 0
}

func (j *job) countByPerf(ctx context.Context) (*Outcome, error) {
	outcome, shared, err := j.runPerf(ctx, j.Cycles)
	if err != nil || !shared || !j.Cycles {
		return outcome, err
	}
	// The other events may be scaled up, but instructions get a run of their own.
	alone, _, err := j.runPerf(ctx, false)
	if err == nil {
		outcome.Instructions = alone.Instructions
		alone.Cost = outcome.Cost
	}
	return alone, err
}

func (j *job) runPerf(ctx context.Context, cycles bool) (outcome *Outcome, shared bool, err error) {
	outcome, err = j.inCopy(func(dir, counts string) (*Outcome, error) {
		report := filepath.Join(counts, "report")
		outcome := j.execute(ctx, dir, perfCommand(report, cycles), nil)
		if signal := signalReported(outcome.Stderr, j.path()); signal != 0 && outcome.Status == 0 {
			outcome.diedOf(signal)
		}
		cost, err := readPerf(report)
		outcome.Cost = cost
		outcome.fail(err)
		shared = errors.Is(err, errShared)
		return outcome, nil
	})
	return outcome, shared, err
}

// signalReported returns the signal that killed a program, or 0. perf exits with 0
// after one, and only ends its messages with a line from psignal(3).
func signalReported(said []byte, program string) syscall.Signal {
	at := bytes.LastIndex(said, []byte(program+": "))
	if at < 0 {
		return 0
	}
	description := strings.TrimSpace(string(said[at+len(program)+2:]))
	for signal := syscall.Signal(1); signal <= 64; signal++ {
		if strings.EqualFold(description, signal.String()) || description == fmt.Sprintf("Unknown signal %d", signal) {
			return signal
		}
	}
	return 0
}

// readPerf adds up the lines of each event, as a processor with two kinds of core has one for each.
func readPerf(path string) (Cost, error) {
	text, _ := files.Read(path, 1<<20)
	// The fields are the count, its unit, the event, its running time, and that as a percentage of the run.
	line := regexp.MustCompile(`(?m)^(\d+),[^,]*,[^,]*?(instructions|cycles|branch-misses|cache-misses)[^,]*(?:,\d*,([\d.]*))?`)
	counts, shares := map[string]int64{}, map[string]float64{}
	for _, fields := range line.FindAllStringSubmatch(string(text), -1) {
		n, _ := strconv.ParseInt(fields[1], 10, 64)
		percent, err := strconv.ParseFloat(fields[3], 64)
		if err != nil {
			percent = 100
		}
		counts[fields[2]] += n
		shares[fields[2]] += percent / 100
	}
	const whole = 0.995 // perf rounds each share
	scaled := func(event string) int64 {
		if share := shares[event]; 0 < share && share < whole {
			return int64(float64(counts[event]) / share)
		}
		return counts[event]
	}
	cost := Cost{counts["instructions"], scaled("branch-misses"), scaled("cache-misses"), scaled("cycles")}
	switch {
	case cost.Instructions == 0:
		return cost, fmt.Errorf("perf counted nothing%s", indented(text))
	case shares["instructions"] < whole:
		return cost, errShared
	}
	return cost, nil
}
