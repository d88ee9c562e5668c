package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A decoder has no count, as its cursor moves by what it reads. But if the cursor moves on
// in every iteration and cannot pass the end, the distance to the end bounds the iterations.
//
//	for p != end {                      if end-p <= len { the loop without the check }
//		p += width(*p)            =>    else { the loop as it was }
//		check(i < len); i++

// maxCursorInputs bounds the ways by which a cursor may come to its next value.
const maxCursorInputs = 16

// cursorBound returns a counter whose count is only an upper bound, or nil.
func (s *survey) cursorBound() *counter {
	start, bound := s.profit.Cursor(s.loop)
	entering := s.loop.Entering()
	if start == nil || entering == nil || len(s.latches) != 1 {
		return nil
	}
	end := s.ev.Unsigned(bound)
	distance := s.facts.Simplify(end.Sub(s.ev.Unsigned(start)))
	back := backEdge(s.loop)
	onBack := s.ev.OnEdge(back)
	for phi := range s.loop.Header().Phis() {
		if phi.Incoming(entering) != start || distance.Varies(s.loop) {
			continue
		}
		next := back.Input(phi)
		at, after := s.ev.Unsigned(phi), s.ev.Unsigned(next)
		// Each claim may take for granted that it held at the start of the iteration.
		always := func(given expr, claim func(value expr) expr) bool {
			budget := maxCursorInputs
			return s.holdsOfInputs(next, back, given, claim, &budget)
		}
		advances := func(value expr) expr { return value.Sub(at).Plus(-1) }
		room := func(value expr) expr { return end.Sub(value) }

		// Tested at the bottom, the cursor is short of the end whenever the header runs.
		short := room(at).Plus(-1)
		if always(short, advances) && (onBack.With(short).NonNegative(room(after).Plus(-1)) ||
			always(short, room) && onBack.With(room(after)).NonNegative(room(after).Plus(-1))) {
			return s.boundedBy(back.From, distance.Plus(-1))
		}
		// Tested at the top, it is short of the end whenever the back edge is taken.
		isShort := s.leavesAtHeader(s.ev.Const(0), short) || s.leavesAtHeader(room(at), short) && always(room(at), room)
		if isShort && always(short, advances) {
			return s.boundedBy(s.loop.Header(), distance)
		}
	}
	return nil
}

// leavesAtHeader reports whether the header has an exit, past which claim follows from given.
func (s *survey) leavesAtHeader(given, claim expr) bool {
	header := s.loop.Header()
	if header.Terminator().Op() != ir.CondBr || !s.loop.IsExiting(header) {
		return false
	}
	stay, _ := s.staying(header)
	return s.ev.OnEdge(stay).With(given).NonNegative(claim)
}

func (s *survey) boundedBy(block *ir.Block, most expr) *counter {
	c := &counter{block: block, isBound: true, Count: analysis.Count{BackEdges: most, Needs: []expr{most}}}
	if s.hasDearDivision(most) {
		return nil
	}
	return c
}

// holdsOfInputs reports whether claim is not negative for the value v as it crosses e, or for each input that it is a phi of.
func (s *survey) holdsOfInputs(v *ir.Value, e ir.Edge, given expr, claim func(expr) expr, budget *int) bool {
	*budget--
	if *budget < 0 {
		return false
	}
	facts := s.ev.OnEdge(e).With(given)
	if facts.NonNegative(claim(facts.Simplify(s.ev.Unsigned(v)))) {
		return true
	}
	b := v.Block()
	isOwn := func(inner *analysis.Loop) bool { return inner.Contains(b) }
	if v.Op() != ir.Phi || b == s.loop.Header() || !s.loop.Contains(b) || slices.ContainsFunc(s.loop.Children(), isOwn) {
		return false
	}
	for i, input := range v.Args() {
		if !s.holdsOfInputs(input, b.In(i), given, claim, budget) {
			return false
		}
	}
	return true
}
