// Package loopnest reorders loop nests so that they walk memory in order and keep
// several sums going at once.
//
// It picks an outer loop and runs its iterations, called lanes, in lockstep. An
// interchange distributes that loop over its body and makes each copy innermost. Scalars
// become rows of a bounded scratch array, and the loop that was inside is unrolled and jammed:
//
//	for j := range n {                 for j := range n { sum[j] = 0 }
//		sum := 0                       for k := 0; k < p; k += 4 {
//		for k := range p {      =>         for j := range n {
//			sum += a[k] * b[k][j]              sum[j] += a[k] * b[k][j]    // four times
//		c[j] = sum                     for j := range n { c[j] = sum[j] }
//
// A jam keeps four lanes in registers instead, and leaves the inner loop inside.
//
// Each lane does the same operations in the same order as before, so the results have
// the same bits. That is correct unless a later lane now comes to some memory before an
// earlier one that it conflicts with, which [analysis.Assumptions] rules out. What that
// assumes is tested in front of the nest, and a copy of the original runs otherwise.
package loopnest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/transform"
)

var (
	unroll       = pass.Int("unroll", 4, "how many iterations to jam into one, from 2 to 16").Tunable()
	minTrips     = pass.Int("min-trips", 16, "the fewest iterations of the new innermost loop for which the reordered nest runs").Tunable()
	minGain      = pass.Int("min-gain", 30, "by how many percent a nest must be expected to get faster").Tunable()
	maxGrowth    = pass.Int("max-growth", 4000, "the most instructions to add to a function").Tunable()
	scratchBytes = pass.Int("scratch-bytes", 8192, "the most stack that the expanded scalars of a loop may take").Tunable()
)

// Pass is loop-nest.
var Pass = &pass.Pass{
	Name:      "loop-nest",
	Doc:       "distribute, interchange, unroll and jam loop nests",
	Options:   []pass.Option{unroll, minTrips, minGain, maxGrowth, scratchBytes},
	Func:      run,
	LoopsOnly: true,
}

// Each attempt analyses the whole function anew, so there are only so many.
const maxAttempts = 48

// An optimizer works on one function.
type optimizer struct {
	c        *pass.Context
	f        *ir.Func
	growth   int // instructions that may still be added
	attempts int
}

func run(c *pass.Context, f *ir.Func) error {
	if n := unroll.Get(c); n < 2 || n > 16 {
		return fmt.Errorf("unroll is %d, and must be from 2 to 16", n)
	}
	forest := analysis.Loops(f)
	if len(forest.All()) == len(forest.Top()) || f.Attrs().Has("optsize") || f.Attrs().Has("minsize") || !analysis.TargetOf(f).HasDataCache() {
		return nil
	}
	var nests []*nest
	for _, l := range forest.Top() {
		if len(l.Children()) > 0 {
			nests = append(nests, screen(l))
		}
	}
	o := &optimizer{c: c, f: f, growth: maxGrowth.Get(c)}
	for _, n := range nests {
		if err := o.improve(n); err != nil {
			c.Named("Declined").Missed(n.place, "left the nest as it is: %v", err)
		}
	}
	return nil
}

// improve reorders n behind one test, or failing that the nests inside it.
func (o *optimizer) improve(n *nest) error {
	err := n.obstacle
	if !n.promising {
		return err
	}
	if n.whole {
		err = o.attempt(n.header)
		if err == nil || isVerdictOnCost(err) {
			return err
		}
	}
	improved := false
	for _, inner := range n.inner {
		switch innerErr := o.improve(inner); {
		case innerErr == nil:
			improved = true
		case inner.promising && (!n.whole || !errors.As(err, new(*conflict))):
			err = innerErr
		}
	}
	if improved {
		return nil
	}
	return err
}

// attempt changes nothing unless it reorders a loop of the nest with the given header.
func (o *optimizer) attempt(header *ir.Block) error {
	if o.attempts == maxAttempts {
		return errors.New("the function has too many nests")
	}
	o.attempts++
	var err error
	o.f.Try(func() bool {
		err = o.reorder(analysis.Loops(o.f).Of(header))
		return err == nil
	})
	return err
}

func (o *optimizer) reorder(l *analysis.Loop) error {
	growth := sizeOf(l)
	v, err := newVersion(l)
	if err != nil {
		return err
	}
	plans, err := newPlanner(o.c, v).choose()
	if err != nil {
		return err
	}
	for _, p := range plans {
		growth += p.growth()
	}
	if growth > o.growth {
		return fmt.Errorf("it would grow by %d instructions, and %d are left of max-growth", growth, o.growth)
	}
	remarks := make([]string, len(plans))
	for i, p := range plans {
		remarks[i] = p.remark()
	}
	if err := v.guard(plans); err != nil {
		return err
	}
	o.growth -= growth
	var registers, rows []*ir.Value
	for i, p := range plans {
		o.c.Count(p.kind.String(), 1)
		o.c.Named(p.kind.String()).Applied(placeOf(p.loop), "%s", remarks[i])
		e := emit(p)
		registers = append(registers, e.registers...)
		for _, v := range p.expanded {
			rows = append(rows, e.rows[v])
		}
	}
	transform.RemoveUnreachable(o.f)
	transform.Promote(registers...)
	transform.RemoveDeadCode(o.f)
	if i := slices.IndexFunc(rows, func(row *ir.Value) bool { return row.Block() == o.f.Entry() }); i >= 0 && v.lastTest != nil {
		v.handOver(rows[i])
	}
	return nil
}
