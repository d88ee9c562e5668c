package ir_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
)

const diamond = `define i32 @f(i32 %x, i1 %c) {
entry:
  br i1 %c, label %left, label %right, !prof !0

left:                                             ; preds = %entry
  %a = add nsw i32 %x, 1
  br label %join

right:                                            ; preds = %entry
  %b = mul i32 %x, 3
  br label %join

join:                                             ; preds = %left, %right
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

; This comment and   this spacing survive.
define void   @other() { ret void }

!0 = !{!"branch_weights", i32 7, i32 2}
`

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		name string
		edit func(f *ir.Func)
		want []string
	}{
		{"a replacement takes the name", func(f *ir.Func) {
			b := value(f, "b")
			b.Replace(ir.Before(b).Shl(b.Arg(0), ir.Int(ir.I32, 1)))
		}, []string{"%b = shl i32 %x, 1", "[ %b, %right ]"}},
		{"a taken name gets a number", func(f *ir.Func) {
			ir.AtEnd(f.Entry()).Not(value(f, "x")).SetName("a")
		}, []string{"%a1 = xor i32 %x, -1", "%a = add"}},
		{"weights follow swapped edges", func(f *ir.Func) {
			f.Entry().Terminator().SwapSuccs()
		}, []string{"label %right, label %left, !prof !1", `!1 = !{!"branch_weights", i32 2, i32 7}`}},
		{"weights are scaled to 32 bits", func(f *ir.Func) {
			f.Entry().Terminator().SetWeights(1<<33, 1<<32)
		}, []string{`i32 -2147483648, i32 1073741824}`}},
		{"a split edge keeps its input", func(f *ir.Func) {
			block(f, "left").Out(0).Split("edge")
		}, []string{"[ %a, %edge ], [ %b, %right ]"}},
		{"a removed block takes its input along", func(f *ir.Func) {
			ir.AtEnd(f.Entry()).Br(block(f, "right"))
			block(f, "left").Remove()
		}, []string{"%r = phi i32 [ %b, %right ]\n"}},
		{"merging replaces phis", func(f *ir.Func) {
			ir.AtEnd(block(f, "left")).Unreachable()
			block(f, "right").MergeSucc()
		}, []string{"%b = mul i32 %x, 3\n  ret i32 %b"}},
		{"a second edge copies the input", func(f *ir.Func) {
			join := block(f, "join")
			ir.AtEnd(block(f, "left")).Switch(value(f, "x"), join).AddCase(ir.Int(ir.I32, 4), join)
		}, []string{"i32 4, label %join", "[ %a, %left ], [ %b, %right ], [ %a, %left ]"}},
		{"a new constant and a declaration reach the module", func(f *ir.Func) {
			puts := f.Declare("puts", ir.FuncType(ir.I32, []*ir.Type{ir.Ptr}, false))
			ir.AtEnd(f.Entry()).Call(puts, f.AddConstant("other", ir.Bytes("hi\x00")))
			f.AddConstant("unused", ir.Int(ir.I8, 1))
		}, []string{`@other.1 = private unnamed_addr constant [3 x i8] c"hi\00"`, "declare i32 @puts(ptr)", "@puts(ptr @other.1)"}},
		{"a loop ID refers to itself", func(f *ir.Func) {
			block(f, "left").Terminator().SetMeta("llvm.loop", f.NewLoopID(ir.MetaTuple(ir.MetaString("hint"))))
		}, []string{"!llvm.loop !1", "!1 = distinct !{!1, !2}", `!2 = !{!"hint"}`}},
		{"flags newer than the module are left out", func(f *ir.Func) {
			ir.AtEnd(f.Entry()).Or(value(f, "x"), value(f, "x")).SetFlags(ir.Disjoint)
		}, []string{"= or i32 %x, %x"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := parse(t, diamond)
			c.edit(m.Func("f"))
			text := moduleText(t, m)
			wantParts(t, text, c.want...)
			wantParts(t, text, "; This comment and   this spacing survive.\ndefine void   @other() { ret void }")
			if strings.Contains(text, "@unused") {
				t.Errorf("an unused global was added:\n%s", text)
			}
		})
	}
}

