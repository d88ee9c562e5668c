package analysis_test

import (
	"fmt"
	"log"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func ExampleEvolutionOf() {
	m, err := ir.Parse("clear.ll", []byte(`
define void @clear(ptr %a, i32 %n) {
entry:
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %a, i32 %i
  store i32 0, ptr %cell
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}`))
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("clear")
	ev, loop := analysis.EvolutionOf(f), analysis.Loops(f).Top()[0]
	count, _ := ev.BackEdges(loop)
	fmt.Println("back edges:", count.BackEdges)

	// No flag says that the counter does not wrap, but the trip count does.
	facts := ev.OnEntry(loop)
	for v := range loop.Instrs() {
		if v.Op() == ir.Store {
			fmt.Println("anywhere:", ev.Of(v.Address()))
			fmt.Println("in the loop:", facts.Simplify(ev.Of(v.Address())))
		}
	}
	fmt.Println("i < n:", facts.Proves(ir.ULT, loop.Header().First(), f.Params()[1]))
	// Output:
	// back edges: (-1 + (sext i32 %n to i64))
	// anywhere: (%a + (4 * (sext i32 {0,+,1}<%loop> to i64)))
	// in the loop: {%a,+,4}<%loop>
	// i < n: true
}
