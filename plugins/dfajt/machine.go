package dfajt

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/match"
)

// A machine is a state and the branches on it. The state is a web of phis, whose
// inputs are constants, are computed from the web, or are unknown.
type machine struct {
	flow  *flow // nil for a quick look, which ignores cycles and stops at two constants
	cycle int32

	dispatches []*ir.Value // the branches that the state alone decides
	phis       []*ir.Value
	forks      []*ir.Value               // choices between states that are not yet branches: see isFork
	constants  map[*ir.Value]bool        // the states that are spelled out
	readers    map[*ir.Value][]*ir.Block // for each phi, the blocks at whose end it is needed
	distance   map[*ir.Block]int         // how many phis lie between a block's own and the dispatch
	isPart     map[*ir.Value]bool        // the dispatches and forks
	next       int                       // the distance of phis that are found now

	isChain   bool // it dispatches by compares, not by a switch
	isCarried bool // a state that may be known comes round a loop, other than as its counter
}

// maxDepth bounds the instructions between a phi and what is computed from it.
const maxDepth = 6

// maxQuickLook bounds the inputs of phis that are searched for two states. Each of
// thousands of branches may test the next link of one long chain of phis.
const maxQuickLook = 128

func isBranch(v *ir.Value) bool {
	return (v.Op() == ir.Switch || v.Op() == ir.CondBr || v.Op() == ir.IndirectBr) && v.Block().NumSuccs() > 1
}

// isComputation reports whether constant operands make the instruction v a constant.
func isComputation(v *ir.Value) bool {
	if !v.Type().IsInt() && !v.Type().IsPointer() {
		return false
	}
	switch op := v.Op(); op {
	case ir.ICmp, ir.Select, ir.Freeze, ir.GEP:
		return true
	case ir.Load:
		table := analysis.UnderlyingObject(v.Address()).Global()
		return v.IsSimple() && table != nil && table.IsConstant()
	case ir.Call:
		return slices.Contains([]string{"llvm.umin", "llvm.umax", "llvm.smin", "llvm.smax"}, v.Intrinsic())
	default:
		return op.IsBinary() || op.IsCast()
	}
}

// isFork reports whether v picks one of two values by a condition that a branch could test instead.
func isFork(v *ir.Value) bool {
	if !v.Type().IsInt() && !v.Type().IsPointer() || v.Type() == ir.I1 && v.Op() != ir.Select {
		return false
	}
	switch v.Op() {
	case ir.Select:
		return (v.Type() != ir.I1 || v.Arg(1).IsConst() && v.Arg(2).IsConst()) && isPredictable(v.Arg(0))
	case ir.ZExt, ir.SExt:
		return v.Arg(0).Type() == ir.I1 && isPredictable(v.Arg(0))
	case ir.And:
		mask, ok := v.Arg(1).Uint64()
		return ok && mask != 0 && mask&(mask-1) == 0 && isPredictable(v)
	}
	return false
}

// isPredictable reports whether no !unpredictable select depends on cond, or on the one bit that it tests.
func isPredictable(cond *ir.Value) bool {
	var bit *ir.Value
	var pred ir.Pred
	if match.Cmp(&pred, match.Bind(&bit, match.Binary(ir.And, match.Any, match.Any)), match.Const(0))(cond) {
		cond = bit
	}
	return !analysis.IsUnpredictable(cond)
}

// firstPhi returns a phi that v is computed from with constants alone, or nil.
func firstPhi(v *ir.Value, depth int) *ir.Value {
	if v.Op() == ir.Phi {
		return v
	}
	if depth == 0 || !v.IsInstr() || !isComputation(v) {
		return nil
	}
	var found *ir.Value
	for _, arg := range v.Args() {
		if !arg.IsConst() {
			phi := firstPhi(arg, depth-1)
			if phi == nil {
				return nil
			}
			if found == nil {
				found = phi
			}
		}
	}
	return found
}

// mayBeMachine weeds out most branches before the function's cycles are worked out.
func (t *threader) mayBeMachine(branch *ir.Value) bool {
	if branch.Op() == ir.CondBr && t.settled[firstPhi(branch.Arg(0), maxDepth)] {
		return false
	}
	if loadedState(branch) != nil {
		return true
	}
	m := &t.tables.glance
	m.find(nil, branch)
	if branch.Op() != ir.CondBr {
		return len(m.constants) > 0 || len(m.phis) > 0 && branch.Op() == ir.Switch
	}
	if len(m.constants) >= 2 {
		return true
	}
	for _, phi := range m.phis {
		t.settled[phi] = true
	}
	return false
}

// findMachine returns the machine that a branch in a cycle dispatches.
func (t *threader) findMachine(branch *ir.Value) *machine {
	m := new(machine)
	m.find(t.flow, branch)
	for _, phi := range m.phis {
		m.findDispatches(phi, maxDepth)
		t.effort -= phi.NumArgs()
	}
	return m
}

