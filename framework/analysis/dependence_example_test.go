package analysis_test

import (
	"fmt"
	"log"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func ExampleDependences() {
	// for i := range n { for j := range 99 { a[i+1][j] = a[i][j+1] } }
	m, err := ir.Parse("skew.ll", []byte(`
define void @skew(ptr %a, i64 %n) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  %i.next = add nsw i64 %i, 1
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]
  %j.next = add nsw i64 %j, 1
  %from = getelementptr inbounds [100 x i32], ptr %a, i64 %i, i64 %j.next
  %to = getelementptr inbounds [100 x i32], ptr %a, i64 %i.next, i64 %j
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  %more = icmp slt i64 %j.next, 99
  br i1 %more, label %columns, label %row.end
row.end:
  %again = icmp slt i64 %i.next, %n
  br i1 %again, label %rows, label %done
done:
  ret void
}`))
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("skew")
	dependences := analysis.DependencesOf(f, analysis.DependenceOptions{})

	load, store := dependences.Accesses()[0], dependences.Accesses()[1]
	d := dependences.Between(store, load)
	fmt.Println(d.Kind, "by", d.Test)
	for _, level := range d.Levels {
		fmt.Println("direction", level.Direction, "distance", level.Distance)
	}
	for _, l := range analysis.Loops(f).All() {
		_, carried := dependences.CarriedBy(l)
		fmt.Println(l, "carries a dependence:", carried)
	}
	// Output:
	// flow by strong-siv
	// direction < distance 1
	// direction > distance -1
	// %rows carries a dependence: true
	// %columns carries a dependence: false
}
