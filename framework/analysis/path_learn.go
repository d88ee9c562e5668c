package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// learnDepth is how far back from a condition its outcome is followed.
const learnDepth = 7

// take adds to p what the branch of e says, and reports whether it can go that way.
func (p Path) take(e ir.Edge) (Path, bool) {
	branch := e.From.Terminator()
	switch {
	case branch.Op() == ir.CondBr:
		return p.learn(branch.Arg(0), truthBounds(e.Index == 0), learnDepth)
	case branch.Op() != ir.Switch || trackedWidth(branch.Arg(0)) == 0:
		return p, true
	case e.Index == 0:
		return p.takeDefault(branch)
	}
	n, _ := branch.Arg(e.Index).Uint64()
	return p.learn(branch.Arg(0), exactBounds(n, trackedWidth(branch.Arg(0))), learnDepth)
}

// takeDefault cuts the cases of a switch off both ends of its operand's range.
func (p Path) takeDefault(branch *ir.Value) (Path, bool) {
	const mostCases = 32
	if branch.NumArgs() > mostCases {
		return p, true
	}
	x := branch.Arg(0)
	var buffer [mostCases]uint64
	cases := buffer[:0]
	for i := 1; i < branch.NumArgs(); i++ {
		n, _ := branch.Arg(i).Uint64()
		cases = append(cases, n)
	}
	r := p.boundsOf(x).Range
	for !r.IsEmpty() {
		end, last := r.Bounds()
		if !slices.Contains(cases, end) {
			end = last
		}
		if !slices.Contains(cases, end) {
			return p.learn(x, intBounds{Range: r}, learnDepth)
		}
		r = r.Intersect(NewRange(r.Bits(), end, end).Inverse())
	}
	return p, false
}

// learn adds that v is within the bounds, and what follows for the values that it is
// made of. It reports false if v cannot be.
func (p Path) learn(v *ir.Value, within intBounds, depth int) (Path, bool) {
	v = p.resolve(v)
	if v.IsConst() && v.Op() != ir.ConstInt {
		return p, true
	}
	old := p.boundsOf(v)
	if old.excludes(within) {
		return p, false
	}
	b := old.and(within)
	if b == old {
		return p, true
	}
	p = p.with(pathFact{value: v, bounds: b})
	if depth == 0 || !v.IsInstr() {
		return p, true
	}
	if v.Type() == ir.I1 && v.Op() != ir.Trunc {
		return p.learnOutcome(v, b.One != 0, depth-1)
	}
	if x, bounds, ok := operandBounds(v, b); ok {
		return p.learn(x, bounds, depth-1)
	}
	return p, true
}

func (b intBounds) excludes(other intBounds) bool {
	return !b.Overlaps(other.Range) || b.Zero&other.One|b.One&other.Zero != 0
}

// learnOutcome follows the value of the condition v to its operands.
func (p Path) learnOutcome(v *ir.Value, holds bool, depth int) (Path, bool) {
	if x := NotOperand(v); x != nil {
		return p.learn(x, truthBounds(!holds), depth)
	}
	if op, x, y, ok := SplitLogic(v); ok {
		return p.learnLogic(op == ir.And, x, y, holds, depth)
	}
	if v.Op() != ir.ICmp || trackedWidth(v.Arg(0)) == 0 {
		return p, true
	}
	pred := v.Pred()
	if !holds {
		pred = pred.Inverse()
	}
	p, possible := p.learnRelation(v.Arg(0), pred, v.Arg(1), depth)
	if !possible || v.Arg(1).IsConst() {
		return p, possible
	}
	return p.learnRelation(v.Arg(1), pred.Swapped(), v.Arg(0), depth)
}

func (p Path) learnLogic(isAnd bool, x, y *ir.Value, holds bool, depth int) (Path, bool) {
	switch neutral := truthBounds(isAnd); {
	case holds == isAnd:
		p, possible := p.learn(x, neutral, depth)
		if !possible {
			return p, false
		}
		return p.learn(y, neutral, depth)
	case p.boundsOf(x) == neutral:
		return p.learn(y, truthBounds(holds), depth)
	case p.boundsOf(y) == neutral:
		return p.learn(x, truthBounds(holds), depth)
	}
	return p, true
}

func (p Path) learnRelation(x *ir.Value, pred ir.Pred, y *ir.Value, depth int) (Path, bool) {
	other := p.boundsOf(y)
	within := intBounds{Range: RangeWhere(pred, other.Range)}
	if pred == ir.EQ {
		within = other
	}
	return p.learn(x, within, depth)
}

// operandBounds returns the one variable operand of v, and what it is within if v is within b.
func operandBounds(v *ir.Value, b intBounds) (x *ir.Value, within intBounds, ok bool) {
	op := v.Op()
	if !op.IsBinary() && !op.IsCast() || trackedWidth(v.Arg(0)) == 0 {
		return nil, b, false
	}
	x = v.Arg(0)
	width := trackedWidth(x)
	anything := unbounded(width)
	switch op {
	case ir.ZExt, ir.SExt:
		return x, anything.narrow(b.Cast(ir.Trunc, width), b.cut(width)), true
	case ir.Trunc:
		return x, anything.narrow(anything.Range, b.KnownBits), true
	}
	if !op.IsBinary() {
		return nil, b, false
	}
	n, ok := v.Arg(1).Uint64()
	switch {
	case !ok:
	case op == ir.Add:
		return x, anything.within(b.Binary(ir.Sub, 0, NewRange(width, n, n))), true
	case op == ir.And:
		if n&(n-1) == 0 && !b.Contains(0) {
			b.One = n
		}
		return x, anything.narrow(anything.Range, KnownBits{Zero: b.Zero & n, One: b.One}), true
	case op == ir.LShr && n < uint64(width) && b.UMax() <= b.mask()>>n:
		return x, anything.within(NewRange(width, b.UMin()<<n, b.UMax()<<n|(1<<n-1))), true
	}
	return nil, b, false
}
