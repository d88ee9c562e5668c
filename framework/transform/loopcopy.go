package transform

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// CheckCopyable returns nil if l may be copied, and can be given a preheader and a
// single latch. Otherwise it returns the reason, worded for a remark.
func CheckCopyable(l *analysis.Loop) error {
	header := l.Header()
	for i := range header.NumPreds() {
		if header.IsPad() || isComputedJump(header.In(i)) {
			return errors.New("the loop is entered by unwinding or by a computed jump")
		}
	}
	for _, b := range l.Blocks() {
		if b.Address() != nil || isComputedJump(b.Out(0)) {
			return errors.New("the loop holds a computed jump or its target")
		}
		for v := range b.Instrs() {
			if !analysis.CanDuplicate(v) {
				return fmt.Errorf("the loop holds a %s that must not be copied", v.Op())
			}
		}
	}
	return nil
}

// CopyLoop copies l, which must be closed, and places the copy after it. The copy
// leaves to the same blocks as l. Nothing leads into it yet: see [Clone.Redirect].
// Call [ConfineScopes] first.
//
// The cost is that of l, and loops that do not overlap may be copied one after another
// without being found again.
func CopyLoop(l *analysis.Loop, suffix string) *Clone {
	closeRecords(l, l.Instrs()) // the copy may run last
	blocks := l.Blocks()
	return CloneBlocks(blocks, blocks[len(blocks)-1], suffix)
}

// VersionLoop makes l run only if cond holds, and a copy of l otherwise. The loop must
// be closed, and have a preheader at whose end cond is available and is not poison.
// That block then ends in the branch on cond, and each version gets a new preheader.
//
// A condition that uses a value of an earlier loop must be built before that loop is
// closed. As for [CopyLoop], call [ConfineScopes] first.
func VersionLoop(l *analysis.Loop, cond *ir.Value, suffix string) *Clone {
	test, name := l.Preheader(), l.Header().Name()
	clone := CopyLoop(l, suffix)
	preheader := test.Out(0).Split(derivedName(name, ".preheader"))
	twin := clone.Block(l.Header())
	other := test.Func().NewBlock(derivedName(name, suffix+".preheader"), twin.Prev())
	ir.AtEnd(other).WithLoc(test.Terminator().DebugLoc()).Br(twin)
	for phi := range l.Header().Phis() {
		other.Out(0).SetInput(clone.Value(phi), preheader.Out(0).Input(phi))
	}
	ir.AtEnd(test).CondBr(cond, preheader, other)
	return clone
}

// coldMark is the property by which [IsColdLoop] knows a loop.
const coldMark = "llpass.loop.cold"

// coldFamilies are the properties of a loop that [MarkCold] overrules.
var coldFamilies = [...]string{
	"llvm.loop.unroll", "llvm.loop.vectorize.", "llvm.loop.interleave.", "llvm.loop.distribute.",
	"llvm.loop.licm_versioning.", coldMark,
}

// MarkCold marks the loop that has the given latches as seldom run, so that neither
// llpass nor LLVM unrolls, vectorises, versions or splits it. Its other properties stay.
func MarkCold(latches ...*ir.Block) {
	var properties []ir.Meta
	old := latches[0].Terminator().Meta("llvm.loop")
	for i := 1; i < old.Len(); i++ {
		name := old.At(i).At(0).Text()
		if !slices.ContainsFunc(coldFamilies[:], func(family string) bool { return strings.HasPrefix(name, family) }) {
			properties = append(properties, old.At(i))
		}
	}
	no := ir.MetaConst(ir.Bool(false))
	id := latches[0].Func().NewLoopID(append(properties,
		ir.MetaTuple(ir.MetaString("llvm.loop.unroll.disable")),
		ir.MetaTuple(ir.MetaString("llvm.loop.vectorize.enable"), no),
		ir.MetaTuple(ir.MetaString("llvm.loop.licm_versioning.disable")),
		ir.MetaTuple(ir.MetaString("llvm.loop.distribute.enable"), no),
		ir.MetaTuple(ir.MetaString(coldMark)))...)
	for _, latch := range latches {
		latch.Terminator().SetMeta("llvm.loop", id)
		// LLVM's IRCE knows its own copies by this.
		latch.Terminator().SetMeta("loop_constrainer.loop.clone", ir.MetaTuple())
	}
}

// IsColdLoop reports whether l was marked by [MarkCold], or is a copy that LLVM's IRCE made.
func IsColdLoop(l *analysis.Loop) bool {
	for from := range l.Header().Preds() {
		if !l.Contains(from) {
			continue
		}
		branch := from.Terminator()
		if !branch.Meta("loop_constrainer.loop.clone").IsNil() {
			return true
		}
		for id, i := branch.Meta("llvm.loop"), 1; i < id.Len(); i++ {
			if id.At(i).At(0).Text() == coldMark {
				return true
			}
		}
	}
	return false
}
