package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

// Checks that follow each other, of neighbouring indices against one length, become
// one check of the furthest. If that fails, a copy of the code makes them one by one.
//
//	check(i < len);   a[i] = r          if i+2 < len { a[i] = r; a[i+1] = g; a[i+2] = b }
//	check(i+1 < len); a[i+1] = g   =>   else { the code as it was }
//	check(i+2 < len); a[i+2] = b
//
// Neither the index nor the length has to step evenly, or stay the same.

const (
	maxRowBlocks = 16
	maxRowSize   = 24 // instructions copied for each check that goes
	maxRowReach  = 1 << 10
)

// A check is a branch that fails unless index < limit, or in some forms only if they are equal or it is larger.
type check struct {
	pass         ir.Edge
	index, limit *ir.Value
	pred         ir.Pred // ULT, ULE or NE
}

// A row is a run of blocks, each the only way into the next, with checks that index+reach < limit settles.
type row struct {
	blocks       []*ir.Block
	checks       []check
	index, limit *ir.Value
	reach        int64
	mayWrap      bool // index+reach
	sureToFail   int  // a check that fails if the merged one does, or -1
}

// checkAt returns the check that ends b.
func checkAt(b *ir.Block) (check, bool) {
	branch := b.Terminator()
	if branch.Op() != ir.CondBr || branch.Arg(0).Op() != ir.ICmp || !branch.Arg(0).Arg(0).Type().IsInt() {
		return check{}, false
	}
	cond := branch.Arg(0)
	c := check{b.Out(0), cond.Arg(0), cond.Arg(1), cond.Pred()}
	if !isFailure(b.Succ(1)) {
		if !isFailure(b.Succ(0)) {
			return check{}, false
		}
		c.pass, c.pred = b.Out(1), c.pred.Inverse()
	}
	if c.pred == ir.UGT || c.pred == ir.UGE || c.pred == ir.NE && c.limit.IsZero() {
		c.index, c.limit, c.pred = c.limit, c.index, c.pred.Swapped()
	}
	return c, c.pred == ir.ULT || c.pred == ir.ULE || c.pred == ir.NE
}

// nextInRow returns the block that runs after b, and only after b, unless a check fails.
func nextInRow(b *ir.Block) *ir.Block {
	var next *ir.Block
	if c, ok := checkAt(b); ok {
		next = c.pass.To()
	} else if b.Terminator().Op() == ir.Br {
		next = b.Succ(0)
	}
	if next == nil || next.NumPreds() != 1 || next.Address() != nil {
		return nil
	}
	return next
}

// mergeChecks merges the checks of each row in f's loops.
func mergeChecks(c *pass.Context, f *ir.Func) {
	var rows []*row
	taken := map[*ir.Block]bool{}
	for _, l := range analysis.Loops(f).Top() {
		for _, b := range l.Blocks() {
			if b.NumSuccs() != 2 || taken[b] {
				continue
			}
			if r := findRow(b, taken); r != nil && r.isWorthMerging(skipProfit.Get(c)) {
				rows = append(rows, r)
				for _, member := range r.blocks {
					taken[member] = true
				}
			}
		}
	}
	var repair transform.SSARepair
	var conditions []*ir.Value
	for _, r := range rows {
		c.Applied(r.blocks[0].Terminator(), "merged %d range checks into one", len(r.checks))
		c.Count("checks-removed", len(r.checks)-1)
		conditions = append(conditions, r.merge(&repair)...)
	}
	if len(rows) == 0 {
		return
	}
	repair.Apply()
	transform.RemoveUnreachable(f)
	for _, cond := range conditions {
		transform.RemoveIfDead(cond)
	}
}

// findRow returns the row that starts with the check at the end of b, or nil.
func findRow(b *ir.Block, taken map[*ir.Block]bool) *row {
	first, ok := checkAt(b)
	if !ok {
		return nil
	}
	r := &row{blocks: []*ir.Block{b}, checks: []check{first}, index: first.index, limit: first.limit, sureToFail: -1}
	length := 1
	for next := nextInRow(b); next != nil && !taken[next] && len(r.blocks) < maxRowBlocks && next != b; next = nextInRow(next) {
		r.blocks = append(r.blocks, next)
		if c, ok := checkAt(next); ok && r.take(c) {
			length = len(r.blocks)
		}
	}
	if r.reach == 0 {
		return nil
	}
	r.blocks = r.blocks[:length]
	return r
}

