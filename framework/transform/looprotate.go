package transform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// IsRotated reports whether l has one latch, and can be left from there.
func IsRotated(l *analysis.Loop) bool {
	latch := l.Latch()
	return latch != nil && l.IsExiting(latch)
}

// CheckRotatable returns nil if [RotateLoops] would rotate l, and otherwise the reason,
// worded for a remark. The header is copied, and may be as large as limit on the
// scale of [analysis.Target.Size].
func CheckRotatable(l *analysis.Loop, limit int) error {
	header := l.Header()
	switch {
	case IsRotated(l):
		return errors.New("it already ends with a test")
	case header.Terminator().Op() != ir.CondBr || !l.IsExiting(header):
		return errors.New("it does not start with a test that leaves it")
	case header.IsPad() || header.Address() != nil:
		return errors.New("it is entered by unwinding or by a computed jump")
	}
	for i := range header.NumPreds() {
		if isComputedJump(header.In(i)) {
			return errors.New("it is entered by unwinding or by a computed jump")
		}
	}
	target, size := analysis.TargetOf(header.Func()), 0
	for v := range header.Instrs() {
		if !analysis.CanDuplicate(v) || v.Type().Kind() == ir.TokenKind {
			return fmt.Errorf("its test holds a %s that must not be copied", v.Op())
		}
		if size += target.Size(v); size > limit {
			return fmt.Errorf("its test is larger than %d instructions", limit)
		}
	}
	return nil
}

// RotateLoops moves the test of each loop from its top to its bottom, and puts a
// copy in front of the loop as a guard:
//
//	while test { body }    =>    if test { do { body } while test }
//
// It returns the loops as they are afterwards, in the same order. Those that
// [CheckRotatable] refuses are untouched, and the rest are left simplified and closed.
//
// The loops must be those of the function as it is now. One call costs time in line
// with the function, however many they are.
func RotateLoops(limit int, loops ...*analysis.Loop) []*analysis.Loop {
	headers := headersOf(loops)
	var chosen []*analysis.Loop
	var places []int
	for i, l := range loops {
		if CheckRotatable(l, limit) == nil {
			chosen, places = append(chosen, l), append(places, i)
		}
	}
	if len(chosen) == 0 {
		return loops
	}
	chosen = SimplifyLoops(chosen...)
	CloseLoops(chosen...)
	rotations := make([]rotation, len(chosen))
	for i, l := range chosen {
		closeRecords(l, l.Header().Phis()) // they give way to the values of the next iteration
		rotations[i] = planRotation(l)
	}
	rotated := make([]*ir.Block, len(chosen))
	for i := range rotations {
		rotated[i] = rotations[i].apply()
		headers[places[i]] = rotated[i]
	}
	CloseLoops(SimplifyLoops(findAgain(rotated)...)...)
	return findAgain(headers)
}

// A rotation is planned while all loops are as they were found. Rotating one then
// leaves alone what the others rely on: their header and the two edges into it.
type rotation struct {
	loop        *analysis.Loop
	header      *ir.Block
	entry, back int // the indices of the edges into the header
	stay, leave ir.Edge
}

func planRotation(l *analysis.Loop) rotation {
	r := rotation{loop: l, header: l.Header(), back: 1, stay: l.Header().Out(0), leave: l.Header().Out(1)}
	if l.Contains(r.header.Pred(0)) {
		r.entry, r.back = 1, 0
	}
	if !l.Contains(r.stay.To()) {
		r.stay, r.leave = r.leave, r.stay
	}
	return r
}

// apply rotates the loop, and returns its new header.
func (r *rotation) apply() *ir.Block {
	guard, latch, top := r.header.Pred(r.entry), r.header.Pred(r.back), r.stay.To()
	if top.NumPreds() > 1 || top.Address() != nil {
		top = r.stay.Split(derivedName(top.Name(), ".top"))
	}
	for phi := range top.Phis() {
		phi.Replace(phi.Arg(0))
	}
	clone := r.copyHeader(guard)
	r.carryValues(top, guard, clone)
	r.weigh(guard)
	if guard.Terminator().Arg(0) == ir.Bool(r.stay.Index == 0) {
		ir.AtEnd(guard).Br(top)
	}

	r.leaveAccessGroups()
	r.header.MoveAfter(latch)
	if latch.Terminator().Op() == ir.Br {
		latch.MergeSucc()
	}
	return top
}

