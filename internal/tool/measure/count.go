package measure

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/suite"
)

// A Run asks for one run of a build.
type Run struct {
	Build *Build
	// Workload is by default the one that the program is measured on.
	Workload *suite.Workload
	// Cycles asks for misses and cycles too, which only the machine counters give.
	Cycles bool
	// MaxSteps, unless 0, stops the interpreter after that many instructions.
	MaxSteps int64
}

// Work returns the workload of the run.
func (r Run) Work() *suite.Workload { return cmp.Or(r.Workload, &r.Build.Program.Workload) }

// key is the same for runs that must come out the same.
func (r Run) key() string {
	w := r.Work()
	return fmt.Sprintf("%q %s %q %q %x %v", r.Build.Program.Name, r.Build.Digest, w.Args, w.Mask, sha256.Sum256(w.Input), r.Cycles)
}

// A Cost is what running some code took. What the counter cannot tell is 0.
type Cost struct {
	Instructions int64
	BranchMisses int64
	CacheMisses  int64 // in the last level
	Cycles       int64
}

func (c Cost) plus(d Cost) Cost {
	return Cost{c.Instructions + d.Instructions, c.BranchMisses + d.BranchMisses, c.CacheMisses + d.CacheMisses, c.Cycles + d.Cycles}
}

// An Outcome is what a program did when it ran, with all its threads and processes.
type Outcome struct {
	Cost
	// Functions holds the cost of each function that ran, if Options.ByFunction is set.
	Functions map[string]Cost
	Output    Output
	// Stderr is the end of the program's messages, which are not compared.
	Stderr []byte
	Status int

	// Failure says why the program did not run to its end, if it did not.
	Failure string
	// Killed says that the failure was a signal that usually comes from outside.
	Killed bool
	// Overlooked is a misaligned access, or the like, that the interpreter let pass.
	// It is a fault only if the baseline has none.
	Overlooked string
	// Forks says that valgrind saw it fork or exec.
	Forks bool
}

func (o *Outcome) add(function string, cost Cost) {
	if cost == (Cost{}) {
		return
	}
	if o.Functions == nil {
		o.Functions = map[string]Cost{}
	}
	o.Cost = o.plus(cost)
	o.Functions[function] = o.Functions[function].plus(cost)
}

// fail records err, unless it is nil or the program has failed already.
func (o *Outcome) fail(err error) {
	if err != nil && o.Failure == "" {
		o.Failure = err.Error()
	}
}

// Count does the runs, on all cores or on the hosts, and returns an outcome for
// each. Runs of the same code on the same workload are done once, and share their
// outcome. A program that fails is no error: see [Check]. Progress may be nil.
func (m *Meter) Count(ctx context.Context, runs []Run, progress func(done, total int)) ([]*Outcome, error) {
	var distinct []Run
	index := map[string]int{}
	places := make([]int, len(runs))
	for i, run := range runs {
		key := run.key()
		if _, ok := index[key]; !ok {
			index[key] = len(distinct)
			distinct = append(distinct, run)
		}
		places[i] = index[key]
	}
	var finished atomic.Int64
	done := func() {
		if progress != nil {
			progress(int(finished.Add(1)), len(distinct))
		}
	}
	jobs, counted := make([]*job, len(distinct)), make([]*Outcome, len(distinct))
	err := proc.Each(ctx, m.Jobs(), len(distinct), func(i int) (err error) {
		if jobs[i], err = m.newJob(ctx, distinct[i], m.options.Counter); err != nil {
			return fmt.Errorf("%q: %w", distinct[i].Build.Program.Name, err)
		}
		if m.options.Hosts == "" {
			counted[i], err = jobs[i].run(ctx)
			done()
		}
		return err
	})
	if err == nil && m.options.Hosts != "" {
		err = m.runOnHosts(ctx, jobs, counted, done)
	}
	if err != nil {
		return nil, err
	}
	outcomes := make([]*Outcome, len(runs))
	for i, run := range runs {
		outcomes[i] = counted[places[i]]
		if outcomes[i].Forks {
			m.forking.Store(run.Build.Program, true)
		}
	}
	return outcomes, nil
}

// newJob does here whatever needs a compiler, so that every host runs the same code.
func (m *Meter) newJob(ctx context.Context, run Run, counter string) (*job, error) {
	b, w := run.Build, run.Work()
	j := &job{
		Counter: counter, CounterVersion: m.counterVersion,
		ByFunction: m.options.ByFunction, Mangled: m.options.Mangled, Cycles: run.Cycles,
		Name: b.Program.Name, Args: w.Args, Input: w.Input, Mask: w.Mask,
		MaxSteps: run.MaxSteps, Timeout: m.options.Timeout,
	}
	if counter == Interp {
		j.Module = b.module
		return j, nil
	}
	image, err := m.imageOf(ctx, b, counter == Native)
	if err != nil {
		return nil, err
	}
	j.dir, j.Run = image.dir, image.run
	j.Libraries = image.libraries
	j.Functions = b.functions
	_, j.Forks = m.forking.Load(b.Program)
	return j, nil
}

// RunTime runs a build natively, and returns how long that took.
func (m *Meter) RunTime(ctx context.Context, run Run) (time.Duration, error) {
	return m.runPlain(ctx, run)
}

// runPlain runs a build here, under no counter, and checks what it does.
func (m *Meter) runPlain(ctx context.Context, run Run, env ...string) (took time.Duration, err error) {
	j, err := m.newJob(ctx, run, "")
	if err != nil {
		return 0, err
	}
	outcome, err := j.inCopy(func(dir, _ string) (*Outcome, error) {
		outcome := j.execute(ctx, dir, nil, env)
		took = j.took
		return outcome, ctx.Err()
	})
	if err != nil {
		return 0, err
	}
	return took, Check(run.Work(), outcome, nil)
}
