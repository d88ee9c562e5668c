package da_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
)

var (
	programs  = flag.Uint64("programs", 250, "random functions whose dependences are traced")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first")
)

// An event is one access in a run, with the iterations of the loops around it, outermost first.
type event struct {
	interp.Access
	instr      *ir.Value
	iterations []int64
	execution  int // the two events of a memmove share one
}

// count keeps the iteration of each loop, by its ID, as control takes an edge.
func count(forest *analysis.LoopForest, counters []int64, from, to *ir.Block) {
	if l := forest.Of(to); forest.IsHeader(to) {
		if counters[l.ID()]++; !l.Contains(from) {
			counters[l.ID()] = 0
		}
	}
}

func newEvent(forest *analysis.LoopForest, counters []int64, v *ir.Value, a interp.Access, execution int) event {
	e := event{Access: a, instr: v, execution: execution}
	for l := forest.Of(v.Block()); l != nil; l = l.Parent() {
		e.iterations = slices.Insert(e.iterations, 0, counters[l.ID()])
	}
	return e
}

// trace returns the accesses of a call, or nil if it is undefined or long.
func trace(p *interp.Program, f *ir.Func, args []*ir.Value) []event {
	forest := analysis.Loops(f)
	counters := make([]int64, len(forest.All()))
	var events []event
	visits := 0
	tracer := &interp.Tracer{
		Block: func(from, to *ir.Block) {
			visits++
			count(forest, counters, from, to)
		},
		Access: func(v *ir.Value, a interp.Access) { events = append(events, newEvent(forest, counters, v, a, visits)) },
	}
	if _, err := p.Call(f.Name(), args, interp.Options{MaxSteps: 2500, Trace: tracer}); err != nil {
		return nil
	}
	return events
}

// contradiction says how a meeting of two events breaks what is claimed of their instructions, if it does.
func contradiction(levels []analysis.DependenceLevel, sameIteration bool, src, dst event) string {
	equalSoFar := true
	for i, l := range levels {
		distance, direction := dst.iterations[i]-src.iterations[i], analysis.DirectionEqual
		if distance > 0 {
			direction = analysis.DirectionLess
		} else if distance < 0 {
			direction = analysis.DirectionGreater
		}
		if l.Direction&direction == 0 || l.HasDistance && l.Distance != distance || equalSoFar && distance != 0 && !l.Carried {
			return fmt.Sprintf("the distance at level %d is %d", i+1, distance)
		}
		equalSoFar = equalSoFar && distance == 0
	}
	if equalSoFar && !sameIteration {
		return "they meet in one iteration"
	}
	return ""
}

// Claims are what one setting of the options says about a function.
type claims struct {
	*analysis.Dependences
	forest   *analysis.LoopForest
	between  map[[2]*ir.Value]analysis.Dependence
	fused    map[[2]*ir.Value][]analysis.DependenceLevel
	parallel map[*analysis.Loop]bool
}

func claimsOf(f *ir.Func, options analysis.DependenceOptions) *claims {
	c := &claims{
		analysis.DependencesOf(f, options), analysis.Loops(f),
		map[[2]*ir.Value]analysis.Dependence{}, map[[2]*ir.Value][]analysis.DependenceLevel{}, map[*analysis.Loop]bool{},
	}
	for i, src := range c.Accesses() {
		for _, dst := range c.Accesses()[i:] {
			pair := [2]*ir.Value{src, dst}
			c.between[pair], c.fused[pair] = c.Between(src, dst), c.Fused(src, dst)
		}
	}
	for _, l := range c.forest.All() {
		_, carried := c.CarriedBy(l)
		c.parallel[l] = !carried
	}
	return c
}

