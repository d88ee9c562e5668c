package licm_test

import (
	"flag"
	"testing"

	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/licm"
	"github.com/llpass/llpass/plugins/looprotate"
	"github.com/llpass/llpass/plugins/mem2reg"
)

var seeds = flag.Uint64("seeds", 400, "how many functions to generate")

func TestFiles(t *testing.T) { passtest.Run(t, licm.Pass, "testdata") }

func TestGenerated(t *testing.T) {
	irgen.CheckLoops(t, *seeds, nil, mem2reg.Pass, licm.Pass)
	irgen.CheckLoops(t, *seeds, nil, mem2reg.Pass, looprotate.Pass, licm.Pass)
}
