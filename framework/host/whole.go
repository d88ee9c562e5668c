package host

import (
	"slices"

	"github.com/llpass/llpass/internal/protocol/wire"
	"github.com/llpass/llpass/internal/source"
)

// modulePlanLength counts the steps on the whole module, at the start of a list, that are one plan.
func modulePlanLength(nodes []*node) int {
	first := nodes[0]
	if first.pass == nil || !slices.Contains(first.provider.description.Capabilities, wire.Capability_CAPABILITY_MODULE_PLANS) {
		return 1
	}
	for i, n := range nodes {
		if !n.pass.GetModule() || n.provider != first.provider {
			return i
		}
	}
	return len(nodes)
}

// moduleSteps runs one plan of steps that take the whole text and give back another.
func (r *run) moduleSteps(nodes []*node) error {
	n := nodes[0]
	if r.request.Allow != nil && !r.request.Allow(n.name(), "") {
		return nil
	}
	if n.provider != r.host.bundled || n.pass == nil { // the bundled plugin verifies what it reads
		if err := r.checkInput(); err != nil {
			return err
		}
	}
	before, err := r.module.text()
	if err != nil {
		return err
	}
	r.collect(r.module.funcs...)
	whole := &function{text: before, whole: true}
	if len(nodes) == 1 {
		return r.moduleStep(n, whole)
	}
	out, err := r.attempt(nodes, []*function{whole})
	if err != nil {
		return err
	}
	first := out.crash
	if len(out.faults) > 0 {
		first = out.faults[0]
	}
	if first == nil {
		r.takeWhole(n, whole)
		return nil
	}
	return r.replay(nodes, first, func() error { return r.replayWhole(nodes, whole.printed) })
}

// replayWhole runs the steps of a plan that has failed one at a time. They go on with its
// transcript, so that nothing is shown twice.
func (r *run) replayWhole(nodes []*node, printed transcript) error {
	for _, n := range nodes {
		whole := &function{whole: true, printed: printed}
		var err error
		whole.text, err = r.module.text()
		if err != nil {
			return err
		}
		if err := r.moduleStep(n, whole); err != nil {
			return err
		}
		printed = whole.printed
	}
	return nil
}

// moduleStep runs one step on the whole module.
func (r *run) moduleStep(n *node, whole *function) error {
	report := FuncResult{Before: whole.text}
	var err error
	if n.pass == nil {
		err = r.runLLVM(n, whole)
	} else {
		err = r.runPass(n, []*function{whole})
	}
	if err != nil {
		return err
	}
	report.After, report.Changed, report.Remarks = whole.text, whole.next != nil, whole.remarks
	r.takeWhole(n, whole)
	if r.request.AfterStep == nil {
		return nil
	}
	return r.request.AfterStep(&StepResult{Step: n.step, Pass: n.name(), Funcs: []FuncResult{report}, run: r})
}

// takeWhole goes on with the module that the plan which starts with n has left.
func (r *run) takeWhole(n *node, whole *function) {
	r.collect(whole)
	if whole.next != nil {
		r.module = whole.next
	}
	if n.pass != nil && r.trusts(n.provider) && whole.checked {
		r.module.vouched = true
	}
}

// trustedModule takes in the text that a trusted plugin has made with a plan which ends in
// last. If all that is left to do is to write it out, it is not even indexed.
func (r *run) trustedModule(last *node, text []byte) (*module, error) {
	if last == r.last && !r.replaying && !r.request.Reprint && !r.host.options.Strict && r.request.AfterStep == nil {
		return &module{source: source.Verbatim(text), input: text}, nil
	}
	return newModule("result", text, r.module.jobs, false)
}
