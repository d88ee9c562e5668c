package loopnest

import (
	"maps"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A site is an access in its place in the lockstep.
type site struct {
	instr *ir.Value
	part  *part
	rank  int              // of the part, in the order of the code
	loops []*analysis.Loop // round it, inside the lanes' loop, outermost first
	late  bool             // it follows the ragged loop, and so the lanes run it in turn
}

// A conflict is a dependence that forbids a plan.
type conflict struct{ text string }

func (c *conflict) Error() string { return c.text }

func (p *plan) sites() []site {
	var sites []site
	rank, late := 0, false
	var collect func(body []*part, loops []*analysis.Loop)
	collect = func(body []*part, loops []*analysis.Loop) {
		for _, pt := range body {
			rank++
			for s := range allStatements(pt.code) {
				if slices.Contains(p.accesses, s.instr) {
					sites = append(sites, site{s.instr, pt, rank, loops, late})
				}
			}
			collect(pt.body, append(slices.Clip(loops), pt.loop))
			collect(slices.Concat(pt.arms[:]...), loops)
			late = late || pt == p.ragged
		}
	}
	collect(p.lockstep, nil)
	return sites
}

// checkDependences proves that no lane comes to memory before an earlier lane that it conflicts with.
func (p *plan) checkDependences() error {
	p.serial, p.tangled = map[*part]bool{}, map[*ir.Value]bool{}
	lane := p.ev.Counter(p.loop)
	laterLane := analysis.Order{Src: lane.Plus(1).Neg(), Dst: lane.Neg()}
	sites := p.sites()
	// What lies off the lanes' common path is compared with nothing, and so gets no promises.
	maps.DeleteFunc(p.bases, func(v, _ *ir.Value) bool {
		return p.classOf(v) != uniform && !slices.ContainsFunc(sites, func(s site) bool { return s.instr == v })
	})
	for _, src := range sites {
		for _, dst := range sites {
			if !analysis.MayWrite(src.instr) && !analysis.MayWrite(dst.instr) || !p.mayMeet(src.instr, dst.instr, p.loop, laterLane) {
				continue
			}
			p.serial[src.part] = p.serial[src.part] || src.part == dst.part
			if from, to := p.bases[src.instr], p.bases[dst.instr]; from != to {
				p.tangled[from], p.tangled[to] = true, true
			}
			for _, orders := range p.overtakings(src, dst) {
				if p.mayMeet(src.instr, dst.instr, p.loop, append(orders, laterLane)...) {
					return p.conflict(src.instr, dst.instr)
				}
			}
		}
	}
	return nil
}

// overtakings returns the ways in which dst, in a later lane than src, now runs before it.
func (p *plan) overtakings(src, dst site) [][]analysis.Order {
	if dst.late {
		return nil
	}
	var ways [][]analysis.Order
	var same []analysis.Order
	for i := 0; i < min(len(src.loops), len(dst.loops)) && src.loops[i] == dst.loops[i]; i++ {
		k := p.ev.Counter(src.loops[i])
		ways = append(ways, append(slices.Clone(same), analysis.Order{Src: k, Dst: k.Plus(1)}))
		same = append(same, analysis.Order{Src: k, Dst: k}, analysis.Order{Src: k.Neg(), Dst: k.Neg()})
	}
	if src.late && len(dst.loops) > 0 && dst.loops[0] == p.ragged.loop {
		// The lanes go together only as far as the shortest of them.
		same = append(same, analysis.Order{Src: p.lasts[p.ragged.loop].whole, Dst: p.ev.Counter(p.ragged.loop)})
	}
	if dst.rank < src.rank {
		ways = append(ways, same)
	}
	return ways
}
