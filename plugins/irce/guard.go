package irce

import (
	"math/big"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

// guardValues are what is worked out in front of a loop. Each is the operand of a
// stand-in, so that it stays right when earlier loops are closed.
type guardValues struct {
	long   *ir.Value // the loop is long enough to gain; what follows the stand-in is needed only then
	passes *ir.Value // the loop without tests may be entered

	// For a split loop:
	stop    *ir.Value // see split.stopAt
	waits   *ir.Value // the pre-loop runs
	preStop *ir.Value
}

func (v *guardValues) release() {
	for _, standIn := range []*ir.Value{v.long, v.passes, v.stop, v.waits, v.preStop} {
		if standIn != nil {
			transform.RemoveIfDead(standIn)
		}
	}
}

// A guard builds the code in front of a loop. It keeps to the machine's word where it
// can, which the expander, being exact for any expression, would often leave.
type guard struct {
	*transform.Expander
	b     *ir.Builder
	facts *analysis.Facts
	word  *ir.Type
	made  []*ir.Value // for reuse
}

// needsLibrary builds the guard on trial, to see whether the target can compute it in line.
func (p *plan) needsLibrary() (needs bool) {
	if p.copies() == 0 {
		return false
	}
	at := p.root.Header().Terminator() // all that the guard uses is at hand there too
	at.Func().Try(func() bool {
		needs = transform.AddsLibraryCall(at, func() { p.buildGuard(at) })
		return false
	})
	return needs
}

// buildGuard builds the guard before end, the terminator of the preheader.
func (p *plan) buildGuard(end *ir.Value) {
	g := &guard{Expander: transform.NewExpander(end, p.facts), b: ir.Before(end), facts: p.facts, word: wordFor(p.root, p.tests)}
	var long *ir.Value
	for _, l := range p.lengths {
		if reached := g.reaches(l); long == nil {
			long = reached
		} else {
			long = g.binary(ir.Or, long, reached)
		}
	}
	if long == nil {
		long = ir.Bool(true)
	}
	p.guard.long = g.hold(long)
	if p.split != nil {
		p.buildSplitGuard(g)
		return
	}
	passes := ir.Bool(true)
	for _, m := range p.margins {
		passes = g.and(passes, g.holds(m))
	}
	p.guard.passes = g.hold(passes)
	for i, stop := range p.stops {
		p.stops[i].standIn = g.hold(g.Int(stop.at, stop.ticker.Type()))
	}
}

// reaches tests a length. Short loops pay for this and nothing else, and no answer
// is wrong, so it goes by the low bits, does not divide, and moves a constant to the other side.
func (g *guard) reaches(l length) *ir.Value {
	if l.end != nil {
		t := l.end.Type()
		from, to := g.Int(l.ticker.start, t), g.b.Freeze(l.end)
		if isNegativeConst(l.ticker.steps[0]) {
			from, to = to, from
		}
		return g.compare(ir.UGE, g.binary(ir.Sub, to, from), ir.Int(t, l.atLeast))
	}
	count, least := l.counter.BackEdges, l.atLeast
	if stride := l.counter.stride; stride.IsValid() {
		count = l.counter.distance
		n, ok := stride.Int64()
		if !ok || n > 1<<16 {
			return g.compare(ir.UGE, g.Int(count, g.word), g.binary(ir.Mul, g.Int(stride, g.word), ir.Int(g.word, least)))
		}
		least *= n
	}
	count = count.Residue(g.word.Bits())
	if kind, terms := count.Parts(); kind == analysis.ExprSum {
		if n, ok := terms[0].Int64(); ok && n < 0 && n > -1<<16 {
			count, least = count.Plus(-n), least-n
		}
	}
	return g.compare(ir.UGE, g.Int(count, g.word), ir.Int(g.word, least))
}

// holds builds the test of a margin. What may overflow when added to the low side is
// taken from the room between the sides instead, one amount after another.
func (g *guard) holds(m margin) *ir.Value {
	if len(m.falls) == 0 && g.facts.NonNegative(m.atStart()) {
		return ir.Bool(true)
	}
	// One unit of slack costs nothing: it makes the last comparison strict.
	strict := m.slack > 0
	amounts := slices.Clone(m.falls)
	if m.slack > 1 {
		one := m.low.Sub(m.low).Plus(1)
		amounts = append(amounts, fall{one, one.Plus(m.slack - 2)})
	}
	low := m.low
	amounts = slices.DeleteFunc(amounts, func(f fall) bool {
		sum := low.Add(f.rate.Mul(f.trips))
		_, fits := g.order(sum, m.high)
		if fits && (f.rate.BigInt() != nil || f.trips.BigInt() != nil) {
			low = sum
			return true
		}
		return false
	})
	all := g.atMost(low, m.high, strict && len(amounts) == 0)
	if len(amounts) == 0 {
		return all
	}
	room := g.Int(m.high.Sub(low), g.word)
	for i, f := range amounts {
		amount, fits := g.product(f)
		pred := ir.ULE
		if strict && i == len(amounts)-1 {
			pred = ir.ULT
		}
		if all = g.and(g.and(all, fits), g.compare(pred, amount, room)); i < len(amounts)-1 {
			room = g.binary(ir.Sub, room, amount)
		}
	}
	return all
}

// order reports whether two numbers can be compared as words, and whether as signed ones.
func (g *guard) order(x, y expr) (signed, fits bool) {
	bits, widest := g.word.Bits(), 0
	for _, e := range [...]expr{x, y} {
		low, high := g.facts.Bounds(e)
		if low == nil || high == nil {
			return false, false
		}
		if low.Sign() < 0 && !g.facts.NonNegative(e) {
			signed, widest = true, max(widest, new(big.Int).Not(low).BitLen())
		}
		if high.Sign() > 0 {
			widest = max(widest, high.BitLen())
		}
	}
	return signed, widest < bits || widest == bits && !signed
}

func (g *guard) atMost(x, y expr, strict bool) *ir.Value {
	gap, pred := y.Sub(x), ir.ULE
	if strict {
		gap, pred = gap.Plus(-1), ir.ULT
	}
	signed, fits := g.order(x, y)
	if !fits || g.facts.NonNegative(gap) {
		return g.NonNegative(gap)
	}
	if signed {
		pred += ir.SLE - ir.ULE
	}
	return g.compare(pred, g.Int(x, g.word), g.Int(y, g.word))
}

// product builds all that a fall comes to, and the condition that this fits in a word.
// A count below zero, of a loop in which the test is never made, may give anything.
func (g *guard) product(f fall) (amount, fits *ir.Value) {
	fits = ir.Bool(true)
	most := new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), uint(g.word.Bits())), big.NewInt(1))
	whole := big.NewInt(1)
	for _, e := range [...]expr{f.rate, f.trips} {
		_, high := g.facts.Bounds(e)
		if high == nil || high.Cmp(most) > 0 {
			high, fits = most, g.and(fits, g.NonNegative(e.Wrap(g.word.Bits(), false).Sub(e)))
		}
		whole.Mul(whole, high)
	}
	rate, trips := g.Int(f.rate, g.word), g.Int(f.trips, g.word)
	if trips.IsConst() {
		rate, trips = trips, rate
	}
	factor, isConst := rate.Uint64()
	switch {
	case whole.Cmp(most) <= 0 || isConst && factor == 0:
	case isConst:
		fits = g.and(fits, g.compare(ir.ULE, trips, ir.BigInt(g.word, most.Div(most, new(big.Int).SetUint64(factor)))))
	default:
		pair := g.reuse(g.b.Intrinsic("llvm.umul.with.overflow."+g.word.Mangled(), ir.StructType(g.word, ir.I1), trips, rate))
		overflows := g.reuse(g.b.ExtractValue(pair, 1))
		return g.reuse(g.b.ExtractValue(pair, 0)), g.and(fits, g.binary(ir.Xor, overflows, ir.Bool(true)))
	}
	return g.binary(ir.Mul, trips, rate), fits
}

