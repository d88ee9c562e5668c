package loopnest

import (
	"errors"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A version is a nest that runs only if the tests in front of it pass. Otherwise a copy of it as it was does.
type version struct {
	f        *ir.Func
	header   *ir.Block
	fork     *ir.Block // keeps the fallback reachable until the tests are built
	fallback *ir.Block // the copy's preheader
	lastTest *ir.Block // or nil if none is needed

	// Loads that were hoisted past instructions which may write what they read.
	crossings []crossing
}

type crossing struct{ load, writer *ir.Value }

// maxHeaderSize is the largest test that is copied to rotate a loop.
const maxHeaderSize = 32

// newVersion brings l into the form that a plan needs, and gives it a fallback.
func newVersion(l *analysis.Loop) (*version, error) {
	loops := transform.SimplifyLoops(loopsOf(l)...)
	if slices.ContainsFunc(loops, func(l *analysis.Loop) bool { return !transform.IsRotated(l) }) {
		loops = transform.RotateLoops(maxHeaderSize, loops...)
	}
	l = loops[0]
	test := l.Preheader()
	if test == nil || !transform.CloseLoop(l) {
		return nil, errors.New("it cannot be copied")
	}
	twin := transform.VersionLoop(l, ir.Bool(true), ".slow")
	v := &version{f: test.Func(), header: l.Header(), fork: test, fallback: test.Succ(1)}
	for _, inner := range loops {
		markDone(twin.Block(inner.Header()))
	}
	v.hoistInvariants()
	transform.CloseLoops(transform.SimplifyLoops(loopsOf(v.loop())...)...)
	return v, nil
}

func markDone(header *ir.Block, more ...ir.Meta) {
	transform.SetLoopProperties(header, slices.Concat(transform.LoopProperties(header), more, []ir.Meta{ir.MetaTuple(ir.MetaString(doneMark))})...)
}

func (v *version) loop() *analysis.Loop { return analysis.Loops(v.f).Of(v.header) }

// require takes the fallback, just before an instruction of the preheader, unless cond holds.
func (v *version) require(cond, before *ir.Value) (branch *ir.Value) {
	b := before.Block()
	rest := b.SplitBefore(before, "nest.test")
	return ir.AtEnd(b).CondBr(cond, rest, v.fallback)
}

// A short run feels each spill outside its inner loop, and a long one none. So a small nest is
// said to be this many times as likely as a large one, and the register allocator serves it first.
const smallBias = 2000

// guard builds the tests that the plans need, and the numbers that their code is made of.
// Each size comes first and alone, so that a small nest pays for little else.
func (v *version) guard(plans []*plan) error {
	l := v.loop()
	ev, end := analysis.EvolutionOf(v.f), l.Preheader().Terminator()
	var stages []analysis.Conditions
	var all analysis.Conditions
	for _, p := range plans {
		for _, size := range p.sizes {
			stages = append(stages, analysis.Conditions{NonNegative: []analysis.Expr{size}})
		}
		c := p.assume.Conditions()
		all.NonNegative = append(all.NonNegative, c.NonNegative...)
		all.Apart = append(all.Apart, c.Apart...)
	}
	stages = append(stages, all)
	x := transform.NewExpander(end, ev.OnEntry(l))
	errCannotTest := errors.New("its test would need a call into the run-time library")
	if slices.ContainsFunc(stages, func(c analysis.Conditions) bool { return !x.CanTest(c) }) {
		return errCannotTest
	}
	expanders := make([]*transform.Expander, len(plans))
	for i, p := range plans {
		facts := ev.OnEntry(p.loop).With(all.NonNegative...)
		expanders[i] = transform.NewExpander(p.loop.Preheader().Terminator(), facts)
		if !p.forms.canExpand(expanders[i]) || !x.CanTest(p.rowExtents()) {
			return errCannotTest
		}
	}
	marks := make([]*ir.Value, len(stages)) // dead instructions that hold a condition, where its branch will be
	for i, c := range stages {
		holds := x.Test(c)
		marks[i] = ir.Before(end).Freeze(holds)
	}
	var walks []func()
	for i, p := range plans {
		p.forms.expand(expanders[i])
		for _, test := range p.rowTests {
			walks = append(walks, v.prepareWalk(test, x, end))
		}
	}
	// No edge may change until all is expanded.
	_, weighed := analysis.FrequenciesOf(v.f).Calls()
	for i, mark := range marks {
		if mark.Arg(0) == ir.Bool(true) {
			continue
		}
		branch := v.require(mark.Arg(0), mark)
		v.lastTest = branch.Block()
		if !weighed && i < len(marks)-1 {
			branch.SetWeights(1, smallBias)
			weighed = true
		}
	}
	for _, walk := range walks {
		walk()
	}
	transform.JumpTo(v.fork, v.fork.Succ(0))
	return nil
}
