package transform_test

import (
	"fmt"
	"log"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/transform"
)

func ExampleSSARepair() {
	m, err := ir.Parse("example.ll", []byte(`
define i32 @f(i32 %x) {
entry:
  %y = add i32 %x, 1
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %known, label %exit
known:
  br label %exit
exit:
  ret i32 %y
}`))
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("f")
	y, known := f.Entry().First(), f.Entry().Succ(0)

	// On the way through %known, %y is 1.
	var repair transform.SSARepair
	repair.Define(y, known, y.Arg(1))
	repair.Apply()

	f.Normalize()
	for v := range f.Last().Instrs() {
		fmt.Println(v)
	}
	// Output:
	// %y1 = phi i32 [ %y, %entry ], [ 1, %known ]
	// ret i32 %y1
}
