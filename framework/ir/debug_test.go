package ir_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/driver"
	"github.com/llpass/llpass/internal/source"
)

const debugProgram = `@g = global [4 x i32] zeroinitializer, !dbg !20

define i32 @f(ptr %p) !dbg !3 {
    #dbg_value(ptr %p, !8, !DIExpression(), !4)
  %x = load i32, ptr %p, !dbg !6
  ret i32 %x, !dbg !4
}

define void @other() !dbg !5 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a, \22b\22.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 2, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !{!8})
!4 = !DILocation(line: 3, column: 7, scope: !12)
!5 = distinct !DISubprogram(name: "get", file: !7, line: 9, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 10, scope: !5, inlinedAt: !4)
!7 = !DIFile(filename: "get.h", directory: "/src")
!8 = !DILocalVariable(name: "p", arg: 1, scope: !3, file: !1, line: 2, type: !9)
!9 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
!10 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !11)
!11 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!12 = distinct !DILexicalBlock(scope: !3, file: !1, line: 3)
!20 = !DIGlobalVariableExpression(var: !21, expr: !DIExpression())
!21 = distinct !DIGlobalVariable(name: "g", scope: !0, file: !1, line: 1, type: !22, isDefinition: true)
!22 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, elements: !{!DISubrange(count: 4)})
`

// inContext returns the first function of a module as a plugin has it.
func inContext(t *testing.T, text string, debugNodes bool) (*source.Module, *ir.Func) {
	t.Helper()
	index, err := source.Index("", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	context, err := driver.ParseContext(index.Context(debugNodes))
	if err != nil {
		t.Fatal(err)
	}
	f, err := driver.ParseFunc(context, index.Funcs[0].Text)
	if err != nil {
		t.Fatal(err)
	}
	return index, f
}

func panicOf(do func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	do()
	return ""
}

func TestDebugInformationCanBeFollowed(t *testing.T) {
	_, alone := inContext(t, debugProgram, true)
	for _, f := range []*ir.Func{alone, parse(t, debugProgram).Func("f")} {
		x := value(f, "x")
		at, _ := x.Position()
		param, _ := value(f, "p").Variable()
		global, _ := f.Module().Global("g").Address().Variable()
		merged, _ := ir.MergeLocs(x.DebugLoc(), x.Next().DebugLoc()).Position()
		got := fmt.Sprintln(at.Func, at.Dir, x.InlineChain(), merged, param.Name, param.Type.TypeName(), global.Type.TypeName(), global.Position,
			f.DebugLoc().Kind(), f.DebugLoc().Field("line"), f.DebugLoc().Field("file").Field("directory").Text(), param.Type.Field("tag").Text())
		wantSame(t, got, `get /src [get.h:10 a, "b".c:3:7] a, "b".c:3:7 p const int * int[4] a, "b".c:1 DISubprogram i64 2 /src DW_TAG_pointer_type`+"\n")
	}
	_, blind := inContext(t, debugProgram, false)
	wantParts(t, panicOf(func() { blind.Position() }), "NeedsDebugInfo")
}

func TestACopyGetsItsOwnSubprogram(t *testing.T) {
	m := parse(t, debugProgram)
	mustAdd(t, m, strings.Replace(m.Func("f").String(), "@f(", "@copy(", 1))
	got := moduleText(t, m)
	if said := optComplaint(t, 0, got); said != "" {
		t.Errorf("%s\n%s", said, got)
	}
	if chain := value(parse(t, got).Func("copy"), "x").InlineChain(); len(chain) != 2 || strings.Count(got, `DISubprogram(name: "f"`) != 2 {
		t.Errorf("the chain is %v in\n%s", chain, got)
	}
}

func TestLocationsOfOtherFunctionsAreRefused(t *testing.T) {
	for want, edit := range map[string]func(*ir.Module){
		"not one of this function's": func(m *ir.Module) {
			m.Func("other").Entry().First().SetDebugLoc(value(m.Func("f"), "x").DebugLoc())
		},
		"shares its DISubprogram with @f": func(m *ir.Module) { emptyFunc(m, "new").SetMeta("dbg", m.Func("f").DebugLoc()) },
	} {
		m := parse(t, debugProgram)
		edit(m)
		if _, err := m.Text(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
