package transform

import (
	"github.com/llpass/llpass/framework/ir"
)

// An SSARepair restores SSA form after code has been copied, so that a value has
// several definitions. The zero value is ready to use, and is again after Apply.
//
//	var repair transform.SSARepair
//	repair.Define(v, copyOfBlock, copyOfV)
//	repair.Apply()
//
// It adds only the phis that are needed, in irreducible code too. It asks for no
// dominators: its cost is that of the blocks in which the values are live.
type SSARepair struct {
	variables []variable
	index     map[*ir.Value]int
	reach     reaching
}

// A variable is an instruction and the values that stand for it elsewhere.
type variable struct {
	original *ir.Value
	defs     []definition
}

type definition struct {
	block *ir.Block
	value *ir.Value
}

// Define says that w stands for the instruction v at the end of b, or from w on if
// w is in b. The instruction v itself is a definition in its own block, unless that
// block is given another. A token cannot be repaired, as no phi can hold one.
//
// The value w is taken as it is. If it needs repair itself, as a phi's input from
// an earlier iteration may, put it in a phi of b and define that.
func (s *SSARepair) Define(v *ir.Value, b *ir.Block, w *ir.Value) {
	if v.Type() == ir.Void {
		return
	}
	i, ok := s.index[v]
	if !ok {
		if s.index == nil {
			s.index = map[*ir.Value]int{}
		}
		i = len(s.variables)
		s.index[v] = i
		s.variables = append(s.variables, variable{original: v, defs: []definition{{v.Block(), v}}})
	}
	s.variables[i].defs = append(s.variables[i].defs, definition{b, w})
}

// Apply makes each use of each value given to Define use the definition that
// reaches it, through new phis where several do, and poison where none does. It
// returns the new phis. All edges must be in place, with their phi inputs.
//
// Debug records follow suit, but cause no phi: one that would need a phi of its
// own says that the variable is optimised out.
func (s *SSARepair) Apply() []*ir.Value {
	var phis []*ir.Value
	for i := range s.variables {
		phis = s.repair(&s.variables[i], phis)
	}
	s.variables = nil
	clear(s.index)
	return phis
}

// repair rewrites the uses of one variable, and appends the phis that it makes.
func (s *SSARepair) repair(x *variable, phis []*ir.Value) []*ir.Value {
	if !x.original.HasUses() && !x.original.Func().HasRecords() {
		return phis
	}
	r := &s.reach
	r.reset(x.original, x.defs)

	type pendingUse struct {
		use  ir.Use
		node int32
	}
	uses := make([]pendingUse, 0, 8)
	for use := range x.original.Uses() {
		if use.User.Op() == ir.Phi {
			uses = append(uses, pendingUse{use, r.atEnd(use.Block())})
		} else {
			uses = append(uses, pendingUse{use, r.before(use.User)})
		}
	}
	type pendingRecord struct {
		record *ir.Record
		node   int32
	}
	var records []pendingRecord
	for record, at := range x.original.DescribedBy() {
		records = append(records, pendingRecord{record, r.before(at)})
	}
	r.solve()

	for _, pending := range uses {
		pending.use.Set(r.materialize(pending.node))
	}
	phis = r.fillPhis(phis)
	for _, pending := range records {
		redescribe(pending.record, x.original, r.existing(pending.node))
	}
	return phis
}

// redescribe makes a record speak of w where it spoke of v.
func redescribe(record *ir.Record, v, w *ir.Value) {
	for i := range record.NumArgs() {
		if record.Arg(i) == v {
			record.SetArg(i, w)
		}
	}
}
