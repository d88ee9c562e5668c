package host

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/replay"
	"github.com/llpass/llpass/internal/sys/text"
)

// A Failure is a plugin that crashed, hung, reported an error, returned invalid
// IR or did not start.
type Failure struct {
	Plugin string
	// Pass is the guilty pass. For a failure that a replay did not repeat, it
	// lists the steps that were running.
	Pass string
	// Func is empty for a module pass, and when no function is known to be the cause.
	Func string
	// Reason says what the plugin did, such as "exited with status 3".
	Reason string
	// Stack is the stack at the failure, or else what the plugin last printed.
	Stack string
	// Reproducer is a folder that holds the module as the pass got it, input.ll,
	// and a pipelines.toml whose default pipeline fails on it. It is empty when
	// none was saved.
	Reproducer string

	replay string // the command that runs the reproducer, or why there is none
}

// Error describes the failure, on several lines when it has a stack or a reproducer.
func (f *Failure) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "plugin %s", f.Plugin)
	if f.Pass != "" {
		fmt.Fprintf(&b, ", pass %s", f.Pass)
	}
	if f.Func != "" {
		fmt.Fprintf(&b, ", function @%s", text.Printable(f.Func))
	}
	fmt.Fprintf(&b, ": %s", f.Reason)
	for line := range strings.Lines(f.Stack) {
		fmt.Fprintf(&b, "\n    %s", strings.TrimSuffix(line, "\n"))
	}
	if f.replay != "" {
		fmt.Fprintf(&b, "\n%s", f.replay)
	}
	return text.PrintableLines(b.String())
}

// fail reports a fault in nodes: as the error, or in the result when failures are skipped.
func (r *run) fail(nodes []*node, fault *fault) error {
	n := nodes[0]
	failure := &Failure{Plugin: "opt", Pass: n.name(), Reason: fault.reason, Stack: fault.stack}
	if n.provider != nil {
		failure.Plugin = n.provider.name
	}
	var steps []pipeline.Step
	for _, n := range nodes {
		steps = append(steps, n.step)
	}
	if len(nodes) > 1 {
		failure.Pass = pipeline.Format(steps)
	}
	if f := fault.function; f != nil && !f.whole {
		if failure.Func = f.name; len(steps) == 1 && utf8.ValidString(f.name) {
			steps[0].Functions = "^" + regexp.QuoteMeta(f.name) + "$"
		}
	}
	// One for each step is enough, and a copy of the module for each function could fill the disk.
	if r.host.options.ReproducerDir != "" && !r.saved[n] {
		r.saved[n] = true
		if err := r.saveReproducer(failure, n.provider, steps); err != nil {
			failure.replay = "No reproducer was saved: " + err.Error()
		}
	}
	if !r.host.options.SkipFailures {
		return failure
	}
	r.result.Skipped = append(r.result.Skipped, failure)
	return nil
}

func (r *run) saveReproducer(failure *Failure, from *provider, steps []pipeline.Step) error {
	module, err := r.module.text()
	if err != nil {
		return err
	}
	again := Options{Bundled: r.host.options.Bundled, VerifyEach: r.host.options.VerifyEach}
	plugins := map[string]pipeline.Plugin{}
	if from != nil && from != r.host.bundled {
		plugin := from.Plugin
		plugin.Timeout = cmp.Or(max(r.host.options.Timeout, 0), plugin.Timeout)
		plugins[from.name] = plugin
	} else {
		again.Timeout = max(r.host.options.Timeout, 0)
	}
	description, _, _ := strings.Cut(failure.Error(), "\n")
	dir, err := replay.Save(r.host.options.ReproducerDir, module, replay.Config(plugins, description, steps))
	if err != nil {
		return err
	}
	files := []string{"-disable-output", "-config", filepath.Join(dir, replay.ConfigFile), filepath.Join(dir, replay.InputFile)}
	failure.Reproducer = dir
	failure.replay = "To replay it: " + shellescape.QuoteCommand(slices.Concat([]string{"llpass", "opt"}, again.Flags(), files))
	return nil
}
