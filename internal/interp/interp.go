// Package interp executes IR, counts its instructions, and stops on undefined behaviour.
//
// A function is compiled on its first call to code for a register machine. A
// register holds at most 64 bits, so vectors, aggregates and wide numbers take
// several. The loop in exec.go does the common operations on defined operands.
// Whatever is rare (poison, undef, overflow, odd widths) goes to one exact
// definition of each operation on big numbers. None of it is shared with the
// passes, or one bug could hide in both.
//
// An address names its object in its upper bits, so provenance survives memory
// and casts to integers, and an access is checked with one comparison.
//
// The program reaches nothing outside but the streams in [Options].
package interp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/llpass/llpass/framework/ir"
)

// The limits of a run whose [Options] give none.
const (
	DefaultMaxSteps  = 20_000_000_000
	DefaultMaxMemory = 1 << 30
)

// A Rigor says how much undefined behaviour a run overlooks.
type Rigor int8

// The degrees of rigor.
const (
	// Strict overlooks nothing. It alone checks memory(...), noalias, alias scopes and parallel loops.
	Strict Rigor = iota - 1

	// Normal overlooks what portable libraries do on purpose: misaligned accesses,
	// and reading the whole word in which a string literal ends.
	Normal

	// Lenient also lets an inbounds getelementptr leave its object without making poison.
	Lenient
)

// Options are the surroundings of one run.
type Options struct {
	// The streams. Without them, input is empty and output is dropped.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	// MaxSteps bounds the instructions. Long copies and fills use up some of it too.
	MaxSteps int64

	// MaxMemory bounds the bytes of globals, heap and stack.
	MaxMemory int64

	// Rigor says what undefined behaviour to overlook.
	Rigor Rigor

	// Context ends the run early, with a [Limit] error.
	Context context.Context

	// MockExternals makes up the functions and variables that the module only
	// declares and the C library lacks. Calls of them, and volatile accesses,
	// become part of the behaviour that [Compare] looks at.
	MockExternals bool

	// MockSeed picks what mocks return and hold.
	MockSeed uint64

	// MockEffects lets mocks also throw, read and write memory, and keep pointers, where their attributes allow.
	MockEffects bool

	// Facts overrule MockSeed. If there are any, mocks read memory, and throw only when told to.
	Facts []Fact

	// ChoiceSeed picks what the IR leaves open: frozen values and stack addresses.
	ChoiceSeed uint64

	// Trace is told of each step, which makes the run much slower.
	Trace *Tracer
}

// A Tracer watches a run. Any of its functions may be nil.
type Tracer struct {
	// Block is called on entering a block, before its phis are reported.
	// At the start of a function, from is nil.
	Block func(from, to *ir.Block)

	// Value is called with each parameter, phi and result of an instruction.
	Value func(v *ir.Value, x Value)

	// Access is called for each valid access by the instruction v, which may be
	// a call of an intrinsic or of the C library.
	Access func(v *ir.Value, a Access)
}

// An Access is a read or a write of memory.
type Access struct {
	Address, Size uint64
	Write         bool
}

func (a Access) String() string {
	if a.Write {
		return fmt.Sprintf("a write of %d bytes", a.Size)
	}
	return fmt.Sprintf("a read of %d bytes", a.Size)
}

// A Program is a module that is ready to run, any number of times, on one
// goroutine. Each run starts from fresh globals. The module must not change.
type Program struct{ m *machine }

// Load prepares a module. It costs next to nothing: the work is done on first use.
func Load(m *ir.Module) *Program { return &Program{newMachine(m, addressBook{})} }

// LoadAlone is like Load, but a function that is called sees no other's body, as in
// a function pass. Its callees are mocks, which Options.MockExternals must allow.
func LoadAlone(m *ir.Module) *Program {
	p := Load(m)
	p.m.alone = true
	return p
}

// Twin loads another version of p's module, and gives globals of the same name the
// same addresses in both, as [Compare] needs. The two must share a goroutine.
func (p *Program) Twin(m *ir.Module) *Program {
	twin := newMachine(m, p.m.book)
	twin.original, twin.alone = p.m.original, p.m.alone
	return &Program{twin}
}

// A Result says what a run did, up to its end or its error.
type Result struct {
	// Value is what the function returned. Its type is nil if there is none.
	Value Value

	// Exit is the status that main returned or that was passed to exit.
	Exit int

	// Instructions counts what ran, except phis, debug records and the lifetime and
	// assume intrinsics. A call of the C library counts as one.
	Instructions int64

	// Chose says that the run froze poison or undef, so that Options.ChoiceSeed mattered.
	Chose bool

	functions []FuncCount
	err       *Error
	exited    bool
	events    []event
	written   []snapshot
	addresses addressSpace
}

// A FuncCount is the number of instructions that ran in one function.
type FuncCount struct {
	Name         string
	Instructions int64
}

// Functions returns the functions that ran, the busiest first.
func (r *Result) Functions() []FuncCount {
	return slices.SortedFunc(slices.Values(r.functions), func(a, b FuncCount) int {
		return cmp.Or(cmp.Compare(b.Instructions, a.Instructions), cmp.Compare(a.Name, b.Name))
	})
}

// Main runs the module's constructors, main, and what is to run at exit. The
// arguments start with the program's name. The result is never nil, and the
// error is an [*Error].
func (p *Program) Main(args []string, options Options) (*Result, error) {
	return p.m.session(options, func(*Result) { p.m.runMain(args) })
}

// Call runs one function on constant arguments, and no constructors. An argument may
// come from another module: its globals stand for those of the same name in this one,
// or else for themselves. The result is never nil, and the error is an [*Error].
func (p *Program) Call(name string, args []*ir.Value, options Options) (*Result, error) {
	return p.m.session(options, func(r *Result) {
		r.Value = p.m.callByName(name, args)
		r.written = p.m.snapshots()
	})
}

// Constant returns the value of a constant, which may come from another module as for Call.
func (p *Program) Constant(c *ir.Value) (Value, error) {
	result, err := p.m.session(Options{}, func(r *Result) { r.Value = Value{c.Type(), p.m.constant(c), p.m} })
	return result.Value, err
}
