package host

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/sys/text"
)

// A node is a step whose pass has been found and whose options are checked.
type node struct {
	step     pipeline.Step
	children []*node // of a repeat

	pass    *wire.Pass
	options map[string]string
	filters []*regexp.Regexp // its own and those of the repeats around it
	key     string           // the same for steps that do the same

	// provider serves the pass, or every pass inside the repeat; else it is nil.
	provider *provider
	fusable  bool // provider can run the node as part of a longer plan
	barrier  bool // the node is, or holds, a step on the whole module
}

// name is the pass's name in messages.
func (n *node) name() string {
	if n.pass != nil {
		return n.pass.Name
	}
	return n.step.String()
}

func (n *node) appliesTo(f *function) bool {
	for _, filter := range n.filters {
		if !filter.MatchString(f.name) {
			return false
		}
	}
	return true
}

// Check reports the first unknown pass, option or pipeline in steps. It starts
// the plugins that they need, so calling it early hides that delay from Run.
func (h *Host) Check(ctx context.Context, steps []pipeline.Step) error {
	_, err := h.plan(ctx, steps)
	return err
}

func (h *Host) plan(ctx context.Context, steps []pipeline.Step) ([]*node, error) {
	steps, err := h.options.Config.Expand(steps)
	if err != nil {
		return nil, err
	}
	return h.resolve(ctx, steps, nil)
}

func (h *Host) resolve(ctx context.Context, steps []pipeline.Step, filters []*regexp.Regexp) ([]*node, error) {
	var nodes []*node
	for _, step := range steps {
		n := &node{step: step, filters: filters}
		if step.Functions != "" {
			n.filters = append(slices.Clip(filters), h.filter(step.Functions))
		}
		var err error
		switch {
		case step.Pass == verifyPass:
			if _, err := checkOptions(&wire.Pass{Name: verifyPass}, step.Options); err != nil {
				return nil, err
			}
			continue
		case step.Repeat != nil:
			if err = h.resolveRepeat(ctx, n); err == nil && len(n.children) == 0 {
				continue
			}
		case step.LLVM != "":
			n.barrier = true
		default:
			err = h.resolvePass(ctx, n)
		}
		if err != nil {
			return nil, err
		}
		if n.barrier && len(n.filters) > 0 {
			return nil, fmt.Errorf("%s works on the whole module, so it takes no function filter", n.name())
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

// filter compiles each filter once, as a pipeline may be included thousands of times.
func (h *Host) filter(pattern string) *regexp.Regexp {
	compiled, ok := h.filters.Load(pattern)
	if !ok {
		compiled, _ = h.filters.LoadOrStore(pattern, regexp.MustCompile(pattern)) // Expand checked it
	}
	return compiled.(*regexp.Regexp)
}

func (h *Host) resolveRepeat(ctx context.Context, n *node) (err error) {
	if n.children, err = h.resolve(ctx, n.step.Repeat, n.filters); len(n.children) == 0 {
		return err
	}
	n.barrier = slices.ContainsFunc(n.children, func(c *node) bool { return c.barrier })
	if fusedLength(n.children) == len(n.children) {
		n.provider, n.fusable = n.children[0].provider, true
	}
	return nil
}

func (h *Host) resolvePass(ctx context.Context, n *node) (err error) {
	if n.provider, n.pass, err = h.find(ctx, n.step.Pass); err != nil {
		return err
	}
	if n.options, err = checkOptions(n.pass, n.step.Options); err != nil {
		return err
	}
	n.key = pipeline.Step{Pass: n.pass.Name, Options: n.options}.String()
	n.barrier = n.pass.Module
	n.fusable = !n.barrier && slices.Contains(n.provider.description.Capabilities, wire.Capability_CAPABILITY_PLANS)
	return nil
}

// fusedLength counts the nodes at the start of a list that one process can
// run as one plan.
func fusedLength(nodes []*node) int {
	for i, n := range nodes {
		if !n.fusable || n.provider != nodes[0].provider {
			return i
		}
	}
	return len(nodes)
}

// checkOptions returns the options in the spelling of the protocol.
func checkOptions(p *wire.Pass, given map[string]string) (map[string]string, error) {
	find := func(name string) *wire.Option {
		if i := slices.IndexFunc(p.Options, func(o *wire.Option) bool { return o.Name == name }); i >= 0 {
			return p.Options[i]
		}
		return nil
	}
	options := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		declared, negated := pipeline.OptionName(name, func(name string) bool { return find(name) != nil })
		value, o := given[name], find(declared)
		if o == nil || negated && o.Kind != wire.OptionKind_OPTION_KIND_BOOL {
			return nil, unknownOption(p, name)
		}
		switch o.Kind {
		case wire.OptionKind_OPTION_KIND_BOOL:
			on, err := strconv.ParseBool(value)
			if err != nil {
				return nil, fmt.Errorf("option %s of pass %s takes true or false, not %q", name, p.Name, value)
			}
			value = strconv.FormatBool(on != negated)
		case wire.OptionKind_OPTION_KIND_INT:
			number, err := strconv.ParseInt(value, 10, 64)
			if err != nil {
				return nil, fmt.Errorf("option %s of pass %s takes an integer, not %q", name, p.Name, value)
			}
			value = strconv.FormatInt(number, 10)
		}
		if old, ok := options[o.Name]; ok && old != value {
			return nil, fmt.Errorf("option %s of pass %s is turned both on and off", o.Name, p.Name)
		}
		options[o.Name] = value
	}
	return options, nil
}

func unknownOption(p *wire.Pass, name string) error {
	var names []string
	for _, o := range p.Options {
		if names = append(names, o.Name); o.Kind == wire.OptionKind_OPTION_KIND_BOOL && strings.HasPrefix(name, "no") {
			names = append(names, "no-"+o.Name)
		}
	}
	hint := text.Hint(name, names)
	if len(names) == 0 {
		hint = " (it has none)"
	} else if hint == "" {
		hint = " (llpass list shows its options)"
	}
	return fmt.Errorf("unknown option %q of pass %s%s", name, p.Name, hint)
}

// encodePlan returns nodes as a plan, and appends their passes to byID.
func encodePlan(nodes []*node, byID *[]*node) []*wire.Step {
	plan := make([]*wire.Step, len(nodes))
	for i, n := range nodes {
		if n.children != nil {
			plan[i] = &wire.Step{Repeat: encodePlan(n.children, byID), MaxTurns: uint32(n.step.Max)}
			continue
		}
		plan[i] = &wire.Step{Id: uint32(len(*byID)), Pass: n.pass.Name, Options: n.options}
		*byID = append(*byID, n)
	}
	return plan
}
