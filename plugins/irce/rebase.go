package irce

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// rebase adds the invariant part of each index that holds data to its array, in front of l.
// The sum was needed for the check, and LLVM takes an index apart only if it has no other use.
//
//	a[k&4095 + skip + 1]    =>    (a+skip)[k&4095][1]
//
// The new addresses wrap, as the sums did, so they are the same.
func rebase(l *analysis.Loop, preheader *ir.Block) {
	type origin struct {
		elem        *ir.Type
		base, shift *ir.Value
	}
	origins := map[origin]*ir.Value{}
	for v := range l.Instrs() {
		if v.Op() != ir.GEP || v.NumArgs() != 2 || !v.Type().IsPointer() || !l.IsInvariant(v.Arg(0)) ||
			v.Arg(1).Type() != v.Func().Layout().IndexType(v.Type()) {
			continue
		}
		sum, offset := splitOffset(v.Arg(1))
		if sum == nil || sum.Op() != ir.Add || l.IsInvariant(sum) {
			continue
		}
		data, shift := sum.Arg(0), sum.Arg(1)
		if l.IsInvariant(data) {
			data, shift = shift, data
		}
		if _, _, isData := dataBounds(data); !isData || !l.IsInvariant(shift) || shift.IsConst() {
			continue
		}
		key := origin{v.ElemType(), v.Arg(0), shift}
		if origins[key] == nil {
			origins[key] = ir.AtEnd(preheader).GEP(key.elem, key.base, shift)
		}
		address := ir.Before(v).GEP(key.elem, origins[key], data)
		if offset != 0 {
			address = ir.Before(v).GEP(key.elem, address, ir.Int(data.Type(), offset))
		}
		v.Replace(address)
	}
}
