// Package measure takes programs through pipelines, and measures the results:
// their size, what they print and how many instructions they execute.
//
//	programs, err := suite.Load(paths, nil) // or suite.LoadFS(bench.Programs())
//	m, err := measure.New(ctx, programs, options)
//	defer m.Close()
//	b, err := m.Build(ctx, programs[0], pipeline) // b.Size, b.Time, b.Digest
//	outcomes, err := m.Count(ctx, []*measure.Build{base, b}, nil)
//	err = measure.Check(programs[0], outcomes[1], outcomes[0])
package measure

import (
	"cmp"
	"context"
	"fmt"
	"maps"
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
	// Host says where passes and pipelines come from. Its Config must be set.
	Host host.Options
	// Llpass is the llpass binary, for builds and workers. The default is the one on PATH.
	Llpass string
	// Counter is by default Interp, or Machine if a program has a build command.
	Counter string
	// Hosts is GNU parallel's list of ssh logins that count, or "" to count here.
	Hosts string
	// Timeout limits each run of a program. The default is ten minutes.
	Timeout time.Duration
	// ByFunction asks for Outcome.Functions, which Perf cannot give.
	ByFunction bool
}

// A Meter builds and runs programs. It is safe for concurrent use.
type Meter struct {
	options   Options
	host      *host.Host
	dir       string
	dirs      atomic.Int64
	removeDir func()

	tools     sync.Map // name to version, of those that have been used
	modules   sync.Map // program to func() ([]byte, error)
	launchers sync.Map // stages of a pipeline to func() (*launcher, error)
}

// New returns a Meter whose counter suits programs.
func New(ctx context.Context, programs []*suite.Program, options Options) (*Meter, error) {
	options.Llpass = cmp.Or(options.Llpass, "llpass")
	options.Timeout = cmp.Or(options.Timeout, 10*time.Minute)
	m := &Meter{options: options}
	if err := m.chooseCounter(ctx, programs); err != nil {
		return nil, err
	}
	if options.Hosts != "" {
		if err := checkHosts(options.Hosts); err != nil {
			return nil, err
		}
	}
	var err error
	if m.dir, m.removeDir, err = proc.Scratch(); err != nil {
		return nil, err
	}
	m.host = host.New(options.Host)
	return m, nil
}

func (m *Meter) chooseCounter(ctx context.Context, programs []*suite.Program) error {
	counter := &m.options.Counter
	if known := []string{Interp, Native, Machine, Perf, Valgrind}; *counter != "" && !slices.Contains(known, *counter) {
		return fmt.Errorf("unknown counter %q%s: use one of %s", *counter, text.Hint(*counter, known), strings.Join(known, ", "))
	}
	if i := slices.IndexFunc(programs, func(p *suite.Program) bool { return p.Build != "" }); i >= 0 {
		if *counter = cmp.Or(*counter, Machine); !m.countsMachine() {
			return fmt.Errorf("%s has a build command, so there is no one module for the %s counter: use -counter=machine", programs[i].Name, *counter)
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
	if !m.countsMachine() {
		return nil
	}
	version, err := toolVersion(ctx, *counter)
	if err != nil {
		return fmt.Errorf("counting machine instructions needs perf or valgrind: %w", err)
	}
	m.tools.Store(*counter, version)
	return nil
}

func (m *Meter) countsMachine() bool {
	return m.options.Counter != Interp && m.options.Counter != Native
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

// Settings returns the counter, the platform and the versions of the tools used so far.
func (m *Meter) Settings() map[string]string {
	settings := map[string]string{"counter": m.options.Counter, "goos": runtime.GOOS, "goarch": runtime.GOARCH}
	for name, version := range maps.Collect(m.tools.Range) {
		settings[name.(string)] = version.(string)
	}
	return settings
}

// newDir makes a folder that lasts until Close.
func (m *Meter) newDir() (string, error) {
	dir := filepath.Join(m.dir, fmt.Sprintf("%08d", m.dirs.Add(1)))
	return dir, os.Mkdir(dir, 0o700)
}
