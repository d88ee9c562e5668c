package lcssa_test

import (
	"flag"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/loopgen"
	"github.com/llpass/llpass/plugins/lcssa"
	"github.com/llpass/llpass/plugins/mem2reg"
)

var seeds = flag.Uint64("seeds", 400, "how many functions to generate")

func TestFiles(t *testing.T) { passtest.Run(t, lcssa.Pass, "testdata") }

func TestGenerated(t *testing.T) {
	compared := uint64(0)
	for seed := range *seeds {
		outcome := passtest.Check(t, loopgen.Case(seed), mem2reg.Pass, lcssa.Pass)
		compared += uint64(outcome.Compared)
		m, err := ir.Parse("result.ll", []byte(outcome.IR))
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range analysis.Loops(m.Func("f")).All() {
			for v := range l.Instrs() {
				for use := range v.Uses() {
					if b := use.Block(); !l.Contains(b) && b.Func().Dominators().IsReachable(b) {
						t.Fatalf("seed %d: %s escapes from loop %s:\n%s", seed, v.Ref(), l, outcome.IR)
					}
				}
			}
		}
	}
	if compared < *seeds {
		t.Errorf("only %d calls of %d functions were compared", compared, *seeds)
	}
}
