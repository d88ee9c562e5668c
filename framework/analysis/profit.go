package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// Profit estimates whether a change to a loop pays. It goes by [Frequencies], and so by a
// profile where there is one. Costs and gains are in machine instructions.
//
// Without a profile it errs towards leaving a loop alone, as most loops turn only a few times.
type Profit struct {
	f    *ir.Func
	freq *Frequencies
	ev   *Evolution
}

// ProfitOf returns the estimate for f as it is now.
func ProfitOf(f *ir.Func) Profit { return Profit{f, FrequenciesOf(f), EvolutionOf(f)} }

const (
	briefTrips   = 1     // are assumed of a loop that data may end at once
	assumedTrips = 4     // and of any other
	sidePath     = 0.25  // of the iterations; an exit from it is not met at once
	rareExit     = 0.001 // what __builtin_expect says is half of this
)

// IsCold reports whether b is not worth more code: it is in a function that is cold or optimised
// for size, or a profile never saw it run.
func (p Profit) IsCold(b *ir.Block) bool {
	if attrs := p.f.Attrs(); attrs.Has("optsize") || attrs.Has("minsize") || attrs.Has("cold") {
		return true
	}
	calls, profiled := p.freq.Calls()
	return profiled && float64(calls)*p.freq.Of(b) < 0.5
}

// Share returns in what part of l's iterations b runs. So what exclusive arms save adds up to what one path does.
func (p Profit) Share(b *ir.Block, l *Loop) float64 {
	isSkipped := func(latch *ir.Block) bool { return !p.ev.dom.Dominates(b, latch) }
	if !slices.ContainsFunc(l.Latches(), isSkipped) || p.freq.Of(l.Header()) == 0 {
		return 1
	}
	return min(p.freq.Of(b)/p.freq.Of(l.Header()), 1)
}

// Trips returns how often l's header runs each time that l is entered, and whether that
// is known, from a constant count or a profile, and not assumed.
func (p Profit) Trips(l *Loop) (trips float64, known bool) {
	trips = assumedTrips
	if p.MayEndAtOnce(l) {
		trips = briefTrips
	}
	exits := p.normalExits(l)
	for _, e := range exits {
		if _, weighted := e.From.Terminator().Weights(); weighted {
			return p.freq.Trips(l), true
		}
	}
	if len(exits) == 1 {
		count, _ := p.ev.ExitCount(l, exits[0].From)
		if n, ok := count.BackEdges.Int64(); ok {
			return float64(n) + 1, true
		}
	}
	return trips, false
}

// Repays reports whether saving gain in each iteration of l is worth a cost on each entry.
func (p Profit) Repays(l *Loop, gain, cost float64) bool {
	trips, _ := p.Trips(l)
	return gain*trips >= cost
}

// normalExits returns the exits of l that are not for failures.
func (p Profit) normalExits(l *Loop) []ir.Edge {
	exits := l.Exits()
	normal := slices.DeleteFunc(slices.Clone(exits), func(e ir.Edge) bool { return p.freq.Probability(e) < rareExit })
	if len(normal) == 0 {
		return exits
	}
	return normal
}

// MayEndAtOnce reports whether l has an exit that depends on data, as a search does, and has
// no profile. No test in front can tell whether such a loop will be long.
func (p Profit) MayEndAtOnce(l *Loop) bool {
	for _, e := range p.normalExits(l) {
		branch := e.From.Terminator()
		if _, weighted := branch.Weights(); weighted || branch.Op() != ir.CondBr && branch.Op() != ir.Switch || l.IsInvariant(branch.Arg(0)) {
			continue
		}
		if p.Share(e.From, l) <= sidePath {
			continue
		}
		dependsOnData := false
		whole := branch.Op() == ir.CondBr && comparisons(branch.Arg(0), e.Index == 1, 0, func(_ ir.Pred, x, y *ir.Value) {
			if start, _ := cursorOf(l, x, y); start == nil && (p.isData(l, x) || p.isData(l, y)) {
				dependsOnData = true
			}
		})
		if !whole || dependsOnData {
			return true
		}
	}
	return false
}

func (p Profit) isData(l *Loop, v *ir.Value) bool {
	e := p.ev.Of(v)
	return !l.IsInvariant(v) && (!e.IsValid() || p.ev.hasOpaqueFrom(e.p, l))
}

