package simplifycfg

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// This file sinks what the predecessors of a block end with.
//
//	if c { f(1) } else { f(2) }    =>    f(c ? 1 : 2)

// A tail holds rows of instructions that could be sunk: first the last
// instruction of each predecessor, then the one before that, and so on.
type tail struct {
	edges []ir.Edge // the jumps into the block
	rows  [][]*ir.Value
	depth map[*ir.Value]int // of the row that a value is the first of
}

// sinkCommonCode moves into b the instructions that the predecessors which jump there end with.
func (s *simplifier) sinkCommonCode(b *ir.Block) bool {
	if !sinkCommonInsts.Get(s.c) || !sinkCommon.Get(s.c) {
		return false
	}
	t := tail{edges: make([]ir.Edge, 0, 4)}
	for i := range b.NumPreds() {
		e := b.In(i)
		if !endsIn(e.From, ir.Br) {
			continue
		}
		if e.From == b || isBare(e.From) || len(t.edges) > 0 && lastOf(e.From).Op() != lastOf(t.edges[0].From).Op() {
			return false
		}
		t.edges = append(t.edges, e)
	}
	if len(t.edges) < 2 || !t.findRows() {
		return false
	}
	// On the way to a failure, only size counts.
	cold := leadsToFailure(b)
	if !cold {
		t.keepProfitable()
	}
	if len(t.rows) == 0 {
		return false
	}
	if len(t.edges) < b.NumPreds() {
		// The extra jump must buy more than speculation would.
		if !cold && !slices.ContainsFunc(t.rows, func(row []*ir.Value) bool { return !analysis.IsSpeculatable(row[0]) }) {
			return false
		}
		preds := make([]*ir.Block, len(t.edges))
		for i, e := range t.edges {
			preds[i] = e.From
		}
		name := ""
		if b.Name() != "" {
			name = b.Name() + ".sink.split"
		}
		b = transform.SplitPreds(b, preds, name)
		s.touch(b)
	}
	for _, row := range t.rows {
		t.sink(row, b)
	}
	s.c.Count("sunk", len(t.rows))
	return true
}

func lastOf(b *ir.Block) *ir.Value { return b.Terminator().Prev() }

// findRows reports whether there is any.
func (t *tail) findRows() bool {
	for {
		row := make([]*ir.Value, len(t.edges))
		for i, e := range t.edges {
			if row[i] = lastOf(e.From); len(t.rows) > 0 {
				row[i] = t.rows[len(t.rows)-1][i].Prev()
			}
		}
		if slices.Contains(row, nil) || !canShareOperands(row) || !t.areUsedAlike(row) {
			return len(t.rows) > 0
		}
		if t.depth == nil {
			t.depth = map[*ir.Value]int{}
		}
		t.depth[row[0]] = len(t.rows)
		t.rows = append(t.rows, row)
	}
}

// canShareOperands reports whether one instruction, with phis for its operands, could stand for all of row.
func canShareOperands(row []*ir.Value) bool {
	first := row[0]
	if op := first.Op(); op == ir.Phi || op == ir.Alloca || op.IsPad() || first.Type().Kind() == ir.TokenKind {
		return false
	}
	for _, v := range row {
		if v != first && !transform.CanMergeInstrs(first, v) || v.Op().IsCall() && v.Callee().Op() == ir.InlineAsm {
			return false
		}
	}
	for i := range first.NumArgs() {
		if differ(row, i) && slices.ContainsFunc(row, func(v *ir.Value) bool { return !mayVary(v, i) }) {
			return false
		}
	}
	return true
}

// differ reports whether operand i differs within row.
func differ(row []*ir.Value, i int) bool {
	return slices.ContainsFunc(row, func(v *ir.Value) bool { return v.Arg(i) != row[0].Arg(i) })
}

