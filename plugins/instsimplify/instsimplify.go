// Package instsimplify replaces instructions by constants, or by values that exist already.
//
//	%wide = zext i1 %c to i32
//	%test = icmp ne i32 %wide, 0    =>    br i1 %c, ...
//	br i1 %test, ...
//
// The replacement is equal to the instruction wherever that is not poison. It comes
// from constant folding, algebra, known bits and ranges, and for a comparison also
// from the branches that lead to it.
//
// The pass makes no instruction and changes no edge, so it never adds work.
package instsimplify

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// Pass is the instsimplify pass.
var Pass = &pass.Pass{Name: "instsimplify", Doc: "replace instructions by constants or existing values", Func: run}

type simplifier struct {
	dom     *ir.Dominators
	settled []bool      // by ID: visited, and not waiting in again
	again   []*ir.Value // visited before an operand changed

	simplified, removed int
}

func run(c *pass.Context, f *ir.Func) error {
	s := simplifier{dom: f.Dominators(), settled: make([]bool, f.NumValues())}
	// In this order only a phi comes before its operands, so little is visited twice.
	for _, b := range s.dom.Order() {
		for v := range b.Instrs() {
			s.visit(v)
		}
	}
	for i := 0; i < len(s.again); i++ {
		if v := s.again[i]; v.Block() != nil {
			s.visit(v)
		}
	}
	if s.simplified > 0 {
		c.Count("simplified", s.simplified)
	}
	if s.removed > 0 {
		c.Count("removed", s.removed)
	}
	return nil
}

func (s *simplifier) visit(v *ir.Value) {
	s.settled[v.ID()] = true
	if v.HasUses() {
		w := s.simplify(v)
		if w == nil {
			return
		}
		for use := range v.Uses() {
			if user := use.User; s.settled[user.ID()] {
				s.settled[user.ID()], s.again = false, append(s.again, user)
			}
		}
		v.ReplaceUses(w)
		s.simplified++
	}
	s.removed += transform.RemoveIfDead(v)
}

func (s *simplifier) simplify(v *ir.Value) *ir.Value {
	if w := analysis.Simplify(v); w != nil {
		return w
	}
	switch v.Op() {
	case ir.ICmp, ir.FCmp:
		if result, known := analysis.ImpliedAt(v, v, s.dom); known {
			return ir.Bool(result)
		}
	case ir.Select:
		if result, known := analysis.ImpliedAt(v.Arg(0), v, s.dom); known {
			return analysis.SimplifySelect(ir.Bool(result), v.Arg(1), v.Arg(2))
		}
	}
	return nil
}
