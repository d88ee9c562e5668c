package analysis

import (
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/depend"
	"github.com/llpass/llpass/internal/algebra/poly"
)

// An addressModel describes a function's integers and addresses to package
// depend, as polynomials over the true integers.
//
// A description holds whenever the value is not poison. That is enough, because
// only addresses and branch conditions are asked about, and neither may be.
// So nsw and nuw are taken at their word, and all other arithmetic wraps.
type addressModel struct {
	f        *ir.Func
	dom      *ir.Dominators
	forest   *LoopForest
	aliasing Aliasing
	space    *depend.Space

	loops    []*modelLoop // by loop ID
	erratic  []bool       // by block ID: it may run again with no loop's counter changed
	formulas []*formula   // by value ID
	recent   []*ir.Value  // the values that have formulas, oldest first
	unknowns map[*ir.Value]poly.Poly
	guards   map[*ir.Block]depend.Fact
	depth    int // of the calls of formulaOf
	fuel     int // how many more formulas may be worked out
}

// A formula describes an integer, or the offset of a pointer from its base.
type formula struct {
	base *ir.Value // nil for an integer

	// residue is congruent to the number, modulo 2 to its width.
	residue poly.Poly

	// signed and unsigned are the number itself, or invalid if it may have wrapped.
	// For a pointer, signed is valid if the address is base plus offset as true integers.
	signed, unsigned poly.Poly
}

// Limits on the work of the model. Past them, a value is an unknown.
const (
	maxFormulaDepth  = 1000
	maxFormulaTerms  = 16
	maxFormulaBits   = 64
	formulasPerValue = 50 // a formula is worked out again as more is learnt about its loops
)

func newAddressModel(f *ir.Func) *addressModel {
	m := &addressModel{
		f: f, dom: f.Dominators(), forest: Loops(f), aliasing: AliasingOf(f), space: depend.NewSpace(),
		formulas: make([]*formula, f.NumValues()), fuel: formulasPerValue * f.NumValues(),
		unknowns: map[*ir.Value]poly.Poly{}, guards: map[*ir.Block]depend.Fact{},
	}
	m.loops = make([]*modelLoop, len(m.forest.All()))
	if m.forest.HasIrreducible() {
		m.findErraticBlocks()
	}
	return m
}

func wrappingFormula(p poly.Poly) formula {
	return formula{residue: p, signed: poly.Invalid(), unsigned: poly.Invalid()}
}

func signedFormula(p poly.Poly) formula {
	return formula{residue: p, signed: p, unsigned: poly.Invalid()}
}

func unsignedFormula(p poly.Poly) formula {
	return formula{residue: p, signed: poly.Invalid(), unsigned: p}
}

// naturalFormula is for a number that reads the same with and without a sign.
func naturalFormula(p poly.Poly) formula { return formula{residue: p, signed: p, unsigned: p} }

func (x formula) as(signed bool) poly.Poly {
	if signed {
		return x.signed
	}
	return x.unsigned
}

func integerWindow(bits int, signed bool) depend.Range {
	if signed {
		return depend.Signed(bits)
	}
	return depend.Unsigned(bits)
}

func isModelledInt(t *ir.Type) bool { return t.IsInt() && t.Bits() <= maxFormulaBits }

func (m *addressModel) bitsOf(t *ir.Type) int {
	if t.IsPointer() {
		return m.f.Layout().IndexType(t).Bits()
	}
	return t.Bits()
}

// formulaAt describes v for a use in block b, where the loops that b is outside have ended.
func (m *addressModel) formulaAt(v *ir.Value, b *ir.Block) formula {
	x := m.formulaOf(v)
	if b == nil {
		return x
	}
	for l := m.forest.Of(v.Block()); l != nil && !l.Contains(b); l = l.Parent() {
		ended := m.boundedLoop(l)
		x = formula{x.base, ended.AtExit(x.residue), ended.AtExit(x.signed), ended.AtExit(x.unsigned)}
	}
	return x
}

// numberAt returns the integer v, read with or without a sign, for a use in block b. It may be invalid.
func (m *addressModel) numberAt(v *ir.Value, b *ir.Block, signed bool) poly.Poly {
	if !isModelledInt(v.Type()) {
		return poly.Invalid()
	}
	x, window := m.formulaAt(v, b), integerWindow(v.Type().Bits(), signed)
	if p := x.as(signed); p.Valid() {
		return p
	}
	if p := m.space.Wrap(x.residue, window); p.Valid() {
		return p
	}
	return m.space.Wrap(m.unknown(v).residue, window)
}

