// Package encode turns the question whether one function refines another into formulas.
//
// Both functions run symbolically, on the same unknown arguments, memory and callees.
// What the outside can see of a run is its events: calls, volatile and atomic accesses,
// and its return or throw. A token, the world, stands for the events so far, and whatever
// a callee does is an unknown function of it. The target refines the source if, wherever the
// source is defined, the target is too, and each of its events is one of the source's.
//
// Every approximation errs one way: it adds runs that cannot happen, or takes choices
// from the source. So formulas that cannot be satisfied are a proof, while an answer to
// them is only a suspicion. Nothing is shared with the passes, or one bug could hide in both.
package encode

import (
	"context"
	"fmt"
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/prove/term"
)

// A Mode says how closely to look.
type Mode struct {
	// Exact models bytes and the bounds of objects. Without it, an access that is not plainly
	// at or apart from an earlier one is an unknown function, which is far cheaper.
	Exact bool

	// Rounds is how often a loop may go round. Zero asks for induction.
	Rounds int

	// Quantified lets the source make any choice for undef and freeze. Without it, the source copies the target's.
	Quantified bool

	// UndefArgs lets arguments be undef, as well as poison.
	UndefArgs bool
}

// A Doubt is a way in which a proof may fail.
type Doubt struct {
	When *term.Term
	Why  string
}

// A Problem is what remains to be shown.
type Problem struct {
	Terms *term.Builder

	// Given holds in every run in which the source is defined.
	Given []*term.Term

	// Faults are how the target may differ, and Limits how a run may leave what was encoded.
	Faults, Limits []Doubt

	// Choices are the variables that the source picks, in a quantified mode.
	Choices []*term.Term

	// Chose says that the source has choices, in any mode.
	Chose bool

	// Foresees says that a quantified proof would not count, as the source could choose
	// knowing which value of undef, or which byte of memory, is going to be looked at.
	Foresees bool

	// NeverDefined says that the source plainly has undefined behaviour for every input.
	NeverDefined bool

	// Rough says that an exact mode would know more.
	Rough bool

	pair *pair
}

// An Unsupported says what the encoding lacks.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// ErrNoInduction says that the loops do not correspond, so that they must be unrolled.
const ErrNoInduction = Unsupported("the loops do not correspond, so there is no induction")

// stop carries an error up to Refinement.
type stop struct{ error }

func unsupported(format string, args ...any) {
	panic(stop{Unsupported(fmt.Sprintf(format, args...) + " is not modelled")})
}

const (
	maxTerms = 600_000

	errTooLarge = Unsupported("the function is too large")
)

// Refinement encodes the claim that target refines source. The error is an [Unsupported], or the context's.
func Refinement(ctx context.Context, source, target *ir.Func, mode Mode) (problem *Problem, err error) {
	defer func() {
		cause := recover()
		if stopped, ok := cause.(stop); ok {
			err = stopped.error
		} else if cause != nil {
			panic(cause)
		}
	}()
	watch := func(terms int) {
		if terms > maxTerms {
			panic(stop{errTooLarge})
		} else if ctx.Err() != nil {
			panic(stop{ctx.Err()})
		}
	}
	undefPhis := map[*ir.Value]bool{}
	for {
		b, known := term.NewBuilder(), len(undefPhis)
		b.Grown = watch
		p := newPair(b, source, target, mode)
		p.undefPhis = undefPhis
		p.target.run() // first, so that the source can copy its choices
		if len(undefPhis) == known {
			p.source.run()
			problem = p.problem()
			b.Grown = nil
			return problem, nil
		}
	}
}

// A pair is what the runs of the two functions share.
type pair struct {
	*term.Builder
	mode           Mode
	source, target *run
	pointerBits    int

	args       []value
	start      *term.Term // what the source's parameters promise
	facts      []*term.Term
	rough      bool
	rearranges bool // a flag allows results other than IEEE's

	objects
	memory
	choices
	worlds
	traces
	loops     []*loopPair
	undefPhis map[*ir.Value]bool // those of the target to which a loop may bring undef
}

func newPair(b *term.Builder, source, target *ir.Func, mode Mode) *pair {
	checkHeaders(source, target)
	p := &pair{Builder: b, mode: mode, pointerBits: int(source.Layout().BitsOf(ir.Ptr))}
	p.source, p.target = newRun(p, source), newRun(p, target)
	p.objects.init()
	p.memory.init(b)
	p.choices.init()
	p.worlds.init()
	p.findLoops()
	p.findRegions()
	p.pairLoops()
	p.makeArgs()
	return p
}

// makeArgs makes up the arguments. What the source would be undefined for is left out at once, which keeps terms small.
func (p *pair) makeArgs() {
	p.start = p.True
	for i, param := range p.source.f.Params() {
		attrs := param.Attrs()
		arg := p.unknown(fmt.Sprint("argument ", i), param.Type())
		for j := range arg {
			if arg[j].block != nil {
				arg[j].block = p.outsideBlock(arg[j].block)
			}
			if isDefined(attrs) {
				arg[j].poison = p.False
			}
		}
		if r := p.source.regions[param]; r != nil {
			arg[0].block = r.block
		}
		if param.Type().IsPointer() && p.mode.Exact { // so the base cancels in every test of bounds
			base, _ := p.extent(arg[0].block)
			arg[0].bits = p.Add(base, arg[0].bits)
		}
		if attrs.Has("dereferenceable") || attrs.Has("nonnull") && isDefined(attrs) {
			p.start = p.Unless(p.start, p.IsZero(arg[0].bits))
		}
		undef := p.False
		if p.mode.UndefArgs && !isDefined(attrs) {
			undef = p.Apply(fmt.Sprint("undef argument ", i), term.Bool)
		}
		p.inputs = append(p.inputs, input{arg, undef})
		p.args = append(p.args, p.orUndef(fmt.Sprint("argument ", i), undef, arg))
	}
}

// Loops reports whether a function has a loop.
func Loops(f *ir.Func) bool {
	const unseen, open, closed = 0, 1, 2
	marks := make([]uint8, f.NumBlocks())
	var cycles func(block *ir.Block) bool
	cycles = func(block *ir.Block) bool {
		if marks[block.ID()] != unseen {
			return marks[block.ID()] == open
		}
		marks[block.ID()] = open
		found := slices.ContainsFunc(slices.Collect(block.Succs()), cycles)
		marks[block.ID()] = closed
		return found
	}
	return cycles(f.Entry())
}

// MayTakeUndef reports whether a function uses a parameter that may be undef.
func MayTakeUndef(f *ir.Func) bool {
	for _, param := range f.Params() {
		if param.HasUses() && !isDefined(param.Attrs()) {
			return true
		}
	}
	return false
}
