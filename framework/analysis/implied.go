package analysis

import "github.com/llpass/llpass/framework/ir"

// Implies returns the value that the i1 other has, unless it is poison, wherever the
// i1 cond is known to be holds. It reports whether that settles it.
func Implies(cond *ir.Value, holds bool, other *ir.Value) (result, known bool) {
	if cond.Type() != ir.I1 || other.Type() != ir.I1 {
		return false, false
	}
	return decideCondition(other, []premise{{cond, ir.Bool(holds), true}}, logicDepth)
}

// ImpliedAt is [Implies] from the nearest branches, switches and assumptions that
// lead to the instruction at. The tree dom may be nil, as for [RangeAt].
func ImpliedAt(cond, at *ir.Value, dom *ir.Dominators) (result, known bool) {
	var buffer [maxPremises]premise
	given := premisesAt(buffer[:0], at, dom)
	if cond.Type() != ir.I1 || len(given) == 0 {
		return false, false
	}
	return decideCondition(cond, given, logicDepth)
}

// RangeIf is [RangeOf] wherever the i1 cond is known to be holds.
func RangeIf(v, cond *ir.Value, holds bool) (Range, bool) {
	if trackedWidth(v) == 0 {
		return Range{}, false
	}
	return boundsOf(v, []premise{{cond, ir.Bool(holds), true}}).Range, true
}

// A premise says that a value is, or is not, a constant.
type premise struct {
	value, constant *ir.Value
	equal           bool
}

const (
	maxPremises = 8
	logicDepth  = 3 // of and, or and not
)

// premisesAt appends what is known on the way to the instruction at, nearest first.
func premisesAt(given []premise, at *ir.Value, dom *ir.Dominators) []premise {
	const mostBlocks, mostInstrs = 12, 24
	scanned := 0
	for b, n := at.Block(), 0; n < mostBlocks && len(given) < maxPremises; n++ {
		for v := at.Prev(); v != nil && scanned < mostInstrs && len(given) < maxPremises-1; v, scanned = v.Prev(), scanned+1 {
			if v.Op() == ir.Call && v.Intrinsic() == "llvm.assume" {
				given = append(given, premise{v.Arg(0), ir.Bool(true), true})
			}
		}
		above := b.OnlyPred()
		if above == nil && dom != nil {
			above = dom.Idom(b)
		}
		if above == nil || above.Terminator() == nil {
			break
		}
		if at = above.Terminator(); b.NumPreds() == 1 {
			switch edge := b.In(0); {
			case at.Op() == ir.CondBr:
				given = append(given, premise{at.Arg(0), ir.Bool(edge.Index == 0), true})
			case at.Op() == ir.Switch && edge.Index > 0:
				given = append(given, premise{at.Arg(0), at.Arg(edge.Index), true})
			}
		}
		b = above
	}
	return given
}

func isAllOnes(v *ir.Value) bool {
	n, ok := v.Splat().Int64()
	return ok && n == -1
}

// A relation says that "x pred y" holds.
type relation struct {
	pred ir.Pred
	x, y *ir.Value
}

// relations appends what p comes to, through and, or and not, as far as out has room.
func (p premise) relations(out []relation, depth int) []relation {
	if len(out)+2 > cap(out) {
		return out
	}
	pred := ir.NE
	if p.equal {
		pred = ir.EQ
	}
	out = append(out, relation{pred, p.value, p.constant})
	v := p.value
	if v.Type() != ir.I1 || depth == 0 {
		return out
	}
	holds := p.equal != p.constant.IsZero()
	if v.Op() == ir.ICmp || v.Op() == ir.FCmp {
		if pred = v.Pred(); !holds {
			pred = pred.Inverse()
		}
		out = append(out, relation{pred, v.Arg(0), v.Arg(1)})
		if v.Has(ir.SameSign) && !pred.IsEquality() && len(out) < cap(out) {
			out = append(out, relation{otherSignedness(pred), v.Arg(0), v.Arg(1)})
		}
		return out
	}
	if v.Op() == ir.Trunc && v.Has(ir.NUW) {
		x := v.Arg(0)
		if holds {
			return append(out, relation{ir.EQ, x, ir.Int(x.Type(), 1)})
		}
		return append(out, relation{ir.EQ, x, ir.Zero(x.Type())})
	}
	if x := NotOperand(v); x != nil {
		return premise{x, ir.Bool(!holds), true}.relations(out, depth-1)
	}
	if op, x, y, ok := SplitLogic(v); ok && holds == (op == ir.And) {
		out = premise{x, ir.Bool(holds), true}.relations(out, depth-1)
		return premise{y, ir.Bool(holds), true}.relations(out, depth-1)
	}
	return out
}

