package analysis_test

import (
	"fmt"
	"log"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func ExampleLoops() {
	m, err := ir.Parse("nest.ll", []byte(`
define void @nest(i1 %more.cells, i1 %more.rows) {
entry:
  br label %row
row:
  br label %cell
cell:
  br i1 %more.cells, label %cell, label %row.end
row.end:
  br i1 %more.rows, label %row, label %done
done:
  ret void
}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, l := range analysis.Loops(m.Func("nest")).All() {
		fmt.Printf("%s: depth %d, from %s to %s\n", l, l.Depth(), l.Preheader().Name(), l.ExitBlocks()[0].Name())
	}
	// Output:
	// %row: depth 1, from entry to done
	// %cell: depth 2, from row to row.end
}
