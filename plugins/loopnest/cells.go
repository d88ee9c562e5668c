package loopnest

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// deferStores moves behind its loop each store that only keeps memory in step with a running
// sum. LLVM leaves those where it could not tell that no other access reads the sum.
func (p *plan) deferStores() {
	bodies := [][]*part{p.body}
	for pt := range allParts(p.body) {
		bodies = append(bodies, pt.body, pt.arms[0], pt.arms[1])
	}
	for _, body := range bodies {
		for i, pt := range body {
			if len(pt.body) == 1 {
				after := body[i+1] // a stretch of code follows each loop
				after.code = append(p.takeDeferred(pt.loop, pt.body[0]), after.code...)
			}
		}
	}
}

func (p *plan) takeDeferred(l *analysis.Loop, body *part) []*statement {
	var deferred []*statement
	body.code = slices.DeleteFunc(body.code, func(s *statement) bool {
		x := p.addresses[s.instr]
		if x == nil || s.instr.Op() != ir.Store || x.stepIn(l) != nil {
			return false
		}
		phi := carrierOf(l, s.operands[0])
		meets := func(other *ir.Value) bool {
			return other != s.instr && l.Contains(other.Block()) && p.mayMeet(s.instr, other, l)
		}
		if phi == nil || !p.needed[phi] || p.inductions[phi] != nil || slices.ContainsFunc(p.accesses, meets) {
			return false
		}
		deferred = append(deferred, &statement{instr: s.instr, operands: []*ir.Value{phi, s.operands[1]}})
		return true
	})
	return deferred
}

// A cell is memory that all copies of a stretch of code update, and that nothing else in it
// touches. It stays in a register from the first copy to the last.
type cell struct {
	accesses []*ir.Value // in order
	store    *ir.Value
}

func (p *plan) findCells() {
	p.cells = map[*part][]*cell{}
	for pt := range allParts(p.lockstep) {
		if len(pt.body) != 1 {
			continue
		}
		copied := pt.loop
		if p.kind == jam {
			copied = p.loop
		}
		p.cells[pt.body[0]] = p.cellsOf(pt.body[0].code, copied)
	}
}

// cellsOf returns the cells of code, whose copies are iterations of the given loop.
func (p *plan) cellsOf(code []*statement, copied *analysis.Loop) []*cell {
	var cells []*cell
	for _, s := range code {
		x := p.addresses[s.instr]
		isKnown := func(c *cell) bool { return slices.Contains(c.accesses, s.instr) }
		if x == nil || s.instr.Op() != ir.Store || x.stepIn(copied) != nil || slices.ContainsFunc(cells, isKnown) {
			continue
		}
		c := &cell{store: s.instr}
		for _, other := range code {
			if p.addresses[other.instr] == x && other.instr.AccessType() == s.instr.AccessType() {
				c.accesses = append(c.accesses, other.instr)
			}
		}
		intrudes := func(other *statement) bool {
			return slices.Contains(p.accesses, other.instr) && !slices.Contains(c.accesses, other.instr) && p.mayMeet(s.instr, other.instr, copied)
		}
		if !slices.ContainsFunc(slices.Collect(allStatements(code)), intrudes) {
			cells = append(cells, c)
		}
	}
	return cells
}

// isUnrolled reports whether pt is an innermost loop that an interchange unrolls, so
// that its sums go to memory and back once for several steps.
func (p *plan) isUnrolled(pt *part) bool {
	const maxStatements = 48
	if p.kind != interchange || len(pt.body) != 1 || len(pt.body[0].code) > maxStatements {
		return false
	}
	reads, _ := p.traffic(pt.body[0])
	return len(p.cells[pt.body[0]]) > 0 || slices.ContainsFunc(reads, func(v *ir.Value) bool { return p.shared[v] == nil })
}
