package analysis

import (
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/ir"
)

// The scale of [Target.Cost] and [Target.Size].
const (
	CostFree      = 0 // folds into another instruction, or makes no code
	CostBasic     = 1 // an addition
	CostExpensive = 4 // a division
)

type targetArch uint8

const (
	otherArch targetArch = iota
	x86Arch
	aarch64Arch
	gpuArch
)

// A Target prices instructions for the machine that a function is compiled for. It
// knows x86-64 and AArch64, and gives cautious answers for any other.
type Target struct {
	arch targetArch
	fn   *ir.Func
}

// TargetOf returns f's target. It is cheap.
func TargetOf(f *ir.Func) Target {
	t := Target{fn: f}
	switch name, _, _ := strings.Cut(f.Module().Triple(), "-"); name {
	case "x86_64", "x86_64h", "amd64", "i386", "i486", "i586", "i686":
		t.arch = x86Arch
	case "aarch64", "aarch64_be", "arm64", "arm64e", "arm64_32":
		t.arch = aarch64Arch
	case "amdgcn", "r600", "nvptx", "nvptx64", "spirv", "spirv32", "spirv64", "dxil":
		t.arch = gpuArch
	}
	return t
}

// Cost returns the price of running the instruction v, in which both size and latency count.
func (t Target) Cost(v *ir.Value) int {
	switch v.Op() {
	case ir.UDiv, ir.URem:
		if n, ok := v.Arg(1).Splat().Uint64(); ok && n&(n-1) == 0 {
			return CostBasic
		}
		return CostExpensive
	case ir.SDiv, ir.SRem, ir.FDiv, ir.FRem:
		return CostExpensive
	case ir.Call:
		if v.Intrinsic() == "llvm.sqrt" {
			return CostExpensive
		}
	}
	return t.Size(v)
}

// Size returns about how many machine instructions the instruction v takes.
func (t Target) Size(v *ir.Value) int {
	switch op := v.Op(); {
	case op == ir.Phi || op == ir.Freeze || op == ir.ExtractValue || op == ir.InsertValue || op == ir.Unreachable:
		return CostFree
	case op == ir.Alloca:
		if v.Block() == t.fn.Entry() && (v.NumArgs() == 0 || v.Arg(0).IsConst()) {
			return CostFree
		}
	case op == ir.GEP:
		return t.addressSize(v)
	case op.IsCall():
		return t.callSize(v)
	case op.IsCast():
		if t.isFreeCast(v) {
			return CostFree
		}
	case op.IsBinary() || op == ir.Select:
		return t.registersFor(v.Type())
	case op == ir.ICmp:
		return t.registersFor(v.Arg(0).Type())
	}
	return CostBasic
}

// registersFor returns into how many pieces the target splits a value.
func (t Target) registersFor(typ *ir.Type) int {
	const vectorBits = 128
	layout := t.fn.Layout()
	switch widest := layout.WidestLegalInt(); {
	case typ.IsInt() && widest > 0:
		return (typ.Bits() + widest - 1) / widest
	case typ.IsVector() && t.isKnown():
		return max(1, int(layout.BitsOf(typ))/vectorBits)
	}
	return 1
}

func (t Target) isKnown() bool { return t.arch == x86Arch || t.arch == aarch64Arch }

func (t Target) isFreeCast(v *ir.Value) bool {
	layout, from, to := t.fn.Layout(), v.Arg(0).Type(), v.Type()
	switch v.Op() {
	case ir.BitCast:
		return from.IsPointer() || from.IsVector() && to.IsVector() || !t.isKnown()
	case ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr:
		return layout.BitsOf(from) == layout.BitsOf(to)
	case ir.Trunc:
		return to.IsInt() && (t.isKnown() || layout.IsLegalInt(to.Bits()))
	case ir.ZExt, ir.SExt:
		return t.isKnown() && (v.Op() == ir.ZExt && from == ir.I32 && to == ir.I64 || v.Arg(0).Op() == ir.Load && to.IsInt())
	}
	return false
}

