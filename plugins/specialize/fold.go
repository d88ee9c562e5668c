package specialize

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// foldBlock finds what the path settles in a step's block, and what the rest costs.
func (x *explorer) foldBlock(s *step) {
	branch := s.block.Terminator()
	for v := s.block.First(); v != branch; v = v.Next() {
		x.effort--
		if v.Op() == ir.Phi {
			x.foldPhi(s, v)
		} else {
			x.foldInstr(s, v)
		}
	}
	for v := branch.Prev(); v != nil && v.Op() != ir.Phi; v = v.Prev() {
		if x.goneIn[v.ID()] != x.epoch && x.feedsOnlyConstants(v) {
			x.goneIn[v.ID()] = x.epoch
			x.constIn[v.ID()] = x.epoch // so that its operands may go too
		}
		if x.goneIn[v.ID()] == x.epoch {
			s.saved += float64(x.target.Size(v))
		} else {
			s.size += x.target.Size(v)
		}
	}
}

// foldPhi notes a phi that the path gives one constant. The copy finds that out by itself.
func (x *explorer) foldPhi(s *step, phi *ir.Value) {
	input := s.in[0].edge.Input(phi)
	differs := slices.ContainsFunc(s.in, func(a arrival) bool { return a.edge.Input(phi) != input })
	if !differs && x.isConstant(input) {
		x.constIn[phi.ID()] = x.epoch
	}
}

func (x *explorer) foldInstr(s *step, v *ir.Value) {
	op := v.Op()
	isLogic := v.Type() == ir.I1 && (op == ir.And || op == ir.Or || op == ir.Select)
	if op == ir.ICmp || isLogic {
		if c := s.path.Constant(v); c != nil {
			s.folds = append(s.folds, fold{instr: v, constant: c})
			x.constIn[v.ID()] = x.epoch
			x.goneIn[v.ID()] = x.epoch
			return
		}
	}
	switch {
	case op == ir.Select:
		if c := s.path.Constant(v.Arg(0)); c != nil {
			operand := 1
			if c.IsZero() {
				operand = 2
			}
			s.folds = append(s.folds, fold{instr: v, operand: operand})
			x.goneIn[v.ID()] = x.epoch
		}
	case isLogic && (x.isConstant(v.Arg(0)) || x.isConstant(v.Arg(1))):
		x.goneIn[v.ID()] = x.epoch
	case op.IsCast() && x.isConstant(v.Arg(0)), op.IsBinary() && x.isConstant(v.Arg(0)) && x.isConstant(v.Arg(1)):
		x.constIn[v.ID()] = x.epoch
		x.goneIn[v.ID()] = x.epoch
	}
}

func (x *explorer) isConstant(v *ir.Value) bool {
	return v.IsConst() || v.IsInstr() && x.constIn[v.ID()] == x.epoch
}

func (x *explorer) feedsOnlyConstants(v *ir.Value) bool {
	if !isComputation(v) {
		return false
	}
	for use := range v.Uses() {
		if x.constIn[use.User.ID()] != x.epoch || use.User.Op() == ir.Phi {
			return false
		}
	}
	return v.HasUses()
}

// priceBranch adds the terminator to a step's size and saving, once its impossible edges are known.
func (x *explorer) priceBranch(s *step) {
	before := s.block.NumSuccs()
	after := before - len(s.impossible)
	if s.block.Terminator().Op() == ir.Switch {
		s.size += 2 * (after - 1)
		s.saved += switchCost(before-1) - switchCost(after-1)
		return
	}
	s.size += after - 1
	s.saved += float64(before - after)
}

// switchCost is the instructions that a switch runs: a chain of tests, or else a jump through a table.
func switchCost(cases int) float64 {
	const table = 6
	return min(2*float64(cases), table)
}
