package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// String is [Expr.Format] for i64.
func (e Expr) String() string { return e.Format(ir.I64) }

// Format writes e as a value of the integer type t, in the notation of LLVM's
// print<scalar-evolution>: {(4 + %p),+,(4 * (sext i32 %n to i64))}<%loop>.
func (e Expr) Format(t *ir.Type) string {
	e = e.Residue(min(t.Bits(), maxExprBits))
	loops := e.Loops()
	slices.SortFunc(loops, func(a, b *Loop) int { return b.ID() - a.ID() })
	if len(loops) > 0 {
		if start, step, ok := e.Affine(loops[0]); ok {
			return fmt.Sprintf("{%s,+,%s}<%s>", start.Format(t), step.Format(t), loops[0])
		}
	}
	kind, parts := e.Parts()
	join := func(operator string) string {
		texts := make([]string, len(parts))
		for i, part := range parts {
			texts[i] = part.Format(t)
		}
		return "(" + strings.Join(texts, operator) + ")"
	}
	switch kind {
	case ExprConst:
		return e.BigInt().String()
	case ExprValue:
		return formatValue(e.Values()[0], t)
	case ExprSum:
		return join(" + ")
	case ExprProduct:
		return join(" * ")
	case ExprDiv:
		return join(" /u ")
	case ExprPositive:
		return "(0 smax " + parts[0].Format(t) + ")"
	case ExprWrapSigned, ExprWrapUnsigned:
		bits, _ := parts[1].Int64()
		narrow, op := ir.IntType(int(bits)), ir.ZExt
		if kind == ExprWrapSigned {
			op = ir.SExt
		}
		return fmt.Sprintf("(%s %s %s to %s)", op, narrow, parts[0].Format(narrow), t)
	}
	return "***COULDNOTCOMPUTE***"
}

func formatValue(v *ir.Value, t *ir.Type) string {
	switch from := v.Type(); {
	case from == t || from.IsPointer():
		return v.Ref()
	case from.Bits() < t.Bits():
		return fmt.Sprintf("(sext %s %s to %s)", from, v.Ref(), t)
	default:
		return fmt.Sprintf("(trunc %s %s to %s)", from, v.Ref(), t)
	}
}
