package main

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/tool/bundled"
)

// applyPassFlags sets options of steps from flags in opt's style, such as
// -dfa-cost-threshold=80. As with opt, a flag overrides the step's own option,
// and may belong to a pass that does not run.
func applyPassFlags(ctx context.Context, h *host.Host, steps []pipeline.Step, flags, ownFlags []string) error {
	if len(flags) == 0 {
		return nil
	}
	var running []host.PassInfo
	stepsOf := map[string][]*pipeline.Step{}
	for step := range passSteps(steps) {
		p, err := h.Lookup(ctx, step.Pass)
		if err != nil {
			return err
		}
		if stepsOf[p.Name] == nil {
			running = append(running, p)
		}
		stepsOf[p.Name] = append(stepsOf[p.Name], step)
	}
	for _, spelled := range flags {
		name, value, hasValue := strings.Cut(spelled, "=")
		if !hasValue {
			value = "true"
		}
		switch meant := optionsNamed(name, running); len(meant) {
		case 0:
			if err := checkIdleFlag(ctx, h, name, value, ownFlags); err != nil {
				return err
			}
		case 1:
			if err := meant[0].check(ctx, h, value); err != nil {
				return err
			}
			for _, step := range stepsOf[meant[0].pass.Name] {
				meant[0].set(step, value)
			}
		default:
			return usagef("-%s could be an option of several passes: write -%s or -%s", name, meant[0].flag(), meant[1].flag())
		}
	}
	return nil
}

// checkIdleFlag checks a flag that belongs to none of the passes that run.
func checkIdleFlag(ctx context.Context, h *host.Host, name, value string, ownFlags []string) error {
	all, _ := h.Passes(ctx) // a broken plugin that no step needs is no error here
	var bad error
	for _, o := range optionsNamed(name, all) {
		if bad = o.check(ctx, h, value); bad == nil {
			return nil
		}
	}
	if bad != nil {
		return bad
	}
	known := slices.Clone(ownFlags)
	for _, p := range all {
		known = slices.AppendSeq(known, maps.Keys(flagsOf(p)))
	}
	slices.Sort(known)
	return unknownFlag(name, known)
}

// A passOption is one option of one pass.
type passOption struct {
	pass host.PassInfo
	name string
}

// optionsNamed returns the options of passes that a flag may stand for. The full spelling means only one.
func optionsNamed(flag string, passes []host.PassInfo) []passOption {
	var meant []passOption
	for _, p := range passes {
		if name, ok := flagsOf(p)[flag]; ok {
			o := passOption{p, name}
			if o.flag() == flag {
				return []passOption{o}
			}
			meant = append(meant, o)
		}
	}
	return meant
}

// flag returns the full spelling.
func (o passOption) flag() string { return flagPrefix(o.pass.Name) + "-" + o.name }

func (o passOption) check(ctx context.Context, h *host.Host, value string) error {
	options := map[string]string{o.name: value}
	if err := h.Check(ctx, []pipeline.Step{{Pass: o.pass.Name, Options: options}}); err != nil {
		return err
	}
	// The protocol gives only an option's kind. Of its own passes llpass knows the values too.
	for _, p := range bundled.Passes() {
		if p.Name == o.pass.Name && o.pass.Plugin == "bundled" {
			_, err := p.Configure(options)
			return err
		}
	}
	return nil
}

func (o passOption) set(step *pipeline.Step, value string) {
	options := map[string]string{} // steps may share theirs
	maps.Copy(options, step.Options)
	delete(options, "no-"+o.name)
	options[o.name] = value
	step.Options = options
}

// flagPrefix returns a pass's name as flags spell it: print<da> is da.
func flagPrefix(pass string) string {
	return strings.TrimSuffix(strings.TrimPrefix(pass, "print<"), ">")
}

// flagsOf maps each flag for an option of p to that option. A flag is the
// option's name, alone or after the pass's name, an alias, or the first word of
// either.
func flagsOf(p host.PassInfo) map[string]string {
	flags := map[string]string{}
	for _, name := range append([]string{p.Name}, p.Aliases...) {
		name = flagPrefix(name)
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