// copyHeader makes guard do what the header does in the first iteration.
func (r *rotation) copyHeader(guard *ir.Block) *Clone {
	clone := NewClone(".guard")
	for phi := range r.header.Phis() {
		clone.Set(phi, phi.Arg(r.entry))
	}
	at := ir.AtEnd(guard)
	for v := range r.header.Instrs() {
		switch {
		case v.Op() == ir.Phi:
		case r.isInvariant(v):
			// Moved, not copied: a phi of two copies would hide that it never changes.
			v.MoveBefore(guard.Terminator())
		default:
			foldCopy(clone, v, clone.CopyInstr(at, v))
		}
	}
	for phi := range r.leave.To().Phis() {
		guard.Out(r.leave.Index).SetInput(phi, clone.Value(r.leave.Input(phi)))
	}
	return clone
}

// leaveAccessGroups takes the header's accesses out of a parallel loop's promise. They now
// end the iteration before their own, on which the next may well depend. A load from one
// address is safe, as no iteration can have written that.
func (r *rotation) leaveAccessGroups() {
	for v := range r.header.Instrs() {
		if v.Op() != ir.Load || !r.loop.IsInvariant(v.Address()) {
			v.SetMeta("llvm.access.group", ir.Meta{})
			v.SetMeta("llvm.mem.parallel_loop_access", ir.Meta{})
		}
	}
}

// foldCopy replaces w, the copy of v, if it is a constant. Any other simpler value
// might be one of an earlier loop, which has to stay closed.
func foldCopy(clone *Clone, v, w *ir.Value) {
	if simpler := analysis.Simplify(w); simpler != nil && simpler.IsConst() && analysis.IsRemovable(w) {
		clone.Set(v, simpler)
		w.Replace(simpler)
	}
}

func (r *rotation) isInvariant(v *ir.Value) bool {
	if v.Op().IsTerminator() || v.Op() == ir.Call || v.Op() == ir.Load || !analysis.IsSpeculatable(v) {
		return false
	}
	for _, arg := range v.Args() {
		if arg.Block() == r.header {
			return false
		}
	}
	return true
}

// carryValues gives the rest of the loop a phi in top for each value of the header that it uses.
func (r *rotation) carryValues(top, guard *ir.Block, clone *Clone) {
	carried := map[*ir.Value]*ir.Value{}
	for v := r.header.Terminator().Prev(); v != nil; v = v.Prev() {
		uses := slices.DeleteFunc(slices.Collect(v.Uses()), func(use ir.Use) bool {
			return use.Block() == r.header
		})
		if len(uses) == 0 {
			continue
		}
		phi := ir.AtStart(top).Phi(v.Type()).SetName(v.Name())
		if v.Op() == ir.Phi {
			v.SetName("")
		}
		for _, use := range uses {
			use.Set(phi)
		}
		phi.SetIncoming(guard, clone.Value(v))
		phi.SetIncoming(r.header, v)
		carried[v] = phi
	}
	if top.Func().HasRecords() {
		r.carryRecords(top, carried)
	}
}

// carryRecords keeps the debugger from showing the header's values, which now belong
// to the next iteration, in the rest of the loop.
func (r *rotation) carryRecords(top *ir.Block, carried map[*ir.Value]*ir.Value) {
	at := ir.AtEnd(top)
	for v := range r.header.Instrs() {
		for record := range v.Records() {
			if record.Kind() == ir.DebugValue && record.NumArgs() == 1 && carried[record.Arg(0)] != nil {
				at.RecordValue(record, carried[record.Arg(0)])
			}
		}
	}
	for v := range r.header.Instrs() {
		for record, before := range v.DescribedBy() {
			if b := before.Block(); b != r.header && r.loop.Contains(b) {
				redescribe(record, v, cmp.Or(carried[v], ir.Poison(v.Type())))
			}
		}
	}
}

// weigh shares the profile of the header's branch between it and the guard. How often
// the loop was skipped is not recorded: it is taken to be as seldom as the counts allow.
func (r *rotation) weigh(guard *ir.Block) {
	weights, ok := r.header.Terminator().Weights()
	if !ok {
		return
	}
	const scale = 128 // lets small counts be divided
	stay, leave := weights[r.stay.Index]*scale, weights[r.leave.Index]*scale
	entered := min(stay, leave) / scale * (scale - 1)
	weights[r.stay.Index], weights[r.leave.Index] = entered, leave-entered
	guard.Terminator().SetWeights(weights...)
	weights[r.stay.Index], weights[r.leave.Index] = stay-entered, entered
	r.header.Terminator().SetWeights(weights...)
}
