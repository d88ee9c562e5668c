package interp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
)

func load(t testing.TB, text string) *Program {
	t.Helper()
	m, err := ir.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return Load(m)
}

const prelude = `
@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08", align 8
@fixed = constant i32 5
@text = private unnamed_addr constant [3 x i8] c"ab\00"
@outside = external global i32
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @abort()
declare void @unknown()
declare i64 @strlen(ptr)
declare i32 @printf(ptr, ...)
declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define i8 @same(i8 %x) { ret i8 %x }
define ptr @dangling() { %p = alloca i8  ret ptr %p }
define i8 @endless() { %x = call i8 @endless()  ret i8 %x }
`

// outcome runs statements that define %r, and returns its value or the error's first line.
func outcome(t *testing.T, typ, body string, options Options) string {
	t.Helper()
	text := fmt.Sprintf("%sdefine %s @f() {\n%s\nret %[2]s %%r\n}", prelude, typ, strings.ReplaceAll(body, ";", "\n"))
	result, err := load(t, text).Call("f", nil, options)
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return strings.TrimPrefix(first, "undefined behaviour: ")
	}
	return result.Value.String()
}

func TestPoisonAndUndef(t *testing.T) {
	for _, c := range [][3]string{
		{"i8", "%r = add nsw i8 127, 1", "poison"},
		{"i8", "%r = add nuw i8 127, 1", "-128"},
		{"i8", "%r = sub nuw i8 0, 1", "poison"},
		{"i8", "%r = mul nsw i8 -128, -1", "poison"},
		{"i8", "%r = shl i8 1, 8", "poison"},
		{"i8", "%r = shl nsw i8 64, 1", "poison"},
		{"i8", "%r = shl nsw i8 -64, 1", "-128"},
		{"i8", "%r = ashr exact i8 -3, 1", "poison"},
		{"i8", "%r = sdiv exact i8 7, 2", "poison"},
		{"i8", "%r = or disjoint i8 3, 1", "poison"},
		{"i8", "%r = trunc nsw i16 128 to i8", "poison"},
		{"i8", "%r = trunc nuw i16 128 to i8", "-128"},
		{"i16", "%r = zext nneg i8 -1 to i16", "poison"},
		{"i1", "%r = icmp samesign ult i8 1, -1", "poison"},
		{"i128", "%r = add nuw i128 -1, 1", "poison"},
		{"i8", "%r = fptosi double 128.0 to i8", "poison"},
		{"i8", "%r = fptoui double -0.5 to i8", "0"},
		{"double", "%r = fdiv ninf double 1.0, 0.0", "poison"},
		{"i8", "%r = and i8 poison, 0", "poison"},
		{"i8", "%r = select i1 true, i8 1, i8 poison", "1"},
		{"i8", "%r = select i1 poison, i8 1, i8 1", "poison"},
		{"i8", "%r = freeze i8 poison", "0"},
		{"<2 x i8>", "%r = add nsw <2 x i8> <i8 127, i8 1>, splat (i8 1)", "<poison, 2>"},
		{"i8", "%r = extractelement <2 x i8> zeroinitializer, i32 2", "poison"},
		{"i16", "%r = bitcast <2 x i8> <i8 1, i8 poison> to i16", "poison"},
		{"i3", "%r = bitcast <3 x i1> <i1 true, i1 true, i1 false> to i3", "3"},
		{"{i8, i8}", "%r = insertvalue {i8, i8} poison, i8 1, 1", "{poison, 1}"},
		{"i8", "%r = call i8 @same(i8 range(i8 0, 5) 5)", "poison"},
		{"i8", "%r = call range(i8 -2, 5) i8 @same(i8 -2)", "-2"},
		{"i8", "%r = load i8, ptr @bytes, !range !{i8 2, i8 9}", "poison"},

		{"i8", "%r = and i8 undef, 0", "0"},
		{"i8", "%r = and i8 undef, 3", "0x0 with the bits 0x3 undef"},
		{"i8", "%r = or i8 undef, -1", "-1"},
		{"i8", "%r = add i8 undef, 1", "undef"},
		{"i8", "%r = add nsw i8 undef, 1", "poison"},
		{"i1", "%x = and i8 undef, 3; %r = icmp ult i8 %x, 4", "true"},
		{"i1", "%x = and i8 undef, 3; %r = icmp eq i8 %x, 2", "undef"},
		{"i8", "%r = select i1 undef, i8 4, i8 4", "4"},
		{"i8", "%p = alloca i8; %r = load i8, ptr %p", "undef"},
		{"i8", "%p = alloca i16; store i8 7, ptr %p; %x = load i16, ptr %p; %r = trunc i16 %x to i8", "7"},
		{"i16", "%p = alloca i16; store i16 0, ptr %p; store i8 poison, ptr %p; %r = load i16, ptr %p", "poison"},
		{"i8", "%p = alloca i8; store i8 1, ptr %p; call void @llvm.lifetime.end.p0(ptr %p); %r = load i8, ptr %p", "poison"},

		{"ptr", "%r = getelementptr inbounds i8, ptr @bytes, i64 8", "@bytes+8"},
		{"ptr", "%r = getelementptr inbounds i8, ptr @bytes, i64 9", "poison"},
		{"ptr", "%r = getelementptr inbounds [8 x i8], ptr @bytes, i64 2, i64 -12", "poison"},
		{"ptr", "%r = getelementptr inbounds i64, ptr @bytes, i64 2305843009213693952", "poison"},
		{"ptr", "%r = getelementptr inbounds i8, ptr null, i64 1", "poison"},
		{"ptr", "%p = getelementptr i8, ptr @bytes, i64 4; %r = getelementptr nuw i8, ptr %p, i64 -1", "poison"},
		{"i8", "%p = getelementptr i8, ptr @bytes, i64 -100; %q = getelementptr i8, ptr %p, i8 102; %r = load i8, ptr %q", "3"},
	} {
		if got := outcome(t, c[0], c[1], Options{}); got != c[2] {
			t.Errorf("%s: got %s, want %s", c[1], got, c[2])
		}
	}
}

