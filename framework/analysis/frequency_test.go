package analysis_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
)

func TestWhatFlowsIntoABlockFlowsOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		f := randomBranches(t, random)
		fr := analysis.FrequenciesOf(f)
		if got := fr.Of(f.Last()); math.Abs(got-1) > 1e-3 {
			t.Fatalf("the only return runs %g times in\n%s", got, f)
		}
		if analysis.Loops(f).HasIrreducible() {
			continue
		}
		for _, b := range f.Dominators().Order()[1:] {
			in := 0.0
			for i := range b.NumPreds() {
				in += fr.OfEdge(b.In(i))
			}
			if math.Abs(in/fr.Of(b)-1) > 1e-6 {
				t.Fatalf("%s is entered %g times and runs %g times in\n%s", b, in, fr.Of(b), f)
			}
		}
	}
}

func TestFrequenciesFollowHints(t *testing.T) {
	for _, c := range []struct {
		name, head, arm string
		low, high       float64
	}{
		{"no hint", "br i1 %c, label %arm, label %end", "br label %end", 0.5, 0.5},
		{"weights", `br i1 %c, label %arm, label %end, !prof !{!"branch_weights", i32 3, i32 1}`, "unreachable", 0.75, 0.75},
		{"null", "%z = icmp eq ptr %p, null\n br i1 %z, label %arm, label %end", "br label %end", 0.3, 0.4},
		{"cold", "br i1 %c, label %arm, label %end", "call void @f(i1 %c, ptr %p) cold\n br label %end", 0, 0.001},
		{"expected", "%e = call i1 @llvm.expect.i1(i1 %c, i1 true)\n br i1 %e, label %arm, label %end", "br label %end", 0.99, 1},
		{"loop", "br label %arm", "br i1 %c, label %arm, label %end", 31.9, 32.1},
		{"weighted loop", "br label %arm", `br i1 %c, label %arm, label %end, !prof !{!"branch_weights", i32 2, i32 1}`, 2.9, 3.1},
		{"endless loop", "br label %arm", "br label %arm", 1000, 10000},
	} {
		m, err := ir.Parse(c.name, []byte("declare i1 @llvm.expect.i1(i1, i1)\n"+
			`define void @f(i1 %c, ptr %p) !prof !{!"function_entry_count", i64 7} {`+
			c.head+"\narm:\n"+c.arm+"\nend:\n ret void\n}"))
		if err != nil {
			t.Fatal(err)
		}
		fr := analysis.FrequenciesOf(m.Func("f"))
		if got := fr.Of(m.Func("f").Entry().Next()); got < c.low || got > c.high {
			t.Errorf("%s: the arm runs %g times, want %g to %g", c.name, got, c.low, c.high)
		}
		if calls, ok := fr.Calls(); !ok || calls != 7 {
			t.Errorf("%s: %d calls, want 7", c.name, calls)
		}
	}
}

func TestPostDominatorsAgreeWithPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		f := randomBranches(t, random)
		tree, blocks := f.PostDominators(), f.Dominators().Order()
		for _, a := range blocks {
			for _, b := range blocks {
				escapes := b == f.Last() || leadsTo(b, f.Last(), func(_, to *ir.Block) bool { return to != a })
				if want := a == b || !escapes; tree.PostDominates(a, b) != want {
					t.Fatalf("PostDominates(%s, %s) is not %t in\n%s", a, b, want, f)
				}
				if common := tree.Common(a, b); !tree.PostDominates(common, a) || !tree.PostDominates(common, b) {
					t.Fatalf("Common(%s, %s) is %s in\n%s", a, b, common, f)
				}
			}
		}
	}
}
