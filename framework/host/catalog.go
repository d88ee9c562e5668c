package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/sys/text"
)

// PassInfo describes a pass.
type PassInfo struct {
	Name    string
	Doc     string
	Aliases []string
	Options []OptionInfo
	// Module says that the pass works on the whole module, not on each function.
	Module bool
	// Plugin names the plugin that serves the pass: "bundled" for llpass's own.
	Plugin string
	// Command is the command line that starts that plugin.
	Command []string
}

// OptionInfo describes an option of a pass.
type OptionInfo struct {
	Name, Doc string
	// Kind is "bool", "int" or "string".
	Kind    string
	Default string
	// Tunable says that every value keeps the program's behaviour.
	Tunable bool
}

// bundledName is the name of the plugin that serves llpass's own passes.
const bundledName = "bundled"

// pathPrefix starts the name of a plugin on PATH.
const pathPrefix = "llpass-"

// A provider is a plugin, running or not.
type provider struct {
	name string
	pipeline.Plugin
	declared bool

	mu          sync.Mutex
	description *wire.Description
	err         error
	warned      sync.Once // that it failed, and another plugin served a pass
}

func (p *provider) command() []string { return append([]string{p.Command}, p.Args...) }

func (h *Host) addProviders() {
	if command := h.options.Bundled; len(command) > 0 {
		h.bundled = &provider{name: bundledName, Plugin: pipeline.Plugin{Command: command[0], Args: command[1:]}}
	}
	for _, path := range h.options.Plugins {
		h.loaded = append(h.loaded, providerAt(path))
	}
	plugins := h.options.Config.Plugins
	for _, name := range slices.Sorted(maps.Keys(plugins)) {
		h.declared = append(h.declared, &provider{name: name, Plugin: plugins[name], declared: true})
	}
}

// providerAt takes a bare name for a file in the working directory, if there is one.
func providerAt(path string) *provider {
	if _, err := os.Stat(path); err == nil {
		if abs, err := filepath.Abs(path); err == nil {
			path = abs
		}
	}
	return &provider{name: strings.TrimSuffix(filepath.Base(path), ".exe"), Plugin: pipeline.Plugin{Command: path}}
}

// describe starts the plugin the first time that it is asked.
func (h *Host) describe(ctx context.Context, from *provider) (*wire.Description, error) {
	from.mu.Lock()
	defer from.mu.Unlock()
	if from.description != nil || from.err != nil {
		return from.description, from.err
	}
	key := processKey{provider: from}
	p, err := h.acquire(ctx, key)
	if err != nil {
		if _, ok := errors.AsType[*Failure](err); ok {
			from.err = err
		}
		return nil, err
	}
	from.description = p.Description
	h.release(key, p)
	return from.description, nil
}

type foundPass struct {
	from *provider
	pass *wire.Pass
}

// find looks for a pass in the declared plugin of that name, the loaded and the
// other declared plugins, on PATH, and last among the bundled passes, so that a
// newly bundled pass never takes the place of a user's own.
func (h *Host) find(ctx context.Context, name string) (*provider, *wire.Pass, error) {
	if known, ok := h.found.Load(name); ok {
		return known.(foundPass).from, known.(foundPass).pass, nil
	}
	var namesake *provider
	if i := slices.IndexFunc(h.declared, func(p *provider) bool { return p.name == name }); i >= 0 {
		namesake = h.declared[i]
	}
	order := slices.Concat([]*provider{namesake}, h.loaded, h.declared, []*provider{h.providerOnPath(name), h.bundled})

	var asked []*provider
	var broken []*provider // they might have had the pass
	for _, from := range order {
		if from == nil {
			continue
		}
		description, err := h.describe(ctx, from)
		failure, failed := errors.AsType[*Failure](err)
		switch {
		case failed && from != namesake && from.declared: // it may serve other pipelines only
			broken = append(broken, from)
			continue
		case failed:
			named := *failure
			named.Pass = name
			return nil, nil, &named
		case err != nil:
			return nil, nil, err
		}
		for _, p := range description.Passes {
			if p.Name == name || slices.Contains(p.Aliases, name) {
				h.warnOfBroken(broken, name, from)
				h.found.Store(name, foundPass{from, p})
				return from, p, nil
			}
		}
		asked = append(asked, from)
	}
	return nil, nil, h.unknownPass(name, asked, broken)
}

// warnOfBroken says that a pass may not be the one that the user meant. It is no error,
// as a pipeline of bundled passes must run beside a plugin that is yet to be built.
func (h *Host) warnOfBroken(broken []*provider, pass string, instead *provider) {
	if h.options.PluginOutput == nil {
		return
	}
	for _, p := range broken {
		p.warned.Do(func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			fmt.Fprintf(h.options.PluginOutput, "llpass: warning: passes such as %q come from plugin %s, but may be in a plugin that failed: %v\n",
				pass, text.Printable(instead.name), p.err)
		})
	}
}

