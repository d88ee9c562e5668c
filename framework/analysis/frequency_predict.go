package analysis

import "github.com/llpass/llpass/framework/ir"

// The odds of an edge against one of which nothing is known.
const (
	oddsOfImpossible = 1.0 / (1 << 40)
	oddsOfCold       = 1.0 / (1 << 16)
	oddsOfUnexpected = 1.0 / 2000
	oddsOfLoopExit   = 1.0 / 31
	oddsOfUnusual    = 3.0 / 5
)

// findWarm marks the blocks from which a return is reached without anything cold.
func (s *flowSolver) findWarm() {
	s.work = s.work[:0]
	visit := func(rank int) {
		if !s.nodes[rank].seen {
			s.nodes[rank].seen = true
			s.work = append(s.work, int32(rank))
		}
	}
	for i := range s.nodes {
		if s.nodes[i].block.Terminator().Op() == ir.Ret {
			visit(i)
		}
	}
	for i := 0; i < len(s.work); i++ { // the list grows
		n := &s.nodes[s.work[i]]
		if isCold(n.block) {
			continue
		}
		n.warm = true
		for from := range n.block.Preds() {
			if s.dom.IsReachable(from) {
				visit(s.dom.Rank(from))
			}
		}
	}
}

func isCold(b *ir.Block) bool {
	for v := b.First(); v != nil; v = v.Next() {
		if v.Op().IsPad() || v.Op().IsCall() && (v.HasAttr("cold") || v.HasAttr("noreturn")) {
			return true
		}
	}
	return false
}

// predict sets the probabilities of the edges out of n.
func (s *flowSolver) predict(n *flowNode) {
	out := s.edges[n.firstOut:][:n.block.NumSuccs()]
	weights, _ := n.block.Terminator().Weights()
	total := 0.0
	for i, weight := range weights {
		out[i].probability = float64(weight)
		total += float64(weight)
	}
	if total == 0 {
		s.guess(n.block, out)
		for _, e := range out {
			total += e.probability
		}
	}
	for i := range out {
		out[i].probability /= total
	}
}

// guess gives the edges out of b odds by the strongest hint that tells them apart.
func (s *flowSolver) guess(b *ir.Block, out []flowEdge) {
	unlikely, odds := unlikelyEdge(b.Terminator())
	if odds > oddsOfUnexpected && s.guessByTargets(b, out) {
		return
	}
	for i := range out {
		out[i].probability = 1
	}
	if odds < 1 {
		out[unlikely].probability = odds
	}
}

// guessByTargets gives odds by where the edges lead, and reports whether they differ.
func (s *flowSolver) guessByTargets(b *ir.Block, out []flowEdge) bool {
	differ := false
	for i := range out {
		to, odds := b.Succ(i), 1.0
		switch {
		case to.FirstNonPhi().Op() == ir.Unreachable && b.Terminator().Op() != ir.Invoke:
			odds = oddsOfImpossible
		case to.IsPad():
			odds = oddsOfCold * oddsOfCold
		case !s.nodes[s.dom.Rank(to)].warm:
			odds = oddsOfCold
		}
		if !out[i].stays {
			odds *= oddsOfLoopExit
		}
		out[i].probability = odds
		differ = differ || odds != out[0].probability
	}
	return differ
}

// unlikelyEdge returns the edge of a branch that its condition speaks against, and its odds, which are 1 if there is none.
func unlikelyEdge(branch *ir.Value) (edge int, odds float64) {
	if branch.Op() != ir.CondBr {
		return 0, 1
	}
	likely, odds := likelyOutcome(branch.Arg(0))
	if likely {
		return 1, odds
	}
	return 0, odds
}

// likelyOutcome returns the value that cond tends to have, and the odds of the other.
func likelyOutcome(cond *ir.Value) (outcome bool, odds float64) {
	if cond.Op() == ir.ConstInt {
		return !cond.IsZero(), oddsOfImpossible
	}
	if expected := expectedValue(cond); expected != nil {
		return !expected.IsZero(), oddsOfUnexpected
	}
	if cond.Op() != ir.ICmp && cond.Op() != ir.FCmp {
		return false, 1
	}
	x, y, pred := cond.Arg(0), cond.Arg(1), cond.Pred()
	switch pred {
	case ir.EQ, ir.NE:
		if expected := expectedValue(x); expected != nil && y.Op() == ir.ConstInt {
			return (expected == y) == (pred == ir.EQ), oddsOfUnexpected
		}
		testsBits := x.Op() == ir.And
		if x.Type().IsPointer() || y.Op() == ir.ConstInt && !testsBits {
			return pred == ir.NE, oddsOfUnusual
		}
	case ir.SLT, ir.SLE, ir.SGT, ir.SGE:
		if n, ok := y.Int64(); ok && n >= -1 && n <= 1 {
			return pred == ir.SGT || pred == ir.SGE, oddsOfUnusual
		}
	case ir.FOEQ, ir.FUEQ, ir.FONE, ir.FUNE:
		return pred == ir.FONE || pred == ir.FUNE, oddsOfUnusual
	case ir.FORD, ir.FUNO:
		return pred == ir.FORD, oddsOfUnexpected
	}
	return false, 1
}

// expectedValue returns the constant that a call of llvm.expect expects, or nil.
func expectedValue(v *ir.Value) *ir.Value {
	if v.Intrinsic() == "llvm.expect" && v.Arg(1).Op() == ir.ConstInt {
		return v.Arg(1)
	}
	return nil
}
