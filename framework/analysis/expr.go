package analysis

import (
	"math/big"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// An Expr is a true integer, which never overflows: a polynomial in opaque
// values, loop counters, and wraps, quotients and maxima of other expressions.
// Equal polynomials are equal however the code spells them.
//
// An expression that grows too large is not valid, nor is the zero Expr, nor is
// anything computed from either. Expressions of different [Evolution]s do not mix.
type Expr struct {
	ev *Evolution
	p  poly.Poly
}

// IsValid reports whether e stands for a number.
func (e Expr) IsValid() bool { return e.ev != nil && e.p.Valid() }

func (e Expr) combine(other Expr, op func(t *symbolic.Table, p, q poly.Poly) poly.Poly) Expr {
	if !e.IsValid() || !other.IsValid() {
		return Expr{}
	}
	if e.ev != other.ev {
		panic("analysis: expressions from different versions of a function")
	}
	return Expr{e.ev, op(&e.ev.table, e.p, other.p)}
}

// Add returns e + other.
func (e Expr) Add(other Expr) Expr {
	return e.combine(other, func(_ *symbolic.Table, p, q poly.Poly) poly.Poly { return p.Add(q) })
}

// Sub returns e - other.
func (e Expr) Sub(other Expr) Expr {
	return e.combine(other, func(_ *symbolic.Table, p, q poly.Poly) poly.Poly { return p.Sub(q) })
}

// Mul returns e * other.
func (e Expr) Mul(other Expr) Expr {
	return e.combine(other, func(_ *symbolic.Table, p, q poly.Poly) poly.Poly { return p.Mul(q) })
}

// Div returns e / divisor, rounded down. A divisor below 1 counts as 1.
func (e Expr) Div(divisor Expr) Expr { return e.combine(divisor, (*symbolic.Table).Floor) }

// Max returns the larger of e and other.
func (e Expr) Max(other Expr) Expr { return e.combine(other, (*symbolic.Table).Max) }

// Min returns the smaller of e and other.
func (e Expr) Min(other Expr) Expr { return e.combine(other, (*symbolic.Table).Min) }

// Neg returns -e.
func (e Expr) Neg() Expr { return Expr{e.ev, e.p.Neg()} }

// Plus returns e + n.
func (e Expr) Plus(n int64) Expr { return Expr{e.ev, e.p.Plus(n)} }

// Wrap returns what an integer of at most 64 bits holds once e is put in it, read as signed or unsigned.
func (e Expr) Wrap(bits int, signed bool) Expr {
	if !e.IsValid() {
		return e
	}
	return Expr{e.ev, e.ev.table.Wrap(e.p, symbolic.Window{Bits: bits, Signed: signed})}
}

// Residue returns the simplest expression it can that is congruent to e modulo 2^bits.
func (e Expr) Residue(bits int) Expr {
	if !e.IsValid() {
		return e
	}
	return Expr{e.ev, e.ev.table.Residue(e.p, bits)}
}

// Equal reports whether e and other are the same valid expression.
func (e Expr) Equal(other Expr) bool { return e.IsValid() && e.ev == other.ev && e.p.Equal(other.p) }

// IsZero reports whether e is the constant 0.
func (e Expr) IsZero() bool { return e.ev != nil && len(e.p) == 0 }

// Int64 returns e's value, if it is a constant that fits.
func (e Expr) Int64() (int64, bool) {
	if c, ok := e.p.Constant(); ok && e.ev != nil {
		return c.Int64()
	}
	return 0, false
}

// BigInt returns e's value, or nil if it is not a constant.
func (e Expr) BigInt() *big.Int {
	if c, ok := e.p.Constant(); ok && e.ev != nil {
		return c.Big()
	}
	return nil
}

// Varies reports whether e may change while l runs, or is not valid.
func (e Expr) Varies(l *Loop) bool { return !e.IsValid() || e.ev.varies(e.p, l) }

// Affine writes e as the recurrence start + step*k, where k is the counter of
// l and neither part changes while l runs.
func (e Expr) Affine(l *Loop) (start, step Expr, ok bool) {
	if !e.IsValid() {
		return Expr{}, Expr{}, false
	}
	p, q, ok := e.ev.affine(e.p, l)
	if !ok {
		return Expr{}, Expr{}, false
	}
	return Expr{e.ev, p}, Expr{e.ev, q}, true
}

// At returns e with k for the counter of l. Opaque values that l defines stay as they are.
func (e Expr) At(l *Loop, k Expr) Expr {
	return e.combine(k, func(t *symbolic.Table, p, q poly.Poly) poly.Poly { return t.Replace(p, e.ev.counter(l), q) })
}

// Values returns the opaque values that e is made of, each once.
func (e Expr) Values() []*ir.Value { return ownersIn[*ir.Value](e) }

// Loops returns the loops whose counters e is made of, each once.
func (e Expr) Loops() []*Loop { return ownersIn[*Loop](e) }

func ownersIn[T comparable](e Expr) []T {
	var owners []T
	if e.IsValid() {
		e.ev.table.Any(e.p, func(a *symbolic.Atom) bool {
			if owner, ok := a.Owner.(T); ok && !slices.Contains(owners, owner) {
				owners = append(owners, owner)
			}
			return false
		})
	}
	return owners
}

// An ExprKind says what the outermost operation of an [Expr] is.
type ExprKind uint8

// The kinds of expression, and their [Expr.Parts]. Later releases may add more.
const (
	ExprInvalid      ExprKind = iota
	ExprConst                 // see [Expr.BigInt]
	ExprValue                 // the one of [Expr.Values]: an integer as signed, a pointer's address as unsigned
	ExprCounter               // of the one of [Expr.Loops]
	ExprSum                   // the terms, a constant first
	ExprProduct               // the factors, a constant first
	ExprDiv                   // dividend, divisor: see [Expr.Div]
	ExprPositive              // x: the larger of x and 0
	ExprWrapSigned            // x, a constant number of bits: see [Expr.Wrap]
	ExprWrapUnsigned          // likewise
)

// Parts takes e apart.
func (e Expr) Parts() (ExprKind, []Expr) {
	if !e.IsValid() {
		return ExprInvalid, nil
	}
	if _, ok := e.p.Constant(); ok {
		return ExprConst, nil
	}
	if x, ok := symbolic.Single(e.p); ok {
		return e.ev.atomParts(e.ev.table.Atom(x))
	}
	parts := make([]Expr, 0, max(len(e.p), 2))
	if len(e.p) > 1 {
		for i := range e.p {
			parts = append(parts, Expr{e.ev, e.p[i : i+1 : i+1]})
		}
		return ExprSum, parts
	}
	if coef := e.p[0].Coef; coef != poly.IntOf(1) {
		parts = append(parts, Expr{e.ev, poly.Const(coef)})
	}
	for _, x := range slices.Backward(e.p[0].Vars()) {
		parts = append(parts, Expr{e.ev, e.ev.table.Of(x)})
	}
	return ExprProduct, parts
}

func (ev *Evolution) atomParts(a *symbolic.Atom) (ExprKind, []Expr) {
	switch a.Kind {
	case symbolic.Leaf:
		return ExprValue, nil
	case symbolic.Counter:
		return ExprCounter, nil
	case symbolic.Floor:
		return ExprDiv, []Expr{{ev, a.Arg}, {ev, a.Divisor}}
	case symbolic.Positive:
		return ExprPositive, []Expr{{ev, a.Arg}}
	}
	parts := []Expr{{ev, a.Arg}, ev.Const(int64(a.Window.Bits))}
	if a.Window.Signed {
		return ExprWrapSigned, parts
	}
	return ExprWrapUnsigned, parts
}
