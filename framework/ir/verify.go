package ir

import (
	"cmp"
	"fmt"
	"slices"
)

// Verify checks f's structure, types, dominance and exception pads. The error is an *[Error].
func (f *Func) Verify() error {
	if err := f.verify(); err != nil {
		return err
	}
	return nil
}

func (f *Func) verify() *Error {
	if f.verified == f.version+1 {
		return nil
	}
	for b := f.first; b != nil; b = b.next {
		if b.Terminator() == nil {
			return &Error{Msg: fmt.Sprintf("in @%s: the block %s has no terminator", f.Name(), b)}
		}
	}
	c := checker{f: f}
	for b := f.first; b != nil; b = b.next {
		if !b.numbered {
			b.number()
		}
		for v := b.first; v != nil; v = v.next {
			if problem := c.instruction(v); problem != "" {
				return f.faultAt(v, problem)
			}
		}
	}
	f.verified = f.version + 1
	return nil
}

func (f *Func) faultAt(v *Value, problem string) *Error {
	if f.Changed() {
		return &Error{Msg: fmt.Sprintf("in @%s, block %s: %s: %s", f.Name(), v.block, problem, v)}
	}
	return errorAt(f.origin.file, f.origin.text, int(v.pos), problem)
}

// A checker's methods return what is wrong with an instruction, or "".
type checker struct {
	f         *Func
	args      []*Value
	exception *Type // of the landingpads
}

func (c *checker) instruction(v *Value) string {
	if problem := c.operands(v); problem != "" {
		return problem
	}
	if v.meta != nil {
		if problem := checkAttachments(v); problem != "" {
			return problem
		}
	}
	if v.call != nil && (v.pos == 0 || v.call.edited) {
		if problem := checkNewCall(v); problem != "" {
			return problem
		}
	}
	if v.op == LandingPad && c.f.Changed() {
		c.exception = cmp.Or(c.exception, v.typ)
		if !v.typ.fits(c.exception) {
			return fmt.Sprintf("the function's other landingpads are of type %s", c.exception)
		}
	}
	if v.flags&FastMath != 0 && (v.op == Phi || v.op == Select || v.op == Call) && !takesFastMath(v.typ) {
		return "fast-math flags need a floating-point result"
	}
	switch op := v.op; {
	case op.IsTerminator():
		return c.terminator(v)
	case op == Call:
		return checkCall(v)
	case op == Phi:
		return checkPhi(v)
	case op >= Alloca && op <= AtomicRMW && op != GEP:
		return checkMemoryInstr(v)
	case op >= LandingPad:
		return checkPad(v)
	case !c.f.Changed(): // the parser has worked its type out
		return ""
	}
	c.args = c.args[:0]
	for i := range v.args {
		c.args = append(c.args, v.args[i].value)
	}
	t, problem := resultType(v.op, v.typ, v.elem, v.extra().indices, c.args)
	if problem == "" && !t.fits(v.typ) {
		return fmt.Sprintf("these operands give a %s, not a %s", t, v.typ)
	}
	return problem
}

func (c *checker) operands(v *Value) string {
	for i := range v.args {
		switch arg := v.args[i].value; {
		case arg == nil && v.op == Phi:
			return fmt.Sprintf("the input from %s has not been set", v.block.preds[i].From)
		case arg == nil:
			return "an operand is nil"
		case !arg.IsInstr():
			if arg.op == GlobalAddress && arg.Global().intrinsic != "" && (!v.op.IsCall() || i < v.NumCallArgs()) {
				return "an intrinsic has no address"
			}
			if arg.op == GlobalAddress && arg.Global().removed {
				return arg.Ref() + " has been removed"
			}
		case arg.block == nil:
			return fmt.Sprintf("operand %d has been removed", i)
		case arg.typ == Void:
			return fmt.Sprintf("operand %d has no result", i)
		case v.op != Phi && (arg.block == v.block && arg.seq < v.seq || arg.block == c.f.first && v.block != arg.block && arg.op > Unreachable):
		case v.op.IsCall() && i < len(v.elem.fields) && v.elem.fields[i] == metadataType:
		case !c.f.Dominators().DominatesUse(arg, Use{v, i}):
			return arg.Ref() + " is not defined on every path to this use"
		}
	}
	return ""
}

func checkPhi(v *Value) string {
	b := v.block
	switch {
	case v.prev != nil && v.prev.op != Phi:
		return "phis must come first in their block"
	case !v.typ.isValueType() || v.typ == tokenType:
		return fmt.Sprintf("there are no phis of type %s", v.typ)
	}
	var inputs map[*Block]*Value // of blocks with many edges
	for i, e := range b.preds {
		input := v.args[i].value
		if !input.typ.fits(v.typ) {
			return fmt.Sprintf("the input from %s is a %s", e.From, input.typ)
		}
		other := input
		if n := len(e.From.succs); n == 2 && e.From.succs[1-e.Index].to == b {
			other = v.args[e.From.succs[1-e.Index].back].value
		} else if n > 2 {
			if inputs == nil {
				inputs = map[*Block]*Value{}
			}
			if known := inputs[e.From]; known != nil {
				other = known
			}
			inputs[e.From] = input
		}
		if other != input {
			return fmt.Sprintf("the inputs from %s differ", e.From)
		}
	}
	return ""
}

