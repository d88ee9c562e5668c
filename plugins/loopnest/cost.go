package loopnest

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

// The cost model counts the cycles of one iteration of an innermost loop, on a processor
// that starts several operations in each. Only the ratios matter.
const (
	operationCycles = 0.4
	divisionCycles  = 4
	callCycles      = 10
	accessCycles    = 0.5 // if the last iteration brought its cache line in
	farCycles       = 2   // otherwise
	floatLatency    = 4
	forwardLatency  = 4 // from a store to a load of the same place

	farBytes     = 64 // a cache line
	vectorBytes  = 16
	unknownTrips = 100
)

// tripsOf guesses how often l runs.
func tripsOf(l *analysis.Loop) float64 {
	count, _ := analysis.EvolutionOf(l.Header().Func()).BackEdges(l)
	if n, constant := count.BackEdges.Int64(); constant {
		return float64(n) + 1
	}
	return unknownTrips
}

// estimate returns the cycles that the innermost loops take in a run of the lanes' loop, without and with p.
func (p *plan) estimate() (before, after float64) {
	var most float64
	for pt := range allParts(p.body) {
		if len(pt.body) != 1 {
			continue
		}
		runs := 1.0
		for l := pt.loop; p.loop.Encloses(l); l = l.Parent() {
			runs *= tripsOf(l)
		}
		k := p.kernelOf(pt)
		old, planned := runs*k.asItIs(), runs*k.jammed()
		if p.kind == interchange {
			planned = runs * k.interchanged()
		}
		if p.hottest == nil || old-planned > most {
			p.hottest, most = pt.loop, old-planned
		}
		before += old
		after += planned
	}
	return before, after
}

// A kernel is an innermost loop, as the cost model sees it.
type kernel struct {
	*plan
	inner    *analysis.Loop
	memory   []*ir.Value
	work     float64 // cycles of arithmetic
	latency  float64 // of the longest chain from a phi back to itself that must keep its order
	carried  int     // variables
	widest   int64   // bytes of a value
	hasCalls bool
}

func (p *plan) kernelOf(pt *part) *kernel {
	k := &kernel{plan: p, inner: pt.loop, widest: 1}
	layout := pt.loop.Header().Func().Layout()
	for v := range pt.loop.Instrs() {
		if !p.needed[v] || p.inductions[v] != nil {
			continue
		}
		if v.Type().IsSized() && !v.Type().IsScalable() && !v.Op().IsCast() {
			k.widest = max(k.widest, layout.SizeOf(v.Type()))
		}
		switch {
		case v.Op() == ir.Load || v.Op() == ir.Store:
			k.memory = append(k.memory, v)
		case v.Op() == ir.Phi && v.Block() == pt.loop.Header():
			k.carried++
			k.latency = max(k.latency, k.recurrence(v))
		case v.Op() == ir.Call && v.Intrinsic() == "":
			k.work += callCycles
			k.hasCalls = true
		case isDivision(v):
			k.work += divisionCycles
		default:
			k.work += operationCycles
		}
	}
	return k
}

// recurrence returns the cycles from a phi to its next value, or 0 if LLVM can split it among vector lanes.
func (k *kernel) recurrence(phi *ir.Value) float64 {
	next := backEdge(k.inner).Input(phi)
	if next.IsInstr() && reorderable(next, phi) != "" && phi.OnlyUser() == next {
		return 0
	}
	return k.chain(phi, next)
}

// chain returns the cycles from one value of an iteration to another, which are 0 unless it depends on the first.
func (k *kernel) chain(from, to *ir.Value) float64 {
	after := map[*ir.Value]float64{from: 0}
	for v := range k.inner.Instrs() {
		if v.Op() == ir.Phi && v.Block() == k.inner.Header() {
			continue
		}
		for _, operand := range v.Args() {
			if ready, depends := after[operand]; depends {
				after[v] = max(after[v], ready+latencyOf(v))
			}
		}
	}
	return after[to]
}

