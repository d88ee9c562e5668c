package dfajt

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// Threading must do away with this share of the dispatches. Below it, as in an
// interpreter with a few known transitions, the copies only get in the way. A compare
// saves less than a switch, and is more often a mere test of a flag.
const (
	leastShare      = 0.15
	leastChainShare = 0.7
)

// choose drops nodes until each state costs at most limit and all add at most budget
// instructions. It returns nil if what is left is worth having.
func (p *plan) choose(limit, budget int) *refusal {
	p.settle()
	why := p.judge()
	if why != nil {
		return why
	}
	if obstacle := p.dropObstacles(); obstacle != nil {
		if p.settle(); p.judge() != nil {
			return cannotCopy(obstacle)
		}
	}

	// First give up the paths that a costly state seldom takes, and only then the state.
	cheapest := math.Inf(1)
	for round := 0; ; round++ {
		dropped := false
		for _, s := range p.states {
			if s.cost > float64(limit) {
				s.trim(float64(limit), round == 0)
				dropped = true
				if round > 0 {
					cheapest = min(cheapest, s.cost)
				}
			}
		}
		if !dropped {
			break
		}
		p.settle()
	}
	if p.judge() != nil {
		return p.tooCostly(cheapest, limit)
	}

	wanted := p.growth
	for room := budget; p.growth > budget && room >= 0; room -= max(p.growth-budget, budget/8, 1) {
		p.keepBest(room)
		p.settle()
	}
	if p.growth > budget || p.judge() != nil {
		return &refusal{nameNotProfitable, fmt.Sprintf("threading would add %s, and the function has room for %d; raise max-growth",
			plural(wanted, "instruction"), max(budget, 0))}
	}
	return nil
}

// judge returns nil if the nodes that are left decide enough of the dispatches.
func (p *plan) judge() *refusal {
	decided, all, states := 0.0, 0.0, 0
	for _, n := range p.nodes {
		if n.isReached && n.spot.isDispatch {
			all += n.runs
		}
	}
	for _, s := range p.states {
		if decided += s.runs; s.runs > 0 {
			states++
		}
	}
	switch {
	case states == 0, states == 1 && p.isChain:
		return notPredictable(p.dispatches[0])
	case decided < leastShare*all, decided < leastChainShare*all && p.isChain:
		return &refusal{nameNotProfitable, fmt.Sprintf("the next state is known for only about %.0f%% of the dispatches; assign more of them as constants", 100*decided/all)}
	}
	return nil
}

func (p *plan) tooCostly(cheapest float64, limit int) *refusal {
	if math.IsInf(cheapest, 1) {
		return &refusal{nameNotProfitable, "too much code lies between choosing a state and dispatching on it; raise cost-threshold"}
	}
	return &refusal{nameNotProfitable, fmt.Sprintf("a state needs a copy of %.0f instructions or more, and the limit here is %d; "+
		"raise cost-threshold, or move code from between choosing a state and dispatching on it", math.Ceil(cheapest), limit)}
}

func cannotCopy(v *ir.Value) *refusal {
	name, what := nameNonDuplicable, "an instruction that may not be copied ("+v.Op().String()+")"
	switch {
	case v.Op().IsCall() && v.HasAttr("convergent"):
		name, what = nameConvergent, "a convergent call"
	case v.Op().IsCall() && v.HasAttr("noduplicate"):
		what = "a noduplicate call"
	case v.Type().Kind() == ir.TokenKind:
		what = "a token that other blocks use"
	}
	return &refusal{name, what + " lies between choosing a state and dispatching on it; move it into the cases"}
}

// dropObstacles gives up the state in blocks that may not be copied, and returns the cause in one that mattered.
func (p *plan) dropObstacles() (obstacle *ir.Value) {
	for _, n := range p.nodes {
		if n.state != nil && n.spot.obstacle != nil {
			if n.isDropped = true; n.isReached && obstacle == nil {
				obstacle = n.spot.obstacle
			}
		}
	}
	return obstacle
}

// cost returns n's part of the code that its block gains. A block with one node is not copied at all.
func (n *node) cost() float64 {
	if !n.isReached {
		return 0
	}
	return float64(n.size()*(n.spot.reached-1)) / float64(n.spot.reached)
}

// trim drops the nodes of s that run least, until it costs at most limit. If onlyCold,
// it spares those that most of its dispatches come through.
func (s *state) trim(limit float64, onlyCold bool) {
	nodes := slices.Clone(s.nodes)
	slices.SortStableFunc(nodes, func(a, b *node) int { return cmp.Compare(min(a.runs, s.runs/2), min(b.runs, s.runs/2)) })
	cost := s.cost
	for _, n := range nodes {
		if cost <= limit || onlyCold && n.runs >= s.runs/2 {
			return
		}
		if n.cost() > 0 {
			n.isDropped = true
			cost -= n.cost()
		}
	}
}

