package dfajt

import (
	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// An unfolding records the forks that have become a branch and a phi.
type unfolding struct {
	forks []*ir.Value
	phis  []*ir.Value // what each became
	added int         // instructions
}

// forkParts returns what a fork tests, and its value if that is not zero and if it is.
func forkParts(v *ir.Value) (tested, ifTrue, ifFalse *ir.Value) {
	switch t := v.Type(); v.Op() {
	case ir.ZExt:
		return v.Arg(0), ir.Int(t, 1), ir.Zero(t)
	case ir.SExt:
		return v.Arg(0), ir.Int(t, -1), ir.Zero(t)
	case ir.And:
		return v, v.Arg(1), ir.Zero(t)
	}
	return v.Arg(0), v.Arg(1), v.Arg(2)
}

// unfold turns forks into branches, so that each way has a state of its own.
func (t *threader) unfold(forks []*ir.Value) *unfolding {
	u := &unfolding{forks: forks}
	isFork := make(map[*ir.Value]bool, len(forks))
	for _, v := range forks {
		isFork[v] = true
	}
	for _, v := range forks {
		u.phis = append(u.phis, t.unfoldOne(v, isFork, &u.added))
	}
	return u
}

func (t *threader) unfoldOne(v *ir.Value, isFork map[*ir.Value]bool, added *int) *ir.Value {
	head := v.Block()
	join := head.SplitBefore(firstNeed(v), derivedName(v, ".chosen"))
	t.flow.inherit(join, head, 1)
	t.flow.at(join).isHeader = false

	cond, ifTrue, ifFalse := forkParts(v)
	inputs := [...]*ir.Value{ifTrue, ifFalse}
	var ways [2]*ir.Block
	after := head
	for i, suffix := range [...]string{".true", ".false"} {
		ways[i] = t.f.NewBlock(derivedName(v, suffix), after)
		after = ways[i]
		t.flow.inherit(ways[i], join, 0.5)
		br := ir.AtEnd(ways[i]).WithLoc(v.DebugLoc()).Br(join)
		// Nested selects become a tree of branches, in which each is tested only if it matters.
		if inner := inputs[i]; isFork[inner] && inner.Block() == head && inner.OnlyUser() == v {
			inner.MoveBefore(br)
		}
	}

	at := ir.AtEnd(head).WithLoc(v.DebugLoc())
	if cond == v {
		cond = at.Cmp(ir.NE, at.Copy(v), ifFalse)
		*added += 2
	}
	if analysis.MayBeUndefined(cond) { // a select on poison is harmless, but a branch is not
		cond = at.Freeze(cond)
		*added++
	}
	br := at.CondBr(cond, ways[0], ways[1])
	if weights, ok := v.Weights(); ok {
		br.SetWeights(weights...)
	}
	*added += 2

	phi := ir.AtEnd(join).Phi(v.Type())
	for i, way := range ways {
		way.Out(0).SetInput(phi, inputs[i])
	}
	v.Replace(phi)
	return phi
}

// firstNeed returns the first instruction of v's block that cannot come before v.
// The later the block is split, the less there is to copy for each way.
func firstNeed(v *ir.Value) *ir.Value {
	first := v.Block().Terminator()
	for use := range v.Uses() {
		if user := use.User; user.Block() == v.Block() && user.Op() != ir.Phi && user.Precedes(first) {
			first = user
		}
	}
	return first
}

func derivedName(v *ir.Value, suffix string) string {
	if v.Name() == "" {
		return ""
	}
	return v.Name() + suffix
}

// neededBy returns the forks whose outcome some copy in the plan depends on.
func (u *unfolding) neededBy(p *plan) []*ir.Value {
	var needed []*ir.Value
	for i, phi := range u.phis {
		if s := p.spotAt(phi.Block()); s != nil {
			for _, n := range s.nodes {
				if n.isReached && n.known.valueOf(phi) != nil {
					needed = append(needed, u.forks[i])
					break
				}
			}
		}
	}
	return needed
}
