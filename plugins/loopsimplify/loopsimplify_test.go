package loopsimplify_test

import (
	"errors"
	"flag"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/framework/transform"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/loopsimplify"
	"github.com/llpass/llpass/plugins/mem2reg"
)

var seeds = flag.Uint64("seeds", 400, "how many functions to generate")

func TestFiles(t *testing.T) { passtest.Run(t, loopsimplify.Pass, "testdata") }

func TestGenerated(t *testing.T) {
	isSimplified := func(l *analysis.Loop, _ bool) error {
		if !transform.IsSimplified(l) {
			return errors.New("not simplified")
		}
		return nil
	}
	irgen.CheckLoops(t, *seeds, isSimplified, mem2reg.Pass, loopsimplify.Pass)
}
