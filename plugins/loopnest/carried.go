package loopnest

import (
	"errors"
	"maps"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// shareCarried finds a way to keep each value that goes from one lane to the next. The lanes
// run the last stretch of the body in turn, so a value that only that one reads is no trouble.
// Any other must be a sum that may be taken in any order.
func (p *plan) shareCarried() error {
	p.shared, p.sums = map[*ir.Value]*ir.Value{}, map[*ir.Value]bool{}
	for phi := range p.loop.Exits()[0].To().Phis() {
		p.shared[phi] = phi
	}
	for phi := range p.loop.Header().Phis() {
		if !p.needed[phi] || p.inductions[phi] != nil {
			continue
		}
		p.shared[phi] = phi
		if !p.isReadEarly(phi) {
			continue
		}
		s := p.findSum(phi)
		if s == nil {
			return errors.New("each iteration goes on from a value of the one before, in an order that matters")
		}
		for member := range s.members {
			p.shared[member] = phi
			p.sums[member] = member.Op() != ir.Phi
		}
	}
	return nil
}

func (p *plan) isReadEarly(phi *ir.Value) bool {
	for pt := range allParts(p.lockstep[:len(p.lockstep)-1]) {
		if reads, _ := p.traffic(pt); slices.Contains(reads, phi) {
			return true
		}
	}
	return false
}

// A sum is the values that one running total takes.
type sum struct {
	members   valueSet
	operation string
	broken    bool
}

type valueSet map[*ir.Value]bool

// findSum returns the sum that a phi of the lanes' loop carries, or nil.
func (p *plan) findSum(phi *ir.Value) *sum {
	s := &sum{members: valueSet{phi: true}}
	for work := []*ir.Value{phi}; len(work) > 0; work = work[1:] {
		for use := range work[0].Uses() {
			user := use.User
			if p.loop.IsInvariant(user) || !p.needed[user] && !user.Op().IsTerminator() && user.Op() != ir.Phi {
				continue
			}
			if user.Op() != ir.Phi {
				operation := reorderable(user, work[0])
				if operation == "" || s.operation != "" && s.operation != operation {
					return nil
				}
				s.operation = operation
			} else if user != phi && user.Block() == phi.Block() {
				return nil
			}
			if !s.members[user] {
				s.members[user] = true
				work = append(work, user)
			}
		}
	}
	if latest := s.follow(p.body, valueSet{phi: true}); s.broken || !latest[phi] {
		return nil
	}
	return s
}

// reorderable names the operation by which v adds to total, if any order of such steps gives the same. Otherwise it returns "".
func reorderable(v, total *ir.Value) string {
	if v.Type().Scalar().IsFloat() && !v.Has(ir.Reassoc) {
		return ""
	}
	switch op, name := v.Op(), v.Intrinsic(); {
	case op == ir.Add, op == ir.FAdd, (op == ir.Sub || op == ir.FSub) && v.Arg(0) == total, name == "llvm.fmuladd" && v.Arg(2) == total:
		return "add"
	case op == ir.Mul, op == ir.FMul, op == ir.And, op == ir.Or, op == ir.Xor:
		return op.String()
	case name == "llvm.smin", name == "llvm.smax", name == "llvm.umin", name == "llvm.umax":
		return name
	}
	return ""
}

// follow returns the members that hold the total after body, given those before. If a
// step uses an older total or drops the latest, one register cannot stand for them all.
func (s *sum) follow(body []*part, latest valueSet) valueSet {
	for _, pt := range body {
		switch {
		case pt.loop != nil:
			carried := maps.Clone(latest)
			maps.DeleteFunc(carried, func(v *ir.Value, _ bool) bool { return v.Block() != pt.loop.Header() })
			if len(carried) > 0 {
				latest = carried
			}
			after := s.follow(pt.body, latest)
			s.broken = s.broken || len(common(latest, after)) < len(latest)
			latest = after
		case pt.cond != nil:
			latest = common(s.follow(pt.arms[0], latest), s.follow(pt.arms[1], latest))
		default:
			latest = s.followCode(pt.code, latest)
		}
	}
	return latest
}

func (s *sum) followCode(code []*statement, latest valueSet) valueSet {
	for _, st := range code {
		if st.cond != nil {
			latest = common(s.followCode(st.arms[0], latest), s.followCode(st.arms[1], latest))
		}
		if s.members[st.instr] {
			totals := slices.DeleteFunc(slices.Clone(st.operands), func(v *ir.Value) bool { return !s.members[v] })
			s.broken = s.broken || len(totals) != 1 || !latest[totals[0]]
			latest = valueSet{st.instr: true}
		}
		before := latest
		for _, m := range st.moves {
			s.broken = s.broken || (s.members[m.to] || s.members[m.from]) && !before[m.from]
			if s.members[m.to] {
				latest = maps.Clone(latest)
				latest[m.to] = true
			}
		}
	}
	return latest
}

func common(a, b valueSet) valueSet {
	both := maps.Clone(a)
	maps.DeleteFunc(both, func(v *ir.Value, _ bool) bool { return !b[v] })
	return both
}
