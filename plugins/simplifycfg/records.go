package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// This file keeps debug records truthful when the block that they stand in goes.

// recordsIn returns all the records of b.
func recordsIn(b *ir.Block) []*ir.Record {
	if !b.Func().HasRecords() {
		return nil
	}
	var records []*ir.Record
	for v := range b.Instrs() {
		records = slices.AppendSeq(records, v.Records())
	}
	return records
}

// passRecords puts the records of b, which is being skipped, at the start of its
// successor. If other paths lead there, the variables' values become unknown.
func passRecords(b, succ *ir.Block) {
	if succ.NumPreds() != 1 {
		forgetVariables(recordsIn(b), succ)
		return
	}
	for _, r := range slices.Backward(recordsIn(b)) {
		ir.AtStart(succ).CopyRecord(r)
	}
}

// pullRecords is for when pred takes over the work of b. It says before pred's
// terminator that the variables which b assigns are optimised out.
func pullRecords(b, pred *ir.Block) {
	for _, r := range recordsIn(b) {
		if r.Kind() == ir.DebugDeclare {
			ir.AtEnd(pred).CopyRecord(r)
		} else if assigns(r) {
			blank(ir.AtEnd(pred).CopyRecord(r))
		}
	}
	restoreRecords(b)
}

// restoreRecords gives those variables their values back in the successors that no other path
// leads to. It does so for the last few, as a long chain of such blocks would hand them on and on.
func restoreRecords(b *ir.Block) {
	const most = 8
	records := recordsIn(b)
	if len(records) == 0 || b.NumPreds() != 1 {
		return
	}
	for succ := range b.Succs() {
		for _, r := range slices.Backward(records[max(len(records)-most, 0):]) {
			if succ.NumPreds() == 1 && assigns(r) {
				ir.AtStart(succ).CopyRecord(r)
			}
		}
	}
}

// forgetVariables says at the start of b that the variables which the records assign are optimised out.
func forgetVariables(records []*ir.Record, b *ir.Block) {
	for _, r := range records {
		if r.Kind() == ir.DebugDeclare {
			ir.AtStart(b).CopyRecord(r)
		} else if assigns(r) && !startsByAssigning(b, r) {
			blank(ir.AtStart(b).CopyRecord(r))
		}
	}
}

func assigns(r *ir.Record) bool { return r.Kind() == ir.DebugValue || r.Kind() == ir.DebugAssign }

// startsByAssigning reports whether one of the first records of b assigns what r does.
func startsByAssigning(b *ir.Block, r *ir.Record) bool {
	const reach = 64
	seen := 0
	for other := range b.FirstNonPhi().Records() {
		if assigns(other) && other.Variable() == r.Variable() && other.Expr() == r.Expr() {
			return true
		}
		if seen++; seen == reach {
			break
		}
	}
	return false
}

// blank makes r say that its variable is optimised out.
func blank(r *ir.Record) {
	values := r.NumArgs()
	if r.Kind() == ir.DebugAssign {
		values-- // the address still holds
	}
	for i := range values {
		if v := r.Arg(i); v != nil {
			r.SetArg(i, ir.Poison(v.Type()))
		}
	}
}

// mergeRecords makes the records before v hold for its twin too: they stay as far as
// the two have the same ones, and the variables of the rest become unknown.
func mergeRecords(v, twin *ir.Value) {
	if !v.Func().HasRecords() {
		return
	}
	mine, theirs := slices.Collect(v.Records()), slices.Collect(twin.Records())
	shared := sharedRecords(mine, theirs)
	for _, r := range mine[shared:] {
		if assigns(r) {
			blank(r)
		} else if r.Kind() == ir.DebugLabel {
			r.Remove()
		}
	}
	for _, r := range theirs[shared:] {
		blanked := slices.ContainsFunc(mine[shared:], func(other *ir.Record) bool {
			return other.Variable() == r.Variable() && other.Expr() == r.Expr()
		})
		if r.Kind() == ir.DebugDeclare {
			ir.Before(v).CopyRecord(r)
		} else if assigns(r) && !blanked {
			blank(ir.Before(v).CopyRecord(r))
		}
	}
}

// sharedRecords returns how many equal records two lists start with.
func sharedRecords(x, y []*ir.Record) int {
	n := 0
	for n < len(x) && n < len(y) && x[n].Equal(y[n]) {
		n++
	}
	return n
}

// hoistRecords moves the records that all the instructions of row start with to before at.
func hoistRecords(row []*ir.Value, at *ir.Value) {
	if !at.Func().HasRecords() {
		return
	}
	lists := make([][]*ir.Record, len(row))
	for i, v := range row {
		lists[i] = slices.Collect(v.Records())
	}
	shared := len(lists[0])
	for _, list := range lists[1:] {
		shared = min(shared, sharedRecords(lists[0], list))
	}
	for i, r := range lists[0][:shared] {
		ir.Before(at).CopyRecord(r)
		for _, list := range lists {
			list[i].Remove()
		}
	}
}