// keepBest keeps the states that save most for their size, as far as there is room.
func (p *plan) keepBest(room int) {
	sizes := make(map[*state]int, len(p.states))
	for _, s := range p.states {
		for _, n := range s.nodes {
			if n.isReached && n.spot.reached > 1 {
				sizes[s] += n.instrs()
			}
		}
	}
	ranked := slices.Clone(p.states)
	slices.SortStableFunc(ranked, func(a, b *state) int {
		return cmp.Compare(b.runs/float64(sizes[b]+1), a.runs/float64(sizes[a]+1))
	})
	for _, s := range ranked {
		if sizes[s] <= room {
			room -= sizes[s]
			continue
		}
		for _, n := range s.nodes {
			n.isDropped = true
		}
	}
}

// settle works out what follows from the nodes that have been dropped.
func (p *plan) settle() {
	p.dropUseless()
	p.reach()
	p.estimateRuns()

	p.growth, p.keepsDispatch = 0, false
	for _, s := range p.region {
		p.growth -= min(s.reached, 1) * s.instrs
	}
	for _, s := range p.states {
		s.cost, s.runs, s.isThreaded = 0, 0, false
	}
	for _, n := range p.reached {
		if p.growth += n.instrs(); n.state != nil {
			n.state.cost += n.cost()
		}
		switch {
		case !n.spot.isDispatch:
		case n.taken == undecided:
			p.keepsDispatch = true
		default:
			n.state.runs += n.runs
			n.state.isThreaded = true
		}
	}
}

// dropUseless drops the nodes whose facts help to decide no dispatch.
func (p *plan) dropUseless() {
	var work []*node
	for _, n := range p.nodes {
		n.helpers = n.helpers[:0]
	}
	for _, n := range p.nodes {
		if n.isUseful = false; n.state == nil || n.isDropped {
			continue
		}
		if n.spot.isDispatch && n.taken != undecided {
			n.isUseful, work = true, append(work, n)
			continue
		}
		for i, next := range n.next {
			if next != nil && next != n.spot.nodes[0].next[n.edge(i).Index] {
				next.helpers = append(next.helpers, n)
			}
		}
	}
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		for _, helper := range n.helpers {
			if !helper.isUseful {
				helper.isUseful, work = true, append(work, helper)
			}
		}
	}
	for _, n := range p.nodes {
		n.isDropped = n.state != nil && !n.isUseful
	}
}

// reach marks and lists the nodes that the entries lead to.
func (p *plan) reach() {
	for _, n := range p.nodes {
		n.isReached, n.spot.reached, n.runs, n.pending = false, 0, 0, 0
	}
	p.reached = p.reached[:0]
	visit := func(n *node) {
		if n = n.orGeneric(); n != nil && !n.isReached {
			n.isReached, p.reached = true, append(p.reached, n)
			n.spot.reached++
		}
	}
	for _, e := range p.entries {
		visit(e.to)
	}
	for i := 0; i < len(p.reached); i++ {
		for _, next := range p.reached[i].next {
			visit(next)
		}
	}
}

// estimateRuns follows the flow from the entries, and from each edge out of a dispatch, to the next dispatch.
func (p *plan) estimateRuns() {
	for _, e := range p.entries {
		e.to.orGeneric().pending += e.runs
	}
	for _, s := range p.region {
		if s.isDispatch {
			s.takers = zeroed(s.takers, s.block.NumSuccs())
		}
	}
	for _, n := range p.reached {
		for i := 0; n.spot.isDispatch && i < len(n.next); i++ {
			n.spot.takers[n.edge(i).Index]++
		}
	}
	for _, n := range p.reached {
		for i := 0; n.spot.isDispatch && i < len(n.next); i++ {
			if e, next := n.edge(i), n.next[i].orGeneric(); next != nil {
				next.pending += p.flow.at(e.From).runs * n.spot.shares[e.Index] / float64(n.spot.takers[e.Index])
			}
		}
	}
	const sweeps = 32 // each takes the flow once more round the loops between two dispatches
	for sweep, flowed := 0, true; flowed && sweep < sweeps; sweep++ {
		flowed = false
		for _, n := range p.reached {
			runs := n.pending
			n.runs, n.pending = n.runs+runs, 0
			if runs == 0 || n.spot.isDispatch {
				continue
			}
			flowed = true
			for i, next := range n.next {
				share := 1.0
				if n.taken == undecided {
					share = n.spot.shares[i]
				}
				if next != nil {
					next.orGeneric().pending += float64(runs * share)
				}
			}
		}
	}
}
