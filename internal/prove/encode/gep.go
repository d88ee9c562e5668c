package encode

import (
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// gep computes one lane of a getelementptr, index by index, since its flags speak of each.
func (r *run) gep(v *ir.Value, operands []lane) lane {
	layout, t := r.f.Layout(), v.ElemType()
	if t.IsScalable() || layout.IndexType(ir.Ptr).Bits() != r.pointerBits {
		unsupported("a getelementptr of %s", t)
	}
	result, total := operands[0], r.Int(r.pointerBits, 0)
	for i, index := range operands[1:] {
		var offset, wrong *term.Term
		if i > 0 && t.Kind() == ir.StructKind {
			n, _ := v.Arg(i + 1).Splat().Int64()
			offset, wrong = r.Int(r.pointerBits, layout.OffsetOf(t, int(n))), r.False
			t = t.Field(int(n))
		} else {
			if i > 0 {
				t = t.Elem()
			}
			offset, wrong = r.scaleIndex(v, index.bits, layout.SizeOf(t))
		}
		result.poison = r.Any(result.poison, index.poison, wrong, r.strays(v, result, total, offset))
		result.bits, total = r.Add(result.bits, offset), r.Add(total, offset)
	}
	return result
}

// scaleIndex returns the offset that an index stands for, and whether computing it breaks v's flags.
func (r *run) scaleIndex(v *ir.Value, index *term.Term, size int64) (offset, wrong *term.Term) {
	n, scale := r.Resize(index, r.pointerBits, true), r.Int(r.pointerBits, size)
	wrong = r.False
	for _, isSigned := range []bool{true, false} {
		if isSigned && !v.Has(ir.NUSW) || !isSigned && !v.Has(ir.NUW) {
			continue
		}
		if index.Width() > r.pointerBits {
			wrong = r.Or(wrong, r.Ne(r.Resize(n, index.Width(), isSigned), index))
		}
		if !isSigned || index.Width()+scale.Value().BitLen() > r.pointerBits {
			wrong = r.Or(wrong, r.overflows(ir.Mul, n, scale, isSigned))
		}
	}
	return r.Mul(n, scale), wrong
}

// strays returns whether adding an offset to a pointer breaks v's flags. Total is the sum of the earlier offsets.
func (r *run) strays(v *ir.Value, from lane, total, offset *term.Term) *term.Term {
	none := r.Int(r.pointerBits, 0)
	if offset == none {
		return r.False
	}
	to, wrong := r.Add(from.bits, offset), r.False
	if v.Has(ir.InBounds) { // within an object nothing wraps, but for going back
		inside := r.And(r.holds(from.block, from.bits, none), r.holds(from.block, to, none))
		wrong = r.Not(r.Or(r.IsZero(offset), inside))
		if v.Has(ir.NUW) {
			wrong = r.Or(wrong, r.Sign(offset))
		}
		return wrong
	}
	if v.Has(ir.NUSW) {
		wrong = r.Or(r.overflows(ir.Add, total, offset, true), r.Xor(r.Sign(offset), r.Less(to, from.bits, false)))
	}
	if v.Has(ir.NUW) {
		wrong = r.Or(wrong, r.Less(to, from.bits, false))
	}
	return wrong
}
