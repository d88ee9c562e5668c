package refine

import (
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
)

func parse(t *testing.T, header, body string) *ir.Module {
	t.Helper()
	m, err := ir.Parse("test.ll", []byte(`
@g = global i8 1
declare i8 @next()
declare void @keep(ptr)
declare void @borrow(ptr captures(none))
declare void @fill(ptr writeonly captures(none))
declare i8 @peek(ptr) memory(argmem: read) nounwind willreturn
define i8 @seven() {
  ret i8 7
}
define `+header+" {\n"+strings.ReplaceAll(body, ";", "\n")+"\n}"))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestSampling(t *testing.T) {
	const slot = "%p = alloca i8; store i8 1, ptr %p; "
	for _, c := range []struct {
		name, header, before, after string
		differs                     bool
	}{
		{"one value of 256", "i1 @f(i8 %x, i64 %y)", "%h = mul i8 %x, 37; %c = icmp ne i8 %h, 11; ret i1 %c", "ret i1 true", true},
		{"one pair of values", "i1 @f(i5 %x, i6 %y)",
			"%a = mul i5 %x, 7; %b = mul i6 %y, 11; %c = icmp ne i5 %a, 3; %d = icmp ne i6 %b, 29; %r = or i1 %c, %d; ret i1 %r", "ret i1 true", true},
		{"undef", "i32 @f(i32 %x)", "%y = shl i32 %x, 1; ret i32 %y", "%y = add i32 %x, %x; ret i32 %y", true},
		{"noundef", "i32 @f(i32 noundef %x)", "%y = shl i32 %x, 1; ret i32 %y", "%y = add i32 %x, %x; ret i32 %y", false},
		{"a callee reads", "void @f()", slot + "call void @borrow(ptr %p); ret void", "%p = alloca i8; call void @borrow(ptr %p); ret void", true},
		{"a callee only writes", "void @f()", slot + "call void @fill(ptr %p); ret void", "%p = alloca i8; call void @fill(ptr %p); ret void", false},
		{"a callee reads a global", "void @f()", "store i8 2, ptr @g; call i8 @next(); store i8 3, ptr @g; ret void",
			"call i8 @next(); store i8 3, ptr @g; ret void", true},
		{"a result depends on memory", "i8 @f()", slot + "%a = call i8 @peek(ptr %p); store i8 2, ptr %p; ret i8 %a",
			slot + "store i8 2, ptr %p; %a = call i8 @peek(ptr %p); ret i8 %a", true},
		{"a callee keeps", "i8 @f()", slot + "call void @keep(ptr %p); store i8 5, ptr %p; call i8 @next(); %x = load i8, ptr %p; ret i8 %x",
			slot + "call void @keep(ptr %p); store i8 5, ptr %p; call i8 @next(); ret i8 5", true},
		{"a callee may not keep", "i8 @f()", slot + "call void @borrow(ptr %p); store i8 5, ptr %p; call i8 @next(); %x = load i8, ptr %p; ret i8 %x",
			slot + "call void @borrow(ptr %p); call i8 @next(); ret i8 5", false},
		{"nsz", "float @f(float %x)", "%y = fadd nsz float %x, 0.0; ret float %y", "ret float %x", false},
		{"no nsz", "float @f(float %x)", "%y = fadd float %x, 0.0; ret float %y", "ret float %x", true},
		{"new nsz", "float @f(float %x)", "%y = fadd float %x, 0.0; ret float %y", "%y = fadd nsz float %x, 0.0; ret float %y", true},
	} {
		before := parse(t, c.header, c.before)
		pair := NewPair(before, parse(t, c.header, c.after))
		found, doubt := pair.Sample(Sampling{Inputs: NewInputs(before.Func("f"), 0, true), Count: 200, Thorough: true})
		if (found != nil) != c.differs || doubt != "" {
			t.Errorf("%s: found %v, with the doubt %q", c.name, found, doubt)
		}
	}
}

func TestFacts(t *testing.T) {
	m := parse(t, "i8 @f(ptr %p)", `%a = call i8 @next(); %b = call i8 @next(); %c = call i8 @seven(); %d = load i8, ptr %p
		%ab = mul i8 %a, %b; %cd = add i8 %c, %d; %r = add i8 %ab, %cd; ret i8 %r`)
	const call = "@f(ptr @g) where "
	for facts, want := range map[string]string{
		"@next returns i8 3":                                           "17",
		"@next#1 returns i8 3; @next#2 returns i8 5":                   "23",
		"ptr @g holds i8 9; @next returns i8 0":                        "16",
		"@next returns i8 0; @next#2 stores i8 4, ptr @g":              "11",
		"callees are made up; @next returns i8 0; @seven returns i8 2": "3",
		"@next#2 exits":  "@next does not return",
		"@next#1 throws": "an exception is not caught",
	} {
		parsed, err := ParseCall(call + facts)
		if err != nil || parsed.String() != call+facts {
			t.Fatalf("%s reads as %s, %v", facts, parsed, err)
		}
		run := NewPair(m, m).Check(parsed).Before
		got := run.Value.String()
		if run.Err != nil {
			got = run.Err.Msg
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", facts, got, want)
		}
	}
	for _, facts := range []string{"@next sings", "@next returns", "@next throws i8 1", "i8 1 holds i8 2", "@next returns i8 x"} {
		if _, err := ParseCall(call + facts); err == nil || !strings.Contains(err.Error(), facts) {
			t.Errorf("%s: got the error %v", facts, err)
		}
	}
}
