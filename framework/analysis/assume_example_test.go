package analysis_test

import (
	"fmt"
	"log"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func ExampleAssumptions() {
	// for i := range 50 { for j := range n { a[i][j] = b[j] } }, with rows of 100
	m, err := ir.Parse("fill.ll", []byte(`
define void @fill(ptr %a, ptr %b, i8 %n) {
entry:
  %columns = zext i8 %n to i64
  %any = icmp sgt i8 %n, 0
  br i1 %any, label %row, label %done
row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %column
column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %from = getelementptr inbounds i8, ptr %b, i64 %j
  %to = getelementptr inbounds [100 x i8], ptr %a, i64 %i, i64 %j
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, %columns
  br i1 %more, label %column, label %row.end
row.end:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, 50
  br i1 %again, label %row, label %done
done:
  ret void
}`))
	if err != nil {
		log.Fatal(err)
	}
	f := m.Func("fill")
	dependences := analysis.DependencesOf(f, analysis.DependenceOptions{})
	load, store := dependences.Accesses()[0], dependences.Accesses()[1]
	fmt.Println("as it is:", dependences.Between(load, store).Kind, "and", dependences.Between(store, store).Kind)

	assumptions := dependences.Assume(analysis.Loops(f).Top()[0])
	fmt.Println("assuming:", assumptions.Between(load, store).Kind, "and", assumptions.Between(store, store).Kind)
	conditions := assumptions.Conditions()
	for _, e := range conditions.NonNegative {
		fmt.Println("if", e, ">= 0")
	}
	for _, pair := range conditions.Apart {
		x, y := pair[0], pair[1]
		fmt.Printf("if %s[%s:%s] is apart from %s[%s:%s]\n", x.Base.Ref(), x.Start, x.End, y.Base.Ref(), y.Start, y.End)
	}
	// Output:
	// as it is: confused and output
	// assuming: none and none
	// if (100 + (-1 * (sext i8 %n to i64))) >= 0
	// if %b[0:(sext i8 %n to i64)] is apart from %a[0:(4900 + (sext i8 %n to i64))]
}
