package interp

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// promises are what one function says about its accesses. What cannot be
// attributed for sure is left out, so that a valid program never fails.
type promises struct {
	reach     Reach
	exclusive []*exclusiveParam
	scopes    []aliasScope
	claims    map[*ir.Value][]claim
	loops     []parallelLoop
	parallel  map[*ir.Value][]int // the loops in whose groups an access is
}

type aliasScope struct {
	id    ir.Meta
	decls []*ir.Value
}

// A claim puts an access inside a scope, or outside it.
type claim struct {
	scope int
	party party
}

type parallelLoop struct {
	header *ir.Block
	groups []ir.Meta
}

func (r Reach) limitsProgram() bool { return r.Args != allRights || r.Other != allRights }

// watchPromises compiles the start of a watch, if the function promises anything.
func (c *compiler) watchPromises(f *ir.Func) {
	p := &promises{reach: ReachOf(f.Attrs())}
	limitsCalls := false
	for v := range f.Instrs() {
		limitsCalls = limitsCalls || isLimitedCall(v)
	}
	for _, param := range f.Params() {
		if param.Attrs().Has("noalias") && !param.Attrs().Has("byval") {
			p.exclusive = append(p.exclusive, newExclusiveParam(param, c.reg(param)))
		}
	}
	p.findClaims(f)
	p.findParallelLoops(f)
	if !p.reach.limitsProgram() && !limitsCalls && len(p.exclusive)+len(p.scopes)+len(p.loops) == 0 {
		return
	}
	c.promises = p
	m, pointers := c.m, c.pointerRegs(f.Params())
	c.do(func([]cell) { m.startWatch(p, pointers) })
}

// isLimitedCall reports whether v promises something of its own about a function that has a body.
func isLimitedCall(v *ir.Value) bool {
	if !v.Op().IsCall() || v.Attrs().IsEmpty() || !ReachOf(v.Attrs()).limitsProgram() {
		return false
	}
	g := v.CalledFunc()
	return (g == nil || g.IsDefined()) && !passesByValue(v)
}

// pointerRegs returns the registers of the values that may hold an address.
func (c *compiler) pointerRegs(values []*ir.Value) (regs []int32) {
	for _, v := range values {
		if t := v.Type(); t.Scalar().IsPointer() || t.IsAggregate() {
			for s := c.span(v); s.first < s.end; s.first++ {
				regs = append(regs, s.first)
			}
		}
	}
	return regs
}

// onWatch compiles something for the frame's watch to do, if it has one.
func (c *compiler) onWatch(do func(*watch)) {
	m := c.m
	c.do(func([]cell) {
		if w := m.watchOf(m.frame); w != nil {
			do(w)
		}
	})
}

// watchCall compiles what the watch must hear before the call v.
func (c *compiler) watchCall(v *ir.Value) {
	if c.promises == nil {
		return
	}
	if isLimitedCall(v) {
		args := make([]*ir.Value, v.NumCallArgs())
		for i := range args {
			args[i] = v.Arg(i)
		}
		m, reach, pointers := c.m, ReachOf(v.Attrs()), c.pointerRegs(args)
		c.onWatch(func(w *watch) { w.site = m.newLimit(v, reach, pointers) })
	}
	for i, scope := range c.promises.scopes {
		if !slices.Contains(scope.decls, v) {
			continue
		}
		// LLVM takes two declarations of a scope for one instance, unless a cycle leads from each to the other.
		again := reachedFrom(v.Block(), len(scope.decls) > 1)
		c.onWatch(func(w *watch) {
			if last := w.scopes[i].decl; last == nil || last == v || again[last.Block()] {
				w.scopes[i].ledger = nil
			}
			w.scopes[i].decl = v
		})
	}
}

func reachedFrom(b *ir.Block, wanted bool) map[*ir.Block]bool {
	reached := map[*ir.Block]bool{}
	for work := []*ir.Block{b}; wanted && len(work) > 0; work = work[1:] {
		for succ := range work[0].Succs() {
			if !reached[succ] {
				reached[succ] = true
				work = append(work, succ)
			}
		}
	}
	return reached
}

// watchesEdge reports whether the watch must hear that e is crossed.
func (c *compiler) watchesEdge(e ir.Edge) bool {
	p := c.promises
	if p == nil {
		return false
	}
	isUndeclared := func(s aliasScope) bool { return len(s.decls) == 0 }
	return slices.ContainsFunc(p.loops, func(l parallelLoop) bool { return l.header == e.To() }) ||
		slices.ContainsFunc(p.scopes, isUndeclared) && leadsBack(e)
}

