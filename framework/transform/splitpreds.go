package transform

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// SplitPreds makes all the edges from preds to b go through one new block, which it
// places before b and returns. Where those edges give a phi of b different inputs,
// the new block gets a phi of them.
//
// If b is a landing pad, the new block becomes one, b's other predecessors get one
// too, and b becomes an ordinary block.
//
// It changes nothing and returns nil if there is no such edge, if one leaves an
// IndirectBr or a CallBr, or if b is any other kind of pad.
func SplitPreds(b *ir.Block, preds []*ir.Block, name string) *ir.Block {
	chosen := make(map[*ir.Block]bool, len(preds))
	for _, pred := range preds {
		chosen[pred] = true
	}
	edges, others := make([]ir.Edge, 0, 4), make([]ir.Edge, 0, 4)
	for i := range b.NumPreds() {
		e := b.In(i)
		if !chosen[e.From] {
			others = append(others, e)
			continue
		}
		if op := e.From.Terminator().Op(); op == ir.IndirectBr || op == ir.CallBr {
			return nil
		}
		edges = append(edges, e)
	}
	pad := b.FirstNonPhi()
	switch {
	case len(edges) == 0:
		return nil
	case !b.IsPad():
		return gatherEdges(b, edges, name)
	case pad.Op() != ir.LandingPad || pad.Type().Kind() == ir.TokenKind:
		return nil
	}

	middle := gatherEdges(b, edges, name)
	caught := ir.AtEnd(middle).Copy(pad)
	if len(others) > 0 {
		rest := gatherEdges(b, others, name)
		phi := ir.AtEnd(b).Phi(pad.Type())
		phi.SetIncoming(middle, caught)
		phi.SetIncoming(rest, ir.AtEnd(rest).Copy(pad))
		caught = phi
	}
	pad.Replace(caught)
	return middle
}

// gatherEdges sends edges that lead to b through a new block.
func gatherEdges(b *ir.Block, edges []ir.Edge, name string) *ir.Block {
	middle := b.Func().NewBlock(name, b.Prev())
	ir.AtEnd(middle).WithLoc(b.FirstNonPhi().DebugLoc()).Br(b)

	phis := slices.Collect(b.Phis())
	inputs := make([]*ir.Value, 0, len(phis)*len(edges))
	for _, phi := range phis {
		for _, e := range edges {
			inputs = append(inputs, e.Input(phi))
		}
	}
	for _, e := range edges {
		e.Redirect(middle)
	}
	for i, phi := range slices.Backward(phis) { // each new phi goes ahead of the last
		own := inputs[i*len(edges):][:len(edges)]
		merged := own[0]
		if slices.ContainsFunc(own, func(v *ir.Value) bool { return v != own[0] }) {
			merged = ir.AtEnd(middle).Phi(phi.Type()).SetName(phi.Name())
			for k, e := range edges {
				e.SetInput(merged, own[k])
			}
		}
		middle.Out(0).SetInput(phi, merged)
	}
	return middle
}
