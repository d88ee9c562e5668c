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
// dominators: its cost is that of the blocks in which the values are live, and one
// walk over a function that has debug records.
type SSARepair struct {
	variables []variable
	index     map[*ir.Value]int
	reach     reaching
}

// A variable is an instruction and the values that stand for it elsewhere.
type variable struct {
	original *ir.Value
	defs     []definition
	records  []recordUse
}

type definition struct {
	block *ir.Block
	value *ir.Value
}

// A recordUse is an operand of a record that stands before the instruction at.
type recordUse struct {
	record *ir.Record
	index  int
	at     *ir.Value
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
	if len(s.variables) == 0 {
		return nil
	}
	f := s.variables[0].original.Func()
	if f.HasRecords() {
		s.findRecords(f)
	}
	var phis []*ir.Value
	for i := range s.variables {
		phis = s.repair(&s.variables[i], phis)
	}
	s.variables = nil
	clear(s.index)
	return phis
}

func (s *SSARepair) findRecords(f *ir.Func) {
	for at := range f.Instrs() {
		for r := range at.Records() {
			for i := range r.NumArgs() {
				if k, ok := s.index[r.Arg(i)]; ok {
					s.variables[k].records = append(s.variables[k].records, recordUse{r, i, at})
				}
			}
		}
	}
}

// repair rewrites the uses of one variable, and appends the phis that it makes.
func (s *SSARepair) repair(x *variable, phis []*ir.Value) []*ir.Value {
	if !x.original.HasUses() && len(x.records) == 0 {
		return phis
	}
	r := &s.reach
	r.reset(x.original, x.defs)

	type pendingUse struct {
		use  ir.Use
		node int32
	}
	var uses []pendingUse
	for use := range x.original.Uses() {
		if use.User.Op() == ir.Phi {
			uses = append(uses, pendingUse{use, r.atEnd(use.Block())})
		} else {
			uses = append(uses, pendingUse{use, r.before(use.User)})
		}
	}
	recordNodes := make([]int32, len(x.records))
	for i, use := range x.records {
		recordNodes[i] = r.before(use.at)
	}
	r.solve()

	for _, pending := range uses {
		pending.use.Set(r.materialize(pending.node))
	}
	phis = r.fillPhis(phis)
	for i, use := range x.records {
		use.record.SetArg(use.index, r.existing(recordNodes[i]))
	}
	return phis
}
