package encode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/prove/term"
)

// A region is a stack slot, or the memory of a noalias parameter that does not escape.
// One that both functions have is at the same address in both, as the source may put it there.
type region struct {
	*object
	number  int
	isParam bool
	inBoth  bool

	// private says that no pointer to it escapes from either function, so that its contents are kept apart.
	private bool
}

// A slot is the state of a region.
type slot struct {
	live     *term.Term
	contents *term.Term // if it is private
}

// root returns the pointer that v is an offset from.
func root(v *ir.Value) *ir.Value {
	for v.Op() == ir.GEP || v.Op() == ir.BitCast {
		v = v.Arg(0)
	}
	return v
}

// escapes reports whether memory may be reached through something other than offsets from a pointer.
func escapes(pointer *ir.Value) bool {
	for use := range pointer.Uses() {
		switch v := use.User; {
		case v.Op() == ir.ICmp:
		case v.Op() == ir.Load && v.IsSimple(), v.Op() == ir.Store && v.IsSimple() && use.Index == 1:
		case (v.Op() == ir.GEP || v.Op() == ir.BitCast) && v.Type().IsPointer() && !escapes(v):
		case isMemoryIntrinsic(v) && use.Index < v.NumCallArgs():
		case v.Op().IsCall() && use.Index < v.NumCallArgs() && !interp.MayKeep(v, use.Index) && !v.ArgHasAttr(use.Index, "returned"):
		default:
			return true
		}
	}
	return false
}

