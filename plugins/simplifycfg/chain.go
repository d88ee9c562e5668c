package simplifycfg

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/match"
)

// This file turns a condition that lists values into a switch.
//
//	if x == 1 || x == 5 || x-8 < 2 { a }    =>    switch x { case 1, 5, 8, 9: a }

const (
	maxChainTerms   = 512
	maxValuesInTerm = 8
)

// A term is one operand of a chain of ors or ands. If it has a subject, it decides
// the chain for exactly the given values of that.
type term struct {
	cond, subject *ir.Value
	values        []*ir.Value
	when          bool // the value of cond that decides the chain
}

// switchOnCompareChain turns a branch on compares of one value, and at most one other condition, into a switch.
func (s *simplifier) switchOnCompareChain(b *ir.Block) bool {
	br := b.Terminator()
	op, _, _, ok := analysis.SplitLogic(br.Arg(0))
	if !ok {
		return false
	}
	isOr := op == ir.Or
	terms := s.termsOf(br.Arg(0), isOr)
	for _, candidate := range terms[:min(len(terms), 2)] {
		var values []*ir.Value
		var extras []term
		ignoresBits := false
		for _, t := range terms {
			if t.subject != nil && t.subject == candidate.subject {
				values = append(values, t.values...)
				ignoresBits = ignoresBits || len(t.values) > 1
			} else {
				extras = append(extras, t)
			}
		}
		slices.SortFunc(values, compareConstants)
		values = slices.Compact(values)
		// MemorySanitizer would report an early test of what the compares used to guard.
		if len(terms)-len(extras) < 2 || len(extras) > 1 ||
			len(extras) == 1 && (len(values) < 2 || s.f.Attrs().Has("sanitize_memory") || analysis.IsUnpredictable(extras[0].cond)) {
			continue
		}
		if !isOr {
			br.SwapSuccs()
		}
		chain := br.Arg(0)
		if len(extras) == 1 {
			b = s.testEarly(b, extras[0])
		}
		subject := candidate.subject
		if ignoresBits && !isDefined(subject) {
			subject = ir.AtEnd(b).Freeze(subject) // x < 4 is how LLVM spells a mask of the two low bits
		}
		s.branchOnValues(b, subject, values)
		s.dropIfDead(chain)
		return s.did("chain-to-switch")
	}
	return false
}

// termsOf takes apart a chain that is decided if a term has the value when. It returns nil if that is of no use.
func (s *simplifier) termsOf(chain *ir.Value, when bool) []term {
	s.terms = s.terms[:0]
	opaque := 0
	work := append(make([]term, 0, 8), term{cond: chain, when: when})
	for steps := 0; len(work) > 0; steps++ {
		t := work[len(work)-1]
		work = work[:len(work)-1]
		if op, x, y, ok := analysis.SplitLogic(t.cond); ok && t.when == (op == ir.Or) {
			work = append(work, term{cond: y, when: t.when}, term{cond: x, when: t.when})
		} else if x := analysis.NotOperand(t.cond); x != nil {
			work = append(work, term{cond: x, when: !t.when})
		} else {
			if t.subject, t.values = s.decidingValues(t.cond, t.when); t.subject == nil {
				opaque++
			}
			s.terms = append(s.terms, t)
		}
		if opaque > 1 || steps > 2*maxChainTerms {
			return nil
		}
	}
	return s.terms
}

// decidingValues returns the few values of a subject for which cond has the value when, or a nil subject.
func (s *simplifier) decidingValues(cond *ir.Value, when bool) (*ir.Value, []*ir.Value) {
	var c *ir.Value
	p := ir.EQ
	switch {
	case isBoolTrunc(cond) && when:
		c = ir.Int(cond.Arg(0).Type(), 1)
	case isBoolTrunc(cond):
		c = ir.Zero(cond.Arg(0).Type())
	case cond.Op() == ir.ICmp:
		if c, p = s.asInteger(cond.Arg(1)), cond.Pred(); !when {
			p = p.Inverse()
		}
	}
	switch {
	case c == nil || cond.Arg(0).IsConst() || c.Type().Bits() > 64 && p != ir.EQ:
		return nil, nil
	case c.Type().Bits() > 64:
		return cond.Arg(0), []*ir.Value{c}
	}
	subject, numbers := numbersWhere(cond.Arg(0), p, c)
	values := make([]*ir.Value, len(numbers))
	for i, n := range numbers {
		values[i] = intOf(c.Type(), n)
	}
	return subject, values
}

