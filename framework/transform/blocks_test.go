package transform_test

import (
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

func ExampleFoldTerminator() {
	m, err := ir.Parse("example.ll", []byte(`define i32 @f() {
entry:
  br i1 false, label %spin, label %out
spin:
  br label %spin
out:
  ret i32 1
}`))
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("f")
	fmt.Println(transform.FoldTerminator(f.Entry()), transform.RemoveUnreachable(f))
	fmt.Println(f.Entry().Terminator())
	// Output:
	// true 1
	// br label %out
}

func TestFoldTerminator(t *testing.T) {
	for _, c := range []struct{ terminator, want string }{
		{"br i1 %c, label %a, label %a", "br label %a"},
		{"br i1 %c, label %a, label %b", ""},
		{"br i1 undef, label %a, label %b", ""},
		{"switch i8 2, label %a [i8 1, label %never i8 2, label %b]", "br label %b"},
		{"switch i8 3, label %a [i8 1, label %never i8 2, label %b]", "br label %a"},
		{"switch i8 %x, label %never [i8 1, label %b i8 2, label %b]", "br label %b"},
		{"switch i8 %x, label %a [i8 1, label %a i8 2, label %b]", "br i1 %cond, label %b, label %a"},
		{"switch i8 %x, label %a [i8 1, label %b i8 2, label %b]", ""},
		{"indirectbr ptr blockaddress(@f, %b), [label %a, label %b]", "br label %b"},
		{"indirectbr ptr blockaddress(@f, %b), [label %a]", "unreachable"},
	} {
		m, err := ir.Parse("f.ll", []byte("define void @f(i1 %c, i8 %x) {\n"+c.terminator+"\na:\nret void\nb:\nret void\nnever:\nunreachable\n}"))
		if err != nil {
			t.Fatal(err)
		}
		got, b := "", m.Func("f").Entry()
		if transform.FoldTerminator(b) {
			got = b.Terminator().String()
		}
		if err := b.Func().Verify(); err != nil || got != c.want {
			t.Errorf("%s became %q (%v), want %q", c.terminator, got, err, c.want)
		}
	}
}

func TestMerge(t *testing.T) {
	const module = `declare ptr @g(ptr)
define void @f(ptr %%p, i32 %%x) {
  %%v = %s
  %%w = %s
  ret void
}
!0 = !{i32 0, i32 4}
!1 = !{i32 -3, i32 2}
!2 = !{i32 7, i32 2}
!3 = !{}
!4 = distinct !{!4}
!5 = distinct !{!5, !4}
!6 = distinct !{!6, !4}
!7 = !{!5, !6}
!8 = !{!6}
!9 = !{i64 8}
!10 = !{i64 4}
`
	for _, c := range []struct{ v, w, want string }{
		{"add nuw nsw i32 %x, 1", "add nsw i32 %x, 1", "add nsw i32 %x, 1"},
		{"alloca i32, align 4", "alloca i32, align 16", "alloca i32, align 16"},
		{"load i32, ptr %p, align 8, !noundef !3", "load i32, ptr %p, align 2", "load i32, ptr %p, align 2"},
		{"load i32, ptr %p, !range !0", "load i32, ptr %p, !range !1", "load i32, ptr %p, !range !{i32 -3, i32 4}"},
		{"load i32, ptr %p, !range !0", "load i32, ptr %p, !range !2", "load i32, ptr %p"},
		{"load i32, ptr %p, !noalias !7", "load i32, ptr %p, !noalias !8", "load i32, ptr %p, !noalias !{!6}"},
		{"load i32, ptr %p, !alias.scope !8", "load i32, ptr %p, !alias.scope !7", "load i32, ptr %p"},
		{"load ptr, ptr %p, !align !9", "load ptr, ptr %p, !align !10", "load ptr, ptr %p, !align !10"},
		{"tail call nonnull ptr @g(ptr align 8 %p) cold", "call ptr @g(ptr noundef align 2 %p)", "call ptr @g(ptr align 2 %p)"},
		{"call ptr @g(ptr byval(i32) align 8 %p)", "call ptr @g(ptr byval(i32) align 4 %p)", ""},
		{"call ptr @g(ptr %p)", "call ptr @g(ptr inreg %p)", ""},
		{"call ptr @g(ptr %p) convergent", "call ptr @g(ptr %p) convergent", ""},
		{"load volatile i32, ptr %p", "load i32, ptr %p", ""},
	} {
		m, err := ir.Parse("f.ll", fmt.Appendf(nil, module, c.v, c.w))
		if err != nil {
			t.Fatal(err)
		}
		got, code := "", slices.Collect(m.Func("f").Instrs())
		if transform.CanMergeInstrs(code[0], code[1]) {
			transform.MergeInstrs(code[0], code[1])
			got = strings.TrimPrefix(code[0].String(), "%v = ")
		}
		if got != c.want {
			t.Errorf("%s and %s merge to %q, want %q", c.v, c.w, got, c.want)
		}
	}
}
