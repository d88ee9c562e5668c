package looprotate_test

import (
	"flag"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/framework/transform"
	"github.com/llpass/llpass/internal/loopgen"
	"github.com/llpass/llpass/plugins/looprotate"
	"github.com/llpass/llpass/plugins/mem2reg"
)

var seeds = flag.Uint64("seeds", 400, "how many functions to generate")

func TestFiles(t *testing.T) { passtest.Run(t, looprotate.Pass, "testdata") }

func TestGenerated(t *testing.T) {
	compared := uint64(0)
	for seed := range *seeds {
		outcome := passtest.Check(t, loopgen.Case(seed), mem2reg.Pass, looprotate.Pass)
		compared += uint64(outcome.Compared)
		m, err := ir.Parse("result.ll", []byte(outcome.IR))
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range analysis.Loops(m.Func("f")).All() {
			if !outcome.Changed && transform.CheckRotatable(l, 16) == nil {
				t.Fatalf("seed %d: loop %s is not rotated:\n%s", seed, l, outcome.IR)
			}
		}
	}
	if compared < *seeds {
		t.Errorf("only %d calls of %d functions were compared", compared, *seeds)
	}
}