func (h *Host) unknownPass(name string, asked, broken []*provider) error {
	known := []string{verifyPass}
	for _, from := range asked {
		for _, p := range from.description.Passes {
			known = append(known, p.Name)
			known = append(known, p.Aliases...)
		}
	}
	hint := text.Hint(name, append(known, namesOnPath()...))
	if _, ok := h.options.Config.Pipelines[name]; ok {
		hint = fmt.Sprintf(" (it is a pipeline: write pipeline<%s>)", name)
	} else if slices.Contains(namesOnPath(), name) {
		hint = fmt.Sprintf(" (%s%s is on PATH, but serves no pass of that name)", pathPrefix, name)
	} else if hint == "" {
		hint = fmt.Sprintf(" (for a pass of LLVM's own, write llvm(%s))", name)
	}
	if len(broken) > 0 {
		return fmt.Errorf("unknown pass %q%s; it may be in a plugin that failed: %w", name, hint, broken[len(broken)-1].err)
	}
	return fmt.Errorf("unknown pass %q%s", name, hint)
}

func (h *Host) providerOnPath(name string) *provider {
	if strings.ContainsAny(name, `/\`) {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if _, sought := h.onPath[name]; !sought {
		h.onPath[name] = nil
		if path, err := exec.LookPath(pathPrefix + name); err == nil {
			h.onPath[name] = providerAt(path)
		}
	}
	return h.onPath[name]
}

// namesOnPath returns NAME for each llpass-NAME on PATH.
func namesOnPath() []string {
	var names []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if name, ok := strings.CutPrefix(file.Name(), pathPrefix); ok && !file.IsDir() {
				names = append(names, strings.TrimSuffix(name, ".exe"))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Lookup describes the pass that a step with this name or alias would run.
func (h *Host) Lookup(ctx context.Context, name string) (PassInfo, error) {
	if name == verifyPass {
		return verifyInfo, nil
	}
	from, p, err := h.find(ctx, name)
	if err != nil {
		return PassInfo{}, err
	}
	return passInfo(from, p), nil
}

// Passes describes every pass of the bundled, loaded and declared plugins and
// of those on PATH, which it starts. When some fail, it returns their errors
// together with the passes of the others. A bundled pass is left out when a
// plugin has one of its name.
func (h *Host) Passes(ctx context.Context) ([]PassInfo, error) {
	providers := slices.Concat([]*provider{h.bundled}, h.loaded, h.declared)
	for _, name := range namesOnPath() {
		providers = append(providers, h.providerOnPath(name))
	}
	passes, err := h.passesOf(ctx, providers)
	var visible []PassInfo
	for i, p := range passes {
		hidden := p.Plugin == bundledName && slices.ContainsFunc(passes[i+1:], func(later PassInfo) bool { return later.Name == p.Name })
		if !hidden {
			visible = append(visible, p)
		}
	}
	return append([]PassInfo{verifyInfo}, visible...), err
}

// Loaded is like Passes for Options.Plugins alone.
func (h *Host) Loaded(ctx context.Context) ([]PassInfo, error) { return h.passesOf(ctx, h.loaded) }

func (h *Host) passesOf(ctx context.Context, providers []*provider) ([]PassInfo, error) {
	var passes []PassInfo
	var errs []error
	for _, from := range providers {
		if from == nil {
			continue
		}
		description, err := h.describe(ctx, from)
		errs = append(errs, err)
		for _, p := range description.GetPasses() {
			passes = append(passes, passInfo(from, p))
		}
	}
	return passes, errors.Join(errs...)
}

// verifyPass needs no plugin, as the input and every result are verified anyway.
const verifyPass = "verify"

var verifyInfo = PassInfo{Name: verifyPass, Doc: "check that the IR is valid, which every pipeline does anyway", Plugin: bundledName}

func passInfo(from *provider, p *wire.Pass) PassInfo {
	info := PassInfo{Name: p.Name, Doc: p.Doc, Aliases: slices.Clone(p.Aliases), Module: p.Module, Plugin: from.name, Command: from.command()}
	for _, o := range p.Options {
		kind := "string"
		switch o.Kind {
		case wire.OptionKind_OPTION_KIND_BOOL:
			kind = "bool"
		case wire.OptionKind_OPTION_KIND_INT:
			kind = "int"
		}
		info.Options = append(info.Options, OptionInfo{Name: o.Name, Doc: o.Doc, Kind: kind, Default: o.DefaultValue, Tunable: o.Tunable})
	}
	return info
}
