package loopnest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// The most instructions in a loop whose iterations become lanes, and in a nest that is copied.
const (
	maxBodySize = 300
	maxNestSize = 800
	maxDepth    = 8
)

// doneMark is the property of the loops that this pass made or kept as a fallback.
const doneMark = "llpass.loop.nest.done"

var errGoodOrder = errors.New("its inner loops already walk memory in order")

// A nest is what a quick look finds in a loop that holds others. It outlasts the loop forest.
type nest struct {
	header    *ir.Block
	place     *ir.Value // for a remark
	inner     []*nest
	promising bool  // it or a nest in it may be worth reordering
	whole     bool  // one test may stand in front of it all
	obstacle  error // why its own iterations cannot be lanes, or else that no nest in it can gain
}

func screen(l *analysis.Loop) *nest {
	n := &nest{header: l.Header(), place: placeOf(l), obstacle: checkShape(l)}
	if n.obstacle == nil {
		n.promising = hasPoorLoop(l)
		n.obstacle = errGoodOrder
	}
	for _, child := range l.Children() {
		if len(child.Children()) > 0 {
			inner := screen(child)
			n.inner = append(n.inner, inner)
			n.promising = n.promising || inner.promising
		}
	}
	n.whole = n.promising && isSelfContained(l)
	return n
}

// isSelfContained reports whether l is small, may be copied, and calls nothing that may do as it likes.
func isSelfContained(l *analysis.Loop) bool {
	if sizeOf(l) > maxNestSize || l.HasIrreducible() || transform.CheckCopyable(l) != nil {
		return false
	}
	for v := range l.Instrs() {
		if analysis.MayNotReturn(v) || analysis.MayThrow(v) {
			return false
		}
	}
	return true
}

// sizeOf counts the instructions of l, up to a little over maxNestSize.
func sizeOf(l *analysis.Loop) int {
	size := 0
	for range l.Instrs() {
		size++
		if size > maxNestSize {
			break
		}
	}
	return size
}

// checkShape returns why the iterations of l cannot be lanes, whatever they access.
func checkShape(l *analysis.Loop) error {
	if sizeOf(l) > maxBodySize {
		return errors.New("it is too large")
	}
	if l.HasIrreducible() {
		return errors.New("it holds a cycle with several entries")
	}
	for _, inner := range loopsOf(l) {
		switch {
		case len(inner.Exits()) != 1 || inner.Latch() == nil:
			return errors.New("a loop does not have just one way out and one way round")
		case inner.Depth()-l.Depth() >= maxDepth:
			return errors.New("it is too deep")
		case transform.IsColdLoop(inner) || transform.HasLoopProperty(inner.Header(), doneMark):
			return errors.New("a pass has made it as it is")
		case slices.ContainsFunc(transform.LoopProperties(inner.Header()), isPragma):
			return errors.New("a pragma says how to treat a loop")
		}
	}
	for v := range l.Instrs() {
		switch {
		case mayInterleave(v):
		case v.Op() == ir.Load || v.Op() == ir.Store:
			return fmt.Errorf("it holds a volatile or atomic %s", v.Op())
		default:
			return fmt.Errorf("it holds a %s that must keep its place", v.Op())
		}
	}
	return nil
}

// loopsOf returns l and the loops inside it, outer before inner.
func loopsOf(l *analysis.Loop) []*analysis.Loop {
	loops := []*analysis.Loop{l}
	for _, child := range l.Children() {
		loops = append(loops, loopsOf(child)...)
	}
	return loops
}

func isPragma(property ir.Meta) bool {
	name, _ := strings.CutPrefix(property.At(0).Text(), "llvm.loop.")
	prefixes := []string{"vectorize.", "interleave.", "distribute.", "unroll_and_jam.", "unroll.count", "unroll.full", "unroll.enable", "disable_nonforced"}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// mayInterleave reports whether nothing but its dependences orders v among other iterations.
func mayInterleave(v *ir.Value) bool {
	switch op := v.Op(); {
	case op == ir.Load || op == ir.Store:
		return v.IsSimple()
	case op.IsTerminator():
		return op == ir.Br || op == ir.CondBr
	case isHint(v):
		return true
	case op == ir.Call:
		for i := range v.NumCallArgs() {
			if v.Arg(i).Type().IsPointer() {
				return false
			}
		}
		return analysis.CanDuplicate(v) && !analysis.MayNotReturn(v) && !analysis.MayThrow(v)
	}
	return v.Op() != ir.Alloca && !analysis.HasSideEffects(v) && !analysis.MayRead(v)
}

// isHint reports whether v only tells LLVM something, so that a copy may do without it.
func isHint(v *ir.Value) bool { return v.Intrinsic() == "llvm.assume" || !v.DeclaredScopes().IsNil() }

// hasPoorLoop reports whether an innermost loop of l jumps through memory, or waits for its last iteration.
func hasPoorLoop(l *analysis.Loop) bool {
	if len(l.Children()) > 0 {
		return slices.ContainsFunc(l.Children(), hasPoorLoop)
	}
	ev := analysis.EvolutionOf(l.Header().Func())
	isRowPointer := func(v *ir.Value) bool { return v.Op() == ir.Load && v.Type().IsPointer() && !l.IsInvariant(v) }
	for v := range l.Instrs() {
		if v.Op() == ir.Phi && v.Block() == l.Header() && v.Type().IsFloat() {
			return true
		}
		if v.Op() != ir.Load && v.Op() != ir.Store {
			continue
		}
		address := ev.Of(v.Address())
		_, step, affine := address.Affine(l)
		if !affine {
			address, _ = ev.OnEntry(l).Unwrap(address, l)
			_, step, affine = address.Affine(l)
		}
		bytes, constant := step.Int64()
		switch {
		case !affine && slices.Contains(address.Loops(), l): // perhaps only until a stride is hoisted
			return true
		case !affine && slices.ContainsFunc(address.Values(), isRowPointer):
			return true
		case affine && (!constant || max(bytes, -bytes) >= farBytes || bytes == 0 && v.Op() == ir.Store):
			return true
		}
	}
	return false
}
