package measure

import (
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/llpass/llpass/internal/sys/proc"
)

// An Outcome is what a program did when it ran.
type Outcome struct {
	Instructions int64
	// Functions holds the instructions of each function that ran, if Options.ByFunction is set.
	Functions map[string]int64
	Output    Output
	// Stderr is the start of the program's messages, which are not compared.
	Stderr []byte
	Status int
	// Failure says why the program did not run to its end, if it did not.
	Failure string
}

// Output stands for what a program printed.
type Output struct {
	Head []byte
	Sum  [sha256.Size]byte
}

// A capture keeps the start of what is written to it, and a digest of all.
type capture struct {
	head   []byte
	limit  int
	digest hash.Hash
}

func newCapture(limit int) *capture { return &capture{limit: limit, digest: sha256.New()} }

const outputLimit, stderrLimit = 256 << 10, 4 << 10

func (c *capture) Write(data []byte) (int, error) {
	c.head = append(c.head, data[:min(len(data), c.limit-len(c.head))]...)
	return c.digest.Write(data)
}

func (c *capture) output() Output { return Output{c.head, [sha256.Size]byte(c.digest.Sum(nil))} }

func outputOf(printed []byte) *Output {
	return &Output{printed[:min(len(printed), outputLimit)], sha256.Sum256(printed)}
}

// Count runs the builds, on all cores or on the hosts, and returns an outcome for
// each. Builds with the same digest run once, and share their outcome. A program
// that fails is no error: see [Check]. Progress may be nil.
func (m *Meter) Count(ctx context.Context, builds []*Build, progress func(done, total int)) ([]*Outcome, error) {
	var distinct []*Build
	index := map[string]int{}
	for _, b := range builds {
		if _, ok := index[b.Digest]; !ok {
			index[b.Digest] = len(distinct)
			distinct = append(distinct, b)
		}
	}
	var finished atomic.Int64
	done := func() {
		if progress != nil {
			progress(int(finished.Add(1)), len(distinct))
		}
	}
	jobs, counted := make([]*job, len(distinct)), make([]*Outcome, len(distinct))
	defer func() {
		for _, j := range jobs {
			j.discard()
		}
	}()
	err := proc.Each(ctx, 0, len(distinct), func(i int) (err error) {
		if jobs[i], err = m.newJob(ctx, distinct[i]); err != nil {
			return fmt.Errorf("%s: %w", distinct[i].Program.Name, err)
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
	outcomes := make([]*Outcome, len(builds))
	for i, b := range builds {
		outcomes[i] = counted[index[b.Digest]]
	}
	return outcomes, nil
}

// newJob does here whatever needs a compiler, so that every host runs the same code.
func (m *Meter) newJob(ctx context.Context, b *Build) (*job, error) {
	p := b.Program
	j := &job{
		Counter: m.options.Counter, Name: p.Name, Args: p.Args, Input: p.Input,
		MaxSteps: b.MaxSteps, Timeout: m.options.Timeout, ByFunction: m.options.ByFunction,
	}
	if version, ok := m.tools.Load(j.Counter); ok {
		j.CounterVersion = version.(string)
	}
	switch {
	case j.Counter == Interp:
		j.Module = b.Module
		return j, nil
	case b.Module == nil:
		j.dir, j.Run = b.dir, b.run
		return j, nil
	}
	var err error
	if j.dir, err = m.newDir(); err != nil {
		return nil, err
	}
	j.Run, j.ownsDir = executable, true
	if j.Counter != Native {
		return j, m.link(ctx, p, b.Module, j.dir)
	}
	var counting []byte
	if counting, j.Functions, err = instrument(p.Name, b.Module); err != nil {
		return nil, err
	}
	if err := writeFiles(j.dir, []file{{"runtime.c", 0o600, []byte(countingRuntime)}}); err != nil {
		return nil, err
	}
	return j, m.link(ctx, p, counting, j.dir, "-O0", "-DFUNCTIONS="+strconv.Itoa(len(j.Functions)), "-x", "c", filepath.Join(j.dir, "runtime.c"))
}

// RunTime runs the build natively, and returns how long that took. Calls for
// one build must not overlap.
func (m *Meter) RunTime(ctx context.Context, b *Build) (time.Duration, error) {
	if b.dir == "" {
		dir, err := m.newDir()
		if err != nil {
			return 0, err
		}
		if err := m.link(ctx, b.Program, b.Module, dir); err != nil {
			return 0, err
		}
		b.dir, b.run = dir, executable
	}
	j := &job{Run: b.run, Args: b.Program.Args, Input: b.Program.Input, Timeout: m.options.Timeout, dir: b.dir}
	began := time.Now()
	outcome := j.execute(ctx, nil, nil)
	return time.Since(began), Check(b.Program, outcome, nil)
}