// addressSize is free for a GEP that fits an addressing mode.
func (t Target) addressSize(gep *ir.Value) int {
	if !gep.Type().IsPointer() {
		return CostBasic
	}
	elem, variable, displaced := gep.ElemType(), 0, false
	scale := int64(1)
	for i := 1; i < gep.NumArgs(); i++ {
		index := gep.Arg(i)
		if i > 1 && elem.Kind() == ir.StructKind {
			field, _ := index.Int64()
			elem = elem.Field(int(field))
		} else if i > 1 {
			elem = elem.Elem()
		}
		if index.Op() == ir.ConstInt {
			displaced = displaced || !index.IsZero()
		} else {
			variable++
			scale = t.fn.Layout().SizeOf(elem)
		}
	}
	scalable := scale <= 8 && scale&(scale-1) == 0
	switch {
	case variable == 0 && (!displaced || t.isKnown()),
		variable == 1 && t.arch == x86Arch && scalable,
		variable == 1 && !displaced && !gep.Arg(0).IsConst() && (scale == 1 || t.arch == aarch64Arch && scalable):
		return CostFree
	}
	return CostBasic
}

func (t Target) callSize(v *ir.Value) int {
	switch name := v.Intrinsic(); name {
	case "":
		return CostBasic + v.NumCallArgs()
	case "llvm.assume", "llvm.lifetime.start", "llvm.lifetime.end", "llvm.expect", "llvm.expect.with.probability", "llvm.donothing",
		"llvm.sideeffect", "llvm.pseudoprobe", "llvm.objectsize", "llvm.is.constant", "llvm.experimental.noalias.scope.decl",
		"llvm.invariant.start", "llvm.invariant.end", "llvm.launder.invariant.group", "llvm.strip.invariant.group",
		"llvm.experimental.widenable.condition", "llvm.annotation", "llvm.var.annotation", "llvm.ptr.annotation", "llvm.threadlocal.address":
		return CostFree
	case "llvm.memcpy", "llvm.memmove", "llvm.memset":
		return CostExpensive
	case "llvm.sin", "llvm.cos", "llvm.tan", "llvm.pow", "llvm.powi", "llvm.exp", "llvm.exp2", "llvm.exp10",
		"llvm.log", "llvm.log2", "llvm.log10", "llvm.ldexp", "llvm.frexp",
		"llvm.asin", "llvm.acos", "llvm.atan", "llvm.atan2", "llvm.sinh", "llvm.cosh", "llvm.tanh":
		return 2 * CostExpensive // a call into the maths library
	case "llvm.ctpop":
		if t.arch == x86Arch && !t.hasFeature("+popcnt") {
			return 2 * CostExpensive
		}
	}
	return CostBasic
}

func (t Target) hasFeature(name string) bool {
	features, _ := t.fn.Attrs().Get(`"target-features"`)
	for feature := range strings.SplitSeq(features, ",") {
		if feature == name {
			return true
		}
	}
	return false
}

// HasDataCache reports whether the target is a general-purpose processor, with caches and room on
// its stack, and not a GPU or a microcontroller. A module that names no target is taken to be for one.
func (t Target) HasDataCache() bool {
	name, _, _ := strings.Cut(t.fn.Module().Triple(), "-")
	others := []string{"", "riscv64", "powerpc64", "powerpc64le", "s390x", "loongarch64", "wasm32", "wasm64"}
	return t.isKnown() || slices.Contains(others, name)
}

// HasLookupTables reports whether a switch may become a load from a constant array.
func (t Target) HasLookupTables() bool {
	value, _ := t.fn.Attrs().Get(`"no-jump-tables"`)
	return value != "true" && t.arch != gpuArch && t.fn.Module().Triple() != "" &&
		!t.hasFeature("+execute-only") && !t.hasFeature("+ropi") && !t.hasFeature("+rwpi")
}

// HasCheapCttz reports whether counting the trailing zeros of an integer type takes an instruction or two.
func (t Target) HasCheapCttz(typ *ir.Type) bool {
	return t.isKnown() && typ.Bits() <= t.fn.Layout().WidestLegalInt()
}

// MispredictPenalty returns the cost of a branch that the processor guesses wrongly, or 0 if it is not known.
func (t Target) MispredictPenalty() int {
	if t.isKnown() {
		return 14
	}
	return 0
}
