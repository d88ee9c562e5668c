package analysis_test

import (
	"fmt"
	"log"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func ExampleAliasingOf() {
	m, err := ir.Parse("stores.ll", []byte(`
define i32 @stores(ptr %p, ptr %any, ptr noalias %own) {
  %next = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %next
  store i32 2, ptr %any
  store i32 3, ptr %own
  %x = load i32, ptr %p
  ret i32 %x
}`))
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("stores")
	aliasing := analysis.AliasingOf(f)
	loaded, _ := analysis.LocationOf(f.Entry().Terminator().Arg(0))
	for v := range f.Entry().Instrs() {
		if aliasing.MayWrite(v, loaded) {
			fmt.Println("the store to", v.Address().Ref(), "may change what is loaded")
		}
	}
	// Output:
	// the store to %any may change what is loaded
}
