package simplifycfg

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file joins successive tests of one value for equality with constants.
//
//	if x == 1 { a } else if x == 2 { b }    =>    switch x { case 1: a; case 2: b }

const (
	maxSearchedCases = 1024 // in a switch that is searched for each of its successors
	maxCopiedCases   = 128  // over all the predecessors of a test
)

// testedValue returns what b's terminator compares with constants, or nil if it does something else.
func (s *simplifier) testedValue(b *ir.Block) *ir.Value {
	var x *ir.Value
	switch v := b.Terminator(); v.Op() {
	case ir.Switch:
		x = v.Arg(0)
	case ir.CondBr:
		cmp := v.Arg(0)
		if c, _ := s.comparedWith(cmp); c == nil || cmp.OnlyUser() == nil {
			return nil
		}
		x = cmp.Arg(0)
	default:
		return nil
	}
	if x.Op() == ir.PtrToInt && x.Type() == s.addressType(x.Arg(0).Type()) {
		return x.Arg(0)
	}
	return x
}

// comparedWith returns the integer that cond tests its first operand for equality with, or nil; and the value of cond if they are equal.
func (s *simplifier) comparedWith(cond *ir.Value) (c *ir.Value, ifEqual bool) {
	switch {
	case cond.Op() == ir.ICmp && cond.Pred().IsEquality():
		return s.asInteger(cond.Arg(1)), cond.Pred() == ir.EQ
	case isBoolTrunc(cond):
		return ir.Zero(cond.Arg(0).Type()), false
	}
	return nil, false
}

// isBoolTrunc reports whether the i1 cond is made from an integer that must be 0 or 1.
func isBoolTrunc(cond *ir.Value) bool { return cond.Op() == ir.Trunc && cond.Has(ir.NUW) }

// addressType returns the integer type that holds all of a pointer, or nil if none may.
func (s *simplifier) addressType(pointer *ir.Type) *ir.Type {
	layout := s.f.Layout()
	if t := layout.IndexType(pointer); layout.IsIntegral(pointer) && int64(t.Bits()) == layout.BitsOf(pointer) {
		return t
	}
	return nil
}

// asInteger returns the number that the integer or pointer constant c stands for, or nil.
func (s *simplifier) asInteger(c *ir.Value) *ir.Value {
	switch {
	case c.Op() == ir.ConstInt:
		return c
	case !c.IsConst() || !c.Type().IsPointer():
		return nil
	}
	switch t := s.addressType(c.Type()); {
	case t == nil:
	case c.Op() == ir.ConstZero:
		return ir.Zero(t)
	case c.ExprOp() == ir.IntToPtr:
		if n, ok := c.Arg(0).Uint64(); ok && t.Bits() <= 64 {
			return ir.Int(t, int64(n))
		}
	}
	return nil
}

// switchOperand builds, if need be, the integer to switch on in place of x.
func (s *simplifier) switchOperand(at *ir.Builder, x *ir.Value) *ir.Value {
	if x.Type().IsPointer() {
		return at.Cast(ir.PtrToInt, x, s.addressType(x.Type())).SetName("magicptr")
	}
	return x
}

// caseOf returns the constant for which a block that has a [simplifier.testedValue] takes e, or nil for its default.
func (s *simplifier) caseOf(e ir.Edge) *ir.Value {
	v := e.From.Terminator()
	if v.Op() == ir.Switch {
		return valueOnEdge(e)
	}
	if c, ifEqual := s.comparedWith(v.Arg(0)); ifEqual == (e.Index == 0) {
		return c
	}
	return nil
}

// edgeOfCase is the inverse of [simplifier.caseOf]. It gives the default for a constant that has no case.
func (s *simplifier) edgeOfCase(b *ir.Block, c *ir.Value) ir.Edge {
	if endsIn(b, ir.Switch) {
		return edgeFor(b, c)
	}
	compared, ifEqual := s.comparedWith(b.Terminator().Arg(0))
	return edgeFor(b, ir.Bool((compared == c) == ifEqual))
}

