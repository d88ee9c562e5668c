package loopnest

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A form is a number or an address that is linear in the counters of the lanes' loop and those
// inside it. The new code works it out afresh, in arithmetic that LLVM can see through.
type form struct {
	base  *ir.Value // nil for a number
	isRow bool      // the base is loaded in the lanes' loop
	typ   *ir.Type  // of the number, or of the offset
	whole analysis.Expr
	start coefficient
	steps []step
}

type step struct {
	loop *analysis.Loop
	coefficient
}

// A coefficient does not change while the lanes' loop runs.
type coefficient struct {
	expr  analysis.Expr
	value *ir.Value // once it is expanded
}

// stepIn returns the step of x in l, or nil if l does not move it.
func (x *form) stepIn(l *analysis.Loop) *step {
	if i := slices.IndexFunc(x.steps, func(s step) bool { return s.loop == l }); i >= 0 {
		return &x.steps[i]
	}
	return nil
}

// A formTable holds the forms of one plan, each once.
type formTable struct {
	nest, lanes *analysis.Loop
	forest      *analysis.LoopForest
	all         []*form
}

// of returns the form of base + e for a use in the loop at, or nil if it has none.
func (t *formTable) of(base *ir.Value, e analysis.Expr, typ *ir.Type, at *analysis.Loop) *form {
	x := &form{base: base, typ: typ, whole: e}
	x.isRow = base != nil && base.Op() == ir.Load && !t.lanes.IsInvariant(base) && t.forest.Of(base.Block()).Encloses(at)
	for l := at; t.lanes.Encloses(l); l = l.Parent() {
		start, by, ok := e.Affine(l)
		if !ok || !t.isAtHand(by) {
			return nil
		}
		if !by.IsZero() {
			x.steps = append(x.steps, step{l, coefficient{expr: by}})
		}
		e = start
	}
	if !t.isAtHand(e) || base != nil && !x.isRow && !t.outlasts(base) {
		return nil
	}
	x.start.expr = e
	slices.Reverse(x.steps)
	for _, old := range t.all {
		if old.base == base && old.typ == typ && old.whole.Equal(x.whole) {
			return old
		}
	}
	t.all = append(t.all, x)
	return x
}

// isAtHand reports whether e can be computed in front of the lanes' loop.
func (t *formTable) isAtHand(e analysis.Expr) bool {
	return !e.Varies(t.lanes) &&
		!slices.ContainsFunc(e.Values(), func(v *ir.Value) bool { return !t.outlasts(v) }) &&
		!slices.ContainsFunc(e.Loops(), func(l *analysis.Loop) bool { return t.nest.Encloses(l) && !l.Encloses(t.lanes) })
}

// outlasts reports whether v is in no loop that this plan or another may replace.
func (t *formTable) outlasts(v *ir.Value) bool {
	return t.nest.IsInvariant(v) || t.lanes.IsInvariant(v) && t.forest.Of(v.Block()).Encloses(t.lanes)
}

func (t *formTable) canExpand(x *transform.Expander) bool {
	return !slices.ContainsFunc(t.all, func(f *form) bool {
		return !x.CanExpand(f.start.expr) || slices.ContainsFunc(f.steps, func(s step) bool { return !x.CanExpand(s.expr) })
	})
}

func (t *formTable) expand(x *transform.Expander) {
	for _, f := range t.all {
		f.start.value = x.Int(f.start.expr, f.typ)
		for i := range f.steps {
			f.steps[i].value = x.Int(f.steps[i].expr, f.typ)
		}
	}
}
