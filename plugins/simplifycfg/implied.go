package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file folds branches and cases that an earlier test has decided.

// foldDepth is how many instructions deep a condition is evaluated.
const foldDepth = 3

func noKnowledge(*ir.Value) *ir.Value { return nil }

// constantOf returns the constant that v comes to, or nil. The function known gives constants for some values.
func constantOf(v *ir.Value, known func(*ir.Value) *ir.Value, depth int) *ir.Value {
	if v.IsConst() {
		return v
	}
	if c := known(v); c != nil {
		return c
	}
	op := v.Op()
	if depth == 0 || !op.IsBinary() && !op.IsCast() && !isCompare(v) && op != ir.Select && op != ir.Freeze {
		return nil
	}
	if op == ir.Freeze {
		// Folding picks a value for poison, and the other users of a freeze may see another.
		if x := v.Arg(0); isCompare(x) && x.Flags() == 0 {
			depth = min(depth, 2)
		} else {
			depth = 1
		}
	}
	var buffer [3]*ir.Value
	args := buffer[:v.NumArgs()]
	for i := range args {
		if args[i] = constantOf(v.Arg(i), known, depth-1); args[i] == nil || args[i].IsUndefined() {
			return nil
		}
		switch first := args[0]; {
		case first.Type() != ir.I1 || first.Op() != ir.ConstInt:
		case op == ir.Select && first.IsZero():
			return constantOf(v.Arg(2), known, depth-1)
		case op == ir.Select:
			return constantOf(v.Arg(1), known, depth-1)
		case op == ir.And && first.IsZero(), op == ir.Or && !first.IsZero():
			return first
		}
	}
	return analysis.Fold(v, args)
}

// edgeFor returns the edge that b's CondBr or Switch takes if its condition is the integer c.
func edgeFor(b *ir.Block, c *ir.Value) ir.Edge {
	v := b.Terminator()
	if v.Op() == ir.CondBr && c.IsZero() {
		return b.Out(1)
	}
	for i := 1; i < v.NumArgs(); i++ {
		if v.Arg(i) == c {
			return b.Out(i)
		}
	}
	return b.Out(0)
}

// valueOnEdge returns the constant that the condition of e.From is known to be along e, or nil.
func valueOnEdge(e ir.Edge) *ir.Value {
	switch v := e.From.Terminator(); {
	case v.Op() == ir.CondBr && e.From.Succ(0) != e.From.Succ(1):
		return ir.Bool(e.Index == 0)
	case v.Op() == ir.Switch && e.Index > 0:
		return v.Arg(e.Index)
	}
	return nil
}

// maxSubjects bounds the values that one condition is taken to be about.
const maxSubjects = 8

// appendSubjects appends the local values that the condition v tests, looking through logic,
// casts and constant operands. Conditions with none in common say nothing about each other.
func appendSubjects(subjects []*ir.Value, v *ir.Value, depth int) []*ir.Value {
	switch op := v.Op(); {
	case v.ID() < 0 || len(subjects) == maxSubjects:
		return subjects
	case depth == 0:
	case isCompare(v) || v.Type() == ir.I1 && (op.IsBinary() || op == ir.Select) || isBoundedByOperands(v):
		for _, arg := range v.Args() {
			subjects = appendSubjects(subjects, arg, depth-1)
		}
		return subjects
	case op.IsCast() || op.IsBinary() && v.Arg(1).IsConst():
		return appendSubjects(subjects, v.Arg(0), depth-1)
	}
	return append(subjects, v)
}

// isBoundedByOperands reports whether v is known to be no less, or no more, than each of its operands.
func isBoundedByOperands(v *ir.Value) bool {
	switch v.Intrinsic() {
	case "llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax":
		return true
	}
	return v.Op() == ir.And || v.Op() == ir.Or || v.Op() == ir.Add && v.Has(ir.NUW)
}

const subjectDepth = 6

func shareSubject(x, y *ir.Value) bool {
	var xs, ys [maxSubjects]*ir.Value
	others := appendSubjects(ys[:0], y, subjectDepth)
	for _, subject := range appendSubjects(xs[:0], x, subjectDepth) {
		if slices.Contains(others, subject) {
			return true
		}
	}
	return false
}

