// Package licm moves out of loops what is the same in every iteration.
//
//	                            k, sum := a*b, *p
//	for i := range n {          for i := range n {
//		*p += a * b * i    =>       sum += k * i
//	}                           }
//	                            *p = sum
//
// An instruction is hoisted when its operands are invariant, nothing in the loop
// writes what it reads, and it is either harmless or sure to run anyway. A location
// is kept in a register when nothing else in the loop may touch it, and the store
// after the loop is one that the program would have made or that nobody can see.
//
// The body of a loop that tests at its top is not sure to run, so run loop-rotate
// first. A function in which nothing moves is left as it is; in any other, all loops
// end up simplified.
package licm

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var (
	allowSpeculation = pass.Bool("allowspeculation", true, "hoist harmless instructions that the loop may skip").Tunable()
	promoteMemory    = pass.Bool("promotion", true, "keep memory in registers while a loop runs").Tunable()
)

// Pass is licm.
var Pass = &pass.Pass{
	Name:      "licm",
	Doc:       "move invariant code and memory accesses out of loops",
	Options:   []pass.Option{allowSpeculation, promoteMemory},
	Func:      run,
	LoopsOnly: true,
}

func run(c *pass.Context, f *ir.Func) error {
	// A coroutine may resume on another thread, with a frame that is not yet laid out.
	if len(analysis.Loops(f).All()) == 0 || analysis.MaySuspend(f) {
		return nil
	}
	f.Try(func() bool {
		loops := transform.SimplifyLoops(analysis.Loops(f).All()...)
		m := &mover{
			c: c, forest: analysis.Loops(f), dom: f.Dominators(), aliasing: analysis.AliasingOf(f),
			memory: make([]memoryUse, len(loops)),
		}
		for _, l := range slices.Backward(loops) {
			m.visit(l)
		}
		m.rewritePromotions()
		return m.moved
	})
	return nil
}

// A mover works on the loops of one function, from the inside out. It changes no edge.
type mover struct {
	c        *pass.Context
	forest   *analysis.LoopForest
	dom      *ir.Dominators
	aliasing analysis.Aliasing

	memory     []memoryUse // by loop ID
	promotions []*promotion
	moved      bool
}

// A site is the loop in hand.
type site struct {
	*analysis.Loop
	end      *ir.Value // the terminator of its preheader
	own      []*ir.Block
	aliasing analysis.Aliasing
	memory   *memoryUse
	certain  []*ir.Value // the loads and stores that stay in it, and are sure to run
}

func (m *mover) visit(l *analysis.Loop) {
	s := &site{Loop: l, aliasing: m.aliasing.InLoop(l.Header()), memory: &m.memory[l.ID()]}
	for blocks := l.Blocks(); len(blocks) > 0; {
		if inner := m.forest.Of(blocks[0]); inner != l {
			s.memory.include(&m.memory[inner.ID()])
			blocks = blocks[len(inner.Blocks()):]
			continue
		}
		s.memory.scan(blocks[0])
		s.own, blocks = append(s.own, blocks[0]), blocks[1:]
	}
	if preheader := l.Preheader(); preheader != nil {
		s.end = preheader.Terminator()
		m.hoist(s)
		s.memory.readers.list = slices.DeleteFunc(s.memory.readers.list, l.IsInvariant)
		if promoteMemory.Get(m.c) {
			m.promote(s)
		}
	}
}

// hoist moves the invariant instructions of the loop's own blocks to its preheader.
// Those of inner loops have come to their preheaders by now, if they can move at all.
func (m *mover) hoist(s *site) {
	// While open, every path from the header has either come this far or jumped to furthest.
	open, furthest := true, 0
	for _, b := range s.own {
		rank := m.dom.Rank(b)
		certain := open && furthest <= rank
		for v := range b.Instrs() {
			if m.canHoist(s, v, certain) {
				m.move(s, v, certain)
				continue
			}
			if certain && v.IsSimple() {
				s.certain = append(s.certain, v)
			}
			if open && analysis.MayNotReturn(v) {
				open, certain = false, false
			}
		}
		for to := range b.Succs() {
			// An inner loop may never end.
			open = open && m.forest.Of(to) == s.Loop && m.dom.Rank(to) > rank
			furthest = max(furthest, m.dom.Rank(to))
		}
	}
}

func (m *mover) canHoist(s *site, v *ir.Value, certain bool) bool {
	if op := v.Op(); op == ir.Phi || op == ir.Alloca || op.IsTerminator() || op.IsPad() ||
		v.Type() == ir.Void || v.Type().Kind() == ir.TokenKind {
		return false
	}
	for _, arg := range v.Args() {
		if !s.IsInvariant(arg) {
			return false
		}
	}
	if analysis.HasSideEffects(v) || v.Op() == ir.Call && !isMovableCall(v) {
		return false
	}
	if analysis.MayRead(v) && !s.readsTheSame(v) {
		if v.Op() == ir.Load {
			m.c.Missed(v, "load not hoisted: the loop may write what it reads")
		}
		return false
	}
	if certain || allowSpeculation.Get(m.c) && analysis.IsSpeculatableAt(v, s.end) {
		return true
	}
	if v.Op() == ir.Load {
		m.c.Missed(v, "load not hoisted: it may not run, and its address may be invalid")
	}
	return false
}

func isMovableCall(v *ir.Value) bool {
	return analysis.CanDuplicate(v) && !v.HasBundles() && !v.Has(ir.MustTail) && v.Callee().Op() != ir.InlineAsm
}

func (m *mover) move(s *site, v *ir.Value, certain bool) {
	m.c.Applied(v, "%s hoisted", v.Op())
	m.c.Count("hoisted", 1)
	transform.Hoist(v, s.end, certain)
	m.moved = true
}
