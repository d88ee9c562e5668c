package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

const instrContext = `
target datalayout = "e-i64:64-n8:16:32:64"
target triple = %q
@pair = global [2 x i32] zeroinitializer, align 4
@maybe = extern_weak global i32
declare i32 @unknown(ptr)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @spin(i32) memory(none) nounwind
declare i32 @total(i32) memory(none) nounwind willreturn speculatable
declare i32 @length(ptr) memory(argmem: read) nounwind nosync mustprogress
declare i64 @strlen(ptr) memory(argmem: read) nounwind willreturn
declare void @llvm.nvvm.barrier0()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x() memory(none) nounwind willreturn nosync speculatable
declare i64 @llvm.readcyclecounter() memory(none)
declare i32 @llvm.loop.decrement.reg.i32(i32, i32)
declare i32 @old(ptr) readonly argmemonly willreturn nosync
declare void @llvm.assume(i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare i32 @llvm.umin.i32(i32, i32)
define void @f(i32 %%x, i1 noundef %%c, ptr %%p, ptr align 4 dereferenceable(8) %%q) {
  %%slot = alloca i32
  %s
  ret void
}`

// lastInstr parses some instructions, and returns the last.
func lastInstr(t *testing.T, triple, text string) *ir.Value {
	t.Helper()
	m, err := ir.Parse("instr.ll", fmt.Appendf(nil, instrContext, triple, text))
	if err != nil {
		t.Fatal(err)
	}
	return m.Func("f").Entry().Terminator().Prev()
}

func TestEffects(t *testing.T) {
	questions := []struct {
		word string
		ask  func(*ir.Value) bool
	}{
		{"reads", analysis.MayRead}, {"writes", analysis.MayWrite}, {"throws", analysis.MayThrow}, {"stops", analysis.MayNotReturn},
		{"removable", analysis.IsRemovable}, {"speculatable", analysis.IsSpeculatable},
		{"unique", func(v *ir.Value) bool { return !analysis.CanDuplicate(v) }},
	}
	for _, test := range [][2]string{
		{"add nsw i32 %x, 1", "removable speculatable"},
		{"udiv i32 %x, -1", "removable speculatable"},
		{"udiv i32 1, %x", "removable"},
		{"sdiv i32 %x, -1", "removable"},
		{"sdiv i32 7, -1", "removable speculatable"},
		{"srem i32 -2147483648, -1", "removable"},
		{"load i32, ptr %p", "reads removable"},
		{"load i32, ptr %slot", "reads removable speculatable"},
		{"load i64, ptr %slot, align 4", "reads removable"},
		{"load i32, ptr %q, align 8", "reads removable"},
		{"load i32, ptr getelementptr (i8, ptr @pair, i64 4)", "reads removable speculatable"},
		{"load i32, ptr getelementptr (i8, ptr @pair, i64 8)", "reads removable"},
		{"load i32, ptr getelementptr (i8, ptr @pair, i64 2)", "reads removable"},
		{"load i32, ptr getelementptr inbounds ([2 x i32], ptr @pair, i64 2, i64 -3)", "reads removable"},
		{"load i32, ptr @maybe", "reads removable"},
		{"%r = select i1 %c, ptr %q, ptr %slot\n load i32, ptr %r", "reads removable speculatable"},
		{"%r = select i1 %c, ptr %q, ptr %p\n load i32, ptr %r", "reads removable"},
		{"load volatile i32, ptr %slot", "reads writes stops"},
		{"load atomic i32, ptr %slot acquire, align 4", "reads writes"},
		{"store i32 0, ptr %slot", "writes"},
		{"store volatile i32 0, ptr %p", "reads writes stops"},
		{"fence seq_cst", "reads writes"},
		{"call i32 @unknown(ptr %p)", "reads writes throws stops"},
		{"call i32 @unknown(ptr %p) nounwind willreturn memory(read)", "reads writes removable"},
		{"call i32 @unknown(ptr %p) nounwind willreturn nosync memory(read)", "reads removable"},
		{"call i32 @unknown(ptr %p) nounwind willreturn memory(errnomem: read)", "reads removable"},
		{"call i64 @strlen(ptr %p)", "reads removable"},
		{"call i64 @strlen(ptr %p) nobuiltin", "reads writes removable"},
		{"call void @llvm.nvvm.barrier0()", "reads writes throws stops unique"},
		{"call i32 @llvm.nvvm.read.ptx.sreg.tid.x()", "removable speculatable"},
		{"call i64 @llvm.readcyclecounter()", "reads writes"},
		{"call i32 @llvm.loop.decrement.reg.i32(i32 %x, i32 1)", "reads writes stops unique"},
		{"call i32 @unknown(ptr %p) nounwind willreturn nosync nofree\n load i32, ptr %q", "reads removable speculatable"},
		{"call i32 @unknown(ptr %p) nosync\n load i32, ptr %q", "reads removable"},
		{"call i32 @unknown(ptr %p) nofree\n load i32, ptr %q", "reads removable"},
		{"call i32 @unknown(ptr %p)\n load i32, ptr %slot", "reads removable speculatable"},
		{"%b = load i1, ptr %p, !noundef !{}\n %r = select i1 %b, ptr %q, ptr %slot\n load i32, ptr %r", "reads removable"},
		{"call i32 @pure(i32 %x)", "removable"},
		{"call i32 @pure(i32 %x) convergent", "reads writes removable unique"},
		{"call i32 @pure(i32 %x) convergent nosync", "removable unique"},
		{`call i32 @pure(i32 %x) [ "novel"() ]`, "reads writes throws stops unique"},
		{"call i32 @unknown(ptr byval(i32) %p) nounwind willreturn memory(none)", "reads removable"},
		{"call i32 @spin(i32 %x)", "stops"},
		{"call i32 @total(i32 %x)", "removable speculatable"},
		{"call i32 @length(ptr %p)", "reads stops"},
		{"call i32 @old(ptr %p)", "reads throws stops"},
		{"call i32 @llvm.umin.i32(i32 %x, i32 1)", "removable speculatable"},
		{"call void @llvm.assume(i1 %c)", "writes"},
		{"call void @llvm.assume(i1 true)", "writes removable"},
		{"call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)", "writes"},
		{"call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)", "reads writes stops"},
		{`call void asm sideeffect "", ""() nounwind willreturn memory(none)`, "reads writes"},
	} {
		v := lastInstr(t, "", test[0])
		var got []string
		for _, q := range questions {
			if q.ask(v) {
				got = append(got, q.word)
			}
		}
		if strings.Join(got, " ") != test[1] {
			t.Errorf("%s: got %v, want %s", test[0], got, test[1])
		}
	}
}

