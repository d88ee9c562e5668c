package transform_test

import (
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/framework/transform"
)

// specialise gives each direct call a copy of its callee for the constants that it passes.
var specialise = &pass.Pass{Name: "specialise", Module: func(_ *pass.Context, m *ir.Module) error {
	for call := range m.Func("caller").Instrs() {
		if call.CalledFunc() == nil {
			continue
		}
		var fixed, passed []*ir.Value
		for i := range call.NumCallArgs() {
			if arg := call.Arg(i); arg.IsConst() {
				fixed = append(fixed, arg)
			} else {
				fixed, passed = append(fixed, nil), append(passed, arg)
			}
		}
		clone, err := transform.CloneFunc(call.CalledFunc().Func(), "special", fixed...)
		if err != nil {
			return err
		}
		call.Replace(ir.Before(call).Call(clone.Global().Address(), passed...))
	}
	return nil
}}

func TestCloneFunc(t *testing.T) {
	got := passtest.Check(t, passtest.Case{Calls: []string{"auto @caller"}, IR: `@cell = global i8 3
define fastcc i8 @scale(i8 %how, i8 noundef %x, ptr %p) noinline memory(argmem: read) !dbg !3 {
entry:
    #dbg_value(i8 %how, !5, !DIExpression(), !4)
  %twice = icmp eq i8 %how, 2, !dbg !4
  br i1 %twice, label %double, label %load
double:
  %d = shl i8 %x, 1, !dbg !4
  ret i8 %d
load:
  %l = load i8, ptr %p
  ret i8 %l
}
define i8 @caller(i8 noundef %x) {
  %a = call fastcc i8 @scale(i8 2, i8 %x, ptr null)
  %b = call fastcc i8 @scale(i8 %x, i8 %a, ptr @cell)
  ret i8 %b
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "t.c", directory: "/")
!3 = distinct !DISubprogram(name: "scale", linkageName: "scale", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "how", arg: 1, scope: !3)
`}, specialise)
	for part, want := range map[string]int{
		"define internal fastcc i8 @special(i8 noundef %x) noinline !dbg": 1, `linkageName: "special.1"`: 1,
		"DILocalVariable": 3, "#dbg_value(i8 2,": 1, "icmp": 2, "load i8, ptr @cell": 1,
	} {
		if n := strings.Count(got.IR, part); n != want {
			t.Errorf("%q comes %d times, want %d, in\n%s", part, n, want, got.IR)
		}
	}
	if got.Compared == 0 {
		t.Error("no call was compared")
	}
}

func TestACloneCopiesIntoAnotherFunction(t *testing.T) {
	m, err := ir.Parse("t.ll", []byte("define i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n"))
	if err != nil {
		t.Fatal(err)
	}
	f := m.Func("f")
	g, clone := m.NewFunc("g", f.Type()), transform.NewClone("")
	clone.Set(f.Params()[0], g.Params()[0])
	for v := range f.Instrs() {
		clone.CopyInstr(ir.AtEnd(g.Entry()), v)
	}
	if text, err := m.Text(); err != nil || !strings.Contains(string(text), "@g(i8 %0) {\n  %y = add i8 %0, 1\n  ret i8 %y") {
		t.Errorf("got %v and\n%s", err, text)
	}
}
