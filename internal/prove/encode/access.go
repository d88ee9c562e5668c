package encode

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/prove/term"
)

// A field is where a lane lies in memory.
type field struct {
	scalar       *ir.Type
	offset, size int
}

func (r *run) fields(t *ir.Type) (fields []field) {
	layout := r.f.Layout()
	if layout.IsBigEndian() {
		unsupported("the memory of a big-endian target")
	}
	if len(scalars(t)) == 1 && !t.IsAggregate() && !t.IsVector() {
		return []field{{t, 0, int(layout.StoreSizeOf(t))}}
	}
	for i := range t.Len() {
		var start int
		switch {
		case t.IsAggregate():
			start = int(layout.OffsetOf(t, i))
		case r.width(t.Elem())%8 == 0:
			start = i * r.width(t.Elem()) / 8
		default:
			unsupported("a %s in memory", t)
		}
		for _, f := range r.fields(t.Field(i)) {
			f.offset += start
			fields = append(fields, f)
		}
	}
	return fields
}

func (p *pair) toBytes(x lane, size int) chunk {
	data := x.bits
	if spare := 8*size - data.Width(); spare > 0 {
		data = p.Concat(p.Apply("spare bits", spare, data), data)
	}
	return p.uniform(data, x.poison, x.block)
}

func (p *pair) fromBytes(c chunk, scalar *ir.Type) lane {
	x := lane{bits: p.Extract(c.data, 0, p.width(scalar)), poison: p.Any(c.poison...)}
	if scalar.IsPointer() {
		x.block = p.Extract(c.tags[0], 0, blockBits)
		if isPointer := p.Sign(c.tags[0]); isPointer != p.True {
			x.block = p.Map(c.tags[0], func(tag *term.Term) *term.Term {
				if p.Sign(tag) == p.True {
					return p.Extract(tag, 0, blockBits)
				}
				return p.Ite(p.Sign(tag), p.Extract(tag, 0, blockBits), p.owner(x.bits))
			})
		}
	}
	return x
}

// access runs a load or a store.
func (r *run) access(v *ir.Value) value {
	if v.Ordering() != ir.NotAtomic {
		return r.opaqueInstruction(v)
	}
	t, isStore := v.AccessType(), v.Op() == ir.Store
	var stored value
	if isStore {
		stored = r.use(v.Arg(0))
	}
	address := r.defined(r.peek(v.Address()), "an access through poison or undef")
	at, length := pointer{address[0].block, address[0].bits}, r.Int(r.pointerBits, r.f.Layout().StoreSizeOf(t))
	r.undefinedIf(r.misaligned(at.address, uint64(v.Align())), "a misaligned access")
	if v.Has(ir.Volatile) { // it may be to anywhere, so the source must make the same one
		r.oddities = append(r.oddities, r.Unless(r.reach, r.holds(at.block, at.address, length)))
		r.volatile(v, address, stored)
	} else {
		r.checkAccess(at, length, isStore)
	}
	if isStore {
		r.store(at, t, stored, v.Align())
		return nil
	}
	x := r.load(at, t, v.Align())
	if v.Has(ir.Volatile) {
		isDevice := r.Apply("device", term.Bool, r.world)
		r.oddities = append(r.oddities, isDevice)
		x = r.chooseValue(r.True, valueCase{isDevice, r.unknown("result", t, r.world)}, valueCase{r.Not(isDevice), x})
	}
	return r.constrain(x, t, metaConstraint(v))
}

func (p *pair) misaligned(address *term.Term, align uint64) *term.Term {
	if align <= 1 {
		return p.False
	}
	return p.Not(p.IsZero(p.Extract(address, 0, min(bits.TrailingZeros64(align), address.Width()))))
}

// dereferenceable returns whether some bytes may be read now.
func (r *run) dereferenceable(at pointer, length *term.Term) *term.Term {
	alive := r.Map(at.block, func(block *term.Term) *term.Term {
		if o := r.known[block]; o != nil && (o.region == nil || !o.region.isParam) {
			return r.True
		}
		alive := r.Apply("alive", term.Bool, r.epoch, block)
		r.oddities = append(r.oddities, r.Not(alive))
		return alive
	})
	return r.And(r.holds(at.block, at.address, length), alive)
}

func (r *run) checkAccess(at pointer, length *term.Term, writes bool) {
	some := r.Not(r.IsZero(length))
	r.undefinedIf(r.Unless(some, r.dereferenceable(at, length)), "an access outside an object")
	if writes {
		r.undefinedIf(r.And(some, r.Map(at.block, r.unwritable)), "a store to what cannot be written")
	}
	r.promiseAccess(at, length, writes)
}

func (r *run) unwritable(block *term.Term) *term.Term {
	switch o := r.known[block]; {
	case o != nil && o.global != nil && (o.global.IsDefined() || o.isConstant()):
		return r.Truth(o.isConstant() || o.global.IsFunc())
	case o != nil && o.region != nil && !o.region.isParam:
		return r.Not(r.slots[o.region.number].live)
	}
	result := r.Apply("read-only", term.Bool, block)
	r.oddities = append(r.oddities, result)
	if r.Sign(block) == r.False {
		return result
	}
	var dead []*term.Term
	for _, region := range r.allRegions {
		if live := r.slots[region.number].live; !region.private && r.mode.Exact {
			result = r.Or(result, r.Unless(r.Eq(block, region.block), live))
		} else if !region.private && live != r.True {
			dead = append(dead, region.block, live)
		}
	}
	if dead != nil {
		r.rough = true
		result = r.Or(result, r.Apply("dead", term.Bool, append(dead, block)...))
	}
	return result
}

