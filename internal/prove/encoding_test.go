package prove

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
)

// A program is straight-line code that makes no choices, on arguments that assumptions pin down.
type program struct {
	random   *rand.Rand
	symbolic bool // else its inputs are constants, which tests the folding and needs no solver

	params   []string
	args     []*ir.Value
	body     strings.Builder
	declared map[string]bool
	values   map[*ir.Type][]string
	results  []string // with their types
}

var (
	integerTypes = []*ir.Type{ir.I1, ir.I8, ir.I8, ir.IntType(13), ir.I32, ir.I64, ir.IntType(72), ir.VectorType(2, ir.I8)}
	floatTypes   = []*ir.Type{ir.F32, ir.F32, ir.F64}
)

func oneOf[T any](p *program, choices ...T) T { return choices[p.random.IntN(len(choices))] }

func (p *program) word(words string) string { return oneOf(p, strings.Fields(words)...) }

func (p *program) flags(words string) (chosen string) {
	for word := range strings.FieldsSeq(words) {
		if p.random.IntN(4) == 0 {
			chosen += word + " "
		}
	}
	return chosen
}

func (p *program) constant(t *ir.Type) *ir.Value {
	switch {
	case t.IsVector():
		return ir.Aggregate(t, p.constant(t.Elem()), p.constant(t.Elem()))
	case t.IsFloat() && p.random.IntN(4) == 0: // zeros, infinities, NaNs and subnormals
		exponent := map[int]int{32: 23, 64: 52}[t.Bits()]
		bits := oneOf[uint64](p, 0, 1, 1<<(t.Bits()-1)-1<<exponent, 1<<(t.Bits()-1)-1) | p.random.Uint64N(2)<<(t.Bits()-1)
		return ir.FloatFromBits(t, new(big.Int).SetUint64(bits))
	case t.IsFloat():
		return ir.Float(t, oneOf(p, 0.5, 1, 1.5, 2.5, 0.1, 127.5, 128, 128.5, 129, 255.5, 256, 1<<31, 1e30)*oneOf(p, 1., -1))
	}
	n := new(big.Int).SetBit(new(big.Int), oneOf(p, 0, 0, 1, 2, 3, t.Bits()-1, t.Bits(), p.random.IntN(t.Bits())), 1)
	return ir.BigInt(t, n.Add(n, big.NewInt(oneOf(p, 0, 0, -1, 1, -2, p.random.Int64()))))
}

func (p *program) emit(t *ir.Type, format string, args ...any) string {
	name := fmt.Sprintf("%%v%d", p.body.Len())
	fmt.Fprintf(&p.body, "%s = %s\n", name, fmt.Sprintf(format, args...))
	p.values[t] = append(p.values[t], name)
	return name
}

func (p *program) operand(t *ir.Type) string {
	switch n := p.random.IntN(6); {
	case n < 2 && len(p.values[t]) > 0:
		return oneOf(p, p.values[t]...)
	case n == 2 || !p.symbolic:
		return p.constant(t).Ref()
	}
	arg, name := p.constant(t), fmt.Sprintf("%%p%d", len(p.args))
	p.args, p.params = append(p.args, arg), append(p.params, fmt.Sprint(t, " noundef ", name))
	bits := ir.IntType(t.Scalar().Bits() * max(t.Len(), 1))
	was, is := p.emit(nil, "bitcast %s %s to %s", t, name, bits), p.emit(nil, "bitcast %s to %s", arg, bits)
	p.call(ir.Void, "assume", "i1 "+p.emit(nil, "icmp eq %s %s, %s", bits, was, is))
	p.values[t] = append(p.values[t], name)
	return name
}

func (p *program) typed(t *ir.Type) string { return fmt.Sprint(t, " ", p.operand(t)) }

func (p *program) call(t *ir.Type, name string, args ...string) string {
	types := make([]string, len(args))
	for i, arg := range args {
		types[i], _, _ = strings.Cut(arg, " ")
		if arg[0] == '<' {
			types[i] = arg[:strings.Index(arg, ">")+1]
		}
	}
	p.declared[fmt.Sprintf("declare %s @llvm.%s(%s)\n", t, name, strings.Join(types, ", "))] = true
	text := fmt.Sprintf("call %s @llvm.%s(%s)", t, name, strings.Join(args, ", "))
	if t == ir.Void {
		fmt.Fprintln(&p.body, text)
		return ""
	}
	return p.emit(t, "%s", text)
}

