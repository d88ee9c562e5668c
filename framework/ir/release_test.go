package ir_test

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/driver"
	"github.com/llpass/llpass/internal/source"
)

func fromRelease(release int, module string) string {
	return fmt.Sprintf("%s\n!llvm.ident = !{!0}\n!0 = !{!\"clang version %d.1.0\"}\n", module, release)
}

func returning(constant string) string {
	return fmt.Sprintf("define %s @f() {\n  ret %s\n}", strings.Fields(constant)[0], constant)
}

// The bits and the spellings are those that LLVM 23.1 gives.
func TestFloatsOfRelease23(t *testing.T) {
	for _, c := range []struct{ text, bits, printed string }{
		{"float 0.1", "3DCCCCCD", "1.000000e-01"},
		{"float 0x3FB99999A0000000", "3DCCCCCD", "1.000000e-01"},
		{"float 16777217.0", "4B800000", "f0x4B800000"},
		{"float 16777219.0", "4B800002", "f0x4B800002"},
		{"float 1.0e-44", "7", "9.809090e-45"},
		{"float f0x3f3504f3", "3F3504F3", "f0x3F3504F3"},
		{"float 0x1.0000001p0", "3F800000", "1.000000e+00"},
		{"float -qnan", "FFC00000", "-qnan"},
		{"float +nan(0xfffffff)", "7FFFFFFF", "+nan(0x3FFFFF)"},
		{"float +snan(0x0)", "7FA00000", "+snan(0x200000)"},
		{"double -0x1.8p-3", "BFC8000000000000", "-1.875000e-01"},
		{"double -inf", "FFF0000000000000", "-inf"},
		{"half 3.1e-8", "1", "5.960460e-08"},
		{"half 65519.0", "7BFF", "6.550400e+04"},
		{"bfloat 0.1", "3DCD", "1.000980e-01"},
		{"x86_fp80 0.1", "3FFBCCCCCCCCCCCCCCCD", "1.000000e-01"},
		{"x86_fp80 3.645200e-4951", "1", "3.645200e-4951"},
		{"x86_fp80 +nan(0x5)", "7FFFC000000000000005", "+nan(0x5)"},
		{"x86_fp80 f0x7FFF0000000000000000", "7FFF0000000000000000", "f0x7FFF0000000000000000"},
		{"fp128 -0.0", "80000000000000000000000000000000", "-0.000000e+00"},
		{"fp128 0xL00000000000000013FFF000000000000", "3FFF0000000000000000000000000001", "f0x3FFF0000000000000000000000000001"},
		{"ppc_fp128 1.0", "3FF0000000000000", "1.000000e+00"},
		{"ppc_fp128 0.1", "BC5999999999999A3FB999999999999A", "1.000000e-01"},
		{"ppc_fp128 +inf", "7FF0000000000000", "+inf"},
	} {
		ret := parse(t, fromRelease(23, returning(c.text))).Func("f").Entry().Terminator()
		bits, printed := fmt.Sprintf("%X", ret.Arg(0).BigInt()), strings.Fields(ret.String())[2]
		if bits != c.bits || printed != c.printed {
			t.Errorf("%s has the bits %s and prints as %s, want %s and %s", c.text, bits, printed, c.bits, c.printed)
		}
	}
	for _, text := range []string{
		"float 1.0e50", "float 1.0e-50", "half 65520.0", "half 2.9e-8", "float f0x3F35", "float -f0x3F3504F3", "float +nan", "float +nan(5)",
		"float +nan(0x5", "double 0x1.8", "fp128 1.0e999999999", "float 0x3FB999999999999A", "i32 f0x3F3504F3", "float --1.0",
	} {
		if _, err := ir.Parse("", []byte(fromRelease(23, returning(text)))); err == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}

func TestDecimalsRoundToNearest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := fmt.Sprintf("%d.%09de%d", 1+random.IntN(9), random.IntN(1e9), random.IntN(82)-44)
		want, _ := strconv.ParseFloat(text, 32)
		got := parse(t, fromRelease(23, "@g = global float "+text)).Global("g").Init()
		if got != ir.Float(ir.F32, want) {
			t.Errorf("%s is read as %s, want %v", text, got, want)
		}
	}
}

func TestOlderReleasesKeepTheirFloats(t *testing.T) {
	ret := parse(t, returning("float 1.000000e-01")).Func("f").Entry().Terminator()
	wantSame(t, ret.String(), "ret float 0x3FB99999A0000000")
	if _, err := ir.Parse("", []byte(fromRelease(22, returning("float 0.1")))); err == nil {
		t.Error("LLVM 22 refuses an inexact float, but it is accepted")
	}
}

