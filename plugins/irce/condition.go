package irce

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A leaf is a condition that must have the value holds for a branch to go a certain way.
type leaf struct {
	cond  *ir.Value
	holds bool
}

// maxConditionDepth bounds how far joined conditions are taken apart.
const maxConditionDepth = 5

// leavesOf returns the leaves that together decide whether a CondBr takes an edge.
func leavesOf(e ir.Edge) []leaf {
	return leaf{e.From.Terminator().Arg(0), e.Index == 0}.split(nil, maxConditionDepth)
}

func (c leaf) split(leaves []leaf, depth int) []leaf {
	first, second, n := c.parts()
	if n == 0 || depth == 0 {
		if slices.Contains(leaves, c) {
			return leaves
		}
		return append(leaves, c)
	}
	if leaves = first.split(leaves, depth-1); n == 2 {
		leaves = second.split(leaves, depth-1)
	}
	return leaves
}

// parts returns the one or two conditions that c amounts to, or none.
func (c leaf) parts() (first, second leaf, n int) {
	if x := analysis.NotOperand(c.cond); x != nil {
		return leaf{x, !c.holds}, leaf{}, 1
	}
	if op, x, y, ok := analysis.SplitLogic(c.cond); ok && c.holds == (op == ir.And) {
		return leaf{x, c.holds}, leaf{y, c.holds}, 2
	}
	return leaf{}, leaf{}, 0
}

// without rebuilds the condition of c for where the known leaves hold, and returns
// nil if nothing is left. The old instructions stay, as others may use them.
func (c leaf) without(b *ir.Builder, known []leaf, depth int) *ir.Value {
	if slices.Contains(known, c) {
		return nil
	}
	first, second, n := c.parts()
	if n == 0 || depth == 0 {
		return c.cond
	}
	x := first.without(b, known, depth-1)
	if n == 1 {
		switch x {
		case nil:
			return nil
		case first.cond:
			return c.cond
		}
		return b.Not(x)
	}
	switch y := second.without(b, known, depth-1); {
	case x == nil:
		return y
	case y == nil:
		return x
	case x == first.cond && y == second.cond:
		return c.cond
	case c.holds:
		return b.Select(x, y, ir.Bool(false))
	default:
		return b.Select(x, ir.Bool(true), y)
	}
}

// dropLeaves takes known leaves out of the branch that e leaves from, and returns the branch as it is then.
func dropLeaves(e ir.Edge, known []leaf) *ir.Value {
	branch := e.From.Terminator()
	old := branch.Arg(0)
	if rest := (leaf{old, e.Index == 0}).without(ir.Before(branch), known, maxConditionDepth); rest != nil {
		branch.SetArg(0, rest)
	} else {
		branch = ir.Before(branch).Br(e.To())
	}
	transform.RemoveIfDead(old)
	return branch
}

// dropTests takes tests, which come branch by branch, out of the code. It returns the branches.
func dropTests(tests []*test) (branches []*ir.Value) {
	var known []leaf
	for i, t := range tests {
		if known = append(known, t.leaf); i+1 == len(tests) || tests[i+1].pass != t.pass {
			branches, known = append(branches, dropLeaves(t.pass, known)), nil
		}
	}
	return branches
}
