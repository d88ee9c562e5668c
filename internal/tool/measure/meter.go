// Package measure builds programs and measures them: their size, what they print,
// and how many instructions they execute.
//
//	programs, err := suite.Load(paths, nil) // or suite.LoadFS(bench.Programs())
//	m, err := measure.New(ctx, programs, options)
//	defer m.Close()
//	b, err := m.Build(ctx, programs[0], variant) // b.Size, b.Time, b.Digest
//	outcomes, err := m.Count(ctx, []measure.Run{{Build: base}, {Build: b}}, nil)
//	err = measure.Check(&programs[0].Workload, outcomes[1], outcomes[0])
package measure

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/suite"
)

// The counters. The first two count IR instructions, and agree. The others count
// machine instructions: Machine is Perf where that works, and else Valgrind.
const (
	Interp   = "interp"
	Native   = "native"
	Machine  = "machine"
	Perf     = "perf"
	Valgrind = "valgrind"
)

// Options configure a Meter.
type Options struct {
	// Host says where passes and pipelines come from. Its Config must be set. Its
	// Jobs also limits how many programs are built or counted at once.
	Host host.Options
	// Llpass is the llpass binary, for builds and workers. The default is the one on PATH.
	Llpass string
	// Counter is by default Interp, or Machine if a program has a build command.
	Counter string
	// Hosts is GNU parallel's list of ssh logins that count, or "" to count here.
	Hosts string
	// Timeout limits each run of a program. The default is ten minutes.
	Timeout time.Duration
	// ByFunction asks for Outcome.Functions, which Perf cannot give. With
	// Mangled, they are named as their symbols are.
	ByFunction, Mangled bool
}

// A Meter builds and runs programs. It is safe for concurrent use.
type Meter struct {
	options        Options
	counterVersion string
	notes          []string
	host           *host.Host

	dir       string
	dirs      atomic.Int64
	removeDir func()

	versions  memo[string, string]         // by a tool's path
	modules   memo[*suite.Program, []byte] // as front ends emit them
	unpacked  memo[*suite.Program, string] // the folders that hold their archives
	launchers memo[string, *launcher]      // by the variant, as text
	forking   sync.Map                     // the programs that have been seen to fork or exec
}

// A memo computes the value of each key once.
type memo[K comparable, V any] struct{ once sync.Map }

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	once, _ := m.once.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (V, error))()
}

// New returns a Meter whose counter suits programs, and fetches their archives.
func New(ctx context.Context, programs []*suite.Program, options Options) (*Meter, error) {
	options.Llpass = cmp.Or(options.Llpass, "llpass")
	options.Timeout = cmp.Or(options.Timeout, 10*time.Minute)
	m := &Meter{options: options}
	var err error
	if m.dir, m.removeDir, err = proc.Scratch(); err != nil {
		return nil, err
	}
	if err := m.prepare(ctx, programs); err != nil {
		m.removeDir()
		return nil, err
	}
	m.host = host.New(options.Host)
	return m, nil
}

func (m *Meter) prepare(ctx context.Context, programs []*suite.Program) (err error) {
	if err := m.chooseCounter(ctx, programs); err != nil {
		return err
	}
	if m.options.Hosts != "" {
		if err := checkHosts(m.options.Hosts); err != nil {
			return err
		}
	}
	if err := os.Mkdir(m.tempDir(), 0o700); err != nil {
		return err
	}
	m.notes, err = suite.Fetch(ctx, programs)
	return err
}

func (m *Meter) chooseCounter(ctx context.Context, programs []*suite.Program) (err error) {
	counter := &m.options.Counter
	if known := []string{Interp, Native, Machine, Perf, Valgrind}; *counter != "" && !slices.Contains(known, *counter) {
		return fmt.Errorf("unknown counter %q%s: use one of %s", *counter, text.Hint(*counter, known), strings.Join(known, ", "))
	}
	if i := slices.IndexFunc(programs, func(p *suite.Program) bool { return p.Build != "" }); i >= 0 {
		*counter = cmp.Or(*counter, Machine)
		if !m.CountsMachine() {
			return fmt.Errorf("%q has a build command, so there is no one module for the %s counter: use -counter=machine", programs[i].Name, *counter)
		}
	}
	*counter = cmp.Or(*counter, Interp)
	switch {
	case *counter == Perf && m.options.ByFunction:
		return fmt.Errorf("perf does not count by function: use -counter=%s", Valgrind)
	case *counter == Perf && !perfWorks(ctx):
		return fmt.Errorf("perf is missing, or cannot count instructions on this machine: use -counter=%s", Valgrind)
	case *counter == Machine && !m.options.ByFunction && perfWorks(ctx):
		*counter = Perf
	case *counter == Machine:
		*counter = Valgrind
	}
	if !m.CountsMachine() {
		return nil
	}
	m.counterVersion, err = toolVersion(ctx, *counter)
	switch {
	case err != nil && m.options.ByFunction:
		return fmt.Errorf("counting machine instructions by function needs valgrind: %w", err)
	case err != nil:
		return fmt.Errorf("counting machine instructions needs perf or valgrind: %w", err)
	}
	return nil
}

// Close ends the plugins and removes every build.
func (m *Meter) Close() {
	m.host.Close()
	m.removeDir()
}

// Host returns the host that runs the passes.
func (m *Meter) Host() *host.Host { return m.host }

// Counter returns the counter in use, which is never Machine.
func (m *Meter) Counter() string { return m.options.Counter }

// CountsMachine reports whether the counter counts machine instructions.
func (m *Meter) CountsMachine() bool {
	return m.options.Counter != Interp && m.options.Counter != Native
}

// Estimates reports whether misses and cycles come from a simulation.
func (m *Meter) Estimates() bool { return m.options.Counter == Valgrind }

// Jobs returns how many programs to build at once, as [proc.Each] takes it.
func (m *Meter) Jobs() int { return m.options.Host.Jobs }

// Notes returns what a reader of the results should know about the programs' sources.
func (m *Meter) Notes() []string { return m.notes }

// Settings returns the counter, its version and the platform.
func (m *Meter) Settings() map[string]string {
	settings := map[string]string{"counter": m.options.Counter, "goos": runtime.GOOS, "goarch": runtime.GOARCH}
	if m.counterVersion != "" {
		settings[m.options.Counter] = m.counterVersion
	}
	return settings
}

// newDir makes a folder that lasts until Close.
func (m *Meter) newDir() (string, error) {
	dir := filepath.Join(m.dir, fmt.Sprintf("%08d", m.dirs.Add(1)))
	return dir, os.Mkdir(dir, 0o700)
}

// tempDir is the tools' TMPDIR, so that what they leave when they are killed goes with the Meter.
func (m *Meter) tempDir() string { return filepath.Join(m.dir, "tmp") }
