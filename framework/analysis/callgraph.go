package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// A CallGraph says which of a module's functions call which, as it was when the graph
// was asked for. It has the calls of functions with a body, also through casts and aliases.
// Calls through pointers and of declarations are not in it: see [CallGraph.CallsUnknown].
type CallGraph struct {
	nodes  map[*ir.Func]*callNode
	groups [][]*ir.Func
}

type callNode struct {
	callees, callers []*ir.Func
	unknown          bool
	recursive        bool

	// For Tarjan's algorithm.
	number, low, visited int
	grouped              bool
}

// CallGraphOf builds the call graph of a module, in linear time. It is for module passes.
func CallGraphOf(m *ir.Module) *CallGraph {
	cg := &CallGraph{nodes: map[*ir.Func]*callNode{}}
	for f := range m.Funcs() {
		cg.nodes[f] = &callNode{}
	}
	for f := range m.Funcs() {
		cg.addCalls(f)
	}
	search := groupSearch{CallGraph: cg}
	for f := range m.Funcs() {
		if cg.nodes[f].number == 0 {
			search.from(f)
		}
	}
	return cg
}

func (cg *CallGraph) node(f *ir.Func) *callNode {
	if n := cg.nodes[f]; n != nil {
		return n
	}
	return &callNode{unknown: true}
}

// Callees returns the functions that f calls, each once, in the order of its code. Do not modify the slice.
func (cg *CallGraph) Callees(f *ir.Func) []*ir.Func { return cg.node(f).callees }

// Callers returns the functions that call f, each once, in the module's order. Do not modify the slice.
// [ir.Global.Uses] has the calls themselves, and what else takes f's address.
func (cg *CallGraph) Callers(f *ir.Func) []*ir.Func { return cg.node(f).callers }

// CallsUnknown reports whether f calls through a pointer, or calls what the linker provides or
// may replace. Intrinsics do not count.
func (cg *CallGraph) CallsUnknown(f *ir.Func) bool { return cg.node(f).unknown }

// IsRecursive reports whether the graph has a cycle through f.
func (cg *CallGraph) IsRecursive(f *ir.Func) bool { return cg.node(f).recursive }

// BottomUp returns the strongly connected components: functions that call each other
// are in one group, which comes after the groups of all else that they call. Do not modify the slices.
func (cg *CallGraph) BottomUp() [][]*ir.Func { return cg.groups }

func (cg *CallGraph) addCalls(f *ir.Func) {
	caller := cg.nodes[f]
	for b := f.Entry(); b != nil; b = b.Next() {
		for v := b.First(); v != nil; v = v.Next() {
			if !v.Op().IsCall() || v.Intrinsic() != "" {
				continue
			}
			target, sure := calledBody(v.Callee())
			caller.unknown = caller.unknown || !sure
			callee := cg.nodes[target]
			if callee == nil || len(callee.callers) > 0 && callee.callers[len(callee.callers)-1] == f {
				continue
			}
			callee.callers = append(callee.callers, f)
			caller.callees = append(caller.callees, target)
			caller.recursive = caller.recursive || target == f
		}
	}
}

// calledBody returns the function that a pointer names, or nil, and whether that is sure to be what runs.
func calledBody(callee *ir.Value) (f *ir.Func, sure bool) {
	sure = true
	for range maxPointerSteps {
		if callee.ExprOp() == ir.BitCast {
			callee = callee.Arg(0)
			continue
		}
		g := callee.Global()
		if g == nil {
			break
		}
		sure = sure && !g.IsReplaceable()
		if g.Aliasee() == nil {
			return g.Func(), sure && g.Func() != nil
		}
		callee = g.Aliasee()
	}
	return nil, false
}

// A groupSearch is Tarjan's algorithm, with a stack of its own, as call chains can be very long.
type groupSearch struct {
	*CallGraph
	numbered   int
	path, done []*ir.Func
}

func (s *groupSearch) enter(f *ir.Func) {
	s.numbered++
	s.nodes[f].number, s.nodes[f].low = s.numbered, s.numbered
	s.path = append(s.path, f)
}

func (s *groupSearch) from(root *ir.Func) {
	s.enter(root)
	for len(s.path) > 0 {
		f := s.path[len(s.path)-1]
		n := s.nodes[f]
		if n.visited == len(n.callees) {
			s.path = s.path[:len(s.path)-1]
			s.done = append(s.done, f)
			if n.low == n.number {
				s.group(n.number)
			}
			continue
		}
		callee := s.nodes[n.callees[n.visited]]
		if callee.number == 0 {
			s.enter(n.callees[n.visited])
			continue
		}
		if !callee.grouped {
			n.low = min(n.low, callee.low)
		}
		n.visited++
	}
}

// group makes one of the finished functions that were entered from the given number on.
// They stay in postorder, so that within a cycle too callees tend to come first.
func (s *groupSearch) group(first int) {
	start := len(s.done)
	for start > 0 && s.nodes[s.done[start-1]].number >= first {
		start--
	}
	group := slices.Clone(s.done[start:])
	s.done = s.done[:start]
	for _, f := range group {
		n := s.nodes[f]
		n.grouped = true
		n.recursive = n.recursive || len(group) > 1
	}
	s.groups = append(s.groups, group)
}