const maxRelations = 12

// applyPremise narrows the bounds b of v.
func (s *boundsSearch) applyPremise(b intBounds, v *ir.Value, p premise) intBounds {
	var buffer [maxRelations]relation
	return s.applyRelations(b, v, p.relations(buffer[:0], logicDepth))
}

func (s *boundsSearch) applyRelations(b intBounds, v *ir.Value, given []relation) intBounds {
	for _, r := range given {
		if r.pred < ir.EQ || v.IsConst() {
			continue
		}
		if isAtMostOneStepFrom(r.x, v) {
			b = s.applyRelation(b, v, r)
		}
		if isAtMostOneStepFrom(r.y, v) {
			b = s.applyRelation(b, v, relation{r.pred.Swapped(), r.y, r.x})
		}
	}
	return b
}

func isAtMostOneStepFrom(x, v *ir.Value) bool {
	op := x.Op()
	return x == v || (op.IsBinary() || op == ir.ZExt || op == ir.SExt) && x.Arg(0) == v
}

// applyRelation narrows the bounds b of v by r, whose left side is v or one step from it.
func (s *boundsSearch) applyRelation(b intBounds, v *ir.Value, r relation) intBounds {
	x, op := r.x, r.x.Op()
	if trackedWidth(x) == 0 {
		return b
	}
	y := s.of(r.y, nil, 2)
	region, fixed := RangeWhere(r.pred, y.Range), KnownBits{}
	if r.pred == ir.EQ {
		fixed = y.KnownBits
	}
	width := b.Bits()
	switch {
	case x == v:
		return b.narrow(region, fixed)
	case op == ir.ZExt || op == ir.SExt:
		return b.within(region.Intersect(b.Cast(op, y.Bits())).Cast(ir.Trunc, width))
	}
	n, ok := x.Arg(1).Splat().Uint64()
	switch {
	case !ok:
	case op == ir.Add:
		return b.within(region.Binary(ir.Sub, 0, NewRange(width, n, n)))
	case op == ir.Sub:
		return b.within(region.Binary(ir.Add, 0, NewRange(width, n, n)))
	case op == ir.And && r.pred == ir.NE && r.y.IsZero() && n&(n-1) == 0:
		return b.narrow(FullRange(width), KnownBits{One: n})
	case op == ir.And:
		return b.narrow(FullRange(width), KnownBits{Zero: fixed.Zero & n, One: fixed.One})
	case op == ir.Or:
		return b.narrow(FullRange(width), KnownBits{Zero: fixed.Zero, One: fixed.One &^ n})
	}
	return b
}

