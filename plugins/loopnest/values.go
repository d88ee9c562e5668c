package loopnest

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// A class says how the new code comes by a value.
type class uint8

const (
	uniform  class = iota // the same in all lanes: computed where it is used, once for them all
	derived               // follows from the counters: computed where it is used
	variable              // computed in its place, and kept for each lane
)

// findNeeded marks the values that effects, branches and the results of the loop depend on.
func (p *plan) findNeeded() {
	p.needed = map[*ir.Value]bool{}
	sources := map[*ir.Value][]*ir.Value{}
	var roots []*ir.Value
	for pt := range allParts(p.body) {
		roots = append(roots, pt.cond)
		for s := range allStatements(pt.code) {
			roots = append(roots, s.cond)
			if s.instr != nil {
				sources[s.instr] = p.inputsOf(s)
				if analysis.HasSideEffects(s.instr) {
					roots = append(roots, s.instr)
				}
			}
			for _, m := range s.moves {
				if p.inductions[m.to] == nil {
					sources[m.to] = append(sources[m.to], m.from)
				}
				if p.loop.IsInvariant(m.to) {
					roots = append(roots, m.to)
				}
			}
		}
	}
	for next := 0; next < len(roots); next++ {
		if v := roots[next]; v != nil && !p.needed[v] {
			p.needed[v] = true
			roots = append(roots, sources[v]...)
		}
	}
	for v := range p.loop.Instrs() {
		if p.needed[v] && (analysis.MayRead(v) || analysis.MayWrite(v)) {
			p.accesses = append(p.accesses, v)
		}
	}
}

// operandsOf returns the operands of an instruction but for an address that has a form, which is the last.
func (p *plan) operandsOf(s *statement) []*ir.Value {
	if p.addresses[s.instr] != nil {
		return s.operands[:len(s.operands)-1]
	}
	return s.operands
}

// inputsOf returns the values that the copy of an instruction is made from.
func (p *plan) inputsOf(s *statement) []*ir.Value {
	if x := p.addresses[s.instr]; x != nil && x.isRow {
		return []*ir.Value{x.base}
	}
	return p.operandsOf(s)
}

// findUniformLoads classes the loads that every lane makes, of the same memory, which no lane writes.
func (p *plan) findUniformLoads() {
	p.classes = map[*ir.Value]class{}
	conditional := map[*ir.Value]bool{}
	for pt := range allParts(p.body) {
		for _, top := range pt.code {
			for s := range allStatements(slices.Concat(top.arms[:]...)) {
				conditional[s.instr] = true
			}
		}
	}
	for _, load := range p.accesses {
		x := p.addresses[load]
		if load.Op() != ir.Load || x == nil || x.stepIn(p.loop) != nil || conditional[load] || p.classOf(x.base) != uniform {
			continue
		}
		if !slices.ContainsFunc(p.accesses, func(w *ir.Value) bool { return analysis.MayWrite(w) && p.mayMeet(w, load, p.loop) }) {
			p.classes[load] = uniform
		}
	}
}

func (p *plan) classOf(v *ir.Value) class {
	if p.loop.IsInvariant(v) {
		return uniform
	}
	c, known := p.classes[v]
	if !known {
		c = p.classify(v)
		p.classes[v] = c
	}
	return c
}

func (p *plan) classify(v *ir.Value) class {
	if x := p.inductions[v]; x != nil {
		if x.stepIn(p.loop) == nil {
			return uniform
		}
		return derived
	}
	// Each freeze may choose another value.
	if v.Op() == ir.Phi || v.Op() == ir.Freeze || analysis.MayRead(v) || !analysis.IsSpeculatable(v) {
		return variable
	}
	c := uniform
	for _, operand := range v.Args() {
		c = max(c, p.classOf(operand))
	}
	if c == derived && (v.Op() == ir.Call || v.Type().Scalar().IsFloat() || isDivision(v)) { // too slow to repeat
		return variable
	}
	return c
}

func isDivision(v *ir.Value) bool {
	return slices.Contains([]ir.Op{ir.SDiv, ir.UDiv, ir.SRem, ir.URem, ir.FDiv, ir.FRem}, v.Op())
}

// prune leaves in the body only the variables that are needed.
func (p *plan) prune() {
	isIdle := func(v *ir.Value) bool { return !p.needed[v] || !p.loop.IsInvariant(v) && p.classOf(v) != variable }
	var pruned func(code []*statement) []*statement
	pruned = func(code []*statement) []*statement {
		return slices.DeleteFunc(code, func(s *statement) bool {
			if s.instr != nil {
				return isIdle(s.instr)
			}
			s.moves = slices.DeleteFunc(s.moves, func(m move) bool { return isIdle(m.to) })
			s.arms = [2][]*statement{pruned(s.arms[0]), pruned(s.arms[1])}
			return len(s.moves)+len(s.arms[0])+len(s.arms[1]) == 0
		})
	}
	for pt := range allParts(p.body) {
		pt.code = pruned(pt.code)
	}
}

// traffic returns the variables that a stretch of code reads before it writes them, and those that it writes.
func (p *plan) traffic(pt *part) (reads, writes []*ir.Value) {
	read := func(v *ir.Value) {
		if v != nil && p.classOf(v) == variable && !slices.Contains(writes, v) && !slices.Contains(reads, v) {
			reads = append(reads, v)
		}
	}
	write := func(v *ir.Value) {
		if v.Type() != ir.Void && !slices.Contains(writes, v) {
			writes = append(writes, v)
		}
	}
	// What one arm writes the other does not read, and a phi is written on every path.
	for s := range allStatements(pt.code) {
		read(s.cond)
		if s.instr != nil {
			for _, operand := range p.inputsOf(s) {
				read(operand)
			}
			write(s.instr)
		}
		for _, m := range s.moves {
			read(m.from)
		}
		for _, m := range s.moves {
			write(m.to)
		}
	}
	return reads, writes
}
