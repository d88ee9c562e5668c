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
func (v *version) require(cond, before *ir.Value) {
	b := before.Block()
	rest := b.SplitBefore(before, "nest.test")
	ir.AtEnd(b).CondBr(cond, rest, v.fallback)
}

// guard builds the tests that the plans need, and the numbers that their code is made of.
// The sizes come first and alone, so that a small nest pays for little else.
func (v *version) guard(plans []*plan) error {
	l := v.loop()
	ev, end := analysis.EvolutionOf(v.f), l.Preheader().Terminator()
	var sizes, rest analysis.Conditions
	for _, p := range plans {
		c := p.assume.Conditions()
		sizes.NonNegative = append(sizes.NonNegative, p.sizes...)
		rest.NonNegative = append(rest.NonNegative, c.NonNegative...)
		rest.Apart = append(rest.Apart, c.Apart...)
	}
	x := transform.NewExpander(end, ev.OnEntry(l))
	errCannotTest := errors.New("its test would need a call into the run-time library")
	if !x.CanTest(sizes) || !x.CanTest(rest) {
		return errCannotTest
	}
	expanders := make([]*transform.Expander, len(plans))
	for i, p := range plans {
		facts := ev.OnEntry(p.loop).With(rest.NonNegative...)
		expanders[i] = transform.NewExpander(p.loop.Preheader().Terminator(), facts)
		if !p.forms.canExpand(expanders[i]) {
			return errCannotTest
		}
	}
	var conds, lasts [2]*ir.Value
	for i, c := range []analysis.Conditions{sizes, rest} {
		conds[i] = x.Test(c)
		lasts[i] = ir.Before(end).Freeze(conds[i]) // marks the place, and is dead
	}
	for i, p := range plans {
		p.forms.expand(expanders[i])
	}
	// No edge may change until all is expanded.
	for i, cond := range conds {
		if cond != ir.Bool(true) {
			v.require(cond, lasts[i])
		}
	}
	transform.JumpTo(v.fork, v.fork.Succ(0))
	return nil
}