func TestVerifyFindsBadEdits(t *testing.T) {
	for message, edit := range map[string]func(f *ir.Func){
		"not defined on every path": func(f *ir.Func) { value(f, "b").SetArg(0, value(f, "a")) },
		"has not been set":          func(f *ir.Func) { f.Entry().Out(0).Redirect(block(f, "join")) },
		"has no terminator":         func(f *ir.Func) { f.NewBlock("open", nil) },
		"cannot take i32, i1":       func(f *ir.Func) { value(f, "b").SetArg(1, value(f, "c")) },
		"returns i32, not void":     func(f *ir.Func) { ir.AtEnd(block(f, "join")).Ret(nil) },
	} {
		m := parse(t, diamond)
		edit(m.Func("f"))
		if _, err := m.Text(); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

func TestMisusePanicsWithTheCause(t *testing.T) {
	for message, misuse := range map[string]func(f *ir.Func){
		`which "%r = phi`:       func(f *ir.Func) { value(f, "a").Remove() },
		"which %entry leads to": func(f *ir.Func) { block(f, "left").Remove() },
		"cannot replace":        func(f *ir.Func) { value(f, "a").Replace(value(f, "c")) },
		"belongs to @f":         func(f *ir.Func) { ir.AtEnd(f.Module().Func("other").Entry()).Not(value(f, "x")) },
	} {
		func() {
			defer func() { wantParts(t, fmt.Sprint(recover()), message) }()
			misuse(parse(t, diamond).Func("f"))
		}()
	}
}

func TestIteratorsSurviveRemoval(t *testing.T) {
	f := parse(t, "define void @f() {\n%a = add i8 1, 1\n%b = add i8 1, 1\n%c = add i8 1, 1\n%d = add i8 1, 1\nret void\n}").Func("f")
	var seen []string
	for v := range f.Instrs() {
		if seen = append(seen, v.Name()); v.Name() == "a" {
			v.Remove()
			value(f, "b").Remove()
			value(f, "c").Remove()
		}
	}
	if want := []string{"a", "d", ""}; !slices.Equal(seen, want) {
		t.Errorf("visited %q, want %q", seen, want)
	}
}

func TestBlockAddressesFollowTheirBlocks(t *testing.T) {
	m := parse(t, `@to = constant [2 x ptr] [ptr blockaddress(@f, %2), ptr blockaddress(@f, %3)]
define ptr @f() {
  %1 = add i8 1, 1
  br label %2
2:
  ret ptr blockaddress(@f, %2)
3:
  unreachable
}
define ptr @g() { ret ptr blockaddress(@f, %2) }
`)
	f := m.Func("f")
	f.Entry().First().Remove()
	f.Last().Remove()
	wantParts(t, moduleText(t, m),
		"[ptr blockaddress(@f, %1), ptr inttoptr (i32 1 to ptr)]", "  ret ptr blockaddress(@f, %1)\n", "{ ret ptr blockaddress(@f, %1) }")
}

func TestTypedPointersGetTheirCasts(t *testing.T) {
	m := parse(t, readFile(t, "typed.ll"))
	f := m.Func("second")
	b, n := ir.AtEnd(f.Entry()), f.Params()[0]
	b.Store(b.Load(ir.I16, b.GEP(ir.I8, n, ir.Int(ir.I64, 2))), m.Global("head").Address())
	b.Select(ir.Bool(true), n, ir.Zero(ir.Ptr))
	text := moduleText(t, m)
	wantParts(t, text, "bitcast %node* %n to i8*", "load i16, i16* ", "i16* bitcast (%node* @head to i16*)", "%node* %n, %node* null")
	if complaint := optComplaint(t, 14, text); complaint != "" {
		t.Errorf("%s\n%s", complaint, text)
	}
}

func TestRecordsFollowTheirValues(t *testing.T) {
	const module = `define i32 @f(i32 %x) !dbg !0 {
  %a = add i32 %x, 1, !dbg !3
    #dbg_value(i32 %a, !1, !DIExpression(), !3)
  %b = add i32 %x, 2, !dbg !4
  ret i32 %b
}
!0 = distinct !DISubprogram(name: "f")
!1 = !DILocalVariable(name: "v", scope: !0)
!2 = distinct !DILexicalBlock(scope: !0, line: 2)
!3 = !DILocation(line: 2, column: 3, scope: !2)
!4 = !DILocation(line: 5, column: 1, scope: !0)
`
	for _, c := range []struct {
		edit func(a, b *ir.Value)
		want string
	}{
		{func(a, _ *ir.Value) { a.Replace(a.Arg(0)) }, "#dbg_value(i32 %x, "},
		{func(a, _ *ir.Value) { a.Remove() }, "#dbg_value(i32 poison, "},
		{func(a, b *ir.Value) { a.Replace(b) }, "#dbg_value(i32 poison, "}, // b is not there yet
		{func(a, b *ir.Value) { b.Replace(a) }, "#dbg_value(i32 %a, !1, !DIExpression(), !3)\n  ret i32 %a"},
		{func(a, b *ir.Value) { b.SetDebugLoc(ir.MergeLocs(a.DebugLoc(), b.DebugLoc())) }, "!5 = !DILocation(line: 0, scope: !0)"},
	} {
		m := parse(t, module)
		a, b := value(m.Func("f"), "a"), value(m.Func("f"), "b")
		if a.HasUses() {
			t.Fatal("a record counts as a use")
		}
		c.edit(a, b)
		wantParts(t, moduleText(t, m), c.want)
	}
}

func TestModulesGainAndLoseGlobals(t *testing.T) {
	m := parse(t, diamond)
	if err := m.Add("define i32 @g() {\n  ret i32 %x\n}"); err == nil || m.Global("g") != nil {
		t.Fatalf("an invalid function was added, with the error %v", err)
	}
	if err := m.Add("@n = global i32 1\ndefine i32 @g() {\n  %r = load i32, ptr @n\n  ret i32 %r\n}"); err != nil {
		t.Fatal(err)
	}
	m.Remove(m.Global("other"))
	var names []string
	for g := range parse(t, moduleText(t, m)).Globals() {
		names = append(names, g.Name())
	}
	if want := []string{"f", "n", "g"}; !slices.Equal(names, want) {
		t.Errorf("the module has %q, want %q", names, want)
	}
}

func TestAnalysesAreKeptUntilTheyMayBeStale(t *testing.T) {
	var runs [2]int
	code := &ir.Analysis[int]{Compute: func(*ir.Func) int { runs[0]++; return 0 }}
	cfg := &ir.Analysis[int]{CFGOnly: true, Compute: func(*ir.Func) int { runs[1]++; return 0 }}
	f := parse(t, diamond).Func("f")
	for _, step := range []struct {
		edit func()
		want [2]int
	}{
		{func() {}, [2]int{1, 1}},
		{func() { value(f, "a").SetFlags(ir.NSW) }, [2]int{1, 1}}, // it has that flag
		{func() { value(f, "a").SetFlags(0) }, [2]int{2, 1}},
		{func() { f.Try(func() bool { f.Entry().Out(0).Split(""); return false }) }, [2]int{2, 1}},
		{func() { f.Entry().Out(0).Split("") }, [2]int{3, 2}},
	} {
		step.edit()
		code.Of(f)
		cfg.Of(f)
		if runs != step.want {
			t.Fatalf("the analyses have run %v times, want %v", runs, step.want)
		}
	}
}
