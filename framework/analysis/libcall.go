package analysis

import (
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// IsLibraryCall reports whether the target may make a call into its run-time library, such as
// __udivti3, of the integer arithmetic v. Kernels and firmware link without that library, so a
// pass must add no such instruction.
func (t Target) IsLibraryCall(v *ir.Value) bool {
	if !v.Type().Scalar().IsInt() && v.Op() != ir.Call {
		return false
	}
	switch v.Op() {
	case ir.UDiv, ir.URem, ir.SDiv, ir.SRem:
		return !isPowerOfTwo(v.Arg(1)) && !t.HasDivide(v.Type())
	case ir.Mul:
		return !isPowerOfTwo(v.Arg(0)) && !isPowerOfTwo(v.Arg(1)) && !t.HasMultiply(v.Type())
	case ir.Call:
		if name := v.Intrinsic(); name == "llvm.umul.with.overflow" || name == "llvm.smul.with.overflow" {
			return !t.HasMultiply(ir.IntType(2 * v.Arg(0).Type().Scalar().Bits()))
		}
	}
	return false
}

func isPowerOfTwo(v *ir.Value) bool {
	c := v.Splat()
	if c.Op() != ir.ConstInt {
		return false
	}
	n := c.BigInt()
	return n.Sign() > 0 && n.BitLen() == int(n.TrailingZeroBits())+1
}

// HasDivide reports whether the target is known to divide integers of a type without a call.
func (t Target) HasDivide(typ *ir.Type) bool { return typ.Scalar().Bits() <= t.arithmetic().divide }

// HasMultiply reports whether the target is known to multiply integers of a type without a call.
func (t Target) HasMultiply(typ *ir.Type) bool { return typ.Scalar().Bits() <= t.arithmetic().multiply }

// arithmetic holds the widest integers that a target multiplies and divides in line.
type arithmetic struct{ multiply, divide int }

func (t Target) arithmetic() arithmetic {
	const anyWidth = 1 << 23 // with a multiply that gives the high half, wider ones are pieced together
	arch, _, _ := strings.Cut(t.fn.Module().Triple(), "-")
	is := func(prefix string) bool { return strings.HasPrefix(arch, prefix) }
	word := t.fn.Layout().WidestLegalInt()
	if word == 0 {
		word = t.fn.Layout().IndexType(ir.Ptr).Bits()
	}
	switch {
	case t.arch != otherArch, arch == "", is("powerpc"), is("ppc"), is("mips"), is("s390x"), is("loongarch"):
		return arithmetic{anyWidth, word}
	case is("wasm"), is("bpf"), is("sparcv9"), is("sparc64"):
		return arithmetic{64, 64}
	case is("riscv") && t.hasFeature("+m"):
		return arithmetic{anyWidth, word}
	case is("riscv") && t.hasFeature("+zmmul"), is("hexagon"):
		return arithmetic{anyWidth, 0}
	case is("thumb") && !t.hasFeature("+thumb2") && !is("thumbv7"):
		return arithmetic{32, 0}
	case is("thumb") && t.hasFeature("+hwdiv"), is("arm") && t.hasFeature("+hwdiv-arm"):
		return arithmetic{anyWidth, 32}
	case is("arm"), is("thumb"):
		return arithmetic{anyWidth, 0}
	}
	return arithmetic{}
}
