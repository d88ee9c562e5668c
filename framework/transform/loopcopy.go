package transform

import (
	"errors"
	"fmt"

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
// closed.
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

// ConfineScopes does nothing.
//
// Deprecated: the claims that a copy puts in doubt are dropped when the pass ends.
func ConfineScopes(...*analysis.Loop) {}
