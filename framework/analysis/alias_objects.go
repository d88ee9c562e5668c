package analysis

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// Limits on the work of one question.
const (
	maxPointerSteps   = 32  // along a chain of addresses
	maxPointerSources = 16  // phis, selects and objects behind one pointer
	maxEscapeUses     = 512 // uses of one object
)

// UnderlyingObject returns the pointer that p is derived from by offsets and
// casts. It stops at a phi or a select, and on a very long chain.
func UnderlyingObject(p *ir.Value) *ir.Value {
	for range maxPointerSteps {
		switch p.ExprOp() {
		case ir.GEP, ir.BitCast, ir.AddrSpaceCast:
		case ir.Call, ir.Invoke:
			if same := returnedArgument(p); same != nil {
				p = same
				continue
			}
			if p.Intrinsic() != "llvm.threadlocal.address" {
				return p
			}
		default:
			return p
		}
		if !p.Arg(0).Type().IsPointer() {
			break
		}
		p = p.Arg(0)
	}
	return p
}

// returnedArgument returns the argument that a call promises to return, or nil.
func returnedArgument(v *ir.Value) *ir.Value {
	if v.Op().IsCall() {
		for i := range v.NumCallArgs() {
			if v.Arg(i).Type() == v.Type() && v.ArgHasAttr(i, "returned") {
				return v.Arg(i)
			}
		}
	}
	return nil
}

// underlyingObjects returns, in room, all that p may be derived from, looking
// through phis and selects. It returns nothing if they are too many.
func underlyingObjects(p *ir.Value, room *[maxPointerSources]*ir.Value) []*ir.Value {
	found := append(room[:0], UnderlyingObject(p))
	for next := 0; next < len(found); next++ {
		v := found[next]
		if !isChoice(v) {
			continue
		}
		if v.NumArgs() > 4*maxPointerSources {
			return nil
		}
		for i, input := range v.Args() {
			if input == nil {
				return nil
			}
			if v.Op() == ir.Select && i == 0 {
				continue
			}
			if object := UnderlyingObject(input); !slices.Contains(found, object) {
				if len(found) == len(room) {
					return nil
				}
				found = append(found, object)
			}
		}
	}
	return slices.DeleteFunc(found, isChoice)
}

func isChoice(v *ir.Value) bool { return v.Op() == ir.Phi || v.Op() == ir.Select }

// isIdentifiedObject reports whether v is the start of memory that no other
// identified object shares: a global variable, an alloca, the result of an
// allocating call, or a noalias or byval parameter.
func isIdentifiedObject(v *ir.Value) bool {
	if g := v.Global(); g != nil {
		return g.IsVariable()
	}
	return isLocalObject(v)
}

// isLocalObject reports whether v is an object that is unknown outside the function until it escapes.
func isLocalObject(v *ir.Value) bool {
	switch v.Op() {
	case ir.Alloca:
		return true
	case ir.Param:
		return v.Attrs().Has("noalias") || v.Attrs().Has("byval")
	case ir.Call, ir.Invoke:
		g := v.CalledFunc()
		return v.ResultAttrs().Has("noalias") || g != nil && g.Address().ResultAttrs().Has("noalias")
	}
	return false
}

// splitConstantOffset returns p as a base and a number of bytes, which may have wrapped.
func splitConstantOffset(layout *ir.DataLayout, p *ir.Value) (base *ir.Value, offset int64) {
	for range maxPointerSteps {
		op := p.ExprOp()
		if op != ir.GEP && op != ir.BitCast || !p.Arg(0).Type().IsPointer() {
			break
		}
		if op == ir.GEP {
			step, ok := constantStep(layout, p)
			if !ok {
				break
			}
			offset += step
		}
		p = p.Arg(0)
	}
	return p, offset
}

// constantStep returns the bytes that a GEP adds, if its indices are constant.
func constantStep(layout *ir.DataLayout, gep *ir.Value) (int64, bool) {
	t, step := gep.ElemType(), int64(0)
	if t.IsScalable() {
		return 0, false
	}
	for i := 1; i < gep.NumArgs(); i++ {
		index, ok := gep.Arg(i).Int64()
		switch {
		case !ok:
			return 0, false
		case i == 1:
			step += index * layout.SizeOf(t)
		case t.Kind() == ir.StructKind:
			step += layout.OffsetOf(t, int(index))
			t = t.Field(int(index))
		default:
			t = t.Elem()
			step += index * layout.SizeOf(t)
		}
	}
	return step, true
}

// Escapes reports whether other code may get at an object, anywhere in the
// function. It is false only for an alloca, an allocation or a noalias or byval
// parameter whose address is never stored, converted or given away.
func (a Aliasing) Escapes(object *ir.Value) bool {
	if !isLocalObject(object) {
		return true
	}
	escapes, known := a.escaped[object]
	if !known {
		if a.escaped == nil {
			a.escaped = map[*ir.Value]bool{}
		}
		escapes = addressEscapes(object)
		a.escaped[object] = escapes
	}
	return escapes
}

func addressEscapes(object *ir.Value) bool {
	derived, budget := append(make([]*ir.Value, 0, 16), object), maxEscapeUses
	for next := 0; next < len(derived); next++ {
		for use := range derived[next].Uses() {
			if budget--; budget < 0 {
				return true
			}
			if !isDerivation(use.User) {
				if leaksAddress(use) {
					return true
				}
			} else if !slices.Contains(derived, use.User) {
				derived = append(derived, use.User)
			}
		}
	}
	return false
}

// isDerivation reports whether v only makes another pointer of one that it uses.
func isDerivation(v *ir.Value) bool {
	return isChoice(v) || v.Op() == ir.GEP || v.Op() == ir.BitCast || v.Op() == ir.AddrSpaceCast
}

// leaksAddress reports whether a use may let a pointer be accessed by other ways while the function runs.
func leaksAddress(use ir.Use) bool {
	switch user := use.User; user.Op() {
	case ir.ICmp, ir.Ret:
		return false
	case ir.Load, ir.CmpXchg, ir.AtomicRMW:
		return use.Index != 0 || user.Has(ir.Volatile)
	case ir.Store:
		return use.Index != 1 || user.Has(ir.Volatile)
	case ir.Call, ir.Invoke:
		if use.Index >= user.NumCallArgs() {
			return user.Intrinsic() != "llvm.assume"
		}
		if user.ArgHasAttr(use.Index, "returned") {
			return true
		}
		if user.ArgHasAttr(use.Index, "nocapture") {
			return false
		}
		g := user.CalledFunc()
		return !keepsNoCopy(user.ArgAttrs(use.Index)) && (g == nil || !keepsNoCopy(g.Address().ArgAttrs(use.Index)))
	}
	return true
}

func keepsNoCopy(argument ir.Attrs) bool {
	if captures, ok := argument.Get("captures"); ok {
		return !strings.Contains(captures, "provenance")
	}
	return argument.Has("byval")
}