// quotient returns how many times rate, which fits in a word, can be taken from room, or fewer.
func (g *guard) quotient(room, rate expr) *ir.Value {
	divisor := g.Int(rate, g.word)
	if !divisor.IsConst() || divisor.IsZero() {
		divisor = g.fold(g.b.Intrinsic("llvm.umax."+g.word.Mangled(), g.word, divisor, ir.Int(g.word, 1)))
	}
	return g.binary(ir.UDiv, g.Int(room, g.word), divisor)
}

// least returns the smallest of some unsigned words.
func (g *guard) least(words []*ir.Value) *ir.Value {
	least := ir.Int(g.word, -1)
	for i, v := range words {
		if i == 0 {
			least = v
		} else if v != least {
			least = g.fold(g.b.Intrinsic("llvm.umin."+g.word.Mangled(), g.word, least, v))
		}
	}
	return least
}

func (g *guard) and(x, y *ir.Value) *ir.Value {
	if x == ir.Bool(true) {
		return y
	}
	return g.binary(ir.And, x, y)
}

func (g *guard) compare(pred ir.Pred, x, y *ir.Value) *ir.Value { return g.fold(g.b.Cmp(pred, x, y)) }

func (g *guard) binary(op ir.Op, x, y *ir.Value) *ir.Value { return g.fold(g.b.Binary(op, x, y)) }

// fold returns what is to stand for the new instruction v: something simpler, an earlier twin, or itself.
func (g *guard) fold(v *ir.Value) *ir.Value {
	simpler := analysis.Simplify(v)
	// Any other value might be poison that a frozen operand hides.
	if simpler != nil && (simpler.Op() == ir.ConstInt || simpler == v.Arg(0) || simpler == v.Arg(min(1, v.NumArgs()-1))) {
		v.Remove()
		return simpler
	}
	return g.reuse(v)
}

func (g *guard) reuse(v *ir.Value) *ir.Value {
	for _, old := range g.made {
		same := old.SameOperation(v)
		for i := 0; same && i < v.NumArgs(); i++ {
			same = old.Arg(i) == v.Arg(i)
		}
		if same {
			v.Remove()
			return old
		}
	}
	g.made = append(g.made, v)
	return v
}

func (g *guard) hold(v *ir.Value) *ir.Value { return g.b.Freeze(v) }