// decidedBy returns the constant that cond is wherever the edge e of a CondBr or Switch was taken, or nil.
func decidedBy(e ir.Edge, cond *ir.Value) *ir.Value {
	test := e.From.Terminator()
	if test.Op() == ir.CondBr && cond.Type() == ir.I1 {
		if result, known := analysis.Implies(test.Arg(0), e.Index == 0, cond); known {
			return ir.Bool(result)
		}
		return nil
	}
	x, c := test.Arg(0), valueOnEdge(e)
	if c == nil {
		if cond.Op() == ir.ICmp && cond.Pred().IsEquality() && cond.Arg(0) == x && isCaseOf(test, cond.Arg(1)) {
			return ir.Bool(cond.Pred() == ir.NE)
		}
		return nil
	}
	result := constantOf(cond, func(v *ir.Value) *ir.Value {
		if v == x {
			return c
		}
		return nil
	}, foldDepth)
	if result == nil || result.Op() != ir.ConstInt {
		return nil
	}
	return result
}

// isCaseOf reports whether c is a case of the Switch sw. It gives up on a huge one.
func isCaseOf(sw, c *ir.Value) bool {
	return sw.Op() == ir.Switch && sw.NumArgs() <= maxSearchedCases && edgeFor(sw.Block(), c).Index > 0
}

// foldImpliedBranch folds a branch that the branch of its only predecessor decides.
func (s *simplifier) foldImpliedBranch(b *ir.Block) bool {
	pred, br := singlePred(b), b.Terminator()
	if pred == nil || !endsIn(pred, ir.CondBr) || !shareSubject(pred.Terminator().Arg(0), br.Arg(0)) {
		return false
	}
	outcome := decidedBy(b.In(0), br.Arg(0))
	if outcome == nil {
		return false
	}
	transform.JumpTo(b, edgeFor(b, outcome).To())
	return s.did("implied-branch")
}

// A priorTest is a link in the list of the edges above a block that tested one value.
type priorTest struct {
	edge    ir.Edge
	earlier int32 // one more than an index, or 0
}

// priorTests serves a walk down the dominator tree.
type priorTests struct {
	dom    *ir.Dominators
	latest []int32 // by value ID, as for earlier
	links  []priorTest
}

// reset prepares a walk over f, and reports whether f tests any value twice.
func (t *priorTests) reset(f *ir.Func) bool {
	t.latest = slices.Grow(t.latest[:0], f.NumValues())[:f.NumValues()]
	clear(t.latest)
	for b := range f.Blocks() {
		if !isTest(b) {
			continue
		}
		var buffer [maxSubjects]*ir.Value
		for _, subject := range appendSubjects(buffer[:0], b.Terminator().Arg(0), subjectDepth) {
			if t.latest[subject.ID()] != 0 {
				clear(t.latest)
				t.dom, t.links = f.Dominators(), t.links[:0]
				return true
			}
			t.latest[subject.ID()] = 1
		}
	}
	return false
}

func isTest(b *ir.Block) bool {
	return b.NumSuccs() > 1 && (endsIn(b, ir.CondBr) || endsIn(b, ir.Switch))
}

// enter notes what the one edge into b says.
func (t *priorTests) enter(b *ir.Block) {
	pred := singlePred(b)
	if pred == nil || !isTest(pred) {
		return
	}
	var buffer [maxSubjects]*ir.Value
	for _, subject := range appendSubjects(buffer[:0], pred.Terminator().Arg(0), subjectDepth) {
		t.links = append(t.links, priorTest{b.In(0), t.nearest(subject, b)})
		t.latest[subject.ID()] = int32(len(t.links))
	}
}

// nearest returns the latest test of subject that holds in b, and forgets those of subtrees that the walk has left.
func (t *priorTests) nearest(subject *ir.Value, b *ir.Block) int32 {
	latest := &t.latest[subject.ID()]
	for *latest != 0 && !t.dom.Dominates(t.links[*latest-1].edge.To(), b) {
		*latest = t.links[*latest-1].earlier
	}
	return *latest
}