func (c *checker) terminator(v *Value) string {
	b, unwind := v.block, v.UnwindDest()
	for i, s := range b.succs {
		unwinds := unwind != nil && i == len(b.succs)-1
		switch {
		case s.to == c.f.first:
			return "nothing may lead to the entry block"
		case !unwinds && v.op != CatchSwitch && s.to.first.op > Phi && s.to.first.op < LandingPad:
		case unwinds != s.to.IsPad() && v.op != CatchSwitch:
			return fmt.Sprintf("unwinding, and nothing else, must lead to an exception pad: see %s", s.to)
		}
	}
	switch v.op {
	case Ret:
		t := Void
		if len(v.args) > 0 {
			t = v.Arg(0).typ
		}
		if want := c.f.Type().elem; !t.fits(want) {
			return fmt.Sprintf("the function returns %s, not %s", want, t)
		}
	case CondBr:
		if v.Arg(0).typ != I1 {
			return fmt.Sprintf("a condition must be an i1, not a %s", v.Arg(0).typ)
		}
	case Switch:
		return c.switchCases(v)
	case IndirectBr:
		if !v.Arg(0).typ.IsPointer() {
			return "indirectbr needs a pointer"
		}
	case Invoke, CallBr:
		if v.op == Invoke && c.f.personality == nil {
			return "a function that handles exceptions needs a personality"
		}
		return checkCall(v)
	case Resume, CatchSwitch, CatchRet, CleanupRet:
		return checkPad(v)
	}
	return ""
}

func (c *checker) switchCases(v *Value) string {
	t := v.Arg(0).typ
	if !t.IsInt() {
		return fmt.Sprintf("a switch needs an integer, not a %s", t)
	}
	var seen map[*Value]bool
	if len(v.args) > 16 {
		seen = make(map[*Value]bool, len(v.args))
	}
	for i := 1; i < len(v.args); i++ {
		value := v.Arg(i)
		if value.op != ConstInt || value.typ != t {
			return fmt.Sprintf("the case %s is not a constant %s", value, t)
		}
		twice := seen[value]
		if seen != nil {
			seen[value] = true
		} else {
			twice = slices.ContainsFunc(v.args[1:i], func(o operand) bool { return o.value == value })
		}
		if twice {
			return fmt.Sprintf("the case %s comes twice", value.Ref())
		}
	}
	return ""
}

func checkMemoryInstr(v *Value) string {
	switch v.op {
	case Alloca:
		if !v.elem.IsSized() || len(v.args) > 0 && !v.Arg(0).typ.IsInt() {
			return "alloca needs a type with a size, and an integer count"
		}
		return ""
	case Fence:
		if v.ordering < Acquire {
			return "a fence cannot be " + v.ordering.String()
		}
		return ""
	}
	t := v.AccessType()
	switch {
	case !v.Address().typ.IsPointer():
		return fmt.Sprintf("%s needs a pointer, not a %s", v.op, v.Address().typ)
	case !t.IsSized():
		return fmt.Sprintf("%s needs a type with a size, not %s", v.op, t)
	case v.ordering == NotAtomic:
		return ""
	}
	return checkAtomic(v, t)
}

func checkAtomic(v *Value, t *Type) string {
	order, scalar := v.ordering, t.Scalar()
	fits := scalar.IsInt() || scalar.IsFloat() || scalar.IsPointer() || scalar.kind == ByteKind
	badOrder := order == Unordered
	switch rmw := v.RMWOp(); {
	case v.op == Load || v.op == Store:
		if v.align == 0 {
			return "an atomic access needs an alignment"
		}
		badOrder = order == AcqRel || order == Release && v.op == Load || order == Acquire && v.op == Store
	case v.op == CmpXchg:
		failure := v.rare.failure
		badOrder = badOrder || failure == Unordered || failure == Release || failure == AcqRel
		fits = (t.IsInt() || t.IsPointer()) && t.fits(v.Arg(2).typ)
	case v.flags&Elementwise != 0 && (!t.IsVector() || order == SeqCst):
		return "an elementwise atomicrmw needs a vector, and an ordering weaker than seq_cst"
	case scalar.kind == ByteKind:
		fits = false
	case rmw[0] == 'f':
		fits = scalar.IsFloat()
	case rmw != "xchg":
		fits = scalar.IsInt()
	}
	if bits := v.fn.Layout().BitsOf(t); !fits || bits < 8 || bits&(bits-1) != 0 {
		return fmt.Sprintf("this %s cannot be atomic on %s", v.op, t)
	}
	if badOrder {
		return fmt.Sprintf("%s cannot have this ordering", v.op)
	}
	return ""
}

func checkAttachments(v *Value) string {
	for _, a := range v.meta {
		fits := true
		switch a.kind {
		case "tbaa":
			fits = v.Address() != nil || v.op.IsCall() || v.op == VAArg
		case "range":
			bound := a.meta.At(0).Const()
			fits = (v.op == Load || v.op.IsCall()) && bound != nil && bound.typ == v.typ.Scalar()
		case "nonnull", "align":
			fits = v.op == Load && v.typ.IsPointer()
		case "dereferenceable", "dereferenceable_or_null":
			fits = (v.op == Load || v.op == IntToPtr) && v.typ.IsPointer()
		case "fpmath":
			fits = takesFastMath(v.typ)
		case "nofpclass":
			fits = v.op == Load && takesFastMath(v.typ)
		case "prof":
			fits = weightsFit(v, a.meta)
		}
		if !fits {
			return fmt.Sprintf("this !%s does not fit the instruction", a.kind)
		}
	}
	return ""
}

func weightsFit(v *Value, prof Meta) bool {
	if v.op.IsTerminator() && v.block.weighted {
		return true
	}
	switch n := len(decodeWeights(prof)); v.op {
	case Call, Invoke:
		return n <= 1
	case Select:
		return n == 0 || n == 2
	default:
		return n == 0
	}
}
