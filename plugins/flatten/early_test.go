package flatten_test

import (
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/plugins/flatten"
)

func TestEarlyOnUnpromotedNests(t *testing.T) {
	var flattened uint64
	for seed := *firstSeed; seed < *firstSeed+*nests; seed++ {
		module, calls := generate(seed)
		if passtest.Check(t, passtest.Case{IR: module, Calls: calls, MaxSteps: 20_000, Options: "early"}, flatten.Pass).Changed {
			flattened++
		}
	}
	t.Logf("%d of %d flattened", flattened, *nests)
	if flattened == 0 {
		t.Error("no nest was flattened")
	}
}
