package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A Path holds what is known at one place after some of the ways that lead there:
// the ranges and bits that their branches have tested, and the inputs that they gave
// to phis. It is immutable, cheap to copy, and good until the function changes. The
// zero Path knows nothing.
//
// As with [RangeOf], what it says of a value holds unless that value is poison.
type Path struct{ newest *pathFact }

// A pathFact bounds a value, or says which input a phi has taken.
type pathFact struct {
	value  *ir.Value
	input  *ir.Value // nil if there are bounds
	bounds intBounds
	older  *pathFact
	length int
}

// pathMemory is how many of the newest facts are looked at.
const pathMemory = 24

// PathTo returns what the edges that dominate b say at its start. Each block is worked out
// once, until the function changes.
func PathTo(b *ir.Block) Path {
	dom, known := b.Func().Dominators(), dominatingPaths.Of(b.Func())
	var chain []*ir.Block
	for ; dom.Idom(b) != nil && known[b.ID()] == nil; b = dom.Idom(b) {
		chain = append(chain, b)
	}
	var p Path
	if known[b.ID()] != nil {
		p = *known[b.ID()]
	}
	for _, below := range slices.Backward(chain) {
		if below.NumPreds() == 1 {
			p, _ = p.Cross(below.In(0))
		}
		known[below.ID()] = &Path{p.newest}
	}
	return p
}

var dominatingPaths = &ir.Analysis[[]*Path]{Compute: func(f *ir.Func) []*Path { return make([]*Path, f.NumBlocks()) }}

// Cross returns what is known at the start of e.To() after p, which ends in e.From, has
// taken e. It reports false if p cannot take e. Nothing is known after a back edge.
func (p Path) Cross(e ir.Edge) (Path, bool) {
	next, possible := p.take(e)
	f, to := e.From.Func(), e.To()
	if dom := f.Dominators(); !possible || !dom.IsReachable(e.From) || dom.Rank(to) <= dom.Rank(e.From) {
		return Path{}, possible
	}
	if to.HasPhis() {
		isTested := testedValues.Of(f)
		for phi := range to.Phis() {
			if isTested[phi.ID()] {
				next = next.with(pathFact{value: phi, input: next.resolve(e.Input(phi))})
			}
		}
	}
	return next, true
}

// Join returns what is known after either p or other, which end at the same place.
func (p Path) Join(other Path) Path {
	shared := sharedFacts(p.newest, other.newest)
	joined := Path{shared}
	var buffer [pathMemory]*pathFact
	own := buffer[:0]
	for fact := p.newest; fact != shared && len(own) < pathMemory; fact = fact.older {
		own = append(own, fact)
	}
	for _, fact := range slices.Backward(own) {
		v := fact.value
		twin := other.find(v)
		switch {
		case twin == nil || p.find(v) != fact:
		case fact.input != nil && fact.input == twin.input:
			joined = joined.with(*fact)
		case trackedWidth(v) != 0:
			if either := p.boundsOf(v).or(other.boundsOf(v)); !either.IsFull() || either.known() != 0 {
				joined = joined.with(pathFact{value: v, bounds: either})
			}
		}
	}
	return joined
}

// sharedFacts returns the common tail of two lists, or nil if it is far back.
func sharedFacts(a, b *pathFact) *pathFact {
	for steps := 0; a != nil && b != nil && steps < 4*pathMemory; steps++ {
		switch {
		case a == b:
			return a
		case a.length >= b.length:
			a = a.older
		default:
			b = b.older
		}
	}
	return nil
}

// Constant returns the one value that the integer v can have, or nil. It may also be
// asked of an instruction of the block that p leads to.
func (p Path) Constant(v *ir.Value) *ir.Value {
	if !v.Type().IsInt() || trackedWidth(v) == 0 {
		return nil
	}
	if n, ok := p.boundsOf(v).Single(); ok {
		return ir.Int(v.Type(), int64(n))
	}
	return nil
}

// Range is [RangeOf] after p.
func (p Path) Range(v *ir.Value) (Range, bool) {
	if trackedWidth(v) == 0 {
		return Range{}, false
	}
	return p.boundsOf(v).Range, true
}

func (p Path) boundsOf(v *ir.Value) intBounds {
	search := boundsSearch{budget: boundsBudget, path: p}
	return search.of(v, nil, boundsDepth)
}

