package lcssa_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/lcssa"
	"github.com/llpass/llpass/plugins/mem2reg"
)

var seeds = flag.Uint64("seeds", 400, "how many functions to generate")

func TestFiles(t *testing.T) { passtest.Run(t, lcssa.Pass, "testdata") }

func TestGenerated(t *testing.T) {
	isClosed := func(l *analysis.Loop, _ bool) error {
		for v := range l.Instrs() {
			for use := range v.Uses() {
				if b := use.Block(); !l.Contains(b) && b.Func().Dominators().IsReachable(b) {
					return fmt.Errorf("%s escapes", v.Ref())
				}
			}
		}
		return nil
	}
	irgen.CheckLoops(t, *seeds, isClosed, mem2reg.Pass, lcssa.Pass)
}
