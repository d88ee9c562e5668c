package flatten_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/plugins/flatten"
	"github.com/llpass/llpass/plugins/instsimplify"
	"github.com/llpass/llpass/plugins/lcssa"
	"github.com/llpass/llpass/plugins/licm"
	"github.com/llpass/llpass/plugins/looprotate"
	"github.com/llpass/llpass/plugins/mem2reg"
	"github.com/llpass/llpass/plugins/simplifycfg"
)

var (
	nests     = flag.Uint64("nests", 400, "how many nests to generate")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first nest")
)

func TestFiles(t *testing.T) { passtest.Run(t, flatten.Pass, "testdata") }

func TestGeneratedNests(t *testing.T) {
	preparations := [][]*pass.Pass{
		{mem2reg.Pass},
		{mem2reg.Pass, instsimplify.Pass, lcssa.Pass},
		{mem2reg.Pass, looprotate.Pass, licm.Pass},
		{mem2reg.Pass, instsimplify.Pass, simplifycfg.Pass},
		{mem2reg.Pass, instsimplify.Pass, looprotate.Pass, licm.Pass, simplifycfg.Pass},
	}
	var flattened, versioned uint64
	var compared int
	for seed := *firstSeed; seed < *firstSeed+*nests; seed++ {
		module, calls := generate(seed)
		c := passtest.Case{IR: passtest.Check(t, passtest.Case{IR: module}, preparations[seed%5]...).IR, Calls: calls, MaxSteps: 20_000}
		if seed%7 == 0 {
			c.Options = "no-widen-iv" // so that the flat counter overflows too
		}
		outcome := passtest.Check(t, c, flatten.Pass)
		var said string
		for _, remark := range outcome.Remarks {
			if remark.Kind == pass.Applied {
				said += remark.Message
			}
		}
		if outcome.Changed != (said != "") {
			t.Fatalf("seed %d: changed is %t, and the remarks say %q", seed, outcome.Changed, said)
		}
		if outcome.Changed {
			flattened++
			compared += outcome.Compared
		}
		if strings.Contains(said, "run-time test") {
			versioned++
		}
	}
	t.Logf("%d of %d flattened, %d behind a test; %d calls compared", flattened, *nests, versioned, compared)
	if *nests >= 100 && (flattened < *nests/4 || versioned < *nests/20 || uint64(compared) < 3*flattened) {
		t.Error("too few to prove anything")
	}
}
