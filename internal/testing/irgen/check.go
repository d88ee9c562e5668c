package irgen

import (
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
)

// CheckLoops runs the passes on the first count cases, which must behave as before. Unless
// inspect is nil, it is shown each loop of each result, and told whether the last pass
// changed anything.
func CheckLoops(t *testing.T, count uint64, inspect func(l *analysis.Loop, changed bool) error, passes ...*pass.Pass) {
	t.Helper()
	compared := uint64(0)
	for seed := range count {
		outcome := passtest.Check(t, LoopCase(seed), passes...)
		compared += uint64(outcome.Compared)
		if inspect == nil {
			continue
		}
		m, err := ir.Parse("result.ll", []byte(outcome.IR))
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range analysis.Loops(m.Func("f")).All() {
			if err := inspect(l, outcome.Changed); err != nil {
				t.Fatalf("seed %d: loop %s: %v:\n%s", seed, l, err, outcome.IR)
			}
		}
	}
	if compared < count {
		t.Errorf("only %d calls of %d functions were compared", compared, count)
	}
}