func TestSyntaxOfRelease23(t *testing.T) {
	const function = `define b32 @f(ptr %p, i32 %i, <4 x i32> %v) flatten noipa nooutline denormal_fpenv(preservesign, float: ieee) prefalign(16) {
  %bytes = load atomic b64, ptr %p acquire, align 8
  %q = bitcast b64 %bytes to ptr
  store <2 x b8> <b8 1, b8 -56>, ptr %q, align 2
  store [2 x b8] c"ab", ptr %q, align 1
  store [0 x i32] [], ptr %q, align 4
  store b64 bitcast (ptr @g to b64), ptr %q, align 8
  %x = uitofp nsz nneg i32 %i to float
  %y = sitofp fast i32 %i to float
  %old = atomicrmw volatile elementwise add ptr %p, <4 x i32> %v monotonic, align 16
  %most = atomicrmw fmaximumnum ptr %p, float %x monotonic, align 4
  callbr void asm "", ""()
          to label %end []

end:                                              ; preds = %0
  ret b32 0
}`
	const head = `target datalayout = "e-ve-po2(other):32:32-P1"
module asm(target_features: "+sse2", target_cpu: "x86-64")
    "a:"
    "b:"
@g = global b128 -5 align 8
@h = addrspace("other") global i8 0
`
	m := parse(t, fromRelease(23, head+function))
	wantSame(t, m.Func("f").String(), function)
	if op := value(m.Func("f"), "q").Op(); op != ir.ByteCast {
		t.Errorf("a bitcast of bytes is the operation %d", op)
	}
	if n := m.Global("g").Init().BigInt(); n.Cmp(big.NewInt(-5)) != 0 {
		t.Errorf("b128 -5 is %v", n)
	}
	if align := m.Layout().AlignOf(ir.VectorType(4, ir.I32)); align != 4 {
		t.Errorf("with ve, a vector is aligned to %d", align)
	}
	for _, bad := range []string{
		"add b32 1, 2", "icmp eq b32 1, 2", "bitcast b32 1 to i64", "trunc b32 1 to b8", "atomicrmw xchg ptr null, b32 1 monotonic",
		"atomicrmw elementwise add ptr null, i32 1 monotonic", "atomicrmw elementwise add ptr null, <2 x i32> undef seq_cst",
	} {
		if _, err := ir.Parse("", []byte(fromRelease(23, "define void @f() {\n%r = "+bad+"\nret void\n}"))); err == nil {
			t.Errorf("%s is accepted", bad)
		}
	}
}

// Each module has a function @kept that depends on something unknown, and @read, which does not.
func TestUnknownSyntaxOutsideBodies(t *testing.T) {
	for _, c := range []struct{ outside, use string }{
		{"@g = global i32 0, shiny(3)", "%v = load i32, ptr @g"},
		{"@g = global q7 0\n@p = constant ptr @g", "%v = load ptr, ptr @p"},
		{"@g = constant i32 novel(1)", "%v = load i32, ptr @g"},
		{"%inner = type { q7 }\n%outer = type { i8, %inner }", "%v = alloca %outer"},
		{"declare void @llvm.novel(q7)", "call void @llvm.novel(i8 0)"},
		{"declare void @g()\nattributes #0 = { novel=<3> }", "call void @g() #0"},
		{"$c = comdat novel\n@g = global i32 0, comdat($c)", "%v = load i32, ptr @g"},
		{"!1 = !{q7 1}\n!2 = !{!1}\n!named = !{!2}", "%v = load i32, ptr null, !novel !2"},
		{"novel module @x = {\n  define\n}\n&sigil = 1\ntarget novel = \"x\"\n!3 = !DINovel(a: <1 ? 2>)", "novel"},
	} {
		module := "define void @read() {\n  ret void\n}\n" + c.outside + "\ndefine void @kept() {\n  " + c.use + "\n  ret void\n}"
		index, err := source.Index("", []byte(fromRelease(99, module)))
		if err != nil {
			t.Fatalf("%s: %v", c.outside, err)
		}
		context, err := driver.ParseContext(index.Context(false))
		if err = errors.Join(err, index.CheckMetadata()); err != nil {
			t.Errorf("%s: %v", c.outside, err)
			continue
		}
		if _, err := driver.ParseFunc(context, index.Funcs[0].Text); err != nil {
			t.Errorf("%s: a function that does not depend on it fails: %v", c.outside, err)
		}
		_, err = driver.ParseFunc(context, index.Funcs[1].Text)
		if e, ok := errors.AsType[*ir.Error](err); !ok || !e.Unsupported {
			t.Errorf("%s: a function that depends on it gives %v", c.outside, err)
		}
		if _, err := ir.Parse("", []byte(fromRelease(23, module))); err == nil {
			t.Errorf("%s is accepted from a known release", c.outside)
		}
	}
}
