// Package match recognises small trees of instructions.
//
//	var x *ir.Value
//	var n uint64
//	if match.Binary(ir.Mul, match.Bind(&x), match.Uint(&n))(v) { ... }
//
// A [Pattern] is only a function, so a pass can write its own. Operands are matched
// from left to right, and those of a commutative operation are then tried the other
// way round. A pattern that has matched is not tried again in another way, and one
// that fails may still have set its variables.
//
// A pattern for an integer constant also takes a vector with that in every lane.
package match

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A Pattern reports whether a value has some shape.
type Pattern func(*ir.Value) bool

// Any matches every value.
func Any(*ir.Value) bool { return true }

// Bind matches a value that all the patterns match, if any are given, and stores it in *v.
func Bind(v **ir.Value, patterns ...Pattern) Pattern {
	return func(w *ir.Value) bool {
		if slices.ContainsFunc(patterns, func(p Pattern) bool { return !p(w) }) {
			return false
		}
		*v = w
		return true
	}
}

// Is matches just v.
func Is(v *ir.Value) Pattern { return func(w *ir.Value) bool { return w == v } }

// Same matches what *v holds when it is tried: the value that an earlier [Bind] found.
func Same(v **ir.Value) Pattern { return func(w *ir.Value) bool { return w == *v } }

// Either matches what any of the patterns does.
func Either(patterns ...Pattern) Pattern {
	return func(v *ir.Value) bool { return slices.ContainsFunc(patterns, func(p Pattern) bool { return p(v) }) }
}

// OneUse matches what p does, if it has exactly one use.
func OneUse(p Pattern) Pattern { return func(v *ir.Value) bool { return v.OnlyUser() != nil && p(v) } }

// WithFlags matches what p does, if it has all the flags.
func WithFlags(flags ir.Flags, p Pattern) Pattern {
	return func(v *ir.Value) bool { return v.Has(flags) && p(v) }
}

// Const matches the integer constant n, wrapped to the value's type.
func Const(n int64) Pattern {
	return func(v *ir.Value) bool {
		c := v.Splat()
		return c.Op() == ir.ConstInt && c == ir.Int(c.Type(), n)
	}
}

// Int matches an integer constant that fits an int64, and stores it in *n.
func Int(n *int64) Pattern {
	return func(v *ir.Value) (ok bool) {
		*n, ok = v.Splat().Int64()
		return ok
	}
}

// Uint matches an integer constant that fits a uint64, and stores it in *n.
func Uint(n *uint64) Pattern {
	return func(v *ir.Value) (ok bool) {
		*n, ok = v.Splat().Uint64()
		return ok
	}
}

// Op matches an instruction with exactly the given operands, in that order.
func Op(op ir.Op, operands ...Pattern) Pattern {
	return func(v *ir.Value) bool { return v.Op() == op && v.NumArgs() == len(operands) && startsWith(v, operands) }
}

func startsWith(v *ir.Value, operands []Pattern) bool {
	for i, p := range operands {
		if !p(v.Arg(i)) {
			return false
		}
	}
	return true
}

// Binary matches "x op y", and "y op x" too if op is commutative.
func Binary(op ir.Op, x, y Pattern) Pattern {
	return func(v *ir.Value) bool {
		return v.Op() == op && (x(v.Arg(0)) && y(v.Arg(1)) || op.IsCommutative() && x(v.Arg(1)) && y(v.Arg(0)))
	}
}

// Cmp matches an ICmp or FCmp of x and y in either order, and stores in *pred the
// predicate that compares x with y.
func Cmp(pred *ir.Pred, x, y Pattern) Pattern {
	return func(v *ir.Value) bool {
		switch {
		case v.Op() != ir.ICmp && v.Op() != ir.FCmp:
			return false
		case x(v.Arg(0)) && y(v.Arg(1)):
			*pred = v.Pred()
		case x(v.Arg(1)) && y(v.Arg(0)):
			*pred = v.Pred().Swapped()
		default:
			return false
		}
		return true
	}
}

// Not matches "xor x, -1".
func Not(x Pattern) Pattern { return Binary(ir.Xor, x, Const(-1)) }

// Neg matches "sub 0, x".
func Neg(x Pattern) Pattern { return Binary(ir.Sub, Const(0), x) }

// LogicalAnd matches "and x, y" of truth values, and "select x, y, false", through
// which a poison y does not pass when x is false.
func LogicalAnd(x, y Pattern) Pattern {
	return logical(Binary(ir.And, x, y), Op(ir.Select, x, y, Const(0)))
}

// LogicalOr matches "or x, y" of truth values, and "select x, true, y".
func LogicalOr(x, y Pattern) Pattern {
	return logical(Binary(ir.Or, x, y), Op(ir.Select, x, Const(1), y))
}

func logical(plain, lazy Pattern) Pattern {
	return func(v *ir.Value) bool {
		return v.Type().Scalar() == ir.I1 && (plain(v) || lazy(v) && v.Arg(0).Type() == v.Type())
	}
}

// Intrinsic matches a call of the intrinsic with the given name, such as
// "llvm.umin", whose first arguments match args.
func Intrinsic(name string, args ...Pattern) Pattern {
	return func(v *ir.Value) bool {
		return v.Op().IsCall() && v.Intrinsic() == name && v.NumCallArgs() >= len(args) && startsWith(v, args)
	}
}
