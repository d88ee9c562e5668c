package transform

import "github.com/llpass/llpass/framework/ir"

// DropUBHints prepares the instruction v to run where it did not before. It drops
// the attributes and metadata whose violation is undefined behaviour, such as
// noundef and !tbaa, and keeps those that only make the result poison, such as nsw
// and, from LLVM 16 on, !range. It is for a copy: to move v itself, call [Hoist].
func DropUBHints(v *ir.Value) {
	for kind := range v.Metas() {
		switch kind {
		case "annotation", "fpmath", "prof", "unpredictable":
		case "range", "nonnull", "align":
			if v.Func().Module().Release() < 16 { // when breaking these was still undefined behaviour
				v.SetMeta(kind, ir.Meta{})
			}
		default:
			v.SetMeta(kind, ir.Meta{})
		}
	}
	dropValueAttrs(v, "noundef", "dereferenceable", "dereferenceable_or_null")
}

// DropPoisonHints drops the flags, attributes and metadata that make the
// instruction v poison when they do not hold.
func DropPoisonHints(v *ir.Value) {
	v.SetFlags(v.Flags() &^ ir.PoisonFlags)
	for kind := range v.Metas() {
		switch kind {
		case "range", "nonnull", "align", "nofpclass":
			v.SetMeta(kind, ir.Meta{})
		}
	}
	dropValueAttrs(v, "range", "nonnull", "align", "nofpclass")
}

// dropValueAttrs drops attributes from the result and the arguments of v, if it is a call.
func dropValueAttrs(v *ir.Value, names ...string) {
	if !v.Op().IsCall() {
		return
	}
	v.SetResultAttrs(v.ResultAttrs().Without(names...))
	for i := range v.NumCallArgs() {
		old := v.ArgAttrs(i)
		attrs := old.Without(names...)
		if align, ok := old.Get("align"); ok && old.Has("byval") && !attrs.Has("align") {
			attrs = attrs.With("align", align) // that of the copy, which is part of the convention
		}
		v.SetArgAttrs(i, attrs)
	}
}

// Hoist moves the instruction v up, to just before at. It loses its location, and unless
// it was sure to run once at had, the hints that held only where it was.
//
// The move must be legal: v is sure to run or [analysis.IsSpeculatableAt] at, and passes no
// write of what it reads. The analyses rest no such answer on a hint that hoisting drops,
// so a whole block may be checked first and moved afterwards.
func Hoist(v, at *ir.Value, sureToRun bool) {
	v.MoveBefore(at)
	v.SetDebugLoc(ir.Meta{})
	if !sureToRun {
		DropUBHints(v)
	}
}