func latencyOf(v *ir.Value) float64 {
	switch {
	case v.Op() == ir.Store:
		return 0
	case isDivision(v):
		return divisionCycles * floatLatency
	case v.Op() == ir.Load || v.Op() == ir.Mul || v.Type().IsFloat() && v.Op() != ir.FNeg && v.Op() != ir.Select:
		return floatLatency
	}
	return 1
}

// A gait says how an address moves from one iteration of a loop to the next.
type gait uint8

const (
	still gait = iota
	contiguous
	near // within a cache line, or we cannot tell
	far
)

func (k *kernel) gaitOf(access *ir.Value, l *analysis.Loop) gait {
	x := k.addresses[access]
	if x == nil {
		return near
	}
	if x.isRow && k.gaitOf(x.base, l) != still {
		return far
	}
	s := x.stepIn(l)
	if s == nil {
		return still
	}
	bytes, constant := s.expr.Int64()
	switch bytes = max(bytes, -bytes); {
	case !constant || bytes >= farBytes:
		return far
	case bytes == access.Func().Layout().SizeOf(access.AccessType()):
		return contiguous
	}
	return near
}

// feedback returns the cycles that an iteration of l waits for one before, if it seems to load what that stored.
func (k *kernel) feedback(l *analysis.Loop) float64 {
	const reach = 4
	var wait float64
	for _, store := range k.memory {
		for _, load := range k.memory {
			to, from := k.addresses[store], k.addresses[load]
			if store.Op() != ir.Store || load.Op() != ir.Load || to == nil || from == nil || to.base != from.base {
				continue
			}
			for distance := int64(1); distance <= reach; distance++ {
				if !from.whole.At(l, k.ev.Counter(l).Plus(distance)).Equal(to.whole) {
					continue
				}
				cycles := k.chain(load, store)
				if distance > 1 || k.gaitOf(store, l) != contiguous { // otherwise LLVM keeps it in a register
					cycles += forwardLatency
				}
				wait = max(wait, cycles/float64(distance))
			}
		}
	}
	return wait
}

// throughput returns the cycles of an iteration if running is innermost and nothing waits. Copies, which
// are iterations of the loop across, share what it does not move and the cache lines that it stays in.
func (k *kernel) throughput(running, across *analysis.Loop, copies, extra float64, vectorises bool) float64 {
	packed, single := k.work+extra, 0.0
	for _, v := range k.memory {
		share := 1.0
		if k.gaitOf(v, across) == still {
			share = 1 / copies
		}
		switch k.gaitOf(v, running) {
		case contiguous:
			packed += accessCycles * share
		case near:
			single += accessCycles * share
		case far:
			if k.gaitOf(v, across) == far {
				single += farCycles
			} else {
				single += accessCycles*share + (farCycles-accessCycles)/copies
			}
		}
	}
	if vectorises && single == 0 && !k.hasCalls {
		return packed / float64(max(vectorBytes/k.widest, 1))
	}
	return packed + single
}

// withCopies returns the cycles of an iteration with the inner loop innermost and so many lanes in it.
func (k *kernel) withCopies(copies float64) float64 {
	latency := max(k.latency, k.feedback(k.inner))
	return max(latency/copies, k.throughput(k.inner, k.loop, copies, 0, latency == 0))
}

func (k *kernel) asItIs() float64 { return k.withCopies(1) }

func (k *kernel) jammed() float64 { return k.withCopies(float64(k.unroll)) }

func (k *kernel) interchanged() float64 {
	copies := 1.0
	if k.carried > 0 || slices.ContainsFunc(k.memory, func(v *ir.Value) bool { return v.Op() == ir.Store && k.gaitOf(v, k.inner) == still }) {
		copies = float64(k.unroll)
	}
	scratch := 2 * accessCycles * float64(k.carried) / copies
	latency := k.feedback(k.loop)
	return max(latency/copies, k.throughput(k.loop, k.inner, copies, scratch, latency == 0))
}