// mayVary reports whether a phi may, at no great cost, take the place of operand i of v.
func mayVary(v *ir.Value, i int) bool {
	arg := v.Arg(i)
	if kind := arg.Type().Kind(); kind == ir.TokenKind || kind == ir.MetadataKind || kind == ir.TargetKind || kind == ir.LabelKind {
		return false
	}
	if arg.Op() == ir.Alloca && (arg.Has(ir.SwiftError) || arg.Has(ir.InAlloca)) || arg.Op() == ir.Param && arg.Attrs().Has("swifterror") {
		return false
	}
	if analysis.IsLifetimeMarker(v) || v.Intrinsic() == "llvm.gcroot" {
		return false
	}
	if !arg.IsConst() {
		return true
	}
	switch v.Op() {
	case ir.Call, ir.Invoke: // a direct call stays direct, and an intrinsic may need its constants
		return i < v.NumCallArgs() && v.Intrinsic() == "" && !v.ArgHasAttr(i, "immarg")
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		return i == 0
	case ir.ShuffleVector:
		return i != 2
	case ir.GEP:
		return !indexesStruct(v, i)
	}
	return true
}

// indexesStruct reports whether operand i of a GEP picks a field.
func indexesStruct(gep *ir.Value, i int) bool {
	if i < 2 {
		return false
	}
	t := gep.ElemType()
	for k := 2; k < i; k++ {
		if t.Kind() == ir.StructKind {
			field, _ := gep.Arg(k).Splat().Uint64()
			t = t.Field(int(field))
		} else {
			t = t.Elem()
		}
	}
	return t.Kind() == ir.StructKind
}

// areUsedAlike reports whether each use of a member of row is matched by a use of each other member, in one phi or in a later row.
func (t *tail) areUsedAlike(row []*ir.Value) bool {
	uses := 0
	for use := range row[0].Uses() {
		depth, inRow := t.depth[use.User]
		if !inRow && (use.User.Op() != ir.Phi || use.Block() != t.edges[0].From) {
			return false
		}
		for i, v := range row {
			if inRow && t.rows[depth][i].Arg(use.Index) != v || !inRow && t.edges[i].Input(use.User) != v {
				return false
			}
		}
		uses++
	}
	for _, v := range row[1:] {
		n := 0
		for range v.Uses() {
			n++
		}
		if n != uses {
			return false
		}
	}
	return true
}

// keepProfitable drops rows until none needs more than one new phi.
func (t *tail) keepProfitable() {
	// The rows that go may leave others in need of phis. Few retries keep this linear.
	const mostRetries = 8
	for retries := 0; ; retries++ {
		n := slices.IndexFunc(t.rows, func(row []*ir.Value) bool { return !t.isProfitable(row) })
		if n < 0 {
			return
		}
		if retries == mostRetries {
			n = 0
		}
		t.rows = t.rows[:n]
	}
}

func (t *tail) isProfitable(row []*ir.Value) bool {
	phis := 0
	for i, arg := range row[0].Args() {
		if depth, ok := t.depth[arg]; ok && depth < len(t.rows) || !differ(row, i) {
			continue
		}
		phis++
		// An address folds into its access only within one block.
		isAddress := row[0].Op() == ir.Load || row[0].Op() == ir.Store && i == 1
		if isAddress && slices.ContainsFunc(row, func(v *ir.Value) bool { return v.Arg(i).ExprOp() == ir.GEP }) {
			return false
		}
	}
	return phis <= 1
}

// sink puts one instruction at the start of b in place of row.
func (t *tail) sink(row []*ir.Value, b *ir.Block) {
	merged := ir.AtStart(b).Copy(row[0]).SetName(row[0].Name())
	for i, arg := range row[0].Args() {
		if differ(row, i) {
			phi := ir.AtStart(b).Phi(arg.Type()).SetName(suffixed(arg, ".sink"))
			for k, e := range t.edges {
				e.SetInput(phi, row[k].Arg(i))
			}
			merged.SetArg(i, phi)
		}
	}
	for _, use := range slices.Collect(row[0].Uses()) {
		use.User.Replace(merged) // a phi of the whole row
	}
	for _, v := range row {
		transform.MergeInstrs(merged, v)
		erase(v)
	}
}

// leadsToFailure reports whether b runs straight on to unreachable or to a deoptimisation.
func leadsToFailure(b *ir.Block) bool {
	const reach = 8
	for n := 0; b != nil && n < reach; b, n = jumpTarget(b), n+1 {
		if endsIn(b, ir.Unreachable) || endsIn(b, ir.Ret) && isDeoptimize(lastOf(b)) {
			return true
		}
	}
	return false
}
