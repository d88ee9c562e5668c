package dfajt

import (
	"slices"
	"strconv"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// A rewriter gives each reached node of a plan a block. The first of a spot gets the original.
type rewriter struct {
	*threader
	constants []facts // phis of the nodes' blocks, and what they are there
	inputs    []*ir.Value
}

func (t *threader) rewrite(p *plan) {
	r := rewriter{threader: t}
	t.flow.sites = slices.Grow(t.flow.sites, len(p.reached))
	originals, copies := make([]*node, 0, len(p.region)), make([]*node, 0, len(p.reached))
	for _, s := range p.region {
		nodes := slices.DeleteFunc(slices.Clone(s.nodes), func(n *node) bool { return !n.isReached })
		if len(nodes) > 0 {
			r.place(nodes)
			originals, copies = append(originals, nodes[0]), append(copies, nodes[1:]...)
		}
	}
	// The copies take their phi inputs from the original edges, so those change last.
	placed := append(copies, originals...)
	for _, n := range placed {
		r.connect(n)
	}
	for _, e := range p.entries {
		r.lead(e.edge, e.edge, e.to.orGeneric().block)
	}
	for _, n := range placed {
		if n.known != nil {
			substitute(n)
			t.threaded = append(t.threaded, n.block)
		}
	}
	r.repair.Apply()
	for _, c := range r.constants {
		c.phi.Replace(c.value)
	}
}

// place makes the blocks for the nodes of one spot.
func (r *rewriter) place(nodes []*node) {
	first, original := nodes[0], nodes[0].spot.block
	first.block = original
	r.noteConstants(first, func(v *ir.Value) *ir.Value { return v })
	share := 1 / float64(len(nodes))
	for i, n := range nodes[1:] {
		n.block = r.f.NewBlock(n.name(original), nodes[i].block)
		r.flow.inherit(n.block, original, share)
		r.copyBody(n)
	}
	r.flow.at(original).runs *= share
	if len(nodes) > 1 && first.known != nil {
		original.SetName(first.name(original))
	}
}

func (n *node) name(original *ir.Block) string {
	if original.Name() == "" {
		return ""
	}
	return original.Name() + n.suffix()
}

func (n *node) suffix() string {
	if n.state.value.Op() != ir.ConstInt {
		return ".jt"
	}
	if number, ok := n.state.value.Uint64(); ok {
		return ".jt" + strconv.FormatUint(number, 10)
	}
	return ".jt" + n.state.value.Ref()
}

// copyBody fills n's block. Operands from other blocks stay as they are, for the SSA repair.
func (r *rewriter) copyBody(n *node) {
	original, clone, at := n.spot.block, transform.NewClone(n.suffix()), ir.AtEnd(n.block)
	clone.CopyPhis(n.block, original)
	for v := range original.Instrs() {
		switch {
		case v.Op() == ir.Phi:
		case !v.Op().IsTerminator():
			clone.CopyInstr(at, v)
		case n.taken != undecided:
			clone.CopyRecords(at, v)
		default:
			if branch := clone.CopyInstr(at, v); isBranch(branch) && !r.settled[v] {
				r.queue = append(r.queue, branch) // it may belong to another machine
			}
		}
		r.repair.Define(v, n.block, clone.Value(v))
	}
	r.noteConstants(n, clone.Value)
}

func (r *rewriter) noteConstants(n *node, copyOf func(*ir.Value) *ir.Value) {
	for k := n.known; k != nil; k = k.rest {
		if k.phi.Block() == n.spot.block {
			r.constants = append(r.constants, facts{phi: copyOf(k.phi), value: k.value})
		}
	}
}

// connect points the edges out of n's block at the blocks of the nodes that follow it.
func (r *rewriter) connect(n *node) {
	for i, next := range n.next {
		model := n.edge(i)
		to := model.To()
		if next != nil {
			to = next.orGeneric().block
		}
		if n.taken == undecided {
			r.lead(n.block.Out(i), model, to)
			continue
		}
		r.readInputs(model)
		branch := n.spot.block.Terminator()
		ir.AtEnd(n.block).WithLoc(branch.DebugLoc()).Br(to)
		r.writeInputs(n.block.Out(0))
	}
}

// lead makes e go to a block, with the phi inputs that the edge model has.
func (r *rewriter) lead(e, model ir.Edge, to *ir.Block) {
	r.readInputs(model)
	e.Redirect(to)
	r.writeInputs(e)
}

func (r *rewriter) readInputs(e ir.Edge) {
	r.inputs = r.inputs[:0]
	for phi := range e.To().Phis() {
		r.inputs = append(r.inputs, e.Input(phi))
	}
}

func (r *rewriter) writeInputs(e ir.Edge) {
	phi := e.To().First()
	for _, input := range r.inputs {
		e.SetInput(phi, input)
		phi = phi.Next()
	}
}

// substitute puts constants for the phis of other blocks that n knows.
func substitute(n *node) {
	for v := n.block.FirstNonPhi(); v != nil; v = v.Next() {
		for i, arg := range v.Args() {
			if value := n.known.valueOf(arg); value != nil {
				v.SetArg(i, value)
			}
		}
	}
}
