package source

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

const module = `@"a {" = global ptr blockaddress(@f, %1) ; define void @no() {
define { i8 } @f() !dbg !2 {
  br label %1, !llvm.loop !0
1:
  ret { i8 } { i8 1 }, !dbg !4
}
define void @"g h"() { ret void }
!0 = distinct !{!0, !1, !4}
!1 = !{!"hint"}
!2 = distinct !DISubprogram(name: "f)", file: !3, line: 1, retainedNodes: !5)
!3 = !DIFile(filename: "a\20b.c", directory: "/")
!4 = !DILocation(line: 7, column: 2, scope: !2)
!5 = !{!"only for the debugger"}
`

func mustIndex(t *testing.T, text string) *Module {
	t.Helper()
	m, err := Index("test.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestIndexIsNotMisledByStringsCommentsOrBraces(t *testing.T) {
	funcs := mustIndex(t, module).Funcs
	if len(funcs) != 2 || funcs[0].Name != "f" || !bytes.HasSuffix(funcs[0].Text, []byte("!dbg !4\n}")) ||
		funcs[1].Name != "g h" || string(funcs[1].Text) != `define void @"g h"() { ret void }` {
		t.Errorf("found %v", funcs)
	}
}

func TestContextLeavesOutBodiesAndDebugNodes(t *testing.T) {
	m := mustIndex(t, module)
	const want = `; dialect: llvm=15 typed-pointers=false
; blockaddress(@f, %1)
@"a {" = global ptr blockaddress(@f, %1)
define { i8 } @f() !dbg !2 {}
define void @"g h"() {}
!0 = distinct !{!0, !1, !4}
!1 = !{!"hint"}
`
	if got := string(m.Context(false)); got != want {
		t.Errorf("the context is\n%s", got)
	}
	if got := m.ContextOffset(false, strings.Index(want, "hint")); got != strings.Index(module, "hint") {
		t.Errorf("a place in the context is mapped to %q", module[got:])
	}
	if got := string(m.Context(true)); !strings.HasSuffix(got, module[strings.Index(module, "!0 ="):]) {
		t.Errorf("the context with debug nodes is\n%s", got)
	}
}

func TestDialect(t *testing.T) {
	ident := func(producer string) string { return "!llvm.ident = !{!0}\n!0 = !{!\"" + producer + "\"}\n" }
	for text, want := range map[string]Dialect{
		"declare void @f(i8* %ptr) ; ptr ":                {14, true},
		"declare void @f(i8*, ptr)":                       {15, false},
		"attributes #0 = { memory(none) }":                {16, false},
		"define void @f() { #dbg_label(!0, !0) }":         {19, false},
		"declare void @f(ptr captures(none))":             {21, false},
		ident("Debian clang version 14.0.6"):              {14, true},
		ident("clang version 23.0.0git"):                  {23, false},
		ident("rustc version 1.80.1 (abcdef 2024-08-06)"): {18, false},
	} {
		if got := mustIndex(t, text).Dialect(); got != want {
			t.Errorf("got %+v, want %+v, for\n%s", got, want, text)
		}
	}
}

func TestPositions(t *testing.T) {
	got := mustIndex(t, module).ExpandPositions("at " + PositionMark(4) + ", " + PositionMark(2) + " and " + PositionMark(1))
	if want := "at a b.c:7:2, a b.c:1:0 and <unknown>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommitNamesWhatUnitsBringInModuleOrder(t *testing.T) {
	m := mustIndex(t, "@t = global i8 0\ndefine void @f() { ret void }\ndefine void @g() { ret void }\n!7 = !{}")
	unit := func(name string) []byte {
		return []byte("define void @" + name + "() {\n  call void @d(ptr @t), !x !4000000000\n}\n" +
			"@t = private constant i8 1\ndeclare void @d(ptr)\n!4000000000 = !{!7}")
	}
	out, err := m.Commit([][]byte{unit("f"), unit("g")})
	if err != nil {
		t.Fatal(err)
	}
	const want = `@t = global i8 0
@t.1 = private constant i8 1
@t.2 = private constant i8 1
define void @f() {
  call void @d(ptr @t.1), !x !8
}
define void @g() {
  call void @d(ptr @t.2), !x !8
}

declare void @d(ptr)
!7 = !{}
!8 = !{!7}
`
	var written bytes.Buffer
	if _, err := out.WriteTo(&written); err != nil || written.String() != want || string(out.Bytes()) != want {
		t.Errorf("the error is %v, and the output\n%s", err, &written)
	}
}

func TestCommitDropsOrdersOfSharedValues(t *testing.T) {
	const text = "define void @f() {\n  ret void\n}\ndefine void @g(i8 %x) {\n  ret void\n" +
		"  uselistorder i8 %x, { 1, 0 }\n  uselistorder i8 0, { 1, 0 }\n}\nuselistorder ptr @f, { 1, 0 }\n"
	m := mustIndex(t, text)
	if out, err := m.Commit([][]byte{nil, nil}); err != nil || string(out.Bytes()) != text {
		t.Errorf("an unchanged module gives %v\n%s", err, out.Bytes())
	}
	out, err := m.Commit([][]byte{m.Funcs[0].Text, nil})
	if got := string(out.Bytes()); err != nil || strings.Count(got, "uselistorder") != 1 || !strings.Contains(got, "uselistorder i8 %x") {
		t.Errorf("a changed module gives %v\n%s", err, got)
	}
}

func TestAUnitMayNotReferToUnknownMetadata(t *testing.T) {
	m := mustIndex(t, module)
	if err := m.CheckUnit([]byte("define void @f() { ret void, !dbg !4 }")); err != nil {
		t.Error(err)
	}
	if err := m.CheckUnit([]byte("define void @f() { ret void, !dbg !6 }")); err == nil || !strings.Contains(err.Error(), "!6 is not defined") {
		t.Errorf("got %v", err)
	}
}

func TestCaretIsShortAndHoldsNoControlCodes(t *testing.T) {
	line := strings.Repeat("x", 500) + "\t\x1bé!" + strings.Repeat("y", 500)
	shown, caret, _ := strings.Cut(ErrorAt("f", line, strings.IndexByte(line, '!'), "").Caret(), "\n")
	if len(shown) > 220 || strings.Contains(shown, "\x1b") || []rune(shown)[len(caret)-1] != '!' || !strings.Contains(caret, "\t") {
		t.Errorf("got\n%s\n%s", shown, caret)
	}
}

func TestUnitsAgreeOnTheNamesThatTheyShare(t *testing.T) {
	commit := func(pointer, first, second string) (string, error) {
		f, g := "define void @f("+pointer+" %p) {\n  ret void\n}\n", "define void @g() {\n  ret void\n}\n"
		m, err := Index("", []byte(f+g))
		if err != nil {
			t.Fatal(err)
		}
		out, err := m.Commit([][]byte{[]byte(f + first), []byte(g + second)})
		return string(out.Bytes()), err
	}
	for _, c := range []struct{ pointer, first, second, want string }{
		{"ptr", "@n = private constant i8 1", "@n = weak global i8 2", "@n.1 = private constant i8 1\n@n = weak global i8 2"},
		{"ptr", "@n = external global i8", "@n = weak global i8 2", "\n\n@n = weak global i8 2"},
		{"i8*", "@n = weak global i8 1", "@n = weak global i8 2", "\n\n@n = weak global i8 1\n"},
		{"i8*", "@n = weak global i8 1", "@n = weak global i16 1", "@f and @g add @n with different types"},
	} {
		if got, err := commit(c.pointer, c.first, c.second); !strings.Contains(fmt.Sprint(got, err), c.want) {
			t.Errorf("got %q and %v, want %q", got, err, c.want)
		}
	}
}
