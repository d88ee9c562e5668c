package irce_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/plugins/irce"
	"github.com/llpass/llpass/plugins/mem2reg"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "the seed of the first generated loop")
	seeds     = flag.Uint64("seeds", 600, "how many loops to generate")
)

func TestFiles(t *testing.T) { passtest.Run(t, irce.Pass, "testdata") }

// The embedded Rust program is what llpass bench shows the pass with.
func TestEmbeddedKernel(t *testing.T) {
	text, err := os.ReadFile("../../bench/programs/signal.ll")
	if err != nil {
		t.Fatal(err)
	}
	c := passtest.Case{IR: string(text), Calls: []string{"@main()"}, MaxSteps: 10_000_000}
	outcome := passtest.Check(t, c, mem2reg.Pass, irce.Pass)
	removals := 0
	for _, remark := range outcome.Remarks {
		if remark.Kind == pass.Applied {
			removals++
		}
	}
	if outcome.Compared != 1 || removals < 3 {
		t.Errorf("%d calls compared, and these remarks: %v", outcome.Compared, outcome.Remarks)
	}
}

func TestGenerated(t *testing.T) {
	methods := []string{"cannot fail", "in front of the loop", "nested loops", "in 2", "in 3"}
	used, faster := map[string]int{}, map[string]int{}
	compared := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		outcome := checkSeed(t, seed)
		compared += outcome.Compared
		for _, remark := range outcome.Remarks {
			for _, method := range methods {
				if remark.Kind == pass.Applied && strings.Contains(remark.Message, method) {
					used[method]++
					if outcome.After < outcome.Before {
						faster[method]++
					}
				}
			}
		}
	}
	t.Logf("%d calls compared; loops by method: %v; of which ran fewer instructions: %v", compared, used, faster)
	// A guard that never lets the main loop run would pass every comparison.
	for _, method := range methods[1:] {
		if faster[method] < int(*seeds/300) {
			t.Errorf("only %d loops got faster by %q", faster[method], method)
		}
	}
}

func checkSeed(t *testing.T, seed uint64) passtest.Outcome {
	defer func() {
		if t.Failed() {
			t.Logf("repeat with -first-seed=%d -seeds=1", seed)
		}
	}()
	return passtest.Check(t, generate(seed), irce.Pass)
}