func (m *addressModel) formulaOf(v *ir.Value) formula {
	if v.IsInstr() {
		if known := m.formulas[v.ID()]; known != nil {
			return *known
		}
	}
	if m.depth >= maxFormulaDepth || v.IsInstr() && (m.fuel <= 0 || m.isErratic(v.Block())) {
		return m.unknown(v)
	}
	m.depth++
	x := m.describe(v)
	m.depth--
	if !x.residue.Valid() || len(x.residue) > maxFormulaTerms {
		x = m.unknown(v)
	}
	if v.IsInstr() {
		m.fuel--
		m.remember(v, x)
	}
	return x
}

func (m *addressModel) remember(v *ir.Value, x formula) {
	m.formulas[v.ID()], m.recent = &x, append(m.recent, v)
}

// forget drops those of the formulas made since m.recent had the given length that are stale.
func (m *addressModel) forget(since int, stale func(formula) bool) {
	kept := slices.DeleteFunc(m.recent[since:], func(v *ir.Value) bool {
		if x := m.formulas[v.ID()]; x != nil && !stale(*x) {
			return false
		}
		m.formulas[v.ID()] = nil
		return true
	})
	m.recent = m.recent[:since+len(kept)]
}

// unknown describes v by itself: a pointer is its own base, and an integer is a variable.
func (m *addressModel) unknown(v *ir.Value) formula {
	if v.Type().IsPointer() {
		return formula{base: v, unsigned: poly.Invalid()}
	}
	if !isModelledInt(v.Type()) {
		return wrappingFormula(poly.Invalid())
	}
	p, ok := m.unknowns[v]
	if !ok || v.IsUndefined() {
		p = m.space.Opaque(unknownBounds(v), m.scopeOf(v), func() string {
			if v.Type().Bits() < 64 {
				return fmt.Sprintf("(sext %s %s to i64)", v.Type(), v.Ref())
			}
			return v.Ref()
		})
		m.unknowns[v] = p
	}
	return signedFormula(p)
}

func unknownBounds(v *ir.Value) depend.Range {
	if r, ok := RangeOf(v); ok && !r.IsEmpty() && !v.IsUndefined() {
		return depend.Range{Lo: poly.IntOf(r.SMin()), Hi: poly.IntOf(r.SMax())}
	}
	return depend.Signed(v.Type().Bits())
}

// scopeOf says how often v may change, which is less often than it is computed if it could be hoisted.
func (m *addressModel) scopeOf(v *ir.Value) depend.Scope {
	if v.IsUndefined() || v.IsInstr() && m.isErratic(v.Block()) {
		return depend.Scope{Erratic: true}
	}
	l := m.forest.Of(v.Block())
	for l != nil && m.repeatsIn(v, l, maxRepeatDepth) {
		l = l.Parent()
	}
	return depend.Scope{Loop: m.loop(l)}
}

// repeatsIn reports whether v has the same value on every iteration of l that computes it.
func (m *addressModel) repeatsIn(v *ir.Value, l *Loop, depth int) bool {
	if l.IsInvariant(v) {
		return !v.IsUndefined()
	}
	op := v.Op()
	pure := op.IsBinary() && !v.Type().Scalar().IsFloat() || op.IsCast() || op == ir.GEP || op == ir.ICmp || op == ir.Select
	if depth == 0 || !pure && (op != ir.Load || !v.IsSimple()) {
		return false
	}
	for _, operand := range v.Args() {
		if !m.repeatsIn(operand, l, depth-1) {
			return false
		}
	}
	return pure || !m.mayWriteIn(l, v)
}

func (m *addressModel) isErratic(b *ir.Block) bool {
	return !m.dom.IsReachable(b) || m.erratic != nil && m.erratic[b.ID()]
}

// findErraticBlocks marks what may lie on an irreducible cycle: the blocks that
// an edge which is no back edge jumps back over, and the loops of such blocks.
func (m *addressModel) findErraticBlocks() {
	m.erratic = make([]bool, m.f.NumBlocks())
	earliest := len(m.dom.Order())
	for rank, b := range slices.Backward(m.dom.Order()) {
		for succ := range b.Succs() {
			if !m.dom.Dominates(succ, b) {
				earliest = min(earliest, m.dom.Rank(succ))
			}
		}
		m.erratic[b.ID()] = earliest <= rank
	}
	for _, l := range m.forest.All() {
		if m.erratic[l.Header().ID()] {
			for _, b := range l.Blocks() {
				m.erratic[b.ID()] = true
			}
		}
	}
}
