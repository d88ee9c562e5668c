package dfajt

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A facts lists phis and the constants that they hold. Nil knows nothing. The lists
// of one plan are unique, so == compares them.
type facts struct {
	phi, value *ir.Value
	rest       *facts
}

func (k *facts) valueOf(phi *ir.Value) *ir.Value {
	for ; k != nil; k = k.rest {
		if k.phi == phi {
			return k.value
		}
	}
	return nil
}

// evaluate returns the constant that v is where the facts hold, or nil.
//
// It does not matter how long ago v was computed: in SSA form, no phi that v is
// made from can have changed since.
func (k *facts) evaluate(v *ir.Value, depth int) *ir.Value {
	switch {
	case v.IsConst():
		if v.IsUndefined() {
			return nil
		}
		return v
	case v.Op() == ir.Phi:
		return k.valueOf(v)
	case depth == 0 || !v.IsInstr() || !isComputation(v):
		return nil
	case v.Op() == ir.Freeze && mayMakePoison(v.Arg(0), depth-1):
		return nil // folding would pick one value for the poison, and the freeze may have picked another
	case v.Op() == ir.Select:
		switch k.evaluate(v.Arg(0), depth-1) {
		case ir.Bool(true):
			return k.evaluate(v.Arg(1), depth-1)
		case ir.Bool(false):
			return k.evaluate(v.Arg(2), depth-1)
		}
		return nil
	}
	args := make([]*ir.Value, 0, 4)
	for i := range v.NumArgs() {
		arg := k.evaluate(v.Arg(i), depth-1)
		if arg == nil {
			return nil
		}
		args = append(args, arg)
	}
	if result := analysis.Fold(v, args); result != nil && !result.IsUndefined() {
		return result
	}
	return nil
}

// mayMakePoison reports whether the computation of v from phis may itself yield poison.
func mayMakePoison(v *ir.Value, depth int) bool {
	if !v.IsInstr() || v.Op() == ir.Phi {
		return false
	}
	if depth == 0 || analysis.MayCreatePoison(v) {
		return true
	}
	for _, arg := range v.Args() {
		if mayMakePoison(arg, depth-1) {
			return true
		}
	}
	return false
}

// taughtBy returns the phi whose value follows from taking the edge e, and that value.
func taughtBy(e ir.Edge) (phi, value *ir.Value) {
	switch branch := e.From.Terminator(); {
	case branch.Op() == ir.Switch && e.Index > 0:
		return solve(branch.Arg(0), branch.Arg(e.Index))
	case branch.Op() == ir.CondBr:
		return solve(branch.Arg(0), ir.Bool(e.Index == 0))
	}
	return nil, nil
}

// solve returns the phi that v is computed from, if v being the constant c leaves it only one value.
func solve(v, c *ir.Value) (phi, value *ir.Value) {
	for range maxDepth {
		switch op := v.Op(); {
		case op == ir.Phi:
			return v, c
		case op == ir.ZExt || op == ir.SExt:
			c = ir.BigInt(v.Arg(0).Type(), c.BigInt())
		case op == ir.Trunc && v.Has(ir.NUW) && v.Type() == ir.I1:
			c = ir.Int(v.Arg(0).Type(), int64(c.BigInt().Bit(0)))
		case op == ir.Add && v.Arg(1).Op() == ir.ConstInt:
			n := c.BigInt()
			c = ir.BigInt(v.Type(), n.Sub(n, v.Arg(1).BigInt()))
		case op == ir.ICmp && v.Pred().IsEquality() && v.Arg(1).Op() == ir.ConstInt && (v.Pred() == ir.EQ) != c.IsZero():
			c = v.Arg(1)
		default:
			return nil, nil
		}
		v = v.Arg(0)
	}
	return nil, nil
}
