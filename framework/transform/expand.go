package transform

import (
	"math/big"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// An Expander turns expressions back into instructions. What it builds cannot
// trap and is never poison, so it may run anywhere and be branched on: it bears
// no flags, and opaque values that may be poison are frozen. It adds no blocks.
//
// An expression that the target could compute only by calling its run-time library
// is not to be built: see [Expander.CanExpand].
//
// The results are right wherever the expander's facts hold, and arbitrary elsewhere.
type Expander struct {
	at     *ir.Value
	b      *ir.Builder
	facts  *analysis.Facts
	frozen map[*ir.Value]*ir.Value
	built  []expansion
}

type expansion struct {
	expr  analysis.Expr
	value *ir.Value
}

// NewExpander returns an expander that inserts just before the instruction at.
// The facts let it choose narrow types.
func NewExpander(at *ir.Value, facts *analysis.Facts) *Expander {
	return &Expander{at: at, b: ir.Before(at), facts: facts, frozen: map[*ir.Value]*ir.Value{}}
}

// MoveTo makes x go on at a place that its present one dominates, where the old
// facts hold too. What it has built is reused, so frozen values stay consistent.
func (x *Expander) MoveTo(at *ir.Value, facts *analysis.Facts) {
	x.at, x.b, x.facts = at, ir.Before(at), facts
}

// CanExpand reports whether e is valid, all that it is made of is at hand where x inserts,
// and the target can compute it without a call into its run-time library.
func (x *Expander) CanExpand(e analysis.Expr) bool {
	dom := x.at.Func().Dominators()
	for _, v := range e.Values() {
		if !dom.IsAvailable(v, x.at) {
			return false
		}
	}
	for _, l := range e.Loops() {
		if !dom.Dominates(l.Header(), x.at.Block()) {
			return false
		}
	}
	return e.IsValid() && !x.needsLibrary(e)
}

// needsLibrary builds e in full, on trial, to see what that takes.
func (x *Expander) needsLibrary(e analysis.Expr) bool {
	const widest = 1 << 10
	if !hasPart(e, analysis.ExprDiv) && (analysis.TargetOf(x.at.Func()).HasMultiply(ir.IntType(widest)) || !hasPart(e, analysis.ExprProduct)) {
		return false
	}
	needs := false
	x.at.Func().Try(func() bool {
		needs = AddsLibraryCall(x.at, func() {
			trial := NewExpander(x.at, x.facts)
			t, _ := trial.typeFor(e)
			trial.Int(e, t)
		})
		return false
	})
	return needs
}

func hasPart(e analysis.Expr, kind analysis.ExprKind) bool {
	own, parts := e.Parts()
	return own == kind || slices.ContainsFunc(parts, func(part analysis.Expr) bool { return hasPart(part, kind) })
}

// AddsLibraryCall calls build, which inserts just before the instruction at, and reports whether
// any of the new instructions there [analysis.Target.IsLibraryCall]. Use it inside [ir.Func.Try].
func AddsLibraryCall(at *ir.Value, build func()) bool {
	f := at.Func()
	firstNew := f.NumValues()
	build()
	target := analysis.TargetOf(f)
	for v := at.Prev(); v != nil && v.ID() >= firstNew; v = v.Prev() {
		if target.IsLibraryCall(v) {
			return true
		}
	}
	return false
}

// Int builds e, wrapped to fit the integer type t. It panics if e is not valid.
// A loop's counter becomes a new phi in its header.
func (x *Expander) Int(e analysis.Expr, t *ir.Type) *ir.Value {
	if t.Bits() <= 64 {
		if simpler := e.Residue(t.Bits()); simpler.IsValid() {
			e = simpler
		}
	}
	for _, old := range x.built {
		if old.value.Type() == t && old.expr.Equal(e) {
			return old.value
		}
	}
	v := x.build(e, t)
	x.built = append(x.built, expansion{e, v})
	return v
}

// NonNegative builds an i1 that says whether none of the expressions is negative.
// The test is exact: it is made in a type in which nothing overflows.
func (x *Expander) NonNegative(exprs ...analysis.Expr) *ir.Value {
	all := ir.Bool(true)
	for _, e := range exprs {
		if x.facts.NonNegative(e) {
			continue
		}
		if holds := x.atLeastZero(x.facts.Simplify(e)); all == ir.Bool(true) {
			all = holds
		} else {
			all = x.b.And(all, holds)
		}
	}
	return all
}

func (x *Expander) atLeastZero(e analysis.Expr) *ir.Value {
	if n := e.BigInt(); n != nil {
		return ir.Bool(n.Sign() >= 0)
	}
	plus, minus := bySign(e)
	t, signed := x.typeFor(plus, minus)
	if whole, _ := x.typeFor(e); whole.Bits() < t.Bits() {
		return x.b.Cmp(ir.SGE, x.Int(e, whole), ir.Zero(whole))
	}
	if signed {
		return x.b.Cmp(ir.SGE, x.Int(plus, t), x.Int(minus, t))
	}
	return x.b.Cmp(ir.UGE, x.Int(plus, t), x.Int(minus, t))
}

// bySign writes e as plus - minus, where neither has a negative coefficient.
func bySign(e analysis.Expr) (plus, minus analysis.Expr) {
	kind, terms := e.Parts()
	if kind != analysis.ExprSum {
		terms = []analysis.Expr{e}
	}
	plus = e
	for _, term := range terms {
		if isNegated(term) {
			plus = plus.Sub(term)
		}
	}
	return plus, plus.Sub(e)
}

func isNegated(term analysis.Expr) bool {
	if kind, factors := term.Parts(); kind == analysis.ExprProduct {
		term = factors[0]
	}
	n := term.BigInt()
	return n != nil && n.Sign() < 0
}

func (x *Expander) build(e analysis.Expr, t *ir.Type) *ir.Value {
	switch kind, parts := e.Parts(); kind {
	case analysis.ExprConst:
		return ir.BigInt(t, e.BigInt())
	case analysis.ExprValue:
		return x.value(e.Values()[0], t)
	case analysis.ExprCounter:
		return NewRecurrence(e.Loops()[0], ir.Zero(t), ir.Int(t, 1))
	case analysis.ExprSum:
		return x.sum(parts, t)
	case analysis.ExprProduct:
		product := x.Int(parts[len(parts)-1], t)
		for _, factor := range parts[:len(parts)-1] {
			product = x.b.Mul(product, x.Int(factor, t))
		}
		return product
	case analysis.ExprDiv:
		return x.quotient(parts[0], parts[1], t)
	case analysis.ExprPositive:
		return x.b.Select(x.atLeastZero(parts[0]), x.Int(parts[0], t), ir.Zero(t))
	case analysis.ExprWrapSigned, analysis.ExprWrapUnsigned:
		bits, _ := parts[1].Int64()
		return x.resize(x.Int(parts[0], ir.IntType(min(int(bits), t.Bits()))), t, kind == analysis.ExprWrapSigned)
	}
	panic("transform: cannot expand an expression that is not valid")
}

func (x *Expander) resize(v *ir.Value, t *ir.Type, signed bool) *ir.Value {
	if n, ok := v.Uint64(); ok && !signed {
		return ir.BigInt(t, new(big.Int).SetUint64(n))
	} else if v.Op() == ir.ConstInt && signed {
		return ir.BigInt(t, v.BigInt())
	}
	return x.b.Resize(v, t, signed)
}

func (x *Expander) value(v *ir.Value, t *ir.Type) *ir.Value {
	number := x.frozen[v]
	if number == nil {
		if number = v; analysis.MayBeUndefined(v) {
			number = x.b.Freeze(v)
		}
		if v.Type().IsPointer() {
			number = x.b.Cast(ir.PtrToInt, number, x.at.Func().Layout().IndexType(v.Type()))
		}
		x.frozen[v] = number
	}
	return x.resize(number, t, v.Type().IsInt())
}

func (x *Expander) sum(terms []analysis.Expr, t *ir.Type) *ir.Value {
	var sum *ir.Value
	for i := range terms {
		switch term := terms[len(terms)-1-i]; {
		case isNegated(term):
		case sum == nil:
			sum = x.Int(term, t)
		default:
			sum = x.b.Add(sum, x.Int(term, t))
		}
	}
	if sum == nil {
		sum = ir.Zero(t)
	}
	for _, term := range terms {
		if isNegated(term) {
			sum = x.b.Sub(sum, x.Int(term.Neg(), t))
		}
	}
	return sum
}

func (x *Expander) quotient(dividend, divisor analysis.Expr, t *ir.Type) *ir.Value {
	divisor = x.facts.Simplify(divisor.Max(divisor.Sub(divisor).Plus(1)))
	wide, signed := x.typeFor(dividend, divisor)
	// Rounding up adds the divisor, which may be all that takes the dividend past a word.
	if less := dividend.Sub(divisor); less.IsValid() {
		if narrow, _ := x.typeFor(less, divisor); narrow.Bits() < wide.Bits() {
			return x.b.Add(x.quotient(less, divisor, t), ir.Int(t, 1))
		}
	}
	n, d := x.Int(dividend, wide), x.Int(divisor, wide)
	if c := divisor.BigInt(); c == nil {
		d = x.b.Intrinsic("llvm.umax."+wide.Mangled(), wide, d, ir.Int(wide, 1)) // even where the facts fail
	} else if shift := int(c.TrailingZeroBits()); shift == c.BitLen()-1 {
		op := ir.LShr
		if signed {
			op = ir.AShr
		}
		return x.resize(x.b.Binary(op, n, ir.Int(wide, int64(shift))), t, signed)
	}
	if !signed {
		return x.resize(x.b.Binary(ir.UDiv, n, d), t, false)
	}
	// Rounding a negative n down is complementing it, dividing, and complementing again.
	sign := x.b.AShr(n, ir.Int(wide, int64(wide.Bits()-1)))
	return x.resize(x.b.Xor(x.b.Binary(ir.UDiv, x.b.Xor(n, sign), d), sign), t, true)
}

// typeFor returns a type that holds each of the expressions, and whether it must be read as signed.
func (x *Expander) typeFor(exprs ...analysis.Expr) (t *ir.Type, signed bool) {
	bits := 0
	for _, e := range exprs {
		size, mayBeNegative := x.magnitude(e)
		bits, signed = max(bits, size), signed || mayBeNegative
	}
	if signed {
		bits++
	}
	if word := x.at.Func().Layout().IndexType(ir.Ptr); bits <= word.Bits() {
		return word, signed
	}
	return ir.IntType((bits + 63) / 64 * 64), signed
}

// magnitude returns a number of bits such that -2^bits <= e < 2^bits.
func (x *Expander) magnitude(e analysis.Expr) (bits int, mayBeNegative bool) {
	low, high := x.facts.Bounds(e)
	mayBeNegative = low == nil || low.Sign() < 0
	if low != nil && high != nil {
		if mayBeNegative {
			return max(new(big.Int).Not(low).BitLen(), high.BitLen()), true
		}
		return max(low.BitLen(), high.BitLen()), false
	}
	switch kind, parts := e.Parts(); kind {
	case analysis.ExprProduct:
		negatives := 0
		for _, factor := range parts {
			size, negative := x.magnitude(factor)
			if bits += size; negative {
				negatives++
			}
		}
		return bits + min(negatives/2, 1), mayBeNegative // two least numbers give 2^bits itself
	case analysis.ExprSum:
		for _, term := range parts {
			size, _ := x.magnitude(term)
			bits = max(bits, size) + 1
		}
		return bits, mayBeNegative
	case analysis.ExprDiv, analysis.ExprPositive:
		bits, _ = x.magnitude(parts[0])
		return bits, mayBeNegative
	}
	return 64, mayBeNegative // a counter, which no run takes further
}

// NewRecurrence adds to l's header a phi that is start on entry and grows by step
// on each back edge. For a pointer, the step is a number of bytes. Both must be
// available on entry. The additions wrap.
func NewRecurrence(l *analysis.Loop, start, step *ir.Value) *ir.Value {
	header := l.Header()
	phi := ir.AtStart(header).Phi(start.Type())
	for from := range header.Preds() {
		phi.SetIncoming(from, start)
	}
	for _, latch := range l.Latches() {
		if b := ir.AtEnd(latch); start.Type().IsPointer() {
			phi.SetIncoming(latch, b.GEP(ir.I8, phi, step))
		} else {
			phi.SetIncoming(latch, b.Add(phi, step))
		}
	}
	return phi
}
