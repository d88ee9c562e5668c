package interp

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/testing/testenv"
)

// The fast paths must agree with the definitions on big numbers, poison and all.
func TestFastPathsAgreeWithDefinitions(t *testing.T) {
	var forms []string
	for _, op := range strings.Split("add,add nsw,add nuw,sub,sub nsw,sub nuw,mul,mul nsw,mul nuw,shl,shl nsw,shl nuw,lshr,lshr exact,ashr,ashr exact,"+
		"udiv,udiv exact,sdiv,sdiv exact,urem,srem,and,or,or disjoint,xor,"+
		"icmp eq,icmp ne,icmp ult,icmp ule,icmp ugt,icmp uge,icmp slt,icmp sle,icmp sgt,icmp sge,icmp samesign ult", ",") {
		forms = append(forms, op+" T %x, %y")
	}
	forms = append(forms, "trunc nsw T %x to i1", "trunc nuw T %x to i2", "sext T %x to i64", "zext nneg T %x to i64")
	random := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{1, 3, 8, 32, 63, 64} {
		for _, form := range forms {
			text := strings.ReplaceAll("define void @f(T %x, T %y) {\n %r = "+form+"\n ret void\n}", "T", ir.IntType(width).String())
			module, err := ir.Parse("", []byte(text))
			if err != nil {
				continue // not a cast between these widths
			}
			p, v := Load(module), module.Func("f").Entry().First()
			definition := integerOperation(v.Op(), v.Flags(), width)
			if v.Op() == ir.ICmp {
				definition = comparison(v.Pred(), v.Flags(), width)
			} else if v.Op().IsCast() {
				definition = resizing(v.Op(), v.Flags(), width, v.Type().Bits())
			}
			for range 120 {
				x, y := ir.BigInt(ir.IntType(width), boundary(random, width)), ir.BigInt(ir.IntType(width), boundary(random, width))
				var got, want [1]cell
				_, gotError := p.Call("f", []*ir.Value{x, y}, Options{Trace: &Tracer{Value: func(_ *ir.Value, r Value) { got[0] = r.cells[0] }}})
				_, wantError := p.m.session(Options{}, func(*Result) {
					definition.apply(want[:], [][]cell{p.m.constant(x), p.m.constant(y)}[:v.NumArgs()]...)
				})
				if (gotError == nil) != (wantError == nil) || gotError == nil && got != want {
					t.Fatalf("%s of %s, %s: got %v and error %v, want %v and error %v", v, x, y, got, gotError, want, wantError)
				}
			}
		}
	}
}

func boundary(random *rand.Rand, width int) *big.Int {
	x := new(big.Int)
	switch random.IntN(4) {
	case 0:
		x.SetInt64(random.Int64N(int64(width)))
	case 1:
		x.SetBit(x, width-random.IntN(2), 1)
	case 2:
		x.SetBit(x, random.IntN(width), 1)
	default:
		for i := range width {
			x.SetBit(x, i, random.UintN(2))
		}
	}
	return wrap(x.Add(x, big.NewInt(random.Int64N(3)-1)), width)
}