// compareConstants orders two integers of one type. Those of at most 64 bits count as unsigned.
func compareConstants(x, y *ir.Value) int {
	if x.Type().Bits() > 64 {
		return x.BigInt().Cmp(y.BigInt())
	}
	m, _ := x.Uint64()
	n, _ := y.Uint64()
	return cmp.Compare(m, n)
}

// numbersWhere returns the few values of a subject for which "x p c" holds, or a nil subject. The integer c has at most 64 bits.
func numbersWhere(x *ir.Value, p ir.Pred, c *ir.Value) (*ir.Value, []uint64) {
	n, _ := c.Uint64()
	all := wrap(c.Type(), ^uint64(0))
	if p == ir.EQ {
		// A mask may be there to hide a bit that was never set, and a switch would look at that.
		var whole *ir.Value
		var mask uint64
		switch {
		case match.Op(ir.And, match.Bind(&whole, isDefined), match.Uint(&mask))(x) && bits.OnesCount64(^mask&all) == 1 && n&^mask == 0:
			return whole, []uint64{n, n | ^mask&all}
		case match.Op(ir.Or, match.Bind(&whole, isDefined), match.Uint(&mask))(x) && bits.OnesCount64(mask) == 1 && n&mask != 0:
			return whole, []uint64{n, n &^ mask}
		}
		return x, []uint64{n}
	}
	region := analysis.RangeWhere(p, analysis.NewRange(c.Type().Bits(), n, n))
	first, last := region.Bounds()
	span := (last - first) & all
	if region.IsEmpty() || span >= maxValuesInTerm {
		return nil, nil
	}
	var shifted *ir.Value
	var shift uint64
	if match.Op(ir.Add, match.Bind(&shifted), match.Uint(&shift))(x) {
		x, first = shifted, first-shift
	}
	values := make([]uint64, span+1)
	for i := range values {
		values[i] = (first + uint64(i)) & all
	}
	return x, values
}

func isDefined(v *ir.Value) bool { return !analysis.MayBeUndefined(v) }

// testEarly makes b take its first edge if t decides, and returns the block where the old branch now is.
func (s *simplifier) testEarly(b *ir.Block, t term) *ir.Block {
	br := b.Terminator()
	rest := b.SplitBefore(br, "switch.early.test")
	at, cond := ir.AtEnd(b), t.cond
	if analysis.MayBeUndefined(cond) {
		cond = at.Freeze(cond)
	}
	early := at.CondBr(cond, rest.Succ(0), rest)
	copyInputs(b.Out(0), rest.Out(0))
	if !t.when {
		early.SwapSuccs()
	}
	s.touch(rest)
	return rest
}

// branchOnValues makes b take its first edge if x has one of the sorted values, and otherwise its second.
func (s *simplifier) branchOnValues(b *ir.Block, x *ir.Value, values []*ir.Value) {
	br := b.Terminator()
	at := ir.Before(br)
	x = s.switchOperand(at, x)
	first, _ := values[0].Uint64()
	last, _ := values[len(values)-1].Uint64()
	if len(values) == 1 {
		br.SetArg(0, at.Cmp(ir.EQ, x, values[0]))
		return
	}
	if x.Type().Bits() <= 64 && last-first == uint64(len(values)-1) {
		if run := analysis.NewRange(x.Type().Bits(), first, last); run.IsFull() {
			br.SetArg(0, ir.Bool(true))
		} else {
			br.SetArg(0, testRange(at, x, run))
		}
		return
	}
	cases := make([]ir.Case, len(values))
	for i, c := range values {
		cases[i] = ir.Case{Value: c, To: b.Succ(0)}
	}
	weights, weighted := br.Weights()
	sw := at.Switch(x, b.Succ(1), cases...)
	if weighted { // the cases share the first edge's weight
		sw.SetWeights(append([]uint64{weights[1] * uint64(len(cases))}, slices.Repeat(weights[:1], len(cases))...)...)
	}
	sw.SetMeta("unpredictable", br.Meta("unpredictable"))
}
