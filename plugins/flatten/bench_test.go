package flatten_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/plugins/flatten"
)

// manyNests returns one function with a row of nests. All may leave early to one block, and every other one flattens.
func manyNests(count int) string {
	var text strings.Builder
	text.WriteString("define void @f(ptr %p, i64 %m) {\nentry:\n br label %before0\n")
	for k := range count {
		fmt.Fprintf(&text, `before%[1]d:
 br label %%outer%[1]d
outer%[1]d:
 %%i%[1]d = phi i64 [0, %%before%[1]d], [%%i%[1]d.next, %%rowEnd%[1]d]
 %%row%[1]d = mul nsw i64 %%i%[1]d, 30
 br label %%inner%[1]d
inner%[1]d:
 %%j%[1]d = phi i64 [0, %%outer%[1]d], [%%j%[1]d.next, %%body%[1]d]
 %%x%[1]d = add nsw i64 %%row%[1]d, %%j%[1]d
 %%fine%[1]d = icmp ult i64 %%%[3]c%[1]d, %%m
 br i1 %%fine%[1]d, label %%body%[1]d, label %%before%[4]d
body%[1]d:
 %%cell%[1]d = getelementptr inbounds i8, ptr %%p, i64 %%x%[1]d
 store i8 1, ptr %%cell%[1]d
 %%j%[1]d.next = add nuw nsw i64 %%j%[1]d, 1
 %%more%[1]d = icmp ult i64 %%j%[1]d.next, 30
 br i1 %%more%[1]d, label %%inner%[1]d, label %%rowEnd%[1]d
rowEnd%[1]d:
 %%i%[1]d.next = add nuw nsw i64 %%i%[1]d, 1
 %%rows%[1]d = icmp ult i64 %%i%[1]d.next, 20
 br i1 %%rows%[1]d, label %%outer%[1]d, label %%before%[2]d
`, k, k+1, "xj"[k%2], count)
	}
	fmt.Fprintf(&text, "before%d:\n ret void\n}\n", count)
	return text.String()
}

func BenchmarkManyNests(b *testing.B) {
	step, err := flatten.Pass.Configure(nil)
	if err != nil {
		b.Fatal(err)
	}
	for _, count := range []int{2, 100, 1000} {
		text := []byte(manyNests(count))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				m, err := ir.Parse("nests.ll", text)
				if err != nil {
					b.Fatal(err)
				}
				if _, err := step.RunFunc(m.Func("f"), pass.Request{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
