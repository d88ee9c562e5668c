package simplifycfg

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// cutDeadEnd ends b at the first instruction that control cannot get past.
func (s *simplifier) cutDeadEnd(b *ir.Block) {
	for v := b.First(); v != nil; v = v.Next() {
		switch v.Op() {
		case ir.Store:
			if !v.Has(ir.Volatile) && s.isInvalidAddress(v.Address()) {
				s.cutFrom(v, "undefined-instruction")
				return
			}
		case ir.Call:
			if s.cutAtCall(v) {
				return
			}
		case ir.Invoke:
			s.simplifyInvoke(v)
			return
		case ir.CatchSwitch:
			s.dropRepeatedHandlers(b)
		}
	}
}

func (s *simplifier) cutAtCall(call *ir.Value) bool {
	stops := false
	switch call.Intrinsic() {
	case "llvm.assume":
		if cond := call.Arg(0); cond.IsUndefined() || cond.IsZero() {
			return s.cutFrom(call, "undefined-instruction")
		}
	case "llvm.experimental.guard":
		stops = call.Arg(0).IsZero()
	case "llvm.trap", "llvm.ubsantrap":
		stops = true
	default:
		if s.isInvalidAddress(call.Callee()) {
			return s.cutFrom(call, "undefined-instruction")
		}
		stops = call.HasAttr("noreturn") && !isTiedToReturn(call)
	}
	return stops && call.Next().Op() != ir.Unreachable && s.cutFrom(call.Next(), "noreturn-call")
}

func (s *simplifier) cutFrom(v *ir.Value, counter string) bool {
	transform.MakeUnreachable(v)
	return s.did(counter)
}

// isInvalidAddress reports whether p is a constant that may be neither accessed nor called.
func (s *simplifier) isInvalidAddress(p *ir.Value) bool {
	return p.IsUndefined() || p.Op() == ir.ConstZero && !s.nullIsValid(p.Type())
}

func (s *simplifier) nullIsValid(t *ir.Type) bool {
	return t.AddrSpace() != 0 || s.f.Attrs().Has("null_pointer_is_valid")
}

// trimBeforeUnreachable removes the instructions that are sure to run into b's unreachable.
func (s *simplifier) trimBeforeUnreachable(b *ir.Block) bool {
	end, changed := b.Terminator(), false
	if end.Op() != ir.Unreachable {
		return false
	}
	for v := end.Prev(); v != nil && !v.Op().IsPad() && !analysis.MayNotReturn(v); v = end.Prev() {
		erase(v)
		changed = s.did("trimmed-before-unreachable")
	}
	return changed
}

// cutEdgesToUnreachable removes the edges into a block that does nothing before its unreachable.
func (s *simplifier) cutEdgesToUnreachable(b *ir.Block) bool {
	if first := b.FirstNonPhi(); first != b.Terminator() && (!first.Op().IsPad() || first.Next() != b.Terminator()) {
		return false
	}
	changed := false
	for i := b.NumPreds() - 1; i >= 0; i = min(i, b.NumPreds()) - 1 {
		if e := b.In(i); s.cutEdgeToUnreachable(e) {
			s.touch(e.From)
			changed = s.did("edge-to-unreachable")
		}
	}
	return changed
}

func (s *simplifier) cutEdgeToUnreachable(e ir.Edge) bool {
	switch v := e.From.Terminator(); v.Op() {
	case ir.Br, ir.CondBr:
		s.cutBranchEdge(e)
	case ir.Switch:
		if e.Index == 0 {
			return false
		}
		e.Remove()
	case ir.Invoke:
		if e.Index == 0 {
			return false
		}
		if call := v.InvokeToCall(); !call.HasAttr("nounwind") {
			call.SetAttrs(call.Attrs().With("nounwind", ""))
		}
	case ir.CatchSwitch:
		return s.dropCatchEdge(e)
	case ir.CleanupRet:
		transform.MakeUnreachable(v)
	default:
		return false
	}
	return true
}

// cutBranchEdge removes an edge of a Br or CondBr that no defined run takes, and keeps what that says about the condition.
func (s *simplifier) cutBranchEdge(e ir.Edge) {
	b, br := e.From, e.From.Terminator()
	if br.Op() == ir.Br || b.Succ(0) == b.Succ(1) {
		transform.MakeUnreachable(br)
		return
	}
	if cond := br.Arg(0); !cond.IsConst() {
		at := ir.Before(br)
		if e.Index == 0 {
			cond = negated(at, cond)
		}
		at.Intrinsic("llvm.assume", ir.Void, cond)
	}
	transform.JumpTo(b, b.Succ(1-e.Index))
}

