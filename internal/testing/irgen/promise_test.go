package irgen_test

import (
	"flag"
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/internal/testing/irgen"
	"github.com/llpass/llpass/plugins/dfajt"
	"github.com/llpass/llpass/plugins/licm"
	"github.com/llpass/llpass/plugins/looprotate"
	"github.com/llpass/llpass/plugins/loopsimplify"
	"github.com/llpass/llpass/plugins/simplifycfg"
)

var seeds = flag.Uint64("seeds", 120, "how many functions to generate")

func TestPassesKeepPromises(t *testing.T) {
	for _, p := range []*pass.Pass{simplifycfg.Pass, licm.Pass, looprotate.Pass, loopsimplify.Pass, dfajt.Pass} {
		t.Run(p.Name, func(t *testing.T) { irgen.CheckPromises(t, *seeds, "", p) })
	}
	t.Run("together", func(t *testing.T) {
		irgen.CheckPromises(t, *seeds, "no-keep-loops", simplifycfg.Pass, looprotate.Pass, licm.Pass, dfajt.Pass, simplifycfg.Pass)
	})
}