// appendRelevant appends the nearest edges above b that tested what b's condition does.
func (t *priorTests) appendRelevant(edges []ir.Edge, b *ir.Block) []ir.Edge {
	var buffer [maxSubjects]*ir.Value
	for _, subject := range appendSubjects(buffer[:0], b.Terminator().Arg(0), subjectDepth) {
		for i := t.nearest(subject, b); i != 0 && len(edges) < cap(edges); i = t.links[i-1].earlier {
			if e := t.links[i-1].edge; !slices.Contains(edges, e) {
				edges = append(edges, e)
			}
		}
	}
	return edges
}

// A verdict says what earlier tests leave of a terminator: a constant condition, or fewer cases.
type verdict struct {
	test      *ir.Value
	outcome   *ir.Value
	deadCases []int // in descending order
}

// foldDominatedBranches folds the branches, and drops the cases, that a test anywhere above them decides.
func (s *simplifier) foldDominatedBranches() {
	if s.keepBranches || !dominatingConds.Get(s.c) || !simplifyCondBranch.Get(s.c) {
		return
	}
	tests := &s.tests
	if !tests.reset(s.f) {
		return
	}
	var verdicts []verdict
	for stack := append(make([]*ir.Block, 0, 32), s.f.Entry()); len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = append(stack[:len(stack)-1], tests.dom.Children(b)...)
		tests.enter(b)
		if !isTest(b) {
			continue
		}
		var buffer [8]ir.Edge
		if edges := tests.appendRelevant(buffer[:0], b); len(edges) > 0 {
			if v := judge(b.Terminator(), edges); v.outcome != nil || v.deadCases != nil {
				verdicts = append(verdicts, v)
			}
		}
	}
	for _, v := range verdicts {
		b := v.test.Block()
		if v.outcome != nil {
			transform.JumpTo(b, edgeFor(b, v.outcome).To())
			s.did("dominated-branch")
		}
		for _, i := range v.deadCases {
			b.Out(i).Remove()
			s.did("dominated-case")
		}
	}
}

// judge works out what is left of a CondBr or Switch that is reached only after taking all the edges.
func judge(test *ir.Value, edges []ir.Edge) verdict {
	cond := test.Arg(0)
	for _, e := range edges {
		if outcome := decidedBy(e, cond); outcome != nil {
			return verdict{test: test, outcome: outcome}
		}
	}
	if test.Op() == ir.CondBr {
		// Several tests may decide together what none does alone.
		if len(edges) > 1 && cond.Op() == ir.ICmp && cond.Arg(0).Type().IsInt() {
			x, narrowed := rangeAfter(edges, cond.Arg(0))
			if y, ok := cond.Arg(1).Uint64(); ok && narrowed {
				if result, known := x.Compare(cond.Pred(), analysis.NewRange(x.Bits(), y, y)); known {
					return verdict{test: test, outcome: ir.Bool(result)}
				}
			}
		}
		return verdict{}
	}
	possible, narrowed := rangeAfter(edges, cond)
	if n, ok := possible.Single(); ok && narrowed {
		return verdict{test: test, outcome: ir.Int(cond.Type(), int64(n))}
	}
	v := verdict{test: test}
	for i := test.NumArgs() - 1; i > 0; i-- {
		n, _ := test.Arg(i).Uint64()
		if narrowed && !possible.Contains(n) || slices.ContainsFunc(edges, func(e ir.Edge) bool {
			earlier := e.From.Terminator()
			return e.Index == 0 && earlier.Arg(0) == cond && isCaseOf(earlier, test.Arg(i))
		}) {
			v.deadCases = append(v.deadCases, i)
		}
	}
	return v
}

// rangeAfter returns the values that the branches along the edges leave for the integer x.
func rangeAfter(edges []ir.Edge, x *ir.Value) (possible analysis.Range, ok bool) {
	for _, e := range edges {
		if !endsIn(e.From, ir.CondBr) {
			continue
		}
		r, known := analysis.RangeIf(x, e.From.Terminator().Arg(0), e.Index == 0)
		if !known {
			return possible, false
		}
		if ok {
			r = r.Intersect(possible)
		}
		possible, ok = r, true
	}
	return possible, ok && !possible.IsEmpty()
}
