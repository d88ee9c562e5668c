package main

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
)

// applyPassFlags sets options of steps from flags in opt's style, such as
// -dfa-cost-threshold=80. As with opt, a flag overrides the step's own option,
// and may belong to a pass that does not run.
func applyPassFlags(ctx context.Context, h *host.Host, steps []pipeline.Step, flags, ownFlags []string) error {
	for _, spelled := range flags {
		name, value, hasValue := strings.Cut(spelled, "=")
		if !hasValue {
			value = "true"
		}
		used := false
		for step := range passSteps(steps) {
			p, err := h.Lookup(ctx, step.Pass)
			if err != nil {
				return err
			}
			if option, ok := flagsOf(p)[name]; ok {
				options := map[string]string{}
				maps.Copy(options, step.Options)
				delete(options, "no-"+option)
				options[option], step.Options, used = value, options, true
			}
		}
		if used {
			continue
		}
		known := slices.Clone(ownFlags)
		all, _ := h.Passes(ctx) // a broken plugin that no step needs is no error here
		for _, p := range all {
			known = slices.AppendSeq(known, maps.Keys(flagsOf(p)))
		}
		if !slices.Contains(known, name) {
			return unknownFlag(name, known)
		}
	}
	return nil
}

// flagsOf maps each flag for an option of p to that option. A flag is the
// option's name, alone or after the pass's name, an alias, or the first word of
// either. The name of print<da> is da here.
func flagsOf(p host.PassInfo) map[string]string {
	flags := map[string]string{}
	for _, name := range append([]string{p.Name}, p.Aliases...) {
		name = strings.TrimSuffix(strings.TrimPrefix(name, "print<"), ">")
		first, _, _ := strings.Cut(name, "-")
		for _, o := range p.Options {
			flags[name+"-"+o.Name], flags[first+"-"+o.Name] = o.Name, o.Name
		}
	}
	for _, o := range p.Options {
		if _, taken := flags[o.Name]; !taken {
			flags[o.Name] = o.Name
		}
	}
	return flags
}

// passSteps returns each step that is a pass, those inside repeats too.
func passSteps(steps []pipeline.Step) iter.Seq[*pipeline.Step] {
	all := slices.Collect(pipeline.Walk(steps))
	return slices.Values(slices.DeleteFunc(all, func(s *pipeline.Step) bool { return s.Pass == "" }))
}
