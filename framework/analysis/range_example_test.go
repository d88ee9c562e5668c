package analysis_test

import (
	"fmt"
	"log"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func ExampleRangeOf() {
	m, err := ir.Parse("index.ll", []byte(`
define i1 @inside(i8 %byte) {
  %wide = zext i8 %byte to i32
  %index = shl i32 %wide, 2
  %ok = icmp ult i32 %index, 1024
  ret i1 %ok
}`))
	if err != nil {
		log.Fatal(err)
	}
	ok := m.Func("inside").Entry().Terminator().Arg(0)
	r, _ := analysis.RangeOf(ok.Arg(0))
	fmt.Println(r)
	fmt.Printf("zero bits: %#x\n", analysis.KnownBitsOf(ok.Arg(0)).Zero)
	fmt.Println(analysis.Simplify(ok))
	// Output:
	// i32 [0, 1020]
	// zero bits: 0xfffffc03
	// i1 true
}

func ExampleRange_Binary() {
	high, step := analysis.NewRange(8, 250, 255), analysis.NewRange(8, 3, 3)
	fmt.Println(high.Binary(ir.Add, 0, step))
	fmt.Println(high.Binary(ir.Add, ir.NUW, step))
	// Output:
	// i8 [-3, 2]
	// i8 [253, 255]
}