// Cursor finds an exit of l that compares a bound with an integer or pointer that moves up by small
// steps of any size, as in a decoder. It returns where that starts and the bound, or nil. The
// distance between them hints at the length of a loop that has no count.
func (p Profit) Cursor(l *Loop) (start, bound *ir.Value) {
	for _, e := range p.normalExits(l) {
		if branch := e.From.Terminator(); branch.Op() == ir.CondBr && start == nil {
			comparisons(branch.Arg(0), e.Index == 1, 0, func(_ ir.Pred, x, y *ir.Value) {
				if start == nil {
					start, bound = cursorOf(l, x, y)
				}
			})
		}
	}
	return start, bound
}

func cursorOf(l *Loop, x, bound *ir.Value) (start, _ *ir.Value) {
	const mostValues, longestStep = 24, 16
	if l.IsInvariant(x) {
		x, bound = bound, x
	}
	if !l.IsInvariant(bound) {
		return nil, nil
	}
	web := []*ir.Value{x}
	for i := 0; i < len(web); i++ {
		var sources []*ir.Value
		switch v := web[i]; {
		case l.IsInvariant(v) && (start == nil || start == v):
			start = v
		case len(web) > mostValues || l.IsInvariant(v):
			return nil, nil
		case v.Op() == ir.Phi:
			for _, input := range v.Args() {
				sources = append(sources, input)
			}
		case v.Op() == ir.Select:
			sources = []*ir.Value{v.Arg(1), v.Arg(2)}
		case (v.Op() == ir.Add || v.Op() == ir.GEP) && v.NumArgs() == 2:
			if step, ok := RangeOf(v.Arg(1)); !ok || step.UMax() > longestStep {
				return nil, nil
			}
			sources = []*ir.Value{v.Arg(0)}
		default:
			return nil, nil
		}
		for _, source := range sources {
			if !slices.Contains(web, source) {
				web = append(web, source)
			}
		}
	}
	return start, bound
}

// UnrollsFully reports whether LLVM's -O2 unrolls away a loop of a constant length, whose
// body has a size on the scale of [Target.Size].
func (p Profit) UnrollsFully(trips int64, size int) bool {
	const threshold = 150
	return trips <= threshold/int64(max(size, 1))
}

// Vectorises guesses whether LLVM can vectorise l as it is: an innermost loop whose exits
// all have counts, with no calls, whose addresses step evenly, and whose phis are
// recurrences or integer reductions. It also returns the largest stride, in elements.
func (p Profit) Vectorises(l *Loop) (stride int64, ok bool) {
	if count, counted := p.ev.BackEdges(l); !counted || len(count.Needs) > 0 || len(l.Children()) > 0 {
		return 0, false
	}
	for v := range l.Instrs() {
		switch {
		case v.Op().IsCall() && !IsSpeculatable(v) && v.Intrinsic() != "llvm.assume" && v.DeclaredScopes().IsNil():
			return 0, false
		case v.Op() == ir.Phi && v.Block() == l.Header() && p.isData(l, v) && !IsReduction(l, v):
			return 0, false
		case v.Address() != nil:
			_, step, isAffine := p.ev.Of(v.Address()).Affine(l)
			bytes, isConst := step.Int64()
			if !v.IsSimple() || !isAffine || !isConst {
				return 0, false
			}
			stride = max(stride, max(bytes, -bytes)/max(p.f.Layout().SizeOf(v.AccessType()), 1))
		}
	}
	return stride, true
}

// IsReduction reports whether a phi of l's header only gathers integers, in a way that any order would.
func IsReduction(l *Loop, phi *ir.Value) bool {
	latch := l.Latch()
	if latch == nil {
		return false
	}
	switch next := phi.Incoming(latch); next.Op() {
	case ir.Add, ir.And, ir.Or, ir.Xor:
		return next.Arg(0) == phi || next.Arg(1) == phi
	case ir.Sub, ir.GEP:
		return next.Arg(0) == phi
	}
	return false
}

// IsUnpredictable reports whether a select or branch that is marked !unpredictable depends on v,
// through compares, casts and logic. A new branch on v would be mispredicted.
func IsUnpredictable(v *ir.Value) bool {
	budget := 64
	for work := []*ir.Value{v}; len(work) > 0; work = work[1:] {
		if work[0].IsConst() {
			continue
		}
		for use := range work[0].Uses() {
			user := use.User
			budget--
			switch op := user.Op(); {
			case budget < 0:
				return false
			case use.Index == 0 && !user.Meta("unpredictable").IsNil():
				return true
			case op.IsCast(), op == ir.Freeze, op == ir.ICmp, op == ir.And, op == ir.Or, op == ir.Xor, op == ir.Select && user.Type() == ir.I1:
				work = append(work, user)
			}
		}
	}
	return false
}
