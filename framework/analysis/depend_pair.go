package analysis

import (
	"cmp"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/depend"
	"github.com/llpass/llpass/internal/algebra/omega"
	"github.com/llpass/llpass/internal/algebra/poly"
)

// A touch is one stretch of memory that an instruction reads or writes. A memcpy has two.
type touch struct {
	Location
	writes bool
	base   *ir.Value
	access *depend.Access // nil if the address cannot be described
}

func (t *touch) isComparable(other *touch) bool {
	return t.access != nil && other.access != nil && t.base == other.base
}

func (o DependenceOptions) internal() depend.Options {
	return depend.Options{
		Only: o.Only, Delinearize: !o.NoDelinearize, Exact: !o.NoExact,
		Budget: omega.Budget(cmp.Or(o.WorkLimit, DefaultDependenceWork)),
	}
}

// touchesOf returns all that v does to memory, or nil if it is more than to read and write known places.
func (d *Dependences) touchesOf(v *ir.Value) []*touch {
	touches, known := d.touches[v]
	if known {
		return touches
	}
	switch v.Intrinsic() {
	case "llvm.memset", "llvm.memset.inline", "llvm.memcpy", "llvm.memcpy.inline", "llvm.memmove":
		if v.Arg(3).IsZero() && !v.HasBundles() {
			touches = append(touches, d.newTouch(bulkLocation(v, modeWrite), true))
			if v.Arg(1).Type().IsPointer() {
				touches = append(touches, d.newTouch(bulkLocation(v, modeRead), false))
			}
		}
	}
	if (v.Op() == ir.Load || v.Op() == ir.Store) && !v.Has(ir.Volatile) && v.Ordering() <= ir.Unordered {
		location, _ := LocationOf(v)
		touches = append(touches, d.newTouch(location, v.Op() == ir.Store))
	}
	d.touches[v] = touches
	return touches
}

func (d *Dependences) newTouch(l Location, writes bool) *touch {
	m, b := d.model, l.Access.Block()
	t := &touch{Location: l, writes: writes}
	isBulk := l.Size == 0
	if m.isErratic(b) || m.ev.f.Layout().IndexType(l.Pointer.Type()).Bits() > maxExprBits || isBulk && l.Access.Op() != ir.Call {
		return t
	}
	if !isBulk {
		t.base, t.access = m.describe(l, poly.N(l.Size))
		return t
	}
	t.base, t.access = m.describe(l, m.ev.read(l.Access.Arg(2), asUnsigned))
	// It may touch nothing, and then its address may be anything.
	t.access.Context = func() depend.Context { return depend.Context{Facts: m.context(l).Facts} }
	return t
}

func (d *Dependences) between(src, dst *ir.Value, aliasing Aliasing) Dependence {
	found := Dependence{Kind: Independent, Test: "alias"}
	if dom := d.model.dom; !dom.IsReachable(src.Block()) || !dom.IsReachable(dst.Block()) {
		found.Test = "unreachable"
	} else if from, to := d.touchesOf(src), d.touchesOf(dst); from != nil && to != nil {
		for _, x := range from {
			for _, y := range to {
				found = mergeDependences(found, d.compare(x, y, aliasing))
			}
		}
	} else if mayReach(src, to, aliasing) && mayReach(dst, from, aliasing) {
		found = d.confused(src, dst)
	}
	found.Src, found.Dst = src, dst
	return found
}

// mayReach reports whether v may access one of the touches, where nil stands for anything.
func mayReach(v *ir.Value, touches []*touch, aliasing Aliasing) bool {
	for _, t := range touches {
		if aliasing.MayRead(v, t.Location) || aliasing.MayWrite(v, t.Location) {
			return true
		}
	}
	return touches == nil
}

func (d *Dependences) confused(src, dst *ir.Value) Dependence {
	common := d.model.forest.Of(src.Block())
	for common != nil && !common.Contains(dst.Block()) {
		common = common.Parent()
	}
	levels := make([]DependenceLevel, common.Depth())
	for i := range levels {
		levels[i] = DependenceLevel{Direction: DirectionAny, Carried: true}
	}
	return Dependence{Kind: Confused, Levels: levels, SameIteration: true}
}

func (d *Dependences) compare(x, y *touch, aliasing Aliasing) Dependence {
	if !aliasing.MayAlias(x.Location, y.Location) {
		return Dependence{Kind: Independent, Test: "alias"}
	}
	if !x.isComparable(y) {
		return d.confused(x.Access, y.Access)
	}
	return d.answer(x, y, d.model.space.Query(x.access, y.access, d.options))
}

// answer puts what the tests found about two touches into the terms of this package.
func (d *Dependences) answer(x, y *touch, r depend.Result) Dependence {
	if r.Independent || x.Access == y.Access && !r.IsCarried() {
		return Dependence{Kind: Independent, Test: r.Test}
	}
	found := Dependence{Kind: InputDependence, Levels: d.levels(r.Levels), SameIteration: r.SameIteration, Consistent: r.Consistent, Test: r.Test}
	switch {
	case x.writes && y.writes:
		found.Kind = OutputDependence
	case x.writes:
		found.Kind = FlowDependence
	case y.writes:
		found.Kind = AntiDependence
	}
	return found
}

func (d *Dependences) levels(from []depend.Level) []DependenceLevel {
	if len(from) == 0 {
		return nil
	}
	levels := make([]DependenceLevel, len(from))
	for i, l := range from {
		to := &levels[i]
		*to = DependenceLevel{Direction: Direction(l.Direction), Carried: l.Carried, Scalar: l.Scalar, PeelFirst: l.PeelFirst, PeelLast: l.PeelLast}
		if c, constant := l.Distance.Constant(); constant {
			to.Distance, to.HasDistance = c.Int64()
		} else if l.Distance.Valid() {
			to.SymbolicDistance = Expr{d.model.ev, l.Distance}.String()
		}
	}
	return levels
}

// mergeDependences returns a dependence that allows all that x or y does.
func mergeDependences(x, y Dependence) Dependence {
	switch {
	case x.Kind == Independent:
		return y
	case y.Kind == Independent:
		return x
	case x.Kind == InputDependence:
		x.Kind = y.Kind
	case y.Kind != InputDependence && y.Kind != x.Kind:
		x.Kind = Confused
	}
	for i, l := range y.Levels {
		x.Levels[i] = DependenceLevel{Direction: x.Levels[i].Direction | l.Direction, Carried: x.Levels[i].Carried || l.Carried}
	}
	x.SameIteration, x.Consistent = x.SameIteration || y.SameIteration, false
	return x
}