func TestEarlierAccessMakesLoadSafe(t *testing.T) {
	for before, want := range map[string]bool{
		"store i32 0, ptr %p":                             true,
		"store i16 0, ptr %p, align 4":                    false,
		"store i32 0, ptr %p, align 1":                    false,
		"store i32 0, ptr %p\n call i32 @unknown(ptr %q)": false,
	} {
		if v := lastInstr(t, "", before+"\n load i32, ptr %p"); analysis.IsSpeculatableAt(v, v) != want {
			t.Errorf("after %q: want %t", before, want)
		}
	}
}

func TestCosts(t *testing.T) {
	triples := []string{"x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "mystery"}
	for text, want := range map[string][3]int{
		"add i32 %x, 1":                          {1, 1, 1},
		"add i128 1, 1":                          {2, 2, 2},
		"sdiv i32 %x, 3":                         {4, 4, 4},
		"zext i32 %x to i64":                     {0, 0, 1},
		"getelementptr i32, ptr @pair, i32 %x":   {0, 1, 1},
		"getelementptr i32, ptr %p, i32 %x":      {0, 0, 1},
		"getelementptr [3 x i8], ptr %p, i32 %x": {1, 1, 1},
		"call void @llvm.assume(i1 %c)":          {0, 0, 0},
	} {
		for i, triple := range triples {
			if v := lastInstr(t, triple, text); analysis.TargetOf(v.Func()).Cost(v) != want[i] {
				t.Errorf("%s costs %d on %s, want %d", text, analysis.TargetOf(v.Func()).Cost(v), triple, want[i])
			}
		}
	}
}