// step adds an operation, and returns its result.
func (p *program) step() (*ir.Type, string) {
	t, other, f := oneOf(p, integerTypes...), oneOf(p, integerTypes[:7]...), oneOf(p, floatTypes...)
	truth, suffix := t.WithScalar(ir.I1), "."+t.Mangled()
	binary := func(ops, flags string) (*ir.Type, string) {
		return t, p.emit(t, "%s %s%s, %s", p.word(ops), p.flags(flags), p.typed(t), p.operand(t))
	}
	switch p.random.IntN(22) {
	case 0, 1, 2:
		return binary("add sub mul shl", "nuw nsw")
	case 3:
		return binary("lshr ashr lshr ashr udiv sdiv", "exact")
	case 4:
		return binary("and xor and xor urem srem", "")
	case 5:
		return binary("or", "disjoint")
	case 6, 7:
		return truth, p.emit(truth, "icmp %s%s %s, %s", p.flags("samesign"), p.word("eq ne ult ule ugt uge slt sle sgt sge"), p.typed(t), p.operand(t))
	case 8:
		return t, p.emit(t, "select %s, %s, %s", p.typed(ir.I1), p.typed(t), p.typed(t))
	case 9:
		to := t.WithScalar(other)
		cast := oneOf(p, "sext ", "zext "+p.flags("nneg"))
		if other.Bits() == t.Scalar().Bits() {
			cast = "bitcast "
		} else if other.Bits() < t.Scalar().Bits() {
			cast = "trunc " + p.flags("nuw nsw")
		}
		return to, p.emit(to, "%s%s to %s", cast, p.typed(t), to)
	case 10:
		return t, p.call(t, p.word("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat")+suffix, p.typed(t), p.typed(t))
	case 11:
		return t, p.call(t, p.word("abs ctlz cttz")+suffix, p.typed(t), "i1 "+p.word("true false"))
	case 12:
		if p.random.IntN(2) == 0 {
			return t, p.call(t, p.word("fshl fshr")+suffix, p.typed(t), p.typed(t), p.typed(t))
		}
		return t, p.call(t, p.word("ctpop bitreverse")+suffix, p.typed(t))
	case 13:
		both := ir.StructType(t, truth)
		pair := p.call(both, p.word("sadd uadd ssub usub smul umul")+".with.overflow"+suffix, p.typed(t), p.typed(t))
		return truth, p.emit(truth, "extractvalue %s %s, 1", both, pair)
	case 14:
		return p.vectorStep()
	case 15, 16, 17:
		return p.memoryStep()
	case 18:
		return ir.I1, p.emit(ir.I1, "fcmp %s%s %s, %s", p.flags("nnan ninf"), p.word("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"), p.typed(f), p.operand(f))
	case 19:
		return ir.I1, p.call(ir.I1, "is.fpclass."+f.Mangled(), p.typed(f), fmt.Sprint("i32 ", p.random.IntN(256)<<2|oneOf(p, 0, 3)))
	}
	return p.floatStep(f, other)
}

func (p *program) vectorStep() (*ir.Type, string) {
	t := ir.VectorType(2, ir.I8)
	switch p.random.IntN(5) {
	case 0:
		return ir.I8, p.emit(ir.I8, "extractelement %s, %s", p.typed(t), p.typed(oneOf(p, ir.I1, ir.I8)))
	case 1:
		return t, p.emit(t, "insertelement %s, %s, %s", p.typed(t), p.typed(ir.I8), p.typed(oneOf(p, ir.I1, ir.I8)))
	case 2:
		return t, p.emit(t, "shufflevector %s, %s, <2 x i32> <i32 %d, i32 %d>", p.typed(t), p.typed(t), p.random.IntN(4), p.random.IntN(4))
	case 3:
		return ir.I16, p.call(ir.I16, "bswap.i16", "i16 "+p.emit(ir.I16, "bitcast %s to i16", p.typed(t)))
	}
	return ir.I8, p.call(ir.I8, "vector.reduce."+p.word("add mul and or xor smax smin umax umin")+".v2i8", p.typed(t))
}

// memoryStep writes somewhere in a stack slot or a global, and reads somewhere in either.
func (p *program) memoryStep() (*ir.Type, string) {
	address := func() string {
		index := p.emit(nil, "and %s, %s", p.typed(ir.I8), p.word("3 7 7 9"))
		return "ptr " + p.emit(nil, "getelementptr %s%s, ptr %s, i8 %s", p.flags("inbounds nuw"), p.word("i8 i8 i16"), p.word("%slot @memory"), index)
	}
	t := oneOf(p, ir.I8, ir.I16, ir.I32, ir.I64, ir.VectorType(2, ir.I8))
	switch p.random.IntN(5) {
	case 0:
		p.call(ir.Void, "memset.p0.i64", address(), p.typed(ir.I8), "i64 "+p.word("0 1 5"), "i1 false")
	case 1:
		p.call(ir.Void, p.word("memcpy memmove")+".p0.p0.i64", address(), address(), "i64 "+p.word("0 1 5"), "i1 false")
	default:
		value, to := p.typed(t), address()
		fmt.Fprintf(&p.body, "store %s, %s, align %s\n", value, to, p.word("1 1 1 1 2"))
	}
	t = oneOf(p, ir.I8, ir.I16, ir.I32)
	return t, p.emit(t, "load %s, %s, align 1", t, address())
}

