package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A Location is a stretch of memory.
type Location struct {
	// Pointer is where the stretch starts.
	Pointer *ir.Value

	// Size is its length in bytes. Zero stands for anything that can be
	// reached from Pointer, on either side of it.
	Size int64

	// Access is the instruction whose !tbaa, !alias.scope, !noalias and
	// !invariant.load hold for the location, or nil.
	Access *ir.Value
}

// LocationOf returns what a load, store, cmpxchg or atomicrmw accesses. It
// reports false for any other instruction.
func LocationOf(v *ir.Value) (Location, bool) {
	address := v.Address()
	if address == nil {
		return Location{}, false
	}
	l := Location{Pointer: address, Access: v}
	if t := v.AccessType(); !t.IsScalable() {
		l.Size = v.Func().Layout().StoreSizeOf(t)
	}
	return l, true
}

// Aliasing tells which accesses of a function may touch the same memory.
//
// Its answers hold for any two executions during one call of the function, such
// as different iterations of a loop. [Aliasing.InLoop] and [Aliasing.InSequence]
// ask about fewer executions, and get sharper answers.
//
// It may be kept while instructions are moved, replaced and removed, as long as
// no address is newly stored or passed on, and nothing moves into a cycle.
type Aliasing struct {
	*aliasFacts
	header     *ir.Block
	inSequence bool
}

// aliasFacts holds what has been worked out so far: each part on first use.
type aliasFacts struct {
	f            *ir.Func
	escaped      map[*ir.Value]bool
	scopeDecls   map[ir.Meta][]*ir.Value
	separateTags map[[2]ir.Meta]bool
	runsOnce     []bool // by block ID
}

var aliasAnalysis = &ir.Analysis[*aliasFacts]{Compute: func(f *ir.Func) *aliasFacts { return &aliasFacts{f: f} }}

// AliasingOf returns the aliasing of f. It costs nothing until it is asked.
func AliasingOf(f *ir.Func) Aliasing { return Aliasing{aliasFacts: aliasAnalysis.Of(f)} }

// InLoop narrows the questions to executions within one run of the loop with
// the given header, in the same iteration or in different ones.
func (a Aliasing) InLoop(header *ir.Block) Aliasing {
	return Aliasing{aliasFacts: a.aliasFacts, header: header}
}

// InSequence narrows the questions to executions with no back edge between them.
func (a Aliasing) InSequence() Aliasing {
	return Aliasing{aliasFacts: a.aliasFacts, inSequence: true}
}

// MayAlias reports whether x and y may share a byte. As noalias promises nothing
// about memory that is only read, two reads may overlap although it says no.
func (a Aliasing) MayAlias(x, y Location) bool {
	layout := a.f.Layout()
	baseX, offsetX := splitConstantOffset(layout, x.Pointer)
	baseY, offsetY := splitConstantOffset(layout, y.Pointer)
	switch {
	case baseX != baseY:
		if a.objectsDiffer(baseX, baseY) {
			return false
		}
	case x.Size > 0 && y.Size > 0 && a.isFixed(baseX):
		// Addresses lie on a circle, so measure the gap both ways round.
		mask := ^uint64(0) >> max(0, 64-layout.IndexType(baseX.Type()).Bits())
		return uint64(offsetY-offsetX)&mask < uint64(x.Size) || uint64(offsetX-offsetY)&mask < uint64(y.Size)
	}
	return !a.metadataSeparates(x.Access, y.Access)
}

// objectsDiffer reports whether p and q never point into the same object.
func (a Aliasing) objectsDiffer(p, q *ir.Value) bool {
	var roomP, roomQ [maxPointerSources]*ir.Value
	objectsP, objectsQ := underlyingObjects(p, &roomP), underlyingObjects(q, &roomQ)
	for _, x := range objectsP {
		for _, y := range objectsQ {
			identified := isIdentifiedObject(x) && isIdentifiedObject(y)
			if x == y || !identified && !a.isOutOfReach(x, y) && !a.isOutOfReach(y, x) {
				return false
			}
		}
	}
	return len(objectsP) > 0 && len(objectsQ) > 0
}

// isOutOfReach reports whether local is an object of the function's own that the other object cannot be.
func (a Aliasing) isOutOfReach(local, other *ir.Value) bool {
	if !isLocalObject(local) {
		return false
	}
	switch other.Op() {
	case ir.Param, ir.GlobalAddress:
		return true
	case ir.Load, ir.Call, ir.Invoke, ir.IntToPtr, ir.ExtractValue:
		return !a.Escapes(local) || a.isSettledBefore(other, local)
	}
	return false
}

// isSettledBefore reports whether the instruction v never runs after the instruction later.
func (a Aliasing) isSettledBefore(v, later *ir.Value) bool {
	if v.Block() == nil || later.Block() == nil || !a.isOutsideCycles(v.Block()) {
		return false
	}
	if v.Block() == later.Block() {
		return v.Precedes(later)
	}
	dom := a.f.Dominators()
	return dom.IsReachable(later.Block()) && dom.Rank(v.Block()) < dom.Rank(later.Block())
}

// isFixed reports whether v is not computed anew between the executions in question.
func (a Aliasing) isFixed(v *ir.Value) bool {
	b := v.Block()
	if b == nil || a.inSequence || b == a.f.Entry() {
		return true
	}
	if a.header != nil {
		return b != a.header && a.f.Dominators().Dominates(b, a.header)
	}
	return a.isOutsideCycles(b)
}

func (a Aliasing) isOutsideCycles(b *ir.Block) bool {
	if a.runsOnce == nil {
		a.runsOnce = blocksOutsideCycles(a.f)
	}
	return b.ID() < len(a.runsOnce) && a.runsOnce[b.ID()]
}

// blocksOutsideCycles marks the blocks that no edge jumps back over in reverse
// postorder. A cycle through a block, reducible or not, has such an edge.
func blocksOutsideCycles(f *ir.Func) []bool {
	dom, outside := f.Dominators(), make([]bool, f.NumBlocks())
	earliest := len(dom.Order())
	for rank, b := range slices.Backward(dom.Order()) {
		for succ := range b.Succs() {
			earliest = min(earliest, dom.Rank(succ))
		}
		outside[b.ID()] = earliest > rank
	}
	return outside
}
