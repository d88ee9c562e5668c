package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func TestCanWriteBack(t *testing.T) {
	const (
		module = `
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @takes(ptr)
define void @f(i1 %%c, ptr noalias dereferenceable(4) %%p, ptr noalias writable dereferenceable(4) %%w) {
  %%s = alloca i32
  %s
  ret void
}`
		start = "call void @llvm.lifetime.start.p0(ptr %s); "
		end   = "call void @llvm.lifetime.end.p0(ptr %s); "
	)
	for body, want := range map[string]bool{
		"load i32, ptr %s":                           true,
		"load i32, ptr %w":                           true,
		"load i64, ptr %w":                           false,
		"load i32, ptr %p":                           false,
		"load i1, ptr %s":                            false,
		"load <8 x i1>, ptr %s":                      false,
		"load { i8, i16 }, ptr %s":                   false,
		"call void @takes(ptr %s); load i32, ptr %s": false,
		"load i32, ptr %s, !range !{i32 0, i32 2}":   false,
		"load i32, ptr %s, !novel !{}":               false,
		"load i32, ptr %s, !nontemporal !{i32 1}":    true,
		start + "load i32, ptr %s":                   true,
		start + end + "load i32, ptr %s":             false,
		"br i1 %c, label %a, label %b; a:; " + start + "br label %b; b:; load i32, ptr %s": false,
	} {
		m, err := ir.Parse("back.ll", fmt.Appendf(nil, module, strings.ReplaceAll(body, ";", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		at := m.Func("f").Last().Terminator()
		load := at.Prev()
		if got := analysis.YieldsContents(load) && analysis.CanWriteBack(at, load.Address(), load.Type()); got != want {
			t.Errorf("%s: got %t", body, got)
		}
	}
}

func TestLibraryCalls(t *testing.T) {
	triples := []string{"x86_64-pc-linux-gnu", "armv7-unknown-linux-gnueabi", "thumbv6m-unknown-none-eabi", "riscv64"}
	for text, want := range map[string]string{
		"udiv i32 %x, %x": "nyyy",
		"udiv i32 %x, 8":  "nnnn",
		"udiv i128 1, 3":  "yyyy",
		"mul i32 %x, %x":  "nnny",
		"mul i64 3, 3":    "nnyy",
		"add i128 1, 3":   "nnnn",
	} {
		for i, triple := range triples {
			if v := lastInstr(t, triple, text); analysis.TargetOf(v.Func()).IsLibraryCall(v) != (want[i] == 'y') {
				t.Errorf("%s on %s: want %c", text, triple, want[i])
			}
		}
	}
}
