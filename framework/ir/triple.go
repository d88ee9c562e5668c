package ir

import "strings"

// impliedLayout returns the data layout that LLVM's tools give a module which names only
// its target, as far as it bears on sizes, alignments and the order of bytes.
func impliedLayout(triple string) string {
	arch, system, _ := strings.Cut(triple, "-")
	layout := layoutOf(arch, func(word string) bool { return strings.Contains(system, word) })
	switch {
	case layout == "":
		return ""
	case isBigEndian(arch):
		return "E-" + layout
	}
	return "e-" + layout
}

func isBigEndian(arch string) bool {
	switch {
	case hasAnyPrefix(arch, "powerpc", "ppc", "mips", "sparc"):
		return !strings.HasSuffix(arch, "le") && !strings.HasSuffix(arch, "el")
	case hasAnyPrefix(arch, "armeb", "thumbeb", "s390x", "systemz", "m68k", "lanai"):
		return true
	}
	return strings.HasSuffix(arch, "eb") || strings.HasSuffix(arch, "be")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// layoutOf returns the layout of an architecture but for its byte order, or "". The
// function on says whether the rest of the triple holds a word.
func layoutOf(arch string, on func(word string) bool) string {
	const (
		narrow     = "p:32:32-"
		plain32    = narrow + "i64:64-n32"
		plain64    = "i64:64-i128:128-n32:64"
		x86Spaces  = "p270:32:32-p271:32:32-p272:64:64-"
		gpuVectors = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"
	)
	narrowIf := func(is bool) string {
		if is {
			return narrow
		}
		return ""
	}
	is := func(prefixes ...string) bool { return hasAnyPrefix(arch, prefixes...) }
	isDarwin := on("darwin") || on("macos") || on("ios") || on("tvos")
	switch {
	case is("x86_64", "amd64"):
		return narrowIf(on("x32")) + x86Spaces + "i64:64-i128:128-f80:128-n8:16:32:64"
	case len(arch) == 4 && arch[0] == 'i' && strings.HasSuffix(arch, "86"):
		return narrow + x86Spaces + x86Alignments(on, isDarwin) + "-n8:16:32"
	case is("aarch64", "arm64"):
		return narrowIf(strings.HasSuffix(arch, "_32") || on("ilp32")) + x86Spaces + plain64
	case is("armv7k", "thumbv7k"):
		return plain32
	case is("arm", "thumb", "xscale") && isDarwin && !strings.HasSuffix(arch, "m"):
		return narrow + "f64:32:64-v64:32:64-v128:32:128-n32"
	case is("arm", "thumb", "xscale"):
		return plain32 + "-v128:64:128"
	case is("powerpc64", "ppc64") && on("aix"):
		return plain64 + "-f64:32:64"
	case is("powerpc64", "ppc64"):
		return narrowIf(on("lv2")) + plain64
	case is("powerpc", "ppc") && on("aix"):
		return plain32 + "-f64:32:64"
	case is("mips64", "mipsisa64", "mipsn32"):
		return narrowIf(on("abin32") || is("mipsn32")) + plain64
	case is("riscv64", "loongarch64", "sparcv9", "sparc64", "bpf"):
		return plain64
	case is("powerpc", "ppc", "mips", "riscv32", "loongarch32", "lanai", "xtensa"):
		return plain32
	case is("s390x", "systemz"):
		return "i64:64-f128:64-v128:64-n32:64"
	case is("sparc"):
		return plain32 + "-i128:128-f128:64"
	case is("wasm") && on("emscripten"):
		return narrowIf(is("wasm32")) + plain64 + "-f128:64-p10:8:8-p20:8:8-ni:1:10:20"
	case is("wasm"):
		return narrowIf(is("wasm32")) + plain64 + "-p10:8:8-p20:8:8-ni:1:10:20"
	case is("nvptx"):
		return narrowIf(arch == "nvptx") + "p6:32:32-i64:64-i128:128-i256:256-n16:32:64"
	case is("amdgcn"):
		return "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-" + gpuVectors + "n32:64-ni:7:8:9"
	case is("r600"):
		return narrow + gpuVectors + "n32:64"
	case is("spir"):
		return narrowIf(is("spirv32") || arch == "spir") + gpuVectors + "n8:16:32:64"
	}
	return otherLayouts[arch]
}

func x86Alignments(on func(word string) bool, isDarwin bool) string {
	switch {
	case on("iamcu"):
		return "f64:32-f128:32"
	case on("gnu") && on("windows"), on("mingw"), on("cyg"):
		return "i64:64-i128:128-f80:32"
	case on("windows"), on("win32"):
		return "i64:64-i128:128-f80:128"
	case isDarwin:
		return "i128:128-f64:32:64-f80:128"
	}
	return "i128:128-f64:32:64-f80:32"
}

var otherLayouts = map[string]string{
	"avr":     "p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16",
	"msp430":  "p:16:16-i32:16-i64:16-f32:16-f64:16-n8:16",
	"m68k":    "p:32:16:32-i32:16:32-n8:16:32",
	"hexagon": "p:32:32-i64:64-n16:32",
	"ve":      "i64:64-n32:64-v128:64-v256:64-v512:64-v1024:64-v2048:64-v4096:64-v8192:64-v16384:64",
	"xcore":   "p:32:32-f64:32-n32",
	"arc":     "p:32:32-f64:32-n32",
	"csky":    "p:32:32-f64:32-v64:32-v128:32-n32",
	"dxil":    "p:32:32-i1:32-i64:64-n8:16:32:64-v48:16-v96:32-v192:64",
}
