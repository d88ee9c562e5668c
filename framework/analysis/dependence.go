package analysis

import (
	"slices"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/algebra/depend"
)

// A Dependence says in which iterations two instructions may touch the same
// memory. Whatever it rules out is proved impossible.
type Dependence struct {
	Src, Dst *ir.Value
	Kind     DependenceKind

	// Levels has an entry for each loop around both instructions, outermost
	// first. It is empty if they are [Independent].
	Levels []DependenceLevel

	// SameIteration says that they may meet with the counters of all those loops equal.
	SameIteration bool

	// Consistent says that the addresses move in step, a fixed distance apart.
	Consistent bool

	// Test names what decided: one of [DependenceTests], "ziv", "alias" or
	// "unreachable". It is "" if nothing could be proved.
	Test string
}

// A DependenceKind says what the source and the destination do, whichever runs first.
type DependenceKind uint8

// The kinds of dependence.
const (
	Confused         DependenceKind = iota // they may meet in any way
	Independent                            // they never meet
	FlowDependence                         // the source writes and the destination reads
	AntiDependence                         // the source reads and the destination writes
	OutputDependence                       // both write
	InputDependence                        // both read
)

// String returns the word that opt prints for k.
func (k DependenceKind) String() string {
	return [...]string{"confused", "none", "flow", "anti", "output", "input"}[k]
}

// A Direction is a set of orders between the source's iteration of a loop and the destination's.
type Direction uint8

// The directions.
const (
	DirectionLess    Direction = 1 << iota // the source's iteration is the earlier
	DirectionEqual                         // they are the same
	DirectionGreater                       // the source's iteration is the later
	DirectionAny     = DirectionLess | DirectionEqual | DirectionGreater
)

// String returns d as opt prints it, such as "<=" or "*".
func (d Direction) String() string {
	return [...]string{"", "<", "=", "<=", ">", "<>", "=>", "*"}[d&DirectionAny]
}

// A DependenceLevel describes a dependence in one loop.
type DependenceLevel struct {
	Direction Direction

	// Distance is the destination's iteration less the source's, if HasDistance says that it is constant.
	Distance    int64
	HasDistance bool

	// SymbolicDistance spells a distance that is fixed but not constant, in the
	// notation of LLVM's scalar evolution. Otherwise it is "".
	SymbolicDistance string

	// Carried says that the iterations may differ in this loop while they agree in all the outer ones.
	Carried bool

	// Scalar says that neither address depends on this loop.
	Scalar bool

	// PeelFirst and PeelLast say that the dependence needs that iteration of the loop.
	PeelFirst, PeelLast bool
}

// DependenceOptions turn parts of the analysis off. The zero value gives the sharpest answers.
type DependenceOptions struct {
	// NoDelinearize keeps an address from being split into a subscript for each dimension.
	NoDelinearize bool

	// NoExact leaves out the exact test, so that the classic ones decide.
	NoExact bool

	// Only names the one of [DependenceTests] to run, or is "" for all.
	Only string

	// WorkLimit bounds the constraints that are handled for one pair. What has been
	// proved by then stands. Zero means [DefaultDependenceWork].
	WorkLimit int
}

// DefaultDependenceWork is the usual [DependenceOptions.WorkLimit].
const DefaultDependenceWork = 20000

// DependenceTests returns the names of the tests that can run alone. The last, "omega", is the exact one.
func DependenceTests() []string { return depend.Tests() }

// Dependences answers questions about the memory accesses of a function, which
// must not change meanwhile. It works each access out on first use.
type Dependences struct {
	model    *addressModel
	options  depend.Options
	accesses []*ir.Value
	touches  map[*ir.Value][]*touch
}

// DependencesOf returns the dependences of f as it is now.
func DependencesOf(f *ir.Func, options DependenceOptions) *Dependences {
	d := &Dependences{model: newAddressModel(f), options: options.internal(), touches: map[*ir.Value][]*touch{}}
	for v := range f.Instrs() {
		if MayRead(v) || MayWrite(v) {
			d.accesses = append(d.accesses, v)
		}
	}
	return d
}

// Accesses returns the instructions that may read or write memory, in layout order. Do not modify the slice.
func (d *Dependences) Accesses() []*ir.Value { return d.accesses }

// Between returns the dependence of dst on src, which are both of [Dependences.Accesses].
// An instruction is independent of itself if no two of its executions meet.
//
// Plain loads and stores, memset, memcpy and memmove are compared by address.
// Any other instruction is independent of what it cannot reach, and otherwise [Confused].
func (d *Dependences) Between(src, dst *ir.Value) Dependence {
	return d.between(src, dst, d.model.aliasing)
}

// CarriedBy reports whether an iteration of l may write memory that another
// iteration, in the same run of l, reads or writes. If so it returns the first
// such dependence. If not, memory lets the iterations run in any order or at
// once; values that pass through the phis of l's header are the caller's concern.
// Proving that takes a test of each access against each write.
func (d *Dependences) CarriedBy(l *Loop) (Dependence, bool) {
	var inside []*ir.Value
	for v := range l.Instrs() {
		if (MayRead(v) || MayWrite(v)) && !isMemoryHint(v) {
			inside = append(inside, v)
		}
	}
	writers := slices.DeleteFunc(slices.Clone(inside), func(v *ir.Value) bool { return !MayWrite(v) })
	aliasing := d.model.aliasing.InLoop(l.Header())
	for i, src := range inside {
		later := writers
		if len(writers) > 0 && writers[0] == src {
			later, writers = inside[i:], writers[1:]
		}
		for _, dst := range later {
			found := d.between(src, dst, aliasing)
			if found.Kind != Independent && found.Kind != InputDependence && found.Levels[l.Depth()-1].Carried {
				return found, true
			}
		}
	}
	return Dependence{Kind: Independent}, false
}

// isMemoryHint reports whether v counts as a write only to keep it in its place.
func isMemoryHint(v *ir.Value) bool {
	name := v.Intrinsic()
	return name == "llvm.assume" || name == "llvm.experimental.noalias.scope.decl"
}

// Fused returns the levels that the dependence between two loads or stores would
// have if the sibling loops around them, which run equally often, were one loop.
// It returns nil if there are no such loops, or if nothing is known.
func (d *Dependences) Fused(src, dst *ir.Value) []DependenceLevel {
	from, to := d.touchesOf(src), d.touchesOf(dst)
	if len(from) != 1 || len(to) != 1 || !from[0].isComparable(to[0]) {
		return nil
	}
	return d.levels(d.model.space.Fused(from[0].access, to[0].access, d.options))
}
