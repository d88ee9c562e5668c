package refine

import (
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
)

func module(t *testing.T, body string) *ir.Module {
	t.Helper()
	m, err := ir.Parse("test.ll", []byte(`
@g = global i8 1
declare void @use(i8)
declare void @brief() willreturn
declare void @keep(ptr)
declare i8 @pure(i8) memory(none)
declare ptr @malloc(i64)
declare i32 @putchar(i32)
define i8 @f(i8 %x) {
`+strings.ReplaceAll(body, ";", "\n")+"\n}"))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestVerdicts(t *testing.T) {
	const (
		zero   = "; ret i8 0"
		frozen = "%a = freeze i8 poison; "
		heap   = "%p = call ptr @malloc(i64 1); "
		slot   = "%p = alloca i8; "
	)
	for _, c := range []struct {
		before, after string
		want          Verdict
	}{
		{"ret i8 %x", "ret i8 3", Same},
		{"ret i8 %x", "ret i8 4", Differs},
		{"ret i8 poison", "ret i8 undef", Same},
		{"ret i8 undef", "ret i8 4", Same},
		{"ret i8 undef", "ret i8 poison", Differs},
		{"ret i8 0", "ret i8 undef", Differs},
		{"%a = and i8 undef, 1; ret i8 %a", "ret i8 2", Differs},
		{"unreachable", "ret i8 1", Undefined},
		{"ret i8 poison", "unreachable", Differs},
		{"ret i8 0", "br label %a; a: br label %a", Differs},
		{"br label %a; a: br label %a", "ret i8 0", Inconclusive},

		{frozen + "ret i8 %a", "ret i8 -1", Same},
		{frozen + "%low = and i8 %a, 1; ret i8 %low", "ret i8 78", Inconclusive},
		{frozen + "%c = icmp eq i8 %a, 77; %r = zext i1 %c to i8; ret i8 %r", "ret i8 1", Same},
		{frozen + "ret i8 %a", "ret i8 poison", Differs},
		{frozen + "%d = sub i8 %a, %a; ret i8 %d", frozen + "%b = freeze i8 poison; %d = sub i8 %a, %b; ret i8 %d", Differs},

		{"store i8 1, ptr @g" + zero, "ret i8 0", Same},
		{"store i8 2, ptr @g" + zero, "ret i8 0", Differs},
		{"ret i8 0", "store i8 poison, ptr @g" + zero, Differs},
		{"store i8 poison, ptr @g" + zero, "ret i8 0", Same},
		{heap + "store i8 1, ptr %p" + zero, heap + "ret i8 0", Same},
		{"%v = load volatile i8, ptr @g" + zero, "ret i8 0", Differs},
		{"call i32 @putchar(i32 65)" + zero, "call i32 @putchar(i32 66)" + zero, Differs},

		{"call void @use(i8 poison)" + zero, "call void @use(i8 1)" + zero, Same},
		{"call void @use(i8 1)" + zero, "call void @use(i8 2)" + zero, Differs},
		{"ret i8 0", "call void @use(i8 2)" + zero, Differs},
		{"call void @use(i8 1); unreachable", "unreachable", Differs},
		{"call void @brief(); unreachable", "unreachable", Undefined},
		{"%a = call i8 @pure(i8 %x); %b = call i8 @pure(i8 3); %d = sub i8 %a, %b; ret i8 %d", "ret i8 0", Same},
		{"%q = alloca i8; " + slot + "call void @keep(ptr %p)" + zero, slot + "call void @keep(ptr %p)" + zero, Same},
	} {
		got := NewPair(module(t, c.before), module(t, c.after))
		got.MaxSteps = 1000
		if outcome := got.Check(Call{Func: "f", Args: []*ir.Value{ir.Int(ir.I8, 3)}}); outcome.Verdict != c.want {
			t.Errorf("%s => %s: got verdict %d (%s), want %d", c.before, c.after, outcome.Verdict, outcome.Reason, c.want)
		}
	}
}

func TestCallsReadBack(t *testing.T) {
	for _, text := range []string{
		"@f()",
		`@"a b"(i32 -1, i1 true, i128 170141183460469231731687303715884105727) with seed 7`,
		"@f(<2 x i8> <i8 1, i8 poison>, ptr @g, ptr getelementptr (i8, ptr @g, i64 4), { i8, ptr } { i8 1, ptr null })",
	} {
		if call, err := ParseCall(text); err != nil || call.String() != text {
			t.Errorf("%s: got %s and error %v", text, call, err)
		}
	}
	for _, text := range []string{"", "f()", "@f(", "@f(1)", "@f(i32 1,)", "@f(i32 %x)", "@f(<2 x i8)", "@f() with seed x"} {
		if _, err := ParseCall(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestMocksThrowThroughFunclets(t *testing.T) {
	version := func(n string) *ir.Module {
		m, err := ir.Parse("test.ll", []byte(`
declare void @use(i8)
declare i32 @__CxxFrameHandler3(...)
define i8 @f() personality ptr @__CxxFrameHandler3 {
  invoke void @use(i8 0) to label %done unwind label %cleanup
cleanup:
  %c = cleanuppad within none []
  cleanupret from %c unwind label %dispatch
dispatch:
  %s = catchswitch within none [label %handler] unwind to caller
handler:
  %h = catchpad within %s [ptr null, i32 64, ptr null]
  catchret from %h to label %caught
caught:
  ret i8 `+n+`
done:
  ret i8 0
}`))
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	pair, verdicts := NewPair(version("1"), version("2")), map[Verdict]int{}
	for seed := range uint64(40) {
		verdicts[pair.Check(Call{Func: "f", Seed: FirstSeedWithEffects + seed}).Verdict]++
	}
	if verdicts[Same] == 0 || verdicts[Differs] == 0 || len(verdicts) != 2 {
		t.Errorf("got %v, want some calls that throw and some that do not", verdicts)
	}
}

func TestLongOutputIsSummed(t *testing.T) {
	var a, b capture
	start := make([]byte, maxCaptured+1)
	_, _ = a.Write(append(start, 'a'))
	_, _ = b.Write(append(start, 'b'))
	if len(a.kept) != maxCaptured || outputDifference("output", a.bytes(), b.bytes()) == nil {
		t.Errorf("kept %d bytes, with the checksums %x and %x", len(a.kept), a.rest, b.rest)
	}
}