func leadsBack(e ir.Edge) bool {
	dom := e.From.Func().Dominators()
	return dom.Rank(e.To()) <= dom.Rank(e.From)
}

func (c *compiler) watchEdge(e ir.Edge) {
	if !c.watchesEdge(e) {
		return
	}
	p, to, isBack := c.promises, e.To(), leadsBack(e)
	c.onWatch(func(w *watch) {
		for i, scope := range p.scopes {
			if len(scope.decls) == 0 && isBack { // nothing says that it lasts longer than an iteration
				w.scopes[i].ledger = nil
			}
		}
		for i, l := range p.loops {
			switch {
			case l.header != to:
			case isBack:
				w.loops[i].iteration++
			default:
				w.loops[i] = loopRun{iteration: 1}
			}
		}
	})
}

// findClaims finds the scopes that an access is in as its only one of a domain, and the accesses on both sides.
func (p *promises) findClaims(f *ir.Func) {
	numbers := map[ir.Meta]int{}
	for v := range f.Instrs() {
		for _, id := range soleScopes(v) {
			if _, ok := numbers[id]; !ok {
				numbers[id] = len(p.scopes)
				p.scopes = append(p.scopes, aliasScope{id: id})
			}
		}
	}
	if len(p.scopes) == 0 {
		return
	}
	for v := range f.Instrs() {
		if i, ok := numbers[v.DeclaredScopes().At(0)]; ok {
			p.scopes[i].decls = append(p.scopes[i].decls, v)
		}
	}
	p.claims = map[*ir.Value][]claim{}
	for v := range f.Instrs() {
		inside := soleScopes(v)
		add := func(id ir.Meta, by party) {
			// LLVM hoists an access over the declaration, into the instance before its own.
			precedes := func(decl *ir.Value) bool { return f.Dominators().IsAvailable(decl, v) }
			if i, ok := numbers[id]; ok && (len(p.scopes[i].decls) == 0 || slices.ContainsFunc(p.scopes[i].decls, precedes)) {
				p.claims[v] = append(p.claims[v], claim{i, by})
			}
		}
		for _, id := range inside {
			add(id, insider)
		}
		for _, id := range elemsOf(v.Meta("noalias")) {
			if !slices.Contains(inside, id) {
				add(id, outsider)
			}
		}
	}
}

func soleScopes(v *ir.Value) []ir.Meta {
	all := elemsOf(v.Meta("alias.scope"))
	return slices.DeleteFunc(slices.Clone(all), func(id ir.Meta) bool {
		return id.IsNil() || slices.ContainsFunc(all, func(other ir.Meta) bool { return other != id && other.At(1) == id.At(1) })
	})
}

func elemsOf(list ir.Meta) (elems []ir.Meta) {
	for i := range list.Len() {
		elems = append(elems, list.At(i))
	}
	return elems
}

func (p *promises) findParallelLoops(f *ir.Func) {
	for b := range f.Blocks() {
		groups := parallelGroups(b.Terminator().Meta("llvm.loop"))
		for i := 0; len(groups) > 0 && i < b.NumSuccs(); i++ {
			header := b.Succ(i)
			isKnown := slices.ContainsFunc(p.loops, func(l parallelLoop) bool { return l.header == header })
			if !isKnown && speaksForLoop(b, header) {
				p.loops = append(p.loops, parallelLoop{header, groups})
			}
		}
	}
	for i, l := range p.loops {
		for _, b := range loopBlocks(l.header) {
			for v := range b.Instrs() {
				if isInGroups(v, l.groups) {
					if p.parallel == nil {
						p.parallel = map[*ir.Value][]int{}
					}
					p.parallel[v] = append(p.parallel[v], i)
				}
			}
		}
	}
}

func parallelGroups(id ir.Meta) (groups []ir.Meta) {
	for _, property := range elemsOf(id) {
		if property.At(0).Text() == "llvm.loop.parallel_accesses" {
			groups = append(groups, elemsOf(property)[1:]...)
		}
	}
	return groups
}

// speaksForLoop reports whether latch closes a loop at header, all of whose latches bear the same ID.
func speaksForLoop(latch, header *ir.Block) bool {
	dom := latch.Func().Dominators()
	for pred := range header.Preds() {
		if dom.IsReachable(pred) && dom.Dominates(header, pred) && pred.Terminator().Meta("llvm.loop") != latch.Terminator().Meta("llvm.loop") {
			return false
		}
	}
	return dom.IsReachable(latch) && dom.Dominates(header, latch)
}

