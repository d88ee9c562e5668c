package loopnest

import (
	"errors"
	"iter"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A part is a piece of a loop's body: a stretch of code without loops, a loop, or a
// branch with loops in it. In this form phis are variables, and edges assign to them.
type part struct {
	code []*statement

	loop *analysis.Loop
	body []*part

	cond *ir.Value
	arms [2][]*part
}

// A statement is an instruction, the assignments of an edge, or a branch without loops in it.
type statement struct {
	instr    *ir.Value
	operands []*ir.Value // of instr

	moves []move // all at once

	cond *ir.Value
	arms [2][]*statement
}

type move struct{ to, from *ir.Value }

func (p *part) isCode() bool { return p.loop == nil && p.cond == nil }

// allParts visits the parts of a body and those inside them, in the order of the code.
func allParts(body []*part) iter.Seq[*part] {
	return func(yield func(*part) bool) { visitParts(body, yield) }
}

func visitParts(body []*part, yield func(*part) bool) bool {
	return !slices.ContainsFunc(body, func(p *part) bool {
		return !yield(p) || !visitParts(p.body, yield) || !visitParts(p.arms[0], yield) || !visitParts(p.arms[1], yield)
	})
}

// allStatements visits the statements of code and those inside them, in order.
func allStatements(code []*statement) iter.Seq[*statement] {
	return func(yield func(*statement) bool) { visitStatements(code, yield) }
}

func visitStatements(code []*statement, yield func(*statement) bool) bool {
	return !slices.ContainsFunc(code, func(s *statement) bool {
		return !yield(s) || !visitStatements(s.arms[0], yield) || !visitStatements(s.arms[1], yield)
	})
}

// join returns the parts in one list, in which no two stretches of code are neighbours.
func join(lists ...[]*part) []*part {
	var joined []*part
	for _, p := range slices.Concat(lists...) {
		if last := len(joined) - 1; last >= 0 && joined[last].isCode() && p.isCode() {
			joined[last] = &part{code: slices.Concat(joined[last].code, p.code)}
		} else {
			joined = append(joined, p)
		}
	}
	return joined
}

func stretch(code ...*statement) []*part { return []*part{{code: code}} }

// A lifter turns the blocks of a loop into parts. A block that two arms share is lifted twice.
type lifter struct {
	forest *analysis.LoopForest
	post   *ir.PostDominators
	counts func(phi *ir.Value) bool // it is worked out from the counters, and so is no variable
	budget int
	err    error
}

// lift returns the body of l. Its last statement assigns to the phis of the header and of the exit.
func lift(l *analysis.Loop, counts func(phi *ir.Value) bool) ([]*part, error) {
	f := l.Header().Func()
	lf := &lifter{forest: analysis.Loops(f), post: f.PostDominators(), counts: counts, budget: 2 * maxBodySize}
	body := lf.body(l)
	if lf.err != nil {
		return nil, lf.err
	}
	assignAtEnd(body, movesOn(l.Exits()[0])...)
	return body, nil
}

// assignAtEnd adds to the assignments of the back edge.
func assignAtEnd(body []*part, moves ...move) {
	code := body[len(body)-1].code
	last := code[len(code)-1]
	last.moves = append(last.moves, moves...)
}

func (lf *lifter) body(l *analysis.Loop) []*part {
	latch := l.Latch()
	if latch == nil || l.Preheader() == nil || len(l.Exits()) != 1 || l.Exits()[0].From != latch {
		lf.err = errors.New("a loop does not end in its test")
		return nil
	}
	return join(lf.from(l.Header(), l, nil), stretch(&statement{moves: movesOn(backEdge(l))}))
}

func backEdge(l *analysis.Loop) ir.Edge { return l.Latch().Out(1 - l.Exits()[0].Index) }

func movesOn(e ir.Edge) []move {
	var moves []move
	for phi := range e.To().Phis() {
		moves = append(moves, move{phi, e.Input(phi)})
	}
	return moves
}

// from lifts the blocks of l from b on, up to the block stop or to the end of the latch.
func (lf *lifter) from(b *ir.Block, l *analysis.Loop, stop *ir.Block) []*part {
	var parts []*part
	for b != stop && lf.err == nil {
		if inner := lf.forest.Of(b); inner != l {
			parts = join(parts, lf.innerLoop(inner))
			b = inner.Exits()[0].To()
			continue
		}
		parts = join(parts, lf.block(b))
		switch {
		case b == l.Latch():
			return parts
		case b.Terminator().Op() == ir.Br:
			parts = join(parts, stretch(&statement{moves: movesOn(b.Out(0))}))
			b = b.Succ(0)
		default:
			parts = join(parts, lf.branch(b, l))
			b = lf.post.Ipdom(b)
		}
	}
	return parts
}

func (lf *lifter) block(b *ir.Block) []*part {
	var code []*statement
	for v := b.FirstNonPhi(); v != b.Terminator(); v = v.Next() {
		if isHint(v) {
			continue
		}
		s := &statement{instr: v}
		for _, operand := range v.Args() {
			s.operands = append(s.operands, operand)
		}
		code = append(code, s)
	}
	lf.budget -= 1 + len(code)
	if lf.budget < 0 {
		lf.err = errors.New("its branches are too tangled")
	}
	return stretch(code...)
}

func (lf *lifter) innerLoop(l *analysis.Loop) []*part {
	body := lf.body(l)
	if lf.err != nil {
		return nil
	}
	var leaving []move
	for _, m := range movesOn(l.Exits()[0]) {
		// After the loop, a phi's variable holds what the back edge would have brought.
		if phi := carrierOf(l, m.from); phi != nil && !lf.counts(phi) {
			leaving = append(leaving, move{m.to, phi})
		} else {
			assignAtEnd(body, m)
		}
	}
	return join([]*part{{loop: l, body: body}}, stretch(&statement{moves: leaving}))
}

// carrierOf returns the phi that takes v to the next iteration of l, or nil.
func carrierOf(l *analysis.Loop, v *ir.Value) *ir.Value {
	for _, m := range movesOn(backEdge(l)) {
		if m.from == v {
			return m.to
		}
	}
	return nil
}

func (lf *lifter) branch(b *ir.Block, l *analysis.Loop) []*part {
	meet := lf.post.Ipdom(b)
	if lf.forest.Of(meet) != l {
		lf.err = errors.New("its branches are too tangled")
		return nil
	}
	p := &part{cond: b.Terminator().Arg(0)}
	for way := range p.arms {
		p.arms[way] = join(stretch(&statement{moves: movesOn(b.Out(way))}), lf.from(b.Succ(way), l, meet))
	}
	if len(p.arms[0]) > 1 || len(p.arms[1]) > 1 {
		return []*part{p}
	}
	return stretch(&statement{cond: p.cond, arms: [2][]*statement{p.arms[0][0].code, p.arms[1][0].code}})
}
