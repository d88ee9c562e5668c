// Package unhoist moves cheap invariants back to the rare blocks of a crowded loop.
//
//	t = hash(x)                         for ... {
//	for ... {                               if rare { use(hash(x)) }
//		if rare { use(t) }        =>        ...
//		...
//
// LLVM hoists whatever it can, and without a profile never moves it back. In a loop that
// has run out of registers, each hoisted value is worked out and spilled on every entry
// and reloaded where it is used. If the loop is entered often, turns a few times and
// seldom gets there, that is all loss.
//
// The instructions that move touch no memory and cannot trap, and their operands
// dominate the new place, so each copy yields what the original would.
//
// It belongs in the after stage, as LLVM would hoist them again. It leaves alone loops that
// are counted or have registers to spare.
package unhoist

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
)

var (
	innerShare = pass.Int("inner-share", 40, "the percentage of a nested loop's trips that may need a value").Tunable()
	outerShare = pass.Int("outer-share", 0, "the same for an outermost loop").Tunable()
)

// Pass moves invariants back into loops.
var Pass = &pass.Pass{
	Name:      "unhoist",
	Doc:       "move cheap invariants back to the rare blocks of a loop that is short of registers",
	Options:   []pass.Option{innerShare, outerShare},
	Func:      run,
	LoopsOnly: true,
}

// maxCopies is the most blocks that one instruction is copied to.
const maxCopies = 4

type sinker struct {
	forest    *analysis.LoopForest
	frequency *analysis.Frequencies
	target    analysis.Target
	share     []float64 // by loop ID: of its trips, how many may work a value out again
}

func run(c *pass.Context, f *ir.Func) error {
	if !analysis.MayHaveCycle(f) {
		return nil
	}
	s := sinker{forest: analysis.Loops(f), target: analysis.TargetOf(f)}
	s.share = make([]float64, len(s.forest.All()))
	for _, l := range s.forest.All() {
		percent := innerShare.Get(c)
		if l.Parent() == nil {
			percent = outerShare.Get(c)
		}
		if percent > 0 && !l.IsCounted() && isCrowded(l, s.target.Registers()) {
			s.share[l.ID()] = float64(percent) / 100
		}
	}
	if !slices.ContainsFunc(s.share, func(share float64) bool { return share > 0 }) {
		return nil
	}
	s.frequency = analysis.FrequenciesOf(f)
	// Users go first, so that their operands can follow.
	for _, b := range slices.Backward(f.Dominators().Order()) {
		for v := b.Terminator(); v != nil && v.Op() != ir.Phi; {
			previous := v.Prev()
			if blocks := s.placesFor(v); len(blocks) > 0 {
				c.Applied(v, "moved back to where the loop needs it")
				c.Count("instructions moved back", 1)
				sink(v, blocks)
			}
			v = previous
		}
	}
	return nil
}

// isCrowded reports whether more values live all through l than there are registers.
func isCrowded(l *analysis.Loop, registers int) bool {
	var live []*ir.Value
	for v := range l.Instrs() {
		if v.Op() == ir.Phi && v.Block() == l.Header() {
			registers--
			continue
		}
		for _, arg := range v.Args() {
			if arg.ID() >= 0 && l.IsInvariant(arg) && arg.Op() != ir.Alloca && !slices.Contains(live, arg) {
				live = append(live, arg)
			}
		}
		if len(live) >= registers {
			return true
		}
	}
	return false
}

// placesFor returns the blocks to copy v to, if all its uses are rare in crowded loops that it precedes.
func (s *sinker) placesFor(v *ir.Value) []*ir.Block {
	op := v.Op()
	isPure := op.IsBinary() || op.IsCast() || op == ir.GEP || op == ir.ICmp || op == ir.Select
	if !isPure || !v.Type().IsInt() && !v.Type().IsPointer() || s.target.Cost(v) >= analysis.CostExpensive {
		return nil
	}
	var blocks []*ir.Block
	used := 0.0 // of what is allowed
	for use := range v.Uses() {
		b := use.Block()
		if slices.Contains(blocks, b) {
			continue
		}
		l := s.loopAfter(v.Block(), b)
		if l == nil || s.share[l.ID()] <= 0 || len(blocks) == maxCopies || b.IsPad() {
			return nil
		}
		blocks = append(blocks, b)
		used += s.frequency.Of(b) / s.frequency.Of(l.Header()) / s.share[l.ID()]
	}
	if !(used <= 1) { // a frequency of zero gives no number
		return nil
	}
	return blocks
}

// loopAfter returns the loop that holds b and lies beside home, or nil.
func (s *sinker) loopAfter(home, b *ir.Block) *analysis.Loop {
	around := s.forest.Of(home)
	for l := s.forest.Of(b); l != nil && l != around; l = l.Parent() {
		if l.Parent() == around {
			return l
		}
	}
	return nil
}

func sink(v *ir.Value, blocks []*ir.Block) {
	uses := slices.Collect(v.Uses())
	for _, b := range blocks {
		at := b.Terminator()
		for _, use := range uses {
			if user := use.User; user.Block() == b && user.Op() != ir.Phi && user.Precedes(at) {
				at = user
			}
		}
		twin := ir.Before(at).Copy(v).SetName(v.Name())
		twin.SetDebugLoc(at.DebugLoc())
		for _, use := range uses {
			if use.Block() == b {
				use.Set(twin)
			}
		}
	}
	v.Remove()
}