func loopBlocks(header *ir.Block) []*ir.Block {
	dom := header.Func().Dominators()
	blocks, seen := []*ir.Block{header}, map[*ir.Block]bool{header: true}
	for i := 0; i < len(blocks); i++ {
		for pred := range blocks[i].Preds() {
			if !seen[pred] && dom.Dominates(header, pred) {
				seen[pred] = true
				blocks = append(blocks, pred)
			}
		}
	}
	return blocks
}

// isInGroups reports whether v is a load or store in one of the access groups. Clang puts even
// the loop's counter in the group, and leaves it to become a register, so variables do not count.
func isInGroups(v *ir.Value, groups []ir.Meta) bool {
	own := v.Meta("llvm.access.group")
	if own.IsNil() || v.Address() == nil || isVariable(v.Address()) {
		return false
	}
	return slices.ContainsFunc(append(elemsOf(own), own), func(group ir.Meta) bool { return slices.Contains(groups, group) })
}

// isVariable reports whether an address is a fixed place in a stack slot.
func isVariable(address *ir.Value) bool {
	for address.Op() == ir.BitCast || address.Op() == ir.GEP {
		for i, index := range address.Args() {
			if i > 0 && !index.IsConst() {
				return false
			}
		}
		address = address.Arg(0)
	}
	return address.Op() == ir.Alloca
}

// An exclusiveParam is a noalias parameter, and what can be told of the pointers that are based on it.
type exclusiveParam struct {
	value   *ir.Value
	reg     int32
	derived map[*ir.Value]bool // what may be based on it without passing through memory, and whether it must
	escapes bool
}

func newExclusiveParam(param *ir.Value, reg int32) *exclusiveParam {
	p := &exclusiveParam{value: param, reg: reg, derived: map[*ir.Value]bool{param: true}}
	all := []*ir.Value{param}
	for i := 0; i < len(all); i++ {
		for use := range all[i].Uses() {
			switch user := use.User; {
			case user.Op() == ir.GEP, user.Op() == ir.BitCast, user.Op() == ir.Phi, user.Op() == ir.Select:
				if !p.derived[user] {
					p.derived[user] = true
					all = append(all, user)
				}
			case user.Op() == ir.ICmp, user.Op() == ir.Ret, user.Op() == ir.Load, user.Op() == ir.Store && use.Index == 1:
			default:
				p.escapes = p.escapes || !isBulkAccess(user)
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, v := range all[1:] {
			for _, arg := range v.Args() {
				if p.derived[v] && arg.Type().Scalar().IsPointer() && !p.derived[arg] {
					p.derived[v], changed = false, true
				}
			}
		}
	}
	return p
}

func isBulkAccess(v *ir.Value) bool { return strings.HasPrefix(v.Intrinsic(), "llvm.mem") }

// partyOf says whether an access that v makes is based on the parameter, or nobody if that is not known.
func (p *exclusiveParam) partyOf(v *ir.Value, write bool) party {
	address := v.Address()
	switch {
	case isBulkAccess(v) && write:
		address = v.Arg(0)
	case isBulkAccess(v):
		address = v.Arg(1)
	}
	must, may := p.derived[address]
	switch {
	case must:
		return insider
	case !may && (!p.escapes || address != nil && isIndependent(address)):
		return outsider
	}
	return nobody
}

// isIndependent reports whether an address plainly comes from a parameter or a global.
func isIndependent(address *ir.Value) bool {
	for address.Op() == ir.GEP || address.Op() == ir.BitCast {
		address = address.Arg(0)
	}
	return address.Op() == ir.Param || address.IsConst()
}

// startsDead reports whether a stack slot has a lifetime.start, before which it is not alive.
func startsDead(slot *ir.Value) bool {
	for use := range slot.Uses() {
		user := use.User
		isAlias := user.Op() == ir.BitCast || user.Op() == ir.GEP && isAtStart(user)
		if user.Intrinsic() == "llvm.lifetime.start" || isAlias && startsDead(user) {
			return true
		}
	}
	return false
}

func isAtStart(gep *ir.Value) bool {
	for i, index := range gep.Args() {
		if i > 0 && !index.IsZero() {
			return false
		}
	}
	return true
}