// memoryOf returns the state of the memory that a block is in, and whether reading it is cheap.
func (r *run) memoryOf(block *term.Term) (memory *term.Term, isPrivate bool) {
	if region := r.regionAt(block); region != nil && region.private {
		return r.Given(r.reach, r.slots[region.number].contents), true
	}
	return r.shared, false
}

// write makes a write to the memory that its block is in.
func (r *run) write(w *write) {
	var isPrivate bool
	w.before, isPrivate = r.memoryOf(w.to.block)
	if isPrivate {
		r.slots = slices.Clone(r.slots)
		r.slots[r.regionAt(w.to.block).number].contents = r.apply(w)
	} else {
		r.shared = r.apply(w)
	}
}

func (f field) isAligned(align int) bool {
	return f.size&(f.size-1) == 0 && align >= f.size && f.offset%f.size == 0
}

func (r *run) load(at pointer, t *ir.Type, align int) (x value) {
	memory, isPrivate := r.memoryOf(at.block)
	dead := r.Map(at.block, func(block *term.Term) *term.Term {
		if region := r.regionAt(block); region != nil {
			return r.Not(r.slots[region.number].live)
		}
		return r.False // the end of a lifetime has left poison in memory
	})
	for _, f := range r.fields(t) {
		q := request{memory, r.advanceBy(at, f.offset), f.size, f.isAligned(align), isPrivate || r.mode.Exact}
		l := r.fromBytes(r.readObject(q), f.scalar)
		l.poison = r.Or(l.poison, dead)
		x, r.loads = append(x, l), append(r.loads, loadSeen{r.reach, q, f.scalar})
	}
	return x
}

func (r *run) store(at pointer, t *ir.Type, x value, align int) {
	put := func(offset int, c chunk, aligned bool) {
		r.write(&write{to: r.advanceBy(at, offset), length: r.Int(r.pointerBits, int64(len(c.tags))), bytes: c, aligned: aligned})
	}
	end := 0
	pad := func(upTo int) {
		if upTo > end {
			put(end, r.uniform(r.choose(stillUndef, "padding", r.Int(8*(upTo-end), 0)), r.False, nil), false)
		}
	}
	for i, f := range r.fields(t) {
		pad(f.offset)
		put(f.offset, r.toBytes(x[i], f.size), f.isAligned(align))
		end = f.offset + f.size
	}
	pad(int(r.f.Layout().StoreSizeOf(t)))
}

// transferName returns "memcpy", "memmove" or "memset" if v calls such an intrinsic and is not volatile.
func transferName(v *ir.Value) string {
	name := strings.TrimSuffix(strings.TrimPrefix(v.Intrinsic(), "llvm."), ".inline")
	if (name == "memcpy" || name == "memmove" || name == "memset") && v.NumCallArgs() == 4 && v.Arg(3).IsZero() && !v.HasBundles() {
		return name
	}
	return ""
}

func isMemoryIntrinsic(v *ir.Value) bool { return isLifetimeMarker(v) || transferName(v) != "" }

// transfer runs memcpy, memmove or memset.
func (r *run) transfer(name string, args []value) {
	given := r.defined(args[2], "a length that is poison or undef")[0].bits
	length := r.Resize(given, r.pointerBits, false)
	r.undefinedIf(r.Ne(r.Resize(length, given.Width(), false), given), "a length that is too large")
	empty := r.IsZero(length)
	if empty == r.True {
		return
	}
	// Without bytes to touch, the pointers may be anything.
	address := func(x value, writes bool) pointer {
		here := r.reach
		r.reach = r.Unless(here, empty)
		l := r.defined(x, "an access through poison or undef")[0]
		r.checkAccess(pointer{l.block, l.bits}, length, writes)
		r.reach = here
		return pointer{l.block, l.bits}
	}
	w := &write{to: address(args[0], true), length: length}
	if name == "memset" {
		w.fill = r.toBytes(args[1][0], 1)
		r.write(w)
		return
	}
	w.source = address(args[1], false)
	w.from, _ = r.memoryOf(w.source.block)
	if region := r.regionAt(w.source.block); region != nil {
		w.from = r.Ite(r.Given(r.reach, r.slots[region.number].live), w.from, r.poisoned)
	}
	if name == "memcpy" {
		ahead, behind := r.Sub(w.to.address, w.source.address), r.Sub(w.source.address, w.to.address)
		if sameBlock := r.Eq(w.to.block, w.source.block); sameBlock != r.False {
			near := r.Or(r.Less(ahead, length, false), r.Less(behind, length, false))
			r.undefinedIf(r.All(sameBlock, near, r.Not(r.IsZero(ahead))), "a memcpy between overlapping ranges")
		}
	}
	r.write(w)
}

// callReach returns what a call may do to memory.
func callReach(v *ir.Value) interp.Reach {
	if v.HasBundles() { // they may read and write more than the callee
		return interp.ReachOf(v.Attrs())
	}
	reach := interp.ReachOf(interp.CallAttrs(v)...)
	// It may wait for another thread, which no attribute binds.
	if reach.Any()&interp.MayWrite != 0 && !v.HasAttr("nosync") && !v.Func().Attrs().Has("nosync") && !isMemoryIntrinsic(v) {
		reach.Other = interp.MayRead | interp.MayWrite
	}
	return reach
}