// take adds c to the row if it compares a little more than the first check's index with a little less than its limit.
func (r *row) take(c check) bool {
	if c.index.Type() != r.index.Type() {
		return false
	}
	above, isNear := distance(c.index, r.index)
	below, isNearToo := distance(r.limit, c.limit)
	if (!isNear || !isNearToo) && c.pred == ir.NE {
		above, isNear = distance(c.limit, r.index)
		below, isNearToo = distance(r.limit, c.index)
	}
	if !isNear || !isNearToo {
		return false
	}
	reach := above + below
	if c.pred == ir.ULE {
		reach--
	}
	if reach > r.reach {
		r.reach, r.sureToFail = reach, -1
		if c.pred != ir.NE && below == 0 {
			r.sureToFail = len(r.checks)
		}
	}
	r.checks = append(r.checks, c)
	return true
}

// distance returns x - y, if that is a small constant and not negative.
func distance(x, y *ir.Value) (int64, bool) {
	baseX, offsetX := splitOffset(x)
	baseY, offsetY := splitOffset(y)
	d := offsetX - offsetY
	return d, baseX == baseY && d >= 0 && d <= maxRowReach && x.Type().Bits() >= 16 && x.Type().Bits() <= maxWordBits
}

// splitOffset writes v as base + offset, which may wrap. The base of a constant is nil.
func splitOffset(v *ir.Value) (base *ir.Value, offset int64) {
	if n, ok := v.Int64(); ok {
		return nil, n
	}
	if v.Op() == ir.Add || v.Op() == ir.Or && v.Has(ir.Disjoint) {
		if n, ok := v.Arg(1).Int64(); ok {
			return v.Arg(0), n
		}
	}
	return v, 0
}

func (r *row) isWorthMerging(always bool) bool {
	f, size := r.blocks[0].Func(), 0
	for _, b := range r.blocks[1:] {
		for v := range b.Instrs() {
			size++
			if !analysis.CanDuplicate(v) || v.Op() == ir.Alloca {
				return false
			}
		}
	}
	ev := analysis.EvolutionOf(f)
	room := ev.Pow2(r.index.Type().Bits()).Sub(ev.Unsigned(r.index)).Plus(-r.reach - 2)
	r.mayWrap = !ev.At(r.blocks[0]).NonNegative(room)
	// Taking the reach from the limit instead is free only where it can be done once.
	l := analysis.Loops(f).Of(r.blocks[0])
	if r.mayWrap && !r.limit.IsConst() && !l.IsInvariant(r.limit) && !always {
		return false
	}
	if transform.IsColdLoop(l) {
		return false
	}
	if !always {
		if _, vectorises := analysis.ProfitOf(f).Vectorises(l); vectorises {
			return false // which it would no longer
		}
	}
	return always || size <= maxRowSize*(len(r.checks)-1) && !analysis.ProfitOf(f).IsCold(r.blocks[0])
}

// merge puts the one check in front of the row, and sends its failure to a copy of the row.
// It returns the conditions that are no longer branched on.
func (r *row) merge(repair *transform.SSARepair) (conditions []*ir.Value) {
	head := r.blocks[0]
	blocks := slices.Clone(r.blocks)
	blocks[0] = head.SplitBefore(head.Terminator(), "")
	r.checks[0].pass.From = blocks[0]
	clone := transform.CloneBlocks(blocks, nil, ".checked")
	for _, b := range blocks {
		for v := range b.Instrs() {
			repair.Define(v, clone.Block(b), clone.Value(v))
		}
	}

	at, t := ir.AtEnd(head), r.index.Type()
	index, limit := r.index, r.limit
	if r.mayWrap {
		limit = at.Intrinsic("llvm.usub.sat."+t.Mangled(), t, limit, ir.Int(t, r.reach))
	} else {
		index = at.Add(index, ir.Int(t, r.reach)).SetFlags(ir.NUW)
	}
	// The first check has branched on both sides, so neither is poison.
	at.CondBr(at.Cmp(ir.ULT, index, limit), blocks[0], clone.Block(blocks[0])).SetWeights(likely, 1)
	jump := func(e ir.Edge) {
		conditions = append(conditions, e.From.Terminator().Arg(0))
		ir.AtEnd(e.From).Br(e.To())
	}
	for _, c := range r.checks {
		jump(c.pass)
	}
	if r.sureToFail >= 0 && !r.mayWrap {
		last := r.checks[r.sureToFail].pass
		jump(clone.Block(last.From).Out(1 - last.Index))
	}
	return conditions
}
