package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/conform"
	"github.com/llpass/llpass/internal/sys/text"
)

var listCommand = &command{
	name:    "list",
	args:    "[NAME...]",
	summary: "Show the passes with their options, and the pipelines",
	help:    "With names, it shows those passes and pipelines alone, in full.",
	setup: func(fs *flag.FlagSet) action {
		sources := addSourceFlags(fs)
		verify := fs.String("verify", "", "check this `plugin`, a path or a declared name, against the protocol")
		return func(ctx context.Context, in *invocation) error {
			config, err := sources.config(namedPlugins(sources, append(in.args, *verify))...)
			if err != nil {
				return err
			}
			if *verify != "" {
				return verifyPlugin(ctx, in, config, *verify, sources.settings.Timeout)
			}
			h, err := sources.newHost(config)
			if err != nil {
				return err
			}
			defer h.Close()
			w := new(strings.Builder)
			if len(in.args) > 0 {
				err = listNamed(ctx, w, h, config, in.args)
			} else {
				err = listAll(ctx, w, h, config)
				listUnread(w, sources)
			}
			_, unprinted := io.WriteString(in.stdout, text.PrintableLines(w.String()))
			return cmp.Or(unprinted, err)
		}
	},
}

// namedPlugins returns those of names that are plugins which a found file declares, as steps.
func namedPlugins(sources *hostFlags, names []string) []pipeline.Step {
	unasked := *sources
	if _, err := unasked.config(); err != nil {
		return nil // the caller meets the error again
	}
	var steps []pipeline.Step
	for _, name := range names {
		if _, declared := unasked.withheld[name]; declared {
			steps = append(steps, pipeline.Step{Pass: name})
		}
	}
	return steps
}

// listUnread says what the lists leave out.
func listUnread(w io.Writer, sources *hostFlags) {
	if len(sources.withheld) > 0 {
		fmt.Fprintf(w, "\nPlugins that were not started (llpass list -config=%s starts them)\n", configName)
		for _, name := range slices.Sorted(maps.Keys(sources.withheld)) {
			listHeading(w, name, nil, "")
		}
	}
	if above, _ := findForBuild(); above != "" && sources.configPath() == "" {
		fmt.Fprintf(w, "\nA build in this folder also reads %s; -config lists that.\n", above)
	}
}

// verifyPlugin passes the arguments after "--" on to the plugin.
func verifyPlugin(ctx context.Context, in *invocation, config *pipeline.Config, name string, timeout time.Duration) error {
	plugin, declared := config.Plugins[name]
	if !declared {
		plugin.Command = name
		if _, err := os.Stat(name); err == nil && filepath.Base(name) == name {
			plugin.Command = "." + string(filepath.Separator) + name
		}
	}
	plugin.Args = append(plugin.Args, in.rest...)
	plugin.Timeout = cmp.Or(max(timeout, 0), plugin.Timeout)
	return conform.Check(ctx, in.stdout, filepath.Base(name), plugin)
}

func listAll(ctx context.Context, w io.Writer, h *host.Host, config *pipeline.Config) error {
	passes, err := h.Passes(ctx)
	fmt.Fprintln(w, "Passes")
	for _, p := range passes {
		p.Doc, _, _ = strings.Cut(p.Doc, "\n")
		listPass(w, p)
	}
	fmt.Fprintln(w, "\nPipelines")
	for _, name := range slices.Sorted(maps.Keys(config.Pipelines)) {
		listPipeline(w, config, name)
	}
	return err
}

func listNamed(ctx context.Context, w io.Writer, h *host.Host, config *pipeline.Config, names []string) error {
	for _, name := range names {
		_, isPipeline := config.Pipelines[name]
		if p, err := h.Lookup(ctx, name); err == nil {
			listPass(w, p)
		} else if !isPipeline {
			return err
		}
		if isPipeline {
			listPipeline(w, config, name)
		}
	}
	return nil
}

func listPass(w io.Writer, p host.PassInfo) {
	var notes []string
	if len(p.Aliases) > 0 {
		notes = append(notes, "also "+strings.Join(p.Aliases, ", "))
	}
	if p.Module {
		notes = append(notes, "module pass")
	}
	if p.Plugin != "bundled" {
		notes = append(notes, "from "+p.Plugin)
	}
	listHeading(w, p.Name, notes, p.Doc)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, o := range p.Options {
		fmt.Fprintf(table, "      %s=%s\t%s\n", o.Name, cmp.Or(o.Default, `""`), o.Doc)
	}
	_ = table.Flush() // w cannot fail
}

func listPipeline(w io.Writer, config *pipeline.Config, name string) {
	var notes []string
	if name == config.Default {
		notes = []string{"default"}
	}
	p := config.Pipelines[name]
	listHeading(w, name, notes, p.Description)
	if len(p.Steps) == 0 && len(p.BuildSteps()) == 0 {
		return
	}
	fmt.Fprintf(w, "      %s\n", cmp.Or(pipeline.Format(p.Steps), "(no steps outside a build)"))
	before, middle, after := p.Stages()
	if len(before)+len(middle)+len(after) == 0 {
		fmt.Fprintln(w, "      in a build: nothing")
	}
	for i, steps := range [][]pipeline.Step{before, middle, after} {
		if len(steps) > 0 {
			fmt.Fprintf(w, "      in a build, %s: %s\n", []string{"before", "middle", "after"}[i], pipeline.Format(steps))
		}
	}
}

func listHeading(w io.Writer, name string, notes []string, doc string) {
	name = text.Printable(name)
	if len(notes) > 0 {
		name += " (" + strings.Join(notes, "; ") + ")"
	}
	if doc != "" {
		name += ": " + strings.ReplaceAll(strings.TrimSpace(doc), "\n", "\n    ")
	}
	fmt.Fprintf(w, "  %s\n", name)
}
