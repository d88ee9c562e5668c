package fields

import (
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

const (
	// assumedTrips is the most trips that the work in front of a loop is spread over without a profile.
	assumedTrips = 7

	// margin is the instructions that a run of the loop must save, as many turn less often than assumed.
	margin = 6

	// leastTest is the instructions of the cheapest test.
	leastTest = 5
)

// checkProfit drops the fields that are better left in memory, and returns an error unless the rest pay.
func (p *plan) checkProfit(minShare float64) error {
	f := p.loop.Header().Func()
	frequency, target := analysis.FrequenciesOf(f), analysis.TargetOf(f)
	perTrip := func(v *ir.Value) float64 { return frequency.Of(v.Block()) / frequency.Of(p.loop.Header()) }
	trips := frequency.Trips(p.loop)
	if _, isMeasured := frequency.Calls(); !isMeasured {
		trips = min(trips, assumedTrips)
	}

	// A field that steers the loop or its stores is needed to bound them, whatever it saves.
	hasWriters := p.needsTest()
	p.fields = slices.DeleteFunc(p.fields, func(fd *field) bool {
		return fd.saving(perTrip)*trips <= 1 && (!hasWriters || !fd.steers(p.loop))
	})
	saving := 0.0
	for _, fd := range p.fields {
		saving += fd.saving(perTrip)
	}
	p.allowance = saving*trips - float64(len(p.fields)) - margin
	switch {
	case p.allowance <= 0, p.needsTest() && p.allowance < leastTest:
		return errCostly
	case !p.needsTest():
		return nil
	}
	cost := 0.0
	for v := range p.loop.Instrs() {
		cost += float64(perTrip(v) * float64(target.Size(v)))
	}
	// LLVM's vectoriser makes a test of its own, if it can bound the stores.
	isLLVMs := p.loop.MayVectorize() && !slices.ContainsFunc(p.fields, func(fd *field) bool { return fd.steers(p.loop) })
	if saving < minShare*cost || isLLVMs || analysis.ProfitOf(f).IsCold(p.loop.Header()) {
		return errCostly
	}
	return nil
}

// saving returns the instructions that a trip loses. An operand in memory is next to free on
// x86, and so is changing a field in place.
func (fd *field) saving(perTrip func(*ir.Value) float64) float64 {
	const folded = 0.25
	sum := 0.0
	for _, load := range fd.loads {
		saved := 1.0
		if user := load.OnlyUser(); user != nil && (user.Op() == ir.ICmp || user.Op().IsBinary() && !isShift(user)) {
			saved = folded
			if slices.Contains(fd.stores, user.OnlyUser()) {
				saved = -1
			}
		}
		sum += float64(saved * perTrip(load))
	}
	if fd.canSink {
		for _, store := range fd.stores {
			sum += perTrip(store)
		}
	}
	return sum
}

func isShift(v *ir.Value) bool { return v.Op() == ir.Shl || v.Op() == ir.LShr || v.Op() == ir.AShr }

// steers reports whether the address of a store in l, or an exit, comes from the field in a few steps.
func (fd *field) steers(l *analysis.Loop) bool {
	const mostValues = 24
	values := slices.Clone(fd.loads)
	for i := 0; i < min(len(values), mostValues); i++ {
		for use := range values[i].Uses() {
			switch v := use.User; {
			case !l.Contains(v.Block()):
			case v.Op() == ir.Store && use.Index == 1, v.Op() == ir.CondBr && l.IsExiting(v.Block()):
				return true
			case v.Op() != ir.Load && !slices.Contains(values, v):
				values = append(values, v)
			}
		}
	}
	return false
}