func (p Path) with(fact pathFact) Path {
	fact.older = p.newest
	fact.length = 1
	if p.newest != nil {
		fact.length += p.newest.length
	}
	return Path{&fact}
}

func (p Path) find(v *ir.Value) *pathFact {
	for fact, n := p.newest, 0; fact != nil && n < pathMemory; fact, n = fact.older, n+1 {
		if fact.value == v {
			return fact
		}
	}
	return nil
}

// resolve returns the input that v has taken if it is a phi, and otherwise v.
func (p Path) resolve(v *ir.Value) *ir.Value {
	if v.Op() == ir.Phi {
		if fact := p.find(v); fact != nil && fact.input != nil {
			return fact.input
		}
	}
	return v
}

// testedValues marks, by ID, the values that a branch or a select depends on. Other
// phis would only crowd a path's memory.
var testedValues = &ir.Analysis[[]bool]{Compute: func(f *ir.Func) []bool {
	isTested := make([]bool, f.NumValues())
	var work []*ir.Value
	for v := range f.Instrs() {
		if op := v.Op(); op == ir.CondBr || op == ir.Switch || op == ir.Select {
			work = append(work, v.Arg(0))
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if !v.IsInstr() || isTested[v.ID()] {
			continue
		}
		isTested[v.ID()] = true
		if v.Op() == ir.ICmp || v.Op() == ir.Phi || v.Op() == ir.Select || v.Op().IsBinary() || v.Op().IsCast() {
			for _, arg := range v.Args() {
				work = append(work, arg)
			}
		}
	}
	return isTested
}}

// onPath returns what is declared of v and what the path knows of it. That is final if
// v's operands can add nothing.
func (s *boundsSearch) onPath(v *ir.Value, depth int) (b intBounds, isFinal bool) {
	fact := s.path.find(v)
	switch {
	case fact == nil:
		return declaredBounds(v, trackedWidth(v)), false
	case fact.input != nil:
		return s.of(fact.input, nil, depth), true
	}
	_, isSingle := fact.bounds.Single()
	return fact.bounds, isSingle || v.Op() == ir.Phi
}

// decideOnPath returns the result of a comparison, if the path settles it.
func (s *boundsSearch) decideOnPath(v *ir.Value, depth int) (result, known bool) {
	if s.path.newest == nil || v.Type() != ir.I1 {
		return false, false
	}
	x, y := s.path.resolve(v.Arg(0)), s.path.resolve(v.Arg(1))
	for fact, n := s.path.newest, 0; fact != nil && n < pathMemory; fact, n = fact.older, n+1 {
		if pred, ok := s.path.relationOf(fact, x, y); ok {
			if result, known = settleBy(pred, v.Pred()); known {
				return result, true
			}
		}
	}
	if trackedWidth(x) != 0 {
		return s.of(x, nil, depth).compare(v.Pred(), s.of(y, nil, depth))
	}
	if x != v.Arg(0) || y != v.Arg(1) {
		if c := SimplifyCmp(v.Pred(), x, y); c != nil && c.Op() == ir.ConstInt {
			return !c.IsZero(), true
		}
	}
	return false, false
}

// relationOf returns the predicate that holds of x and y, if the fact is the outcome of comparing them.
func (p Path) relationOf(fact *pathFact, x, y *ir.Value) (ir.Pred, bool) {
	test := fact.value
	if test.Op() != ir.ICmp {
		return 0, false
	}
	outcome, ok := fact.bounds.Single()
	pred := test.Pred()
	if outcome == 0 {
		pred = pred.Inverse()
	}
	switch left, right := p.resolve(test.Arg(0)), p.resolve(test.Arg(1)); {
	case left == x && right == y:
		return pred, ok
	case left == y && right == x:
		return pred.Swapped(), ok
	}
	return 0, false
}

// chosenArm returns the operand that a Select yields, if the path settles its condition.
func (s *boundsSearch) chosenArm(v *ir.Value, depth int) *ir.Value {
	if s.path.newest == nil || v.Arg(0).Type() != ir.I1 {
		return nil
	}
	if holds, ok := s.of(v.Arg(0), nil, depth).Single(); ok {
		return v.Arg(2 - int(holds))
	}
	return nil
}

func truthBounds(holds bool) intBounds {
	if holds {
		return exactBounds(1, 1)
	}
	return exactBounds(0, 1)
}
