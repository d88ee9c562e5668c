package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func TestTripCounts(t *testing.T) {
	const template = `define void @f(i8 %%n, i8 %%s) {
entry:
  %%guard = %s
  br i1 %%guard, label %%loop, label %%done
loop:
  %%i = phi i8 [ %s, %%entry ], [ %%next, %%loop ]
  %s
  br i1 %%more, label %%loop, label %%done
done:
  ret void
}`
	const none = "icmp eq i8 0, 0"
	for _, test := range []struct {
		name, guard, start, code, want string
		needs                          int
	}{
		{"guarded", "icmp sgt i8 %n, 0", "0", "%next = add i8 %i, 1; %more = icmp slt i8 %next, %n", "(-1 + (sext i8 %n to i64))", 0},
		{"unguarded", none, "0", "%next = add i8 %i, 1; %more = icmp slt i8 %i, %n", "(0 smax (sext i8 %n to i64))", 0},
		{"unsigned", none, "0", "%next = add i8 %i, 1; %more = icmp ult i8 %i, %n", "(zext i8 %n to i64)", 0},
		{"inclusive may never end", none, "0", "%next = add i8 %i, 1; %more = icmp ule i8 %i, %n", "(1 + (zext i8 %n to i64))", 1},
		{"inclusive with a flag", none, "0", "%next = add nuw i8 %i, 1; %more = icmp ule i8 %i, %n", "(1 + (zext i8 %n to i64))", 0},
		{"a flag on another sum", none, "0", "%next = add i8 %i, 1; %unused = add nuw i8 %i, 1; %more = icmp ule i8 %i, %n", "(1 + (zext i8 %n to i64))", 1},
		{"down", none, "%n", "%next = add i8 %i, -1; %more = icmp ne i8 %i, 0", "(zext i8 %n to i64)", 0},
		{"through the wrap", none, "-6", "%next = add i8 %i, 1; %more = icmp ne i8 %i, 4", "10", 0},
		{"by threes", none, "0", "%next = add i8 %i, 3; %more = icmp ult i8 %i, 100", "34", 0},
		{"steps over the end", none, "0", "%next = add i8 %i, 2; %more = icmp ult i8 %i, 255", "", 0},
		{"may miss the end", none, "0", "%next = add i8 %i, 2; %more = icmp ne i8 %i, %n", "((zext i8 %n to i64) /u 2)", 1},
		{"variable step", "icmp sgt i8 %s, 0", "0", "%next = add nsw i8 %i, %s; %more = icmp slt i8 %i, 10", "(1 + (9 /u (sext i8 %s to i64)))", 0},
		{
			"promoted, as C does", none, "0",
			"%wide = sext i8 %i to i32; %sum = add nsw i32 %wide, 1; %next = trunc i32 %sum to i8; %more = icmp slt i32 %wide, 100",
			"100", 0,
		},
		{"doubling", none, "1", "%next = shl i8 %i, 1; %more = icmp ult i8 %i, %n", "", 0},
		{
			"an inclusive range of Rust", none, "0",
			"%below = icmp ult i8 %i, %n; %step = zext i1 %below to i8; %next = add nuw i8 %i, %step;" +
				"%within = icmp ule i8 %next, %n; %more = select i1 %below, i1 %within, i1 false",
			"(zext i8 %n to i64)", 0,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, err := ir.Parse("loop.ll", fmt.Appendf(nil, template, test.guard, test.start, strings.ReplaceAll(test.code, ";", "\n")))
			if err != nil {
				t.Fatal(err)
			}
			f := m.Func("f")
			count, ok := analysis.EvolutionOf(f).BackEdges(analysis.Loops(f).Top()[0])
			got := ""
			if ok {
				got = count.BackEdges.String()
			}
			if got != test.want || len(count.Needs) != test.needs {
				t.Errorf("got %q, which needs %v; want %q with %d needs", got, count.Needs, test.want, test.needs)
			}
		})
	}
}