func decideCondition(v *ir.Value, given []premise, depth int) (result, known bool) {
	for _, p := range given {
		var buffer [maxRelations]relation
		for _, r := range p.relations(buffer[:0], logicDepth) {
			if r.x == v && r.pred.IsEquality() && r.y.Op() == ir.ConstInt {
				return (r.pred == ir.EQ) != r.y.IsZero(), true
			}
		}
	}
	if v.Op() == ir.ICmp || v.Op() == ir.FCmp {
		result, known = decideCmp(v.Pred(), v.Arg(0), v.Arg(1), given)
		if !known && v.Has(ir.SameSign) && !v.Pred().IsEquality() {
			return decideCmp(otherSignedness(v.Pred()), v.Arg(0), v.Arg(1), given)
		}
		return result, known
	}
	if v.Op() == ir.Trunc && v.Has(ir.NUW) {
		return decideCmp(ir.NE, v.Arg(0), ir.Zero(v.Arg(0).Type()), given)
	}
	if depth == 0 {
		return false, false
	}
	if x := NotOperand(v); x != nil {
		result, known = decideCondition(x, given, depth-1)
		return known && !result, known
	}
	op, x, y, ok := SplitLogic(v)
	if !ok {
		return false, false
	}
	decisive := op == ir.Or
	first, firstKnown := decideCondition(x, given, depth-1)
	second, secondKnown := decideCondition(y, given, depth-1)
	if firstKnown && first == decisive || secondKnown && second == decisive {
		return decisive, true
	}
	return firstKnown && secondKnown && first, firstKnown && secondKnown
}

func decideCmp(p ir.Pred, x, y *ir.Value, given []premise) (result, known bool) {
	relevant := false
	for _, premise := range given {
		var buffer [maxRelations]relation
		for _, r := range premise.relations(buffer[:0], logicDepth) {
			if r.x == y && r.y == x {
				r = relation{r.pred.Swapped(), x, y}
			}
			if r.x == x && r.y == y {
				if result, known = settleBy(r.pred, p); known {
					return result, true
				}
			}
			if result, known = decideWide(r, relation{p, x, y}); known {
				return result, true
			}
			if orderImplies(r, relation{p, x, y}) {
				return true, true
			}
			if orderImplies(r, relation{p.Inverse(), x, y}) {
				return false, true
			}
			relevant = relevant || areAkin(r.x, x) || areAkin(r.x, y) || areAkin(r.y, x) || areAkin(r.y, y)
		}
	}
	if !relevant || trackedWidth(x) == 0 {
		return false, false
	}
	return boundsOf(x, given).compare(p, boundsOf(y, given))
}

// orderImplies reports whether "a < b" implies "x < y" because x <= a and b <= y, and likewise for other orders.
func orderImplies(given, wanted relation) bool {
	if given.pred <= ir.NE || wanted.pred <= ir.NE {
		return false
	}
	ascending := func(r relation) relation {
		if r.pred == ir.UGT || r.pred == ir.UGE || r.pred == ir.SGT || r.pred == ir.SGE {
			return relation{r.pred.Swapped(), r.y, r.x}
		}
		return r
	}
	given, wanted = ascending(given), ascending(wanted)
	signed := given.pred.IsSigned()
	return predImplies(given.pred, wanted.pred) && isStepBelow(wanted.x, given.x, signed) && isStepBelow(given.y, wanted.y, signed)
}

// areAkin reports whether two values are made from one by casts and constant
// operands. It spares the search for bounds in the usual case.
func areAkin(x, y *ir.Value) bool {
	origin := func(v *ir.Value) *ir.Value {
		for n := 0; n < 3 && (v.Op().IsCast() || v.Op().IsBinary() && v.Arg(1).IsConst()); n++ {
			v = v.Arg(0)
		}
		return v
	}
	return !x.IsConst() && !y.IsConst() && origin(x) == origin(y)
}

// settleBy returns the result of "x p y", if that follows from "x fact y".
func settleBy(fact, p ir.Pred) (result, known bool) {
	result = predImplies(fact, p)
	return result, result || predImplies(fact, p.Inverse())
}

// predImplies reports whether "x p y" implies "x q y".
func predImplies(p, q ir.Pred) bool {
	if p <= ir.FTrue {
		return p&^q == 0
	}
	switch p {
	case ir.EQ:
		return q == p || q == ir.UGE || q == ir.ULE || q == ir.SGE || q == ir.SLE
	case ir.UGT, ir.ULT, ir.SGT, ir.SLT:
		return q == p || q == ir.NE || q == p.Inverse().Swapped()
	}
	return q == p
}
