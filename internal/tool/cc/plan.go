package cc

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"slices"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/tool/inspect"
)

// The stages, in the order in which they run.
const (
	before = iota
	middle
	after
)

// stageNames are told apart by their first letters, which the hook sends.
var stageNames = [...]string{before: "before", middle: "middle", after: "after"}

// A plan is all that the process which serves the stages needs. Only the llpass
// binary that saved one reads it, so its format is free to change.
type plan struct {
	Llpass  string
	Stages  [len(stageNames)][]pipeline.Step // expanded
	Plugins map[string]pipeline.Plugin
	Host    host.Options // without its Config and PluginOutput
	Stamps  []string     // of the programs that run the steps
	Dir     string       // where plugins start, if not in the compiler's folder
	// ReproduceInTemp stands for the default ReproducerDir, so that another TMPDIR does not cause a rebuild.
	ReproduceInTemp bool

	Named, Stock  bool
	AlwaysReplace bool
	Inspect       []byte // inspect.Settings as JSON, since gob takes no regular expressions
	RemarksFile   string

	// These depend on the compiler and its flags.
	Hook         string // the built hook
	FlagsAreKept bool   // the module records the command line
	CargoBuild   string // changes when cargo gives all modules new names
	KeepIn       string // a folder that gets each module, when the hook is tried out
}

const planSuffix = ".plan"

func (l *Launcher) newPlan() (*plan, error) {
	p := &plan{Llpass: l.Llpass, Plugins: l.Host.Config.Plugins, Host: l.Host, Named: l.Named, Stock: l.Stock, AlwaysReplace: l.AlwaysReplace}
	p.Stages[before], p.Stages[middle], p.Stages[after] = l.Pipeline.Stages()
	for i, steps := range p.Stages {
		expanded, err := l.Host.Config.Expand(steps)
		if err != nil {
			return nil, err
		}
		p.Stages[i] = expanded
	}

	p.Host.Config, p.Host.PluginOutput = nil, nil
	p.Host.Plugins = slices.Clone(p.Host.Plugins)
	for i, path := range p.Host.Plugins {
		if files.IsRegular(path) {
			p.Host.Plugins[i] = files.Absolute(path)
		}
	}
	if dir := p.Host.ReproducerDir; dir == os.TempDir() {
		p.Host.ReproducerDir, p.ReproduceInTemp = "", true
	} else if dir != "" {
		p.Host.ReproducerDir = files.Absolute(dir)
	}
	for _, program := range p.programs() {
		p.Stamps = append(p.Stamps, stamp(program))
	}

	if l.Inspect == nil {
		return p, nil
	}
	settings := *l.Inspect
	if settings.RemarksFile != "" {
		p.RemarksFile, settings.RemarksFile = files.Absolute(settings.RemarksFile), ""
	}
	var err error
	p.Inspect, err = json.Marshal(settings)
	return p, err
}

func (p *plan) steps() []pipeline.Step { return slices.Concat(p.Stages[:]...) }

func (p *plan) walk() iter.Seq[*pipeline.Step] { return pipeline.Walk(p.steps()) }

// programs returns the files whose change calls for a rebuild. Unlike
// [host.Host.Programs] it starts no plugin, so it lists all that might serve a step.
func (p *plan) programs() []string {
	commands := slices.Clone(p.Host.Plugins)
	for step := range p.walk() {
		if step.Pass != "" {
			commands = append(commands, "llpass-"+step.Pass)
		}
	}
	paths := []string{p.Llpass}
	for _, plugin := range p.Plugins {
		commands = append(commands, plugin.Command)
		for _, arg := range plugin.Args {
			if files.IsRegular(arg) { // as a script is
				paths = append(paths, files.Absolute(arg))
			}
		}
	}
	slices.Sort(commands)
	for _, command := range slices.Compact(commands) {
		if path, err := exec.LookPath(command); err == nil {
			paths = append(paths, files.Absolute(path))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// followInstrumentation moves the steps of before to the start of middle. Coverage
// and profiles refer to the code as the front end left it, and are placed between the two.
func (p *plan) followInstrumentation() {
	p.Stages[middle] = slices.Concat(p.Stages[before], p.Stages[middle])
	p.Stages[before] = nil
}

// fitTo completes the plan for a compiler.
func (p *plan) fitTo(ctx context.Context, cache cache, c *compiler) error {
	hook, err := c.hook(ctx, cache, p.Llpass)
	if err != nil {
		return err
	}
	p.Hook = hook
	for step := range p.walk() {
		if step.LLVM != "" {
			p.Host.Opt, err = llvmtool.Find("opt", c.major, c.installedIn...)
			if err != nil {
				return fmt.Errorf("the step %v needs opt in the version of %v, but %w", step, c, err)
			}
			break
		}
	}
	return nil
}

func (p *plan) newHost(pluginOutput io.Writer) *host.Host {
	options := p.Host
	options.Config = &pipeline.Config{Plugins: p.Plugins}
	options.PluginOutput = pluginOutput
	if p.ReproduceInTemp {
		options.ReproducerDir = os.TempDir()
	}
	return host.New(options)
}

func (p *plan) inspectSettings() (*inspect.Settings, error) {
	settings := &inspect.Settings{BisectLimit: inspect.NoBisect}
	if p.Inspect == nil {
		return settings, nil
	}
	return settings, json.Unmarshal(p.Inspect, settings)
}

// check reports unknown passes and options. It starts the plugins.
func (p *plan) check(ctx context.Context) error {
	h := p.newHost(nil)
	defer h.Close()
	if err := h.Check(ctx, p.steps()); err != nil {
		return err
	}
	if _, err := h.Loaded(ctx); err != nil {
		return err
	}
	settings, err := p.inspectSettings()
	if err == nil {
		_, err = inspect.Attach(ctx, h, &host.Request{}, settings, io.Discard)
	}
	return err
}

// stem is the path of the plan's files in the cache, without their suffixes.
func (p *plan) stem(cache cache) string { return cache.path("llpass-" + digest(*p)) }

// checkOnce checks a plan and saves it, which tells later runs that it has passed.
func (p *plan) checkOnce(ctx context.Context, cache cache) error {
	if reuse(p.stem(cache) + planSuffix) {
		return nil
	}
	if err := p.check(ctx); err != nil {
		return err
	}
	cache.prune()
	return p.save(p.stem(cache))
}

func (p *plan) save(stem string) error {
	if reuse(stem + planSuffix) {
		return nil
	}
	return files.Write(stem+planSuffix, func(w io.Writer) error { return gob.NewEncoder(w).Encode(p) })
}

func loadPlan(stem string) (*plan, error) {
	path := stem + planSuffix
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, files.ReadError(path, err)
	}
	p := &plan{}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(p); err != nil {
		return nil, fmt.Errorf("%s is damaged (%w); remove it", path, err)
	}
	return p, nil
}