// foldable returns a random instruction on constants, its type, and what it needs declared.
func foldable(random *rand.Rand) (instr, typ, declaration string) {
	pick := func(words string) string {
		choices := strings.Fields(words)
		return choices[random.IntN(len(choices))]
	}
	width := []int{1, 7, 16, 32, 64, 65, 128, 192}[random.IntN(8)]
	integer := ir.IntType(width)
	floats := []string{"half", "bfloat", "float", "double", "x86_fp80", "fp128"}
	float, other := random.IntN(len(floats)), random.IntN(len(floats))
	n := func() string { return ir.BigInt(integer, boundary(random, width)).Ref() }
	x := func() string { return floatConstant(random, floats[float]) }
	intrinsic := func(name, result string, args ...string) (string, string, string) {
		var params []string
		for _, arg := range args {
			params = append(params, strings.Fields(arg)[0])
		}
		return fmt.Sprintf("call %s @llvm.%s(%s)", result, name, strings.Join(args, ", ")), result,
			fmt.Sprintf("declare %s @llvm.%s(%s)\n", result, name, strings.Join(params, ", "))
	}
	i, f := integer.String(), floats[float]
	arg := func() string { return i + " " + n() }
	switch random.IntN(14) {
	case 0:
		return pick("add sub mul udiv sdiv urem srem shl lshr ashr and or xor") + " " + arg() + ", " + n(), i, ""
	case 1:
		return "icmp " + pick("eq ne ult ule ugt uge slt sle sgt sge") + " " + arg() + ", " + n(), "i1", ""
	case 2:
		return intrinsic(pick("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat")+"."+i, i, arg(), arg())
	case 3:
		return intrinsic(pick("sadd uadd ssub usub smul umul")+".with.overflow."+i, "{ "+i+", i1 }", arg(), arg())
	case 4:
		return intrinsic(pick("abs ctlz cttz")+"."+i, i, arg(), "i1 "+pick("true false"))
	case 5:
		if width%16 == 0 && random.IntN(2) == 0 {
			return intrinsic("bswap."+i, i, arg())
		}
		return intrinsic(pick("ctpop bitreverse")+"."+i, i, arg())
	case 6:
		return intrinsic(pick("fshl fshr")+"."+i, i, arg(), arg(), arg())
	case 7:
		return intrinsic(pick("scmp ucmp")+".i8."+i, "i8", arg(), arg())
	case 8:
		return "fcmp " + pick("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une") + " " + f + " " + x() + ", " + x(), "i1", ""
	case 9:
		return pick("sitofp uitofp") + " " + arg() + " to " + f, f, ""
	case 10:
		return pick("fptosi fptoui") + " " + f + " " + x() + " to " + i, i, ""
	case 11:
		if float > other && float > 1 {
			return "fptrunc " + f + " " + x() + " to " + floats[other], floats[other], ""
		} else if other > float && other > 1 {
			return "fpext " + f + " " + x() + " to " + floats[other], floats[other], ""
		}
	}
	return pick("fadd fsub fmul fdiv") + " " + f + " " + x() + ", " + x(), f, ""
}

func floatConstant(random *rand.Rand, name string) string {
	module, _ := ir.Parse("", []byte("@x = external global "+name))
	t := module.Global("x").Address().ElemType()
	f := formatOf(t)
	exponent := []int{0, 1, f.bias(), f.bias() + random.IntN(14), f.bias() - random.IntN(14), f.maxExponent() - 1, f.maxExponent()}[random.IntN(7)]
	bits := new(big.Int).Lsh(big.NewInt(int64(exponent)), uint(f.significandBits()))
	bits.Or(bits, boundary(random, f.fractionBits())).SetBit(bits, f.width-1, random.UintN(2))
	if f.explicitOne && exponent != 0 {
		bits.SetBit(bits, f.fractionBits(), 1)
	}
	return ir.FloatFromBits(t, bits).Ref()
}

// LLVM's constant folder is a second opinion on every width and format.
func TestOperationsAgreeWithLLVM(t *testing.T) {
	opt := testenv.LLVM(t, "opt", 22)
	const cases = 8000
	random := rand.New(rand.NewPCG(3, 4))
	var text strings.Builder
	declarations := map[string]bool{}
	for i := range cases {
		instr, typ, declaration := foldable(random)
		declarations[declaration] = true
		fmt.Fprintf(&text, "define %s @f%d() {\n %%r = %s\n ret %[1]s %%r\n}\n", typ, i, instr)
	}
	text.WriteString(strings.Join(slices.Sorted(maps.Keys(declarations)), ""))
	folded, _, err := llvmtool.Filter(t.Context(), []byte(text.String()), opt, "-S", "-passes=instsimplify")
	if err != nil {
		t.Fatal(err)
	}
	ours, theirs := load(t, text.String()), load(t, string(folded))
	for i := range cases {
		name := fmt.Sprint("f", i)
		got, err := ours.Call(name, nil, Options{})
		want, _ := theirs.Call(name, nil, Options{})
		instr := ours.m.module.Func(name).Entry().First()
		switch {
		case want.Instructions != 1:
			t.Errorf("LLVM does not fold %s", instr)
		case err != nil: // LLVM folds a bad division to poison, or to anything
			if op := instr.Op(); op < ir.UDiv || op > ir.SRem {
				t.Errorf("%s: %v", instr, err)
			}
		case Compare(got, want) != nil || Compare(want, got) != nil:
			t.Errorf("%s: got %s, want %s", instr, got.Value, want.Value)
		}
	}
}