func TestStops(t *testing.T) {
	const load, zero = "; %r = load i8, ptr %p", "; %r = add i8 0, 0"
	for body, want := range map[string]string{
		"%r = udiv i8 1, 0":      "division by zero",
		"%r = urem i8 1, poison": "division by poison",
		"%r = sdiv i8 1, undef":  "division by undef",
		"%r = srem i8 -128, -1":  "signed division overflows",

		"br i1 poison, label %a, label %a; a:" + zero: "a branch on poison",
		"switch i8 undef, label %a []; a:" + zero:     "a branch on undef",
		"unreachable; a:" + zero:                      "unreachable is reached",
		"call void @llvm.assume(i1 false)" + zero:     "an assumption does not hold",
		"%r = call i8 @same(i8 noundef undef)":        "a noundef value is undef",
		"%r = call i8 @same()":                        "@same, of type i8 (i8), is called as i8 ()",
		"%r = call i8 @bytes()":                       "a call of @bytes, which is not a function",

		"%r = load i8, ptr null":                                                                                          "a read of 1 bytes at null",
		"%r = load i8, ptr poison":                                                                                        "through a pointer that is poison",
		"%p = getelementptr i8, ptr @bytes, i64 8" + load:                                                                 "at offset 8 of @bytes, which has 8",
		"%p = getelementptr i8, ptr @bytes, i64 -1" + load:                                                                "at offset -1 of @bytes",
		"%x = load i32, ptr @text" + zero:                                                                                 "at offset 0 of @text, which has 3",
		"store i16 0, ptr getelementptr (i8, ptr @bytes, i64 1)" + zero:                                                   "not aligned to 2",
		"store i32 0, ptr @fixed" + zero:                                                                                  "in the constant @fixed",
		"%p = call ptr @dangling()" + load:                                                                                "no longer exists",
		"%p = call ptr @dangling(); %q = alloca i8" + load:                                                                "dangling or wild",
		"%p = call ptr @malloc(i64 1); call void @free(ptr %p)" + load:                                                    "in a heap block, which no longer exists",
		"call void @free(ptr @bytes)" + zero:                                                                              "not the start of a heap block",
		"%n = call i64 @strlen(ptr @bytes)" + zero:                                                                        "a read of 9 bytes at offset 0 of @bytes",
		"%p = alloca i8; %n = call i64 @strlen(ptr %p)" + zero:                                                            "but hold undef",
		"%n = call i64 @strlen(ptr dereferenceable(4) @text)" + zero:                                                      "not dereferenceable for 4 bytes",
		"%p = alloca i32; store i32 25637, ptr %p; call i32 (ptr, ...) @printf(ptr %p)" + zero:                            "too few variable arguments",
		"%p = call ptr @malloc(i64 1); call void @free(ptr %p); call void @free(ptr %p)" + zero:                           "freed twice",
		"%p = alloca i8; call void @llvm.lifetime.end.p0(ptr %p); store i8 0, ptr %p" + zero:                              "outside its lifetime",
		"call void @llvm.memcpy.p0.p0.i64(ptr @bytes, ptr getelementptr (i8, ptr @bytes, i64 1), i64 2, i1 false)" + zero: "overlapping",

		"call void @abort()" + zero:                  "aborted: @abort is called",
		"call void @unknown()" + zero:                "cannot interpret: the function @unknown is not defined",
		"%r = load i8, ptr @outside":                 "cannot interpret: the variable @outside is not defined",
		"%v = freeze <vscale x 1 x i8> undef" + zero: "cannot interpret: scalable vectors",
		"br label %a; a: br label %a; b:" + zero:     "limit reached: more than 1000 steps",
		"%r = call i8 @endless()":                    "limit reached: more than 1000 steps",
		"%p = alloca [2000000 x i8]" + zero:          "limit reached: more than 1000000 bytes of memory",
		"%p = alloca i64, i64 -1" + zero:             "limit reached: an object of",
	} {
		if got := outcome(t, "i8", body, Options{Rigor: Strict, MaxSteps: 1000, MaxMemory: 1_000_000}); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
	if got := outcome(t, "i8", "%r = call i8 @endless()", Options{}); !strings.Contains(got, "calls are in progress") {
		t.Errorf("endless recursion: got %s", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := outcome(t, "i8", "br label %a; a: br label %a; b:"+zero, Options{Context: ctx}); !strings.Contains(got, "canceled") {
		t.Errorf("a cancelled run: got %s", got)
	}
}

func TestRigor(t *testing.T) {
	for _, c := range []struct {
		body, want string
		from       Rigor
	}{
		{"%r = load i32, ptr getelementptr (i8, ptr @bytes, i64 1)", "84148994", Normal},
		{"%r = load i32, ptr @text", "25185", Normal},
		{"%p = getelementptr inbounds i8, ptr @bytes, i64 9; %c = icmp ne ptr %p, null; %r = zext i1 %c to i32", "1", Lenient},
	} {
		for rigor := Strict; rigor <= Lenient; rigor++ {
			if got := outcome(t, "i32", c.body, Options{Rigor: rigor}); (got == c.want) != (rigor >= c.from) {
				t.Errorf("%s with rigor %d: got %s", c.body, rigor, got)
			}
		}
	}
}

const counted = `
@total = global i32 0
declare void @exit(i32)
declare void @llvm.assume(i1)
define void @add(i32 %x) {
  %old = load i32, ptr @total
  %new = add i32 %old, %x
  store i32 %new, ptr @total
  call void @llvm.assume(i1 true)
  ret void
}
define i32 @sum(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %a, %loop ]
  call void @add(i32 %a)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = load i32, ptr @total
  ret i32 %r
}
define i32 @main() {
  %r = call i32 @sum(i32 3)
  call void @exit(i32 %r)
  %never = add i32 1, 1
  unreachable
}`

func TestCountsAreExactAndRunsStartAfresh(t *testing.T) {
	p := load(t, counted)
	for range 2 {
		result, err := p.Main(nil, Options{})
		want := []FuncCount{{"sum", 1 + 3*4 + 2}, {"add", 3 * 4}, {"main", 2}}
		if err != nil || result.Exit != 1+2+1 || result.Instructions != 29 || !slices.Equal(result.Functions(), want) {
			t.Errorf("got %+v and error %v", result, err)
		}
	}
}

func TestCountsAcrossLongjmp(t *testing.T) {
	result, err := load(t, `
declare i32 @_setjmp(ptr)
declare void @longjmp(ptr, i32)
define i32 @main() {
  %buffer = alloca [200 x i8]
  %n = call i32 @_setjmp(ptr %buffer)
  %first = icmp eq i32 %n, 0
  br i1 %first, label %jump, label %done
jump:
  call void @longjmp(ptr %buffer, i32 9)
  unreachable
done:
  ret i32 %n
}`).Main(nil, Options{})
	if err != nil || result.Exit != 9 || result.Instructions != 4+1+3 {
		t.Errorf("got %+v and error %v", result, err)
	}
}

func TestTrace(t *testing.T) {
	var log []string
	tracer := &Tracer{
		Block:  func(_, to *ir.Block) { log = append(log, to.Name()+":") },
		Value:  func(v *ir.Value, x Value) { log = append(log, v.Name()+"="+x.String()) },
		Access: func(v *ir.Value, a Access) { log = append(log, fmt.Sprintf("%s/%d", v.Op(), a.Size)) },
	}
	p, args := load(t, counted), []*ir.Value{ir.Int(ir.I32, 1)}
	for _, trace := range []*Tracer{nil, tracer, nil} {
		if result, err := p.Call("sum", args, Options{Trace: trace}); err != nil || result.Value.Int64() != 1 || result.Instructions != 11 {
			t.Fatalf("got %+v and error %v", result, err)
		}
	}
	const want = "entry: n=1 loop: i=0 a=1 b=2 : x=1 load/4 old=0 new=1 store/4 next=1 more=false done: load/4 r=1"
	if got := strings.Join(log, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestErrorNamesItsPlace(t *testing.T) {
	_, err := load(t, "define i8 @g(i8 %x) {\n %q = udiv i8 1, %x\n ret i8 %q\n}\ndefine i8 @main() {\n %r = call i8 @g(i8 0)\n ret i8 %r\n}").Main(nil, Options{})
	const want = "undefined behaviour: division by zero\n  %q = udiv i8 1, %x\n  in @g, called from @main"
	if stopped, ok := errors.AsType[*Error](err); !ok || stopped.Error() != want || stopped.Instr.Line() != 2 {
		t.Errorf("got %v", err)
	}
}

func TestPointersOf32Bits(t *testing.T) {
	result, err := load(t, `target datalayout = "e-p:32:32"
@list = global [2 x ptr] [ptr null, ptr @x]
@x = global i32 42
define i32 @main() {
  %slot = getelementptr inbounds ptr, ptr @list, i32 1
  %p = load ptr, ptr %slot
  %n = ptrtoint ptr %p to i32
  %q = inttoptr i32 %n to ptr
  %r = load i32, ptr %q
  ret i32 %r
}`).Main(nil, Options{})
	if err != nil || result.Exit != 42 {
		t.Errorf("got %+v and error %v", result, err)
	}
}