func (p *program) floatStep(f, integer *ir.Type) (*ir.Type, string) {
	switch p.random.IntN(6) {
	case 0:
		return integer, p.emit(integer, "%s %s to %s", p.word("fptosi fptoui"), p.typed(f), integer)
	case 1:
		return f, p.emit(f, "%s %s to %s", p.word("sitofp uitofp"), p.typed(integer), f)
	case 2:
		return f, p.call(f, p.word("fabs floor ceil trunc round roundeven")+"."+f.Mangled(), p.typed(f))
	case 3:
		return f, p.call(f, p.word("minimum maximum")+"."+f.Mangled(), p.typed(f), p.typed(f))
	case 4:
		return ir.F32, p.emit(ir.F32, "fptrunc %s to float", p.typed(ir.F64))
	}
	return ir.F32, p.emit(ir.F32, "%s %s%s, %s", p.word("fadd fsub fmul fdiv"), p.flags("nnan ninf"), p.typed(ir.F32), p.operand(ir.F32))
}

// newProgram returns a module whose @f returns every result, and a function that spells one whose @f returns something else.
func newProgram(seed uint64, symbolic bool) (*program, string, func(returned string) string) {
	p := &program{random: rand.New(rand.NewPCG(seed, 0)), symbolic: symbolic, declared: map[string]bool{}, values: map[*ir.Type][]string{}}
	p.body.WriteString("%slot = alloca [24 x i8], align 8\nstore i192 1234567890123456789012345678901234567890, ptr %slot, align 8\n")
	p.body.WriteString("store i192 -987654321098765432109876543210987654321, ptr @memory, align 8\n")
	var types []*ir.Type
	for range 8 {
		t, name := p.step()
		types, p.results = append(types, t), append(p.results, fmt.Sprint(t, " ", name))
	}
	all, result := ir.StructType(types...), "poison"
	for i, r := range p.results {
		result = p.emit(nil, "insertvalue %s %s, %s, %d", all, result, r, i)
	}
	module := func(returned string) string {
		var text strings.Builder
		for declaration := range p.declared {
			text.WriteString(declaration)
		}
		return fmt.Sprintf("%s@memory = global [24 x i8] zeroinitializer, align 8\ndefine %s @f(%s) {\n%sret %s %s\n}\n",
			&text, all, strings.Join(p.params, ", "), &p.body, all, returned)
	}
	return p, module(result), module
}

func constantOf(x interp.Value) *ir.Value {
	t := x.Type()
	switch {
	case t.IsVector() || t.IsAggregate():
		elems := make([]*ir.Value, t.Len())
		for i := range elems {
			elems[i] = constantOf(x.Elem(i))
		}
		return ir.Aggregate(t, elems...)
	case x.IsPoison():
		return ir.Poison(t)
	case t.IsFloat():
		return ir.FloatFromBits(t, new(big.Int).SetUint64(x.Uint64()))
	}
	return ir.BigInt(t, x.BigInt())
}

// A program and what the interpreter made of it must refine each other, or both be undefined.
func TestEncodingAgreesWithInterpreter(t *testing.T) {
	options := Options{Solvers: bothSolvers(t), Limit: patience, Thorough: true}
	parse := func(text string) *ir.Module {
		m, err := ir.Parse("program.ll", []byte(text))
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		return m
	}
	count, defined := scaled(t, 80), 0
	for seed := range uint64(count) {
		p, text, returning := newProgram(seed, seed%4 == 0)
		m := parse(text)
		run, err := interp.Load(m).Call("f", p.args, interp.Options{Rigor: interp.Strict})
		if failure, ok := errors.AsType[*interp.Error](err); ok {
			r := Refinement(t.Context(), m.Func("f"), parse(text).Func("f"), options)
			if failure.Kind != interp.Undefined || !strings.Contains(r.Reason, "every input") {
				t.Fatalf("seed %d: %v, but it is %s: %s\n%s", seed, err, r.Verdict, r.Reason, text)
			}
			continue
		}
		defined++
		known := parse(returning(constantOf(run.Value).Ref()))
		for _, pair := range [][2]*ir.Module{{m, known}, {known, m}} {
			if r := Refinement(t.Context(), pair[0].Func("f"), pair[1].Func("f"), options); r.Verdict != Proved {
				t.Fatalf("seed %d gives %s, but that is %s: %s\n%s", seed, run.Value, r.Verdict, r.Reason, text)
			}
		}
	}
	if defined < count/3 || defined == count {
		t.Errorf("%d of %d programs are defined", defined, count)
	}
}
