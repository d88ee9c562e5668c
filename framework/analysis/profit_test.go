package analysis_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

const profitLoop = `
define void @f(ptr %%p, i64 %%n) {
entry:
  br label %%loop
loop:
  %%i = phi i64 [ 0, %%entry ], [ %%next, %%latch ]
  %%x = load i64, ptr %%p
  %%bit = and i64 %%x, 1
  %%odd = icmp ne i64 %%bit, 0
  br i1 %%odd, label %%left, label %%right
left:
  %%chosen = select i1 %%odd, i64 1, i64 2, !unpredictable !{}
  br label %%latch
right:
  br label %%latch
latch:
  %%next = add nuw i64 %%i, 1
  %%more = icmp ult i64 %s
  br i1 %%more, label %%loop, label %%done%s
done:
  ret void
}`

func TestProfit(t *testing.T) {
	const weights = `, !prof !{!"branch_weights", i32 49, i32 1}`
	for _, test := range []struct {
		compared, profile string
		trips             float64
		known, atOnce     bool
	}{
		{"%next, 12", "", 12, true, false},
		{"%next, %n", "", 4, false, false},
		{"%next, %x", "", 1, false, true},
		{"%next, %x", weights, 50, true, false},
	} {
		m, err := ir.Parse("profit.ll", fmt.Appendf(nil, profitLoop, test.compared, test.profile))
		if err != nil {
			t.Fatal(err)
		}
		f := m.Func("f")
		profit, l := analysis.ProfitOf(f), analysis.Loops(f).All()[0]
		trips, known := profit.Trips(l)
		if math.Round(trips) != test.trips || known != test.known || profit.MayEndAtOnce(l) != test.atOnce {
			t.Errorf("%+v: got %v trips, known %t", test, trips, known)
		}
		if arms := profit.Share(l.Header().Succ(0), l) + profit.Share(l.Header().Succ(1), l); math.Abs(arms-1) > 1e-9 {
			t.Errorf("the arms run in %v of the iterations", arms)
		}
		bit := l.Header().Terminator().Arg(0).Arg(0)
		if !analysis.IsUnpredictable(bit) || analysis.IsUnpredictable(l.Header().First()) {
			t.Error("the bit is behind an unpredictable select, and the counter is not")
		}
	}
}
