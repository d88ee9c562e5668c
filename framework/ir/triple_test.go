package ir_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/testing/testenv"
)

func TestATripleImpliesLLVMsLayout(t *testing.T) {
	opt := testenv.LLVM(t, "opt", 22)
	describe := func(text string) string {
		m := parse(t, text+"\n@types = external global { ptr, i16, i32, i64, i128, float, double, fp128, <2 x i32>, <4 x i32> }")
		layout, types := m.Layout(), m.Global("types").Address().ElemType()
		facts := fmt.Sprint(layout.IsBigEndian(), layout.BitsOf(ir.Ptr), layout.WidestLegalInt())
		for i := range types.Len() {
			facts += fmt.Sprint(" ", layout.AlignOf(types.Field(i)))
		}
		return facts
	}
	for triple := range strings.FieldsSeq(`x86_64-pc-linux-gnux32 i686-pc-windows-msvc i386-unknown-freebsd aarch64_be-unknown-linux-gnu
		arm64_32-apple-watchos thumbebv7m-unknown-none-eabi armv7-apple-ios powerpc-unknown-linux-gnu powerpc64-unknown-linux-gnu
		ppc64le-unknown-linux-gnu mips-unknown-linux-gnu mips64el-unknown-linux-gnuabin32 s390x-ibm-linux-gnu sparc sparcv9 riscv32
		wasm32 nvptx amdgcn bpfeb avr msp430 m68k`) {
		bare := fmt.Sprintf("target triple = %q", triple)
		cmd := exec.Command(opt, "-S")
		cmd.Stdin = strings.NewReader(bare)
		full, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", triple, err)
		}
		if got, want := describe(bare), describe(string(full)); got != want {
			t.Errorf("%s: got %s, want %s", triple, got, want)
		}
	}
}

func TestASplatIsSpelledInItsDialect(t *testing.T) {
	f := parse(t, "define <vscale x 2 x i1> @f(i8* %typed) {\n  ret <vscale x 2 x i1> undef\n}").Func("f")
	ret := f.Entry().Terminator()
	ret.SetArg(0, ir.Int(ret.Arg(0).Type(), 1))
	if got := ret.String(); !strings.Contains(got, "shufflevector (<vscale x 2 x i1> insertelement (") {
		t.Errorf("LLVM 14 cannot read %s", got)
	}
}
