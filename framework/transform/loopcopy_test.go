package transform_test

import (
	"fmt"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

const countingLoop = `define i32 @count(i32 %n, i1 %usual) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %test
done:
  ret i32 %i
}`

func ExampleRotateLoops() {
	m, _ := ir.Parse("count.ll", []byte(countingLoop))
	f := m.Func("count")
	for _, l := range transform.RotateLoops(16, analysis.Loops(f).All()...) {
		fmt.Println(l, transform.IsRotated(l), transform.IsSimplified(l))
	}
	fmt.Println(f.Entry().First())
	// Output:
	// %body true true
	// %more.guard = icmp slt i32 0, %n
}

func ExampleVersionLoop() {
	m, _ := ir.Parse("count.ll", []byte(countingLoop))
	f := m.Func("count")
	l := transform.SimplifyLoops(analysis.Loops(f).All()...)[0]
	if err := transform.CheckCopyable(l); err != nil {
		fmt.Println(err)
		return
	}
	transform.CloseLoop(l)
	latch := l.Latch()
	usual := ir.AtEnd(l.Preheader()).Freeze(f.Params()[1])
	transform.MarkCold(transform.VersionLoop(l, usual, ".rare").Block(latch))

	for _, l := range analysis.Loops(f).All() {
		fmt.Println(l, "cold:", transform.IsColdLoop(l))
	}
	fmt.Println(f.Last().First(), f.Verify())
	// Output:
	// %test cold: false
	// %test.rare cold: true
	// %i.lcssa = phi i32 [ %i, %test ], [ %i.rare, %test.rare ] <nil>
}