// check says what is wrong with the claims, given that two events overlap.
func (c *claims) check(src, dst event) string {
	pair := [2]*ir.Value{src.instr, dst.instr}
	d, asked := c.between[pair]
	switch {
	case !asked || src.instr == dst.instr && src.execution == dst.execution:
		return ""
	case d.Kind == analysis.Independent:
		return "they are independent by " + d.Test
	case d.Kind == analysis.InputDependence && (src.Write || dst.Write):
		return "neither writes"
	}
	for l := c.forest.Of(src.instr.Block()); l != nil && (src.Write || dst.Write); l = l.Parent() {
		if n := l.Depth() - 1; c.parallel[l] && l.Contains(dst.instr.Block()) &&
			slices.Equal(src.iterations[:n], dst.iterations[:n]) && src.iterations[n] != dst.iterations[n] {
			return fmt.Sprintf("%s is parallel", l)
		}
	}
	if why := contradiction(c.fused[pair], true, src, dst); why != "" {
		return fmt.Sprintf("fused, they are %+v, but %s", c.fused[pair], why)
	}
	if why := contradiction(d.Levels, d.SameIteration, src, dst); why != "" {
		return fmt.Sprintf("they are %+v, but %s", d, why)
	}
	return ""
}

func randomArguments(random *rand.Rand, f *ir.Func) []*ir.Value {
	var args []*ir.Value
	for _, param := range f.Params() {
		n := random.Int64N(7)
		if random.IntN(8) == 0 {
			largest := int64(1)<<(param.Type().Bits()-1) - 1
			n = []int64{-1, -2, largest, -largest - 1, largest/2 + 1}[random.IntN(5)]
		}
		args = append(args, ir.Int(param.Type(), n))
	}
	return args
}

func weakerOptions(random *rand.Rand) analysis.DependenceOptions {
	tests := append(analysis.DependenceTests(), "", "", "")
	return analysis.DependenceOptions{
		Only: tests[random.IntN(len(tests))], NoExact: random.IntN(2) == 0, NoDelinearize: random.IntN(3) == 0, WorkLimit: 200 * random.IntN(3),
	}
}

func TestAgainstTracedAddresses(t *testing.T) {
	var traced, meetings, proofs int
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		random := rand.New(rand.NewPCG(seed, 0))
		text := generate(random)
		m, err := ir.Parse("generated.ll", []byte(text))
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		f, program, weaker := m.Func("f"), interp.Load(m), weakerOptions(random)
		var all []*claims
		for range 24 {
			args := randomArguments(random, f)
			events := trace(program, f, args)
			if len(events) < 4 {
				continue
			}
			if all == nil {
				all = []*claims{claimsOf(f, analysis.DependenceOptions{}), claimsOf(f, weaker)}
				traced, proofs = traced+1, proofs+all[0].proofs()
			}
			events = events[:min(len(events), 120)]
			for _, src := range events {
				for _, dst := range events {
					if max(src.Address, dst.Address) >= min(src.Address+src.Size, dst.Address+dst.Size) {
						continue
					}
					meetings++
					for i, c := range all {
						if why := c.check(src, dst); why != "" {
							t.Fatalf("seed %d, arguments %v, weaker options (%t) %+v:\n%s in %v\n%s in %v\noverlap; the claim is that %s\n%s",
								seed, args, i > 0, weaker, src.instr, src.iterations, dst.instr, dst.iterations, why, text)
						}
					}
				}
			}
		}
	}
	t.Logf("%d functions traced, with %d overlaps; %d pairs were ruled out or narrowed by a test of subscripts", traced, meetings, proofs)
	if n := int(*programs); n > 100 && (traced < n/3 || proofs < n) {
		t.Error("too few for the test to prove anything")
	}
}

func (c *claims) proofs() (n int) {
	for _, d := range c.between {
		narrowed := slices.ContainsFunc(d.Levels, func(l analysis.DependenceLevel) bool { return l.Direction != analysis.DirectionAny })
		if narrowed || d.Kind == analysis.Independent && d.Test != "alias" && c.forest.Of(d.Src.Block()) != nil {
			n++
		}
	}
	return n
}
