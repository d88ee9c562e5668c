package interp

import (
	"cmp"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// A machine holds a module's code and globals, and the state of the run in hand.
type machine struct {
	module   *ir.Module
	original *ir.Module // of which module is a twin, or module itself
	layout   *ir.DataLayout
	book     addressBook
	globals  map[string]*object
	shapes   map[*ir.Type]*shape
	touched  []*object // the globals that this run has accessed
	called   []*function
	visible  []uint64 // see visibleIntegers
	buffers  []uint64 // see mockPointer
	alone    bool     // see LoadAlone
	memory
	runState
}

// runState starts from zero in each run.
type runState struct {
	options Options
	frame   *frame
	depth   int
	nesting int    // of constant expressions
	calls   uint64 // numbers the frames

	steps      int64
	checkpoint int64 // steps at which to look up from the work
	maxSteps   int64

	choices uint64 // how many the program has left open
	events  []event
	mocks   mockState
	flight  flight
	libc    libcState
	watchState
}

func newMachine(module *ir.Module, book addressBook) *machine {
	m := &machine{
		module: module, original: module, layout: module.Layout(), book: book,
		globals: map[string]*object{}, shapes: map[*ir.Type]*shape{},
	}
	m.addressSpace = newAddressSpace(int(m.layout.BitsOf(ir.Ptr)))
	return m
}

// exitStatus is the panic with which exit ends a run.
type exitStatus int

// session prepares a run, does it, and gathers its result however it ends.
func (m *machine) session(options Options, body func(*Result)) (result *Result, err error) {
	m.restoreGlobals()
	m.forget()
	m.runState = runState{options: options, maxSteps: cmp.Or(options.MaxSteps, DefaultMaxSteps)}
	m.maxUsed, m.stackSkip = cmp.Or(options.MaxMemory, DefaultMaxMemory), int(options.ChoiceSeed%61)
	result = &Result{addresses: m.addressSpace}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case exitStatus:
			result.Exit, result.exited = int(cause), true
		case *Error:
			result.err = m.located(*cause)
			err = result.err
		default:
			panic(cause)
		}
		m.flush()
		m.tally(result)
	}()
	if m.layout.IsBigEndian() || m.pointerBits != 32 && m.pointerBits != 64 {
		stop(Unsupported, "a target that is not little-endian with pointers of 32 or 64 bits")
	}
	body(result)
	return result, nil
}

func (m *machine) located(e Error) *Error {
	if m.frame != nil {
		e.Instr = m.frame.instr()
	}
	for fr := m.frame; fr != nil && len(e.Stack) < maxStackShown; fr = fr.caller {
		e.Stack = append(e.Stack, fr.fn.name)
	}
	return &e
}

func (m *machine) tally(result *Result) {
	for fr := m.frame; fr != nil; fr = fr.caller {
		m.charge(fr.fn, countUpTo(fr.instr()))
	}
	for _, fn := range m.called {
		result.functions = append(result.functions, FuncCount{fn.name, fn.executed})
		fn.executed, fn.called = 0, false
	}
	m.called = m.called[:0]
	result.Instructions, result.events, result.Chose = m.steps, m.events, m.choices > 0
}

// charge counts instructions. A block is charged at its end, so whatever leaves
// it sooner must charge the part that ran.
func (m *machine) charge(fn *function, n int64) {
	fn.executed += n
	m.steps += n
}

// countUpTo counts the instructions of v's block, up to and including v.
func countUpTo(v *ir.Value) (n int64) {
	for ; v != nil; v = v.Prev() {
		if IsCounted(v) {
			n++
		}
	}
	return n
}

// IsCounted reports whether an instruction counts, for size and when it runs.
func IsCounted(v *ir.Value) bool {
	switch v.Intrinsic() {
	case "llvm.lifetime.start", "llvm.lifetime.end", "llvm.assume":
		return false
	}
	return v.Op() != ir.Phi
}

const (
	pollInterval = 1 << 22
	bytesPerStep = 1 << 8
)

// poll enforces the limits on steps and time.
func (m *machine) poll() {
	if m.steps+int64(max(m.depth-1, 0)) > m.maxSteps {
		stop(Limit, "more than %d steps", cmp.Or(m.options.MaxSteps, DefaultMaxSteps))
	}
	if ctx := m.options.Context; ctx != nil && ctx.Err() != nil {
		stop(Limit, "%v", ctx.Err())
	}
	m.flush()
	m.checkpoint = min(m.steps+pollInterval, m.maxSteps)
}

// spend takes work on many bytes out of the limit on steps, but not into the count.
func (m *machine) spend(bytes uint64) {
	n := int64(min(bytes, m.maxSize()) / bytesPerStep)
	m.maxSteps -= n
	m.checkpoint -= n
}

func (m *machine) definedFunction(name string) *function {
	g := m.module.Global(name)
	if g == nil || g.Func() == nil {
		stop(Unsupported, "the module defines no function @%s", name)
	}
	return m.functionAt(m.addressOf(g))
}

func (m *machine) callByName(name string, args []*ir.Value) Value {
	fn := m.definedFunction(name)
	t := fn.body.Type()
	if len(args) != t.Len() {
		stop(Unsupported, "@%s takes %d arguments, not %d", name, t.Len(), len(args))
	}
	var cells []cell
	for i, arg := range args {
		want := t.Field(i)
		if arg.Type() != want && (!want.IsPointer() || !arg.Type().IsPointer()) && arg.Type().String() != want.String() {
			stop(Unsupported, "argument %d of @%s must be of type %s, not %s", i+1, name, want, arg.Type())
		}
		cells = m.appendConstant(cells, arg)
	}
	m.storeFacts(m.options.Facts, false)
	cells = m.callBack(fn, cells...)
	if t.Result() == ir.Void {
		return Value{}
	}
	return Value{t.Result(), cells, m}
}

func (m *machine) runMain(args []string) {
	main := m.definedFunction("main")
	size := m.pointerSize()
	argv := m.allocate(uint64((len(args) + 1) * size))
	argv.fill(cell{})
	for i, arg := range args {
		argv.setCell(uint64(i*size), size, cell{bits: m.newString(arg)})
	}
	environment := argv.base + uint64(len(args)*size)
	params := []cell{{bits: uint64(len(args))}, {bits: argv.base}, {bits: environment}}
	for _, constructor := range m.structors("llvm.global_ctors") {
		m.callBack(constructor, params...)
	}
	status := append(m.callBack(main, params...), cell{})[0]
	if status.undef != 0 {
		stop(Undefined, "main returns %s", status.flaw())
	}
	m.exit(int(int32(status.bits)))
}

// isArch reports whether the module's triple starts with an architecture.
func (m *machine) isArch(arch string) bool { return strings.HasPrefix(m.module.Triple(), arch) }
