package looprotate_test

import (
	"errors"
	"flag"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/framework/transform"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/looprotate"
	"github.com/llpass/llpass/plugins/mem2reg"
)

var seeds = flag.Uint64("seeds", 400, "how many functions to generate")

func TestFiles(t *testing.T) { passtest.Run(t, looprotate.Pass, "testdata") }

func TestGenerated(t *testing.T) {
	isDone := func(l *analysis.Loop, changed bool) error {
		if !changed && transform.CheckRotatable(l, 16) == nil {
			return errors.New("not rotated")
		}
		return nil
	}
	irgen.CheckLoops(t, *seeds, isDone, mem2reg.Pass, looprotate.Pass)
}