// find makes m the machine of a branch, in the storage that it has.
func (m *machine) find(fl *flow, branch *ir.Value) {
	*m = machine{
		flow: fl, dispatches: append(m.dispatches[:0], branch), isChain: branch.Op() == ir.CondBr, phis: m.phis[:0], forks: m.forks[:0],
		constants: emptied(m.constants), readers: emptied(m.readers), distance: emptied(m.distance), isPart: emptied(m.isPart),
	}
	m.isPart[branch] = true
	if fl != nil {
		m.cycle = fl.at(branch.Block()).cycle
	}
	m.trace(branch.Arg(0), branch.Block(), !m.isChain)
	looked := 0
	for i := 0; i < len(m.phis); i++ { // the list grows
		phi, b := m.phis[i], m.phis[i].Block()
		m.next = m.distance[b] + 1
		for k, input := range phi.Args() {
			if looked++; fl == nil && (looked > maxQuickLook || len(m.constants) >= 2) {
				return
			}
			known := m.trace(input, b.Pred(k), true)
			if known && fl != nil && fl.at(b).isHeader && !fl.entersLoop(b.In(k)) && !isStepOf(input, phi) {
				m.isCarried = true
			}
		}
	}
}

func isStepOf(v, counter *ir.Value) bool {
	return (v.Op() == ir.Add || v.Op() == ir.Sub) && v.Arg(0) == counter && v.Arg(1).IsConst()
}

// trace takes into the machine what v, which is needed at the end of the block at,
// is made from. It reports false, and takes nothing, if v can never be known.
func (m *machine) trace(v *ir.Value, at *ir.Block, mayFork bool) bool {
	switch {
	case v.IsConst():
		if isState(v) {
			m.constants[v] = true
		}
		return isState(v)
	case !m.holds(v) || !m.canKnow(v, maxDepth, mayFork):
		return false
	}
	m.take(v, at, mayFork)
	return true
}

// isState reports whether v is a constant that a branch can be decided by.
func isState(v *ir.Value) bool { return v.Op() == ir.ConstInt || v.Op() == ir.BlockAddress }

// holds reports whether v is an instruction in the machine's cycle.
func (m *machine) holds(v *ir.Value) bool {
	return v.Block() != nil && (m.flow == nil || m.flow.at(v.Block()).cycle == m.cycle)
}

// canKnow reports whether v is computed from constants, phis and forks alone.
func (m *machine) canKnow(v *ir.Value, depth int, mayFork bool) bool {
	switch {
	case v.IsConst():
		return true
	case !m.holds(v):
		return false
	case v.Op() == ir.Phi:
		return m.admits(v)
	case mayFork && isFork(v):
		return true
	case depth == 0 || !isComputation(v):
		return false
	}
	for _, arg := range v.Args() {
		if !m.canKnow(arg, depth-1, mayFork) {
			return false
		}
	}
	return true
}

// admits reports whether a phi may be part of the state. A second variable that
// merely waits, such as a state to return to, is not: it would multiply the copies.
func (m *machine) admits(phi *ir.Value) bool {
	if _, in := m.readers[phi]; in {
		return true
	}
	if !phi.Type().IsInt() && m.dispatches[0].Op() != ir.IndirectBr {
		return false
	}
	distance, taken := m.distance[phi.Block()]
	return !taken || distance == m.next || m.flow == nil || !m.flow.at(phi.Block()).isHeader
}

// take is trace for a value that canKnow accepts.
func (m *machine) take(v *ir.Value, at *ir.Block, mayFork bool) {
	switch {
	case v.IsConst():
	case v.Op() == ir.Phi:
		if _, in := m.readers[v]; !in {
			m.phis = append(m.phis, v)
			if _, taken := m.distance[v.Block()]; !taken {
				m.distance[v.Block()] = m.next
			}
		}
		m.readers[v] = append(m.readers[v], at)
	case mayFork && isFork(v) && (v.Op() == ir.Select || !m.isMadeFromState(v, maxDepth)):
		m.takeFork(v)
	default:
		for _, arg := range v.Args() {
			m.take(arg, at, mayFork)
		}
	}
}

func (m *machine) takeFork(v *ir.Value) {
	if m.isPart[v] {
		return
	}
	m.isPart[v] = true
	// A fork is listed ahead of those that it chooses between.
	m.forks = append(m.forks, v)
	_, ifTrue, ifFalse := forkParts(v)
	m.trace(ifTrue, v.Block(), true)
	m.trace(ifFalse, v.Block(), true)
}

// isMadeFromState reports whether v is computed from constants and the phis found so far.
// For a switch's own condition any phi will do, as none has been found.
func (m *machine) isMadeFromState(v *ir.Value, depth int) bool {
	switch {
	case v.IsConst():
		return true
	case v.Op() == ir.Phi:
		_, in := m.readers[v]
		return in || m.next == 0 && m.holds(v) && m.admits(v)
	case depth == 0 || !m.holds(v) || !isComputation(v):
		return false
	}
	for _, arg := range v.Args() {
		if !m.isMadeFromState(arg, depth-1) {
			return false
		}
	}
	return true
}

// findDispatches adds the branches in the cycle that are decided by v and the rest of the state.
func (m *machine) findDispatches(v *ir.Value, depth int) {
	for use := range v.Uses() {
		switch user := use.User; {
		case m.isPart[user] || !m.holds(user):
		case user.Op().IsTerminator():
			if isBranch(user) {
				m.isPart[user], m.dispatches = true, append(m.dispatches, user)
				m.take(v, user.Block(), false)
			}
		case depth > 0 && user.Op() != ir.Phi && m.isMadeFromState(user, maxDepth):
			m.findDispatches(user, depth-1)
		}
	}
}
