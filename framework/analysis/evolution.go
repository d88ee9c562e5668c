package analysis

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/poly"
	"github.com/llpass/llpass/internal/algebra/symbolic"
)

// An Evolution describes the integers and pointers of a function as expressions
// in the counters of its loops. It works each answer out when it is first asked,
// so ask before changing the code in question.
//
// An expression describes a value only while that value is not poison. Flags such
// as nsw shape the expression of the instruction that bears them and of what is
// computed from it, and say nothing about any other: a flag that does not hold
// gives poison, which is harmless until it is used.
//
// The counter of a loop is 0 on its first iteration. After the loop, it keeps
// the value that it had on the last.
type Evolution struct {
	f        *ir.Func
	loops    *LoopForest
	dom      *ir.Dominators
	table    symbolic.Table
	values   map[*ir.Value]*readings
	counters map[*Loop]poly.Var
	counts   map[loopExit]*exitCount
	limits   map[*Loop][]poly.Poly
	assumes  map[*ir.Block][]*ir.Value
	edges    map[ir.Edge][]symbolic.Fact
	entries  map[*Loop]*Facts
	depth    int // of values that wait for their operands
	counting int // likewise of exit counts
}

// A reading is a way to take a machine integer as a number.
type reading uint8

const (
	modular reading = iota // any number with the same low bits
	asSigned
	asUnsigned
)

func readingFor(signed bool) reading {
	if signed {
		return asSigned
	}
	return asUnsigned
}

// readings holds what is known of one value.
type readings struct {
	leaf       poly.Poly // the value as an opaque number, once that is needed
	as         [3]poly.Poly
	busy, done [3]bool
}

const (
	maxExprBits  = 64
	maxExprDepth = 48
)

var evolutions = &ir.Analysis[*Evolution]{Compute: func(f *ir.Func) *Evolution {
	return &Evolution{
		f: f, loops: Loops(f), dom: f.Dominators(),
		values: map[*ir.Value]*readings{}, counters: map[*Loop]poly.Var{}, counts: map[loopExit]*exitCount{},
		limits: map[*Loop][]poly.Poly{}, assumes: map[*ir.Block][]*ir.Value{}, entries: map[*Loop]*Facts{},
		edges: map[ir.Edge][]symbolic.Fact{},
	}
}}

// EvolutionOf returns the evolution of f, which is cached until f changes. Its loops
// are those of [Loops]. Making it anew costs nothing unless blocks or edges changed.
func EvolutionOf(f *ir.Func) *Evolution { return evolutions.Of(f) }

// Of returns an expression that is congruent to v modulo 2 to the power of v's
// width. A pointer stands for its address. The result is not valid unless v is an
// integer or an integral pointer of at most 64 bits.
func (ev *Evolution) Of(v *ir.Value) Expr { return Expr{ev, ev.read(v, modular)} }

// Signed returns the value of v as a signed number.
func (ev *Evolution) Signed(v *ir.Value) Expr { return Expr{ev, ev.read(v, asSigned)} }

// Unsigned returns the value of v as an unsigned number.
func (ev *Evolution) Unsigned(v *ir.Value) Expr { return Expr{ev, ev.read(v, asUnsigned)} }

// Const returns the constant n.
func (ev *Evolution) Const(n int64) Expr { return Expr{ev, poly.N(n)} }

// Pow2 returns 2 to the power n.
func (ev *Evolution) Pow2(n int) Expr { return Expr{ev, poly.Const(poly.Pow2(n))} }

// Counter returns the number of times that l has taken a back edge since it was entered.
func (ev *Evolution) Counter(l *Loop) Expr { return Expr{ev, ev.table.Of(ev.counter(l))} }

func (ev *Evolution) counter(l *Loop) poly.Var {
	x, ok := ev.counters[l]
	if !ok {
		x = ev.table.NewCounter(l)
		ev.counters[l] = x
	}
	return x
}

func (ev *Evolution) varies(p poly.Poly, l *Loop) bool {
	return ev.table.Any(p, func(a *symbolic.Atom) bool { return changesIn(a, l) })
}

func changesIn(a *symbolic.Atom, l *Loop) bool {
	switch owner := a.Owner.(type) {
	case *Loop:
		return l.Encloses(owner)
	case *ir.Value:
		return !l.IsInvariant(owner)
	}
	return false
}

// hasOpaqueFrom reports whether p depends on anything that l changes, but for l's own counter.
func (ev *Evolution) hasOpaqueFrom(p poly.Poly, l *Loop) bool {
	return ev.table.Any(p, func(a *symbolic.Atom) bool { return a.Owner != any(l) && changesIn(a, l) })
}

func (ev *Evolution) affine(p poly.Poly, l *Loop) (start, step poly.Poly, ok bool) {
	start, step, ok = ev.table.Linear(p, ev.counter(l))
	return start, step, ok && !ev.varies(start, l) && !ev.varies(step, l)
}

// width returns the number of bits of a type that expressions describe, and otherwise 0.
func (ev *Evolution) width(t *ir.Type) int {
	bits := 0
	if layout := ev.f.Layout(); t.IsInt() {
		bits = t.Bits()
	} else if t.IsPointer() && layout.IsIntegral(t) && int64(layout.IndexType(t).Bits()) == layout.BitsOf(t) {
		bits = layout.IndexType(t).Bits()
	}
	if bits > maxExprBits {
		return 0
	}
	return bits
}

func (ev *Evolution) read(v *ir.Value, r reading) poly.Poly {
	bits := ev.width(v.Type())
	switch {
	case bits == 0 || v.IsUndefined(): // each use of undef may see another number
		return poly.Invalid()
	case v.IsZero():
		return nil
	case v.Op() == ir.ConstInt && r == asUnsigned:
		n, _ := v.Uint64()
		return poly.Const(poly.Unsigned(n))
	case v.Op() == ir.ConstInt:
		n, _ := v.Int64()
		return poly.N(n)
	}
	known := ev.values[v]
	if known == nil {
		known = new(readings)
		ev.values[v] = known
	}
	if known.done[r] {
		return known.as[r]
	}
	if known.busy[r] || ev.depth >= maxExprDepth {
		return ev.reread(ev.leaf(v, known), bits, r)
	}
	known.busy[r] = true
	ev.depth++
	p := ev.derive(v, r)
	if !p.Valid() && r != modular {
		p = ev.reread(ev.read(v, modular), bits, r)
	}
	if !p.Valid() {
		p = ev.reread(ev.leaf(v, known), bits, r)
	}
	if r == modular {
		p = ev.table.Residue(p, bits)
	}
	ev.depth--
	known.as[r], known.done[r] = p, true
	return p
}

// reread turns a number with the right low bits into the one that a reading asks for.
func (ev *Evolution) reread(p poly.Poly, bits int, r reading) poly.Poly {
	if r == modular {
		return p
	}
	return ev.table.Wrap(p, symbolic.Window{Bits: bits, Signed: r == asSigned})
}

func (ev *Evolution) leaf(v *ir.Value, known *readings) poly.Poly {
	if known.leaf == nil {
		w := symbolic.Window{Bits: ev.width(v.Type()), Signed: v.Type().IsInt()}
		bounds := w.Interval()
		// Poison that is frozen need not keep to its range, and facts about leaves hold everywhere.
		if r, ok := RangeOf(v); ok && w.Signed && !r.IsFull() && !r.IsEmpty() && !MayBePoison(v) {
			bounds = symbolic.Interval{Lo: poly.IntOf(r.SMin()), Hi: poly.IntOf(r.SMax())}
		}
		known.leaf = ev.table.NewLeaf(v, w, bounds)
	}
	return known.leaf
}
