package transform

import "github.com/llpass/llpass/framework/ir"

// DropUBHints prepares the instruction v to run where it did not before. It drops
// the attributes and metadata whose violation is undefined behaviour, such as
// noundef and !tbaa, and keeps those that only make the result poison, such as nsw
// and !range. The debug location is the caller's business.
func DropUBHints(v *ir.Value) {
	for kind := range v.Metas() {
		switch kind {
		case "range", "nonnull", "align", "annotation", "fpmath", "prof", "unpredictable":
		default:
			v.SetMeta(kind, ir.Meta{})
		}
	}
	if !v.Op().IsCall() {
		return
	}
	strip := func(attrs ir.Attrs) ir.Attrs {
		return attrs.Without("noundef", "dereferenceable", "dereferenceable_or_null")
	}
	v.SetResultAttrs(strip(v.ResultAttrs()))
	for i := range v.NumCallArgs() {
		v.SetArgAttrs(i, strip(v.ArgAttrs(i)))
	}
}

// DropPoisonHints drops the flags, attributes and metadata that make the
// instruction v poison when they do not hold.
func DropPoisonHints(v *ir.Value) {
	v.SetFlags(v.Flags() &^ ir.PoisonFlags)
	for _, kind := range [...]string{"range", "nonnull", "align"} {
		if !v.Meta(kind).IsNil() {
			v.SetMeta(kind, ir.Meta{})
		}
	}
	if v.Op().IsCall() {
		v.SetResultAttrs(v.ResultAttrs().Without("range", "nonnull", "align", "nofpclass"))
	}
}
