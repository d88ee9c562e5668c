package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/llpass/llpass"
	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
)

// A selection holds the flags that choose what to run.
type selection struct {
	passes *string // nil when not given, as -passes= is the empty pipeline
	name   string
}

func addSelection(fs *flag.FlagSet) *selection {
	s := &selection{}
	fs.Func("passes", "run this `list` of passes, spelled as for opt", func(list string) error {
		s.passes = &list
		return nil
	})
	fs.StringVar(&s.name, "pipeline", "", "run the pipeline of this `name` (default: the configuration's default)")
	return s
}

// pipeline returns what the flags chose, or else the default pipeline.
func (s *selection) pipeline(config *pipeline.Config) (pipeline.Pipeline, error) {
	if s.passes == nil {
		return config.Lookup(cmp.Or(s.name, config.Default))
	}
	if s.name != "" {
		return pipeline.Pipeline{}, usagef("give -passes or -pipeline, not both")
	}
	steps, err := pipeline.Parse(*s.passes)
	return pipeline.Pipeline{Steps: steps}, err
}

// hostFlags holds the flags that say where passes and pipelines come from and
// how plugins run.
type hostFlags struct {
	configFile string
	bundled    bool
	settings   host.Options
}

// addSourceFlags declares only the flags that say where passes and pipelines come from.
func addSourceFlags(fs *flag.FlagSet) *hostFlags {
	f := &hostFlags{}
	fs.StringVar(&f.configFile, "config", "", "read pipelines and plugins from this `file` (default: $LLPASS_CONFIG, else ./pipelines.toml)")
	fs.Func("load-pass-plugin", "also take passes from the plugin at this `path`; may be repeated", func(path string) error {
		if path == "" {
			return errors.New("want a path")
		}
		f.settings.Plugins = append(f.settings.Plugins, path)
		return nil
	})
	fs.BoolVar(&f.bundled, "bundled", true, "use the bundled passes; -bundled=false lets a plugin supply passes of the same names")
	fs.DurationVar(&f.settings.Timeout, "timeout", 0, "give up on a plugin that has not answered for this `duration`; negative for never (default: its own setting, else 1m)")
	return f
}

func addHostFlags(fs *flag.FlagSet) *hostFlags {
	f := addSourceFlags(fs)
	o := &f.settings
	fs.IntVar(&o.Jobs, "j", 0, "work on this `number` of functions at once (default: one for each core)")
	fs.BoolVar(&o.Isolate, "isolate", false, "give each pass a process of its own")
	fs.BoolVar(&o.Strict, "strict", false, "fail on a function that a plugin cannot read, rather than leave it alone")
	fs.Func("on-failure", "`stop` or skip: when a pass fails, skip keeps that function as it was and goes on (default stop)", func(choice string) error {
		if choice != "stop" && choice != "skip" {
			return errors.New("want stop or skip")
		}
		o.SkipFailures = choice == "skip"
		return nil
	})
	fs.StringVar(&o.ReproducerDir, "reproducer-dir", os.TempDir(), "save what replays a failure under this `folder`; empty for nowhere")
	return f
}

// configPath returns the user's configuration file, or "" when there is none.
func (f *hostFlags) configPath() string {
	if path := cmp.Or(f.configFile, os.Getenv("LLPASS_CONFIG")); path != "" {
		return path
	}
	const local = "pipelines.toml"
	if _, err := os.Lstat(local); err == nil {
		return local
	}
	return ""
}

// config returns the stock pipelines with the user's added.
func (f *hostFlags) config() (*pipeline.Config, error) {
	path := f.configPath()
	if path == "" {
		return llpass.Stock(), nil
	}
	user, err := pipeline.Load(path)
	if err != nil {
		return nil, err
	}
	config := llpass.Stock().With(user)
	if err := config.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return config, nil
}

// options returns the host's options as the flags set them.
func (f *hostFlags) options(config *pipeline.Config) (host.Options, error) {
	o := f.settings
	if o.Jobs < 0 {
		return o, usagef("-j must not be negative")
	}
	o.Config, o.PluginOutput = config, os.Stderr
	if f.bundled {
		self, err := os.Executable()
		if err != nil {
			return o, fmt.Errorf("cannot find the llpass binary, which serves the bundled passes: %w", err)
		}
		o.Bundled = []string{self, serveCommand.name}
	}
	return o, nil
}

func (f *hostFlags) newHost(config *pipeline.Config) (*host.Host, error) {
	o, err := f.options(config)
	if err != nil {
		return nil, err
	}
	return host.New(o), nil
}
