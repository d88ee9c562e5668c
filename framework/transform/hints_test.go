package transform_test

import (
	"fmt"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

func TestDroppingHints(t *testing.T) {
	const module = `
declare i8 @g(i8)
declare i8 @copy(ptr byval(i8) align 8)
define i8 @f(i8 %%x, ptr %%p) {
  %%r = %s
  ret i8 %%r
}
!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.0"}
!1 = !{i8 0, i8 2}
!2 = !{}`
	for _, test := range []struct{ instr, withoutUB, withoutPoison string }{
		{"add nsw i8 %x, 1", "add nsw i8 %x, 1", "add i8 %x, 1"},
		{
			"load i8, ptr %p, align 1, !range !1, !noundef !2",
			"load i8, ptr %p, align 1, !range !1",
			"load i8, ptr %p, align 1, !noundef !2",
		},
		{
			"call noundef range(i8 0, 2) i8 @g(i8 noundef range(i8 0, 4) %x)",
			"call range(i8 0, 2) i8 @g(i8 range(i8 0, 4) %x)",
			"call noundef i8 @g(i8 noundef %x)",
		},
		{
			"call i8 @copy(ptr noundef byval(i8) align 8 %p)",
			"call i8 @copy(ptr byval(i8) align 8 %p)",
			"call i8 @copy(ptr noundef byval(i8) align 8 %p)",
		},
	} {
		check := func(drop func(*ir.Value), want string) {
			m, err := ir.Parse("hints.ll", fmt.Appendf(nil, module, test.instr))
			if err != nil {
				t.Fatal(err)
			}
			v := m.Func("f").Entry().First()
			drop(v)
			if got := v.String(); got != "%r = "+want {
				t.Errorf("%s became %s, want %s", test.instr, got, want)
			}
		}
		check(transform.DropUBHints, test.withoutUB)
		check(transform.DropPoisonHints, test.withoutPoison)
	}
}
