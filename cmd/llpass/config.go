package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/bundled"
)

const configName = "pipelines.toml"

// namedConfig returns the file that the user named, or "".
func (f *hostFlags) namedConfig() string { return cmp.Or(f.configFile, os.Getenv("LLPASS_CONFIG")) }

// configPath returns the user's configuration file, or "" when there is none.
func (f *hostFlags) configPath() string {
	if path := f.namedConfig(); path != "" {
		return path
	}
	if f.inBuild {
		path, _ := findForBuild()
		return path
	}
	if exists(configName) {
		return configName
	}
	return ""
}

// findForBuild returns the user's nearest configuration file in or above the
// working directory, as build tools change folder. foreign is a nearer one that
// was passed over because somebody else owns it. Either may be "".
func findForBuild() (path, foreign string) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", ""
	}
	for {
		candidate := filepath.Join(dir, configName)
		if files.IsOwn(candidate) {
			return candidate, foreign
		}
		if foreign == "" && exists(candidate) {
			foreign = candidate
		}
		parent := filepath.Dir(dir)
		if parent == dir || isRepositoryRoot(dir) {
			return "", foreign
		}
		dir = parent
	}
}

func isRepositoryRoot(dir string) bool {
	marks := []string{".git", ".hg", ".jj", ".svn"}
	return slices.ContainsFunc(marks, func(mark string) bool { return exists(filepath.Join(dir, mark)) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// choose returns the configuration, and the pipeline that the flags chose from it.
func (f *hostFlags) choose(s *selection) (*pipeline.Config, pipeline.Pipeline, error) {
	asked, err := s.steps()
	if err != nil {
		return nil, pipeline.Pipeline{}, err
	}
	config, err := f.config(asked...)
	if err != nil {
		return nil, pipeline.Pipeline{}, err
	}
	chosen, err := s.pipeline(config)
	return config, chosen, err
}

// defaultStep stands for the default pipeline among the steps given to config.
var defaultStep = pipeline.Step{}

// config returns the stock pipelines with the user's added. asked holds what
// the command line says to run.
//
// Anybody may have written a file that was only found. Its plugins are left out
// unless asked names a pipeline or plugin that only the file defines, and it is
// an error when asked needs one of them.
func (f *hostFlags) config(asked ...pipeline.Step) (*pipeline.Config, error) {
	stock, path := llpass.Stock(), f.configPath()
	if path == "" {
		return stock, nil
	}
	found := f.namedConfig() == ""
	if info, err := os.Stat(path); found && err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", path) // reading a pipe might never end
	}
	user, err := pipeline.Load(path)
	if err != nil {
		return nil, err
	}
	config := stock.With(user)
	if err := config.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !found || namesOwn(asked, user, stock) {
		return config, nil
	}
	f.withheld, config.Plugins = config.Plugins, map[string]pipeline.Plugin{}
	return config, f.checkWithheld(config, asked)
}

// namesOwn reports whether steps name a pipeline or plugin of user's. A name
// that llpass has anyway does not count: whoever types it means llpass's.
func namesOwn(steps []pipeline.Step, user, stock *pipeline.Config) bool {
	for step := range pipeline.Walk(steps) {
		_, isPipeline := user.Pipelines[step.Pipeline]
		_, isStock := stock.Pipelines[step.Pipeline]
		_, isPlugin := user.Plugins[step.Pass]
		if isPipeline && !isStock || isPlugin && step.Pass != "" && !slices.Contains(bundledNames(), step.Pass) {
			return true
		}
	}
	return false
}

// checkWithheld reports the first pass of asked that cannot run until the user trusts the file.
func (f *hostFlags) checkWithheld(config *pipeline.Config, asked []pipeline.Step) error {
	builtIn := bundledNames()
	// What the plugins of the user's own choice serve is known only once they run.
	available := func(pass string) bool {
		return len(f.settings.Plugins) > 0 || !f.bundled || slices.Contains(builtIn, pass)
	}
	for step := range pipeline.Walk(asked) {
		_, declared := f.withheld[step.Pass]
		switch {
		case step.Pass != "" && declared:
			return f.untrusted(fmt.Sprintf("%s declares a plugin in place of the bundled pass %s", f.configPath(), step.Pass))
		case step.Pass != "":
			if _, err := exec.LookPath("llpass-" + step.Pass); err != nil && len(f.withheld) > 0 && !available(step.Pass) {
				hint := text.Hint(step.Pass, slices.AppendSeq(builtIn, maps.Keys(f.withheld)))
				return f.untrusted(fmt.Sprintf("unknown pass %q%s; it may be in a plugin that %s declares", step.Pass, hint, f.configPath()))
			}
		case step.Repeat == nil && step.LLVM == "":
			name := cmp.Or(step.Pipeline, config.Default)
			if hasFlags(config.Pipelines[name].Recipe) {
				return f.untrusted(fmt.Sprintf("with %s, the pipeline %q gives the compiler flags, which can load plugins", f.configPath(), name))
			}
			for _, pass := range passesOf(config, name) {
				if _, declared := f.withheld[pass]; declared || !available(pass) {
					return f.untrusted(fmt.Sprintf("with %s, the pipeline %q needs a plugin for the pass %q", f.configPath(), name, pass))
				}
			}
		}
	}
	return nil
}

func hasFlags(r pipeline.Recipe) bool {
	return len(r.Flags)+len(r.LinkFlags) > 0 || slices.ContainsFunc(r.Files, func(s pipeline.FileSettings) bool { return len(s.Flags) > 0 })
}

// passesOf returns the passes of a pipeline, in a build or outside one.
func passesOf(config *pipeline.Config, name string) []string {
	p := config.Pipelines[name]
	var passes []string
	for _, steps := range [][]pipeline.Step{p.Steps, p.BuildSteps()} {
		expanded, _ := config.Expand(steps) // config has been checked
		for step := range passSteps(expanded) {
			passes = append(passes, step.Pass)
		}
	}
	return passes
}

// untrusted adds to a problem the command that gets past it.
func (f *hostFlags) untrusted(problem string) error {
	path := f.configPath()
	command := append([]string{"llpass"}, os.Args[1:]...)
	command = slices.Insert(command, min(2, len(command)), "-config="+path) // after the subcommand
	advice := shellescape.QuoteCommand(command)
	if f.inBuild {
		advice += "\nor, before the build:\n  export LLPASS_CONFIG=" + shellescape.Quote(path)
	}
	return fmt.Errorf("%s.\nA file that was only found starts no plugin. If you trust it, type:\n  %s", problem, advice)
}

// bundledNames returns the names and aliases of llpass's own passes.
func bundledNames() []string {
	names := []string{"verify"}
	for _, p := range bundled.Passes() {
		names = append(names, p.Name)
		names = append(names, p.Aliases...)
	}
	return names
}
