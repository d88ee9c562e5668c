package main

import (
	"cmp"
	"errors"
	"flag"
	"os"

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

// steps returns what the flags ask for, as it was typed.
func (s *selection) steps() ([]pipeline.Step, error) {
	switch {
	case s.passes != nil && s.name != "":
		return nil, usagef("give -passes or -pipeline, not both")
	case s.passes != nil:
		return pipeline.Parse(*s.passes)
	case s.name != "":
		return []pipeline.Step{{Pipeline: s.name}}, nil
	}
	return []pipeline.Step{defaultStep}, nil
}

// pipeline returns what the flags chose, or else the default pipeline.
func (s *selection) pipeline(config *pipeline.Config) (pipeline.Pipeline, error) {
	if s.passes == nil {
		return config.Lookup(cmp.Or(s.name, config.Default))
	}
	steps, err := s.steps()
	return pipeline.Pipeline{Steps: steps}, err
}

// askedToCompare is like selection.steps, for several pipelines and lists of passes.
func askedToCompare(pipelines, lists []string) ([]pipeline.Step, error) {
	if len(pipelines)+len(lists) == 0 {
		return []pipeline.Step{{Pipeline: "none"}, defaultStep}, nil
	}
	var asked []pipeline.Step
	for _, name := range pipelines {
		asked = append(asked, pipeline.Step{Pipeline: name})
	}
	for _, list := range lists {
		steps, err := pipeline.Parse(list)
		if err != nil {
			return nil, err
		}
		asked = append(asked, steps...)
	}
	return asked, nil
}

// hostFlags holds the flags that say where passes and pipelines come from and
// how plugins run.
type hostFlags struct {
	configFile string
	bundled    bool
	settings   host.Options

	inBuild  bool                       // look for the configuration in the folders above, too
	withheld map[string]pipeline.Plugin // what config left out of a file that was only found
}

// addSourceFlags declares only the flags that say where passes and pipelines come from.
func addSourceFlags(fs *flag.FlagSet) *hostFlags {
	f := &hostFlags{}
	fs.StringVar(&f.configFile, "config", "", "read pipelines and plugins from this `file` (default: $LLPASS_CONFIG, else ./pipelines.toml; cc and cargo also look in the folders above)")
	fs.Func("load-pass-plugin", "also take passes from the plugin at this `path`; may be repeated", func(path string) error {
		if path == "" {
			return errors.New("want a path")
		}
		f.settings.Plugins = append(f.settings.Plugins, path)
		return nil
	})
	fs.BoolVar(&f.bundled, "bundled", true, "use the bundled passes; with -bundled=false every pass must come from a plugin")
	fs.DurationVar(&f.settings.Timeout, "timeout", 0, "give up when one step takes this `duration` on one function; negative for never (default: its own setting, else 1m)")
	return f
}

// addWorkFlags adds those that say how plugins run.
func addWorkFlags(fs *flag.FlagSet) *hostFlags {
	f := addSourceFlags(fs)
	o := &f.settings
	fs.IntVar(&o.Jobs, "j", 0, "work on this `number` of functions at once (default: one for each core)")
	fs.BoolVar(&o.Isolate, "isolate", false, "give each pass a process of its own")
	fs.BoolVar(&o.Strict, "strict", false, "fail on a function that a plugin cannot read, rather than leave it alone")
	return f
}

// addHostFlags adds those that say what to do when a plugin fails.
func addHostFlags(fs *flag.FlagSet) *hostFlags {
	f := addWorkFlags(fs)
	o := &f.settings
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

// options returns the host's options as the flags set them.
func (f *hostFlags) options(config *pipeline.Config) (host.Options, error) {
	o := f.settings
	if o.Jobs < 0 {
		return o, usagef("-j must not be negative")
	}
	o.Config, o.PluginOutput = config, os.Stderr
	if f.bundled {
		var err error
		o.Bundled, err = bundledCommand()
		return o, err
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