// foldRepeatedTest drops the edges out of b that a test of the same value in its only predecessor has ruled out.
func (s *simplifier) foldRepeatedTest(b *ir.Block) bool {
	pred := b.OnlyPred()
	if pred == nil || pred == b {
		return false
	}
	if x := s.testedValue(b); x == nil || x != s.testedValue(pred) || b.NumSuccs() > maxSearchedCases {
		return false
	}
	possible, byDefault := make([]bool, b.NumSuccs()), false
	for i := range b.NumPreds() {
		if c := s.caseOf(b.In(i)); c != nil {
			possible[s.edgeOfCase(b, c).Index] = true
		} else {
			byDefault = true
		}
	}
	if byDefault && pred.NumSuccs() > maxSearchedCases {
		return false
	}
	var only *ir.Block
	several := false
	for i := range possible {
		if c := s.caseOf(b.Out(i)); byDefault && (c == nil || s.edgeOfCase(pred, c).To() == b) {
			possible[i] = true
		}
		if possible[i] {
			several = several || only != nil && only != b.Succ(i)
			only = b.Succ(i)
		}
	}
	if !several {
		transform.JumpTo(b, only)
		return s.did("repeated-test")
	}
	changed := false
	for i := len(possible) - 1; i > 0; i-- {
		if !possible[i] {
			b.Out(i).Remove()
			changed = s.did("repeated-test")
		}
	}
	return changed
}

// mergeTestIntoPreds lets the predecessors of a block that only tests a value, which they test too, do it all.
func (s *simplifier) mergeTestIntoPreds(b *ir.Block) bool {
	test := b.Terminator()
	if !isBare(b) && (b.First() != test.Arg(0) || b.First().Next() != test || test.Op() != ir.CondBr) {
		return false
	}
	x := s.testedValue(b)
	if x == nil || x.Block() == b || b.NumPreds()*b.NumSuccs() > maxCopiedCases && b.NumPreds() > 1 {
		return false
	}
	changed := false
	for i := b.NumPreds() - 1; i >= 0; i = min(i, b.NumPreds()) - 1 {
		pred := b.Pred(i)
		if pred != b && s.testedValue(pred) == x && pred.NumSuccs()+b.NumSuccs() <= maxSearchedCases {
			s.separateInputs(b, pred)
			s.mergeTest(b, pred, x)
			s.touch(pred)
			changed = s.did("merged-test")
		}
	}
	return changed
}

// separateInputs puts a block on the edges from b to each successor whose phis tell b from pred.
func (s *simplifier) separateInputs(b, pred *ir.Block) {
	for succ := range b.Succs() {
		for phi := range succ.Phis() {
			if direct := phi.Incoming(pred); direct != nil && direct != phi.Incoming(b) {
				s.touch(transform.SplitPreds(succ, []*ir.Block{b}, "fold.split"))
				break
			}
		}
	}
}

// mergeTest makes pred, which tests x as b does, a switch that never goes to b.
func (s *simplifier) mergeTest(b, pred *ir.Block, x *ir.Value) {
	pullRecords(b, pred)
	sw := s.toSwitch(pred, x)
	weights, weighted := weightsOrEven(sw)
	inner, innerWeighted := weightsOrEven(b.Terminator())
	defaultWeight := weights[0]
	for i := range weights {
		weights[i] *= sum(inner)
	}

	if pred.Succ(0) == b {
		weights[0] = defaultWeight * inner[s.edgeOfCase(b, nil).Index]
		for i := range b.NumSuccs() {
			c := s.caseOf(b.Out(i))
			if c != nil && edgeFor(pred, c).Index == 0 {
				sw.AddCase(c, b)
				weights = append(weights, defaultWeight*inner[i])
			}
		}
	}
	var endless *ir.Block
	for i := range pred.NumSuccs() {
		e := pred.Out(i)
		if e.To() != b {
			continue
		}
		onward := s.edgeOfCase(b, s.caseOf(e))
		if onward.To() != b {
			skipTo(e, onward)
			continue
		}
		if endless == nil {
			endless = s.endlessLoop(b)
		}
		e.Redirect(endless)
	}
	if weighted || innerWeighted {
		sw.SetWeights(weights...)
	}
}

// toSwitch makes the terminator of b, which tests x, a Switch.
func (s *simplifier) toSwitch(b *ir.Block, x *ir.Value) *ir.Value {
	br := b.Terminator()
	if br.Op() == ir.Switch {
		return br
	}
	otherwise := s.edgeOfCase(b, nil)
	match := b.Out(1 - otherwise.Index)
	weights, weighted := br.Weights()
	at := ir.Before(br)
	sw := at.Switch(s.switchOperand(at, x), otherwise.To(), ir.Case{Value: s.caseOf(match), To: match.To()})
	if weighted {
		sw.SetWeights(weights[otherwise.Index], weights[match.Index])
	}
	sw.SetMeta("unpredictable", br.Meta("unpredictable"))
	s.dropIfDead(br.Arg(0))
	return sw
}
