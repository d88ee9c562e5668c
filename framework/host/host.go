// Package host runs pipelines on LLVM IR text. It starts the plugins that
// serve the passes, sends them the module's functions, and puts the results
// together. It is what "llpass opt" is made of, and it links no pass.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/client"
)

// Options configure a Host. The zero value finds plugins on PATH only.
type Options struct {
	// Config holds the pipelines that steps may name, and the declared plugins.
	Config *pipeline.Config
	// Bundled is the command line that serves llpass's own passes, which is
	// {"llpass", "serve"}, or nil to do without them. Its results are not
	// parsed again, as the plugin verifies them with the host's own code.
	Bundled []string
	// Plugins are the paths of further plugins.
	Plugins []string
	// Opt is the path of LLVM's opt, for steps that run LLVM's passes. By
	// default it is the one whose version fits the module.
	Opt string

	// Jobs is how many functions are worked on at once; 0 means one for each core.
	Jobs int
	// Isolate gives each pass a process of its own. The output is the same.
	Isolate bool
	// VerifyEach parses and verifies the result of every step afresh.
	VerifyEach bool
	// Timeout is how long one step may take on one function. It overrides
	// Config. If both are 0 it is one minute; if negative there is no limit.
	Timeout time.Duration
	// Strict makes it an error when a function has syntax that a plugin does
	// not know, rather than keeping it with a warning.
	Strict bool
	// SkipFailures keeps a function as it was before a pass that fails on it,
	// and goes on. The failures are in Result.Skipped.
	SkipFailures bool
	// ReproducerDir is the folder in which each failure gets a folder that
	// replays it. When it is empty none is saved.
	ReproducerDir string

	// PluginOutput receives what plugins print; nil discards it.
	PluginOutput io.Writer
	// Started, if set, is called with each new plugin process before it gets
	// any work: the moment to attach a debugger.
	Started func(plugin string, pid int)
}

const (
	defaultTimeout = time.Minute
	startTimeout   = 20 * time.Second
	never          = 100 * 365 * 24 * time.Hour
)

// A Host runs pipelines. It keeps plugin processes for later runs until it is
// closed. It is safe for concurrent use; concurrent runs share no process.
type Host struct {
	options Options
	bundled *provider
	loaded  []*provider
	// declared holds Config's plugins, sorted by name.
	declared []*provider
	found    sync.Map // a name to its foundPass
	filters  sync.Map // a function filter to its *regexp.Regexp

	closing  context.Context
	close    context.CancelFunc
	starting sync.WaitGroup

	mu     sync.Mutex
	onPath map[string]*provider
	idle   map[processKey][]*process
	live   map[*process]bool
}

// A processKey says which processes can stand in for one another.
type processKey struct {
	provider *provider
	pass     string // empty unless passes are isolated
}

type process struct {
	*client.Process
	provider *provider
}

var errClosed = errors.New("the host is closed")

// New returns a Host. It starts a plugin only when a step needs it.
func New(options Options) *Host {
	options.Config = cmp.Or(options.Config, &pipeline.Config{})
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	h := &Host{options: options, onPath: map[string]*provider{}, idle: map[processKey][]*process{}, live: map[*process]bool{}}
	h.closing, h.close = context.WithCancel(context.Background())
	h.addProviders()
	return h
}

// Close ends every plugin process. Results stay valid.
func (h *Host) Close() {
	h.mu.Lock()
	h.close()
	h.mu.Unlock()
	h.starting.Wait()

	h.mu.Lock()
	live := h.live
	h.live, h.idle = nil, nil
	h.mu.Unlock()
	for p := range live {
		p.Stop()
		h.showOutput(p)
	}
}

// acquire returns a process for the caller's sole use, until release or discard.
func (h *Host) acquire(ctx context.Context, key processKey) (*process, error) {
	h.mu.Lock()
	if h.closing.Err() != nil {
		h.mu.Unlock()
		return nil, errClosed
	}
	// The process that described the plugin has run no pass yet.
	for _, k := range []processKey{key, {provider: key.provider}} {
		if idle := h.idle[k]; len(idle) > 0 {
			p := idle[len(idle)-1]
			h.idle[k] = idle[:len(idle)-1]
			h.mu.Unlock()
			if p.Exited() {
				h.discard(p)
				return h.acquire(ctx, key)
			}
			return p, nil
		}
	}
	h.starting.Add(1)
	h.mu.Unlock()
	p, err := h.start(ctx, key.provider)
	h.starting.Done()
	if err == nil && h.options.Started != nil {
		h.options.Started(key.provider.name, p.PID())
	}
	return p, err
}

func (h *Host) start(ctx context.Context, from *provider) (*process, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(h.closing, cancel)()
	spec := client.Spec{Command: from.command(), SHA256: from.SHA256, Timeout: h.timeout(from, startTimeout)}
	if from == h.bundled {
		spec.Childless = true
		spec.Timeout = max(spec.Timeout, startTimeout) // a short limit is meant for passes
	}
	started, err := client.Start(ctx, spec)
	if e, ok := errors.AsType[*client.StartError](err); ok {
		return nil, &Failure{Plugin: from.name, Reason: e.Reason, Stack: excerpt(e.Output)}
	}
	if err != nil {
		return nil, err
	}
	p := &process{started, from}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.live[p] = true
	return p, nil
}

func (h *Host) timeout(from *provider, otherwise time.Duration) time.Duration {
	if h.options.Timeout < 0 {
		return never
	}
	return cmp.Or(h.options.Timeout, from.Timeout, otherwise)
}

func (h *Host) release(key processKey, p *process) {
	h.showOutput(p)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.idle != nil {
		h.idle[key] = append(h.idle[key], p)
	}
}

func (h *Host) discard(p *process) {
	p.Stop()
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.live, p)
}

func (h *Host) showOutput(p *process) {
	if text := p.TakeOutput(); text != "" && h.options.PluginOutput != nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		fmt.Fprintf(h.options.PluginOutput, "plugin %s printed:\n%s\n", p.provider.name, strings.TrimSuffix(text, "\n"))
	}
}
