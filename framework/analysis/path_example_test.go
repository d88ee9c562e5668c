package analysis_test

import (
	"fmt"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func ExamplePath() {
	m, _ := ir.Parse("decode.ll", []byte(`
define void @f(i8 %byte, i32 %decoded) {
entry:
  %wide = zext i8 %byte to i32
  %ascii = icmp sgt i8 %byte, -1
  br i1 %ascii, label %join, label %long
long:
  br label %join
join:
  %c = phi i32 [ %wide, %entry ], [ %decoded, %long ]
  %big = icmp ugt i32 %c, 65535
  br i1 %big, label %done, label %done
done:
  ret void
}`))
	entry := m.Func("f").Entry()
	join := entry.Succ(0)
	c, big := join.First(), join.FirstNonPhi()

	short, _ := analysis.PathTo(entry).Cross(entry.Out(0))
	r, _ := short.Range(c)
	fmt.Println(r, short.Constant(big))

	r, _ = analysis.PathTo(join).Range(c)
	fmt.Println(r)
	// Output:
	// i32 [0, 127] i1 false
	// i32 full
}