// usage describes what is done with a value, in words that most passes leave as they are.
func usage(v *ir.Value) string {
	var words []string
	for use := range v.Uses() {
		user := use.User
		if callee := user.CalledFunc(); callee != nil && user.Intrinsic() == "" {
			words = append(words, fmt.Sprint(callee.Name(), use.Index))
		} else if user.Op() == ir.GEP && use.Index == 0 && user.Block() != nil && v.Op() != ir.Phi {
			words = append(words, strings.Fields(usage(user))...)
		} else if user.Op() != ir.Phi && !isLifetimeMarker(user) {
			words = append(words, user.Op().String())
		}
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}

func (r *run) allocas() (allocas []*ir.Value) {
	for v := range r.f.Instrs() {
		if l := r.graph.innermost[v.Block().ID()]; v.Op() == ir.Alloca && l != nil {
			if l != r.graph.top || v.NumArgs() > 0 && v.Arg(0).Op() != ir.ConstInt || v.ElemType().IsScalable() || v.Flags() != 0 {
				unsupported("an alloca that is in a loop or of no fixed size")
			}
			allocas = append(allocas, v)
		}
	}
	return allocas
}

func (p *pair) allocaSize(v *ir.Value) *term.Term {
	size := p.Int(p.pointerBits, v.Func().Layout().SizeOf(v.ElemType()))
	if v.NumArgs() > 0 {
		count := p.Big(v.Arg(0).Type().Bits(), v.Arg(0).BigInt())
		if count.Value().BitLen()+size.Value().BitLen() >= p.pointerBits {
			unsupported("so large an alloca")
		}
		size = p.Mul(size, p.Resize(count, p.pointerBits, false))
	}
	return size
}

// findRegions pairs the stack slots of the two functions. Any pairing is sound; a poor one loses a proof.
func (p *pair) findRegions() {
	for i, param := range p.source.f.Params() {
		if other := p.target.f.Params()[i]; param.Attrs().Has("noalias") && param.Type().IsPointer() && !escapes(param) && !escapes(other) {
			r := p.newRegion(nil, 1)
			r.isParam, r.inBoth, r.private = true, true, true
			p.source.regions[param], p.target.regions[other] = r, r
		}
	}
	sources, targets := p.source.allocas(), p.target.allocas()
	for _, v := range targets {
		p.target.regions[v] = p.newRegion(p.allocaSize(v), v.Align())
		p.target.regions[v].private = !escapes(v)
	}
	// The first tests are the strictest. Among equals, the order decides.
	tests := []func(*ir.Value) string{(*ir.Value).Name, usage, func(v *ir.Value) string { return fmt.Sprint(v.HasUses()) }}
	if slices.EqualFunc(sources, targets, func(x, y *ir.Value) bool { return x.Name() == y.Name() && p.canShare(x, y) }) {
		tests = []func(*ir.Value) string{func(*ir.Value) string { return "in order" }}
	}
	for _, describe := range tests {
		free := map[string][]*ir.Value{}
		for _, v := range sources {
			if p.source.regions[v] == nil {
				description := describe(v)
				free[description] = append(free[description], v)
			}
		}
		delete(free, "")
		for _, v := range targets {
			if !p.target.regions[v].inBoth {
				description := describe(v)
				free[description] = p.share(free[description], v)
			}
		}
	}
	for _, v := range sources {
		if p.source.regions[v] == nil {
			p.source.regions[v] = p.newRegion(p.allocaSize(v), v.Align())
			p.source.regions[v].private = !escapes(v)
		}
	}
}

// share gives the first fit among some slots of the source the region of one of the target, and returns the rest.
func (p *pair) share(sources []*ir.Value, target *ir.Value) []*ir.Value {
	i := slices.IndexFunc(sources, func(source *ir.Value) bool { return p.canShare(source, target) })
	if i < 0 {
		return sources
	}
	r := p.target.regions[target]
	r.inBoth, r.private = true, r.private && !escapes(sources[i])
	p.source.regions[sources[i]] = r
	return slices.Delete(sources, i, i+1)
}

func (p *pair) canShare(source, target *ir.Value) bool {
	return p.allocaSize(source) == p.allocaSize(target) && source.Align() <= target.Align() && (startsDead(source) || !startsDead(target))
}

// newRegion makes a stack slot, or without a size a parameter's region.
func (p *pair) newRegion(size *term.Term, align int) *region {
	r := &region{number: len(p.allRegions)}
	r.object = p.newObject(firstRegionBlock+r.number, size, align)
	r.region = r
	p.allRegions = append(p.allRegions, r)
	return r
}

// startsDead reports whether an alloca waits for llvm.lifetime.start.
func startsDead(pointer *ir.Value) bool {
	for use := range pointer.Uses() {
		v := use.User
		if v.Intrinsic() == "llvm.lifetime.start" || (v.Op() == ir.GEP || v.Op() == ir.BitCast) && use.Index == 0 && startsDead(v) {
			return true
		}
	}
	return false
}

func (r *run) initialSlots() []slot {
	slots := make([]slot, len(r.allRegions))
	for i, region := range r.allRegions {
		slots[i] = slot{r.True, r.uninitialized}
		if region.isParam {
			slots[i].contents = r.initial
		}
	}
	for v, region := range r.regions {
		if !region.isParam && startsDead(v) {
			slots[region.number].live = r.False
		}
	}
	return slots
}

func isLifetimeMarker(v *ir.Value) bool {
	return v.Intrinsic() == "llvm.lifetime.start" || v.Intrinsic() == "llvm.lifetime.end"
}

func (r *run) markLifetime(v *ir.Value) {
	pointer := r.peek(v.Arg(v.NumCallArgs() - 1))[0]
	if pointer.poison == r.True {
		return
	}
	region := r.regionAt(pointer.block)
	if region == nil || region.isParam || pointer.bits != region.base || pointer.poison != r.False {
		unsupported("a lifetime marker on something other than an alloca")
	}
	starts := v.Intrinsic() == "llvm.lifetime.start"
	r.slots = slices.Clone(r.slots)
	r.slots[region.number] = slot{r.Truth(starts), r.uninitialized}
	switch {
	case region.private:
	case starts:
		r.shared = r.overlay(r.shared, region.block, r.initial)
	default:
		r.shared = r.overlay(r.shared, region.block, r.poisoned)
	}
}