// cutUndefinedEdges removes the edges into b that give a phi a constant which b is sure to misuse.
func (s *simplifier) cutUndefinedEdges(b *ir.Block) bool {
	changed := false
	var nowhere *ir.Block
	for phi := range b.Phis() {
		var last *ir.Value // saves asking again about a run of equal inputs
		misused := false
		for i := b.NumPreds() - 1; i >= 0; i = min(i, b.NumPreds()) - 1 {
			e, input := b.In(i), phi.Arg(i)
			if !input.IsUndefined() && !input.IsZero() {
				continue
			}
			if input != last {
				last, misused = input, s.isMisused(phi, input)
			}
			switch op := e.From.Terminator().Op(); {
			case !misused || e.From == b:
				continue
			case op == ir.Br || op == ir.CondBr:
				s.cutBranchEdge(e)
			case op == ir.Switch:
				if nowhere == nil {
					nowhere = s.unreachableBlock(e.From)
				}
				e.Redirect(nowhere)
			default:
				continue
			}
			s.touch(e.From)
			changed = s.did("undefined-edge")
		}
	}
	return changed
}

// isMisused reports whether the block of a phi is sure to have undefined behaviour if the phi is c, which is zero or undefined.
func (s *simplifier) isMisused(phi, c *ir.Value) bool {
	const reach = 64
	if !c.IsUndefined() && c.Type().IsPointer() && s.nullIsValid(c.Type()) || !isUsedInOwnBlock(phi) {
		return false
	}
	// The pointers that derive from the phi, and whether they are sure to equal it.
	type alias struct {
		value *ir.Value
		exact bool
	}
	aliases := append(make([]alias, 0, 4), alias{phi, true})
	for v, n := phi.Block().FirstNonPhi(), 0; v != nil && n < reach; v, n = v.Next(), n+1 {
		for _, a := range aliases {
			if (v.Op() == ir.GEP || v.Op() == ir.BitCast) && v.Arg(0) == a.value && v.Type().IsPointer() {
				// An inbounds step from null is null or poison, and any step from undef is undefined.
				aliases = append(aliases, alias{v, a.exact && (c.IsUndefined() || v.Has(ir.InBounds) || hasZeroIndices(v))})
			} else if s.misuses(v, a.value, c, a.exact) {
				return true
			}
		}
		if analysis.MayNotReturn(v) {
			break
		}
	}
	return false
}

// isUsedInOwnBlock reports whether the block of a phi has a use that could be a misuse.
func isUsedInOwnBlock(phi *ir.Value) bool {
	for use := range phi.Uses() {
		switch use.User.Op() {
		case ir.GEP, ir.BitCast, ir.Load, ir.Store, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Ret, ir.Call, ir.Invoke:
			if use.User.Block() == phi.Block() {
				return true
			}
		}
	}
	return false
}

func hasZeroIndices(gep *ir.Value) bool {
	for i := 1; i < gep.NumArgs(); i++ {
		if !gep.Arg(i).IsZero() {
			return false
		}
	}
	return true
}

// misuses reports whether v has undefined behaviour if x is the constant c or, unless exact, an offset from it.
func (s *simplifier) misuses(v, x, c *ir.Value, exact bool) bool {
	forbids := func(has func(name string) bool) bool {
		if !exact {
			return false
		}
		if c.IsUndefined() {
			return has("noundef") || has("dereferenceable") || has("dereferenceable_or_null")
		}
		return c.Type().IsPointer() && (has("nonnull") && has("noundef") || has("dereferenceable"))
	}
	switch v.Op() {
	case ir.Load, ir.Store:
		return v.Address() == x && !v.Has(ir.Volatile)
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		return v.Arg(1) == x
	case ir.Ret:
		return v.NumArgs() > 0 && v.Arg(0) == x && forbids(s.f.Global().Address().ResultAttrs().Has)
	case ir.Call, ir.Invoke:
		if v.Callee() == x {
			return true
		}
		for i := range v.NumCallArgs() {
			if v.Arg(i) == x && (v.Intrinsic() == "llvm.assume" || forbids(func(name string) bool { return v.ArgHasAttr(i, name) })) {
				return true
			}
		}
	}
	return false
}
