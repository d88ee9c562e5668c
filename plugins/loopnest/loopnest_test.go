package loopnest_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/plugins/instsimplify"
	"github.com/llpass/llpass/plugins/licm"
	"github.com/llpass/llpass/plugins/loopnest"
	"github.com/llpass/llpass/plugins/looprotate"
	"github.com/llpass/llpass/plugins/mem2reg"
	"github.com/llpass/llpass/plugins/simplifycfg"
)

var (
	nests     = flag.Uint64("nests", 150, "how many nests to generate")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first nest")
)

func TestFiles(t *testing.T) { passtest.Run(t, loopnest.Pass, "testdata") }

// generatedCase prepares a nest in one of the ways that pipelines do. Most are small, with options to match.
func generatedCase(t *testing.T, seed uint64) passtest.Case {
	t.Helper()
	preparations := [][]*pass.Pass{
		{mem2reg.Pass},
		{mem2reg.Pass, looprotate.Pass, licm.Pass},
		{mem2reg.Pass, instsimplify.Pass, simplifycfg.Pass, looprotate.Pass, licm.Pass, simplifycfg.Pass},
	}
	room, options := 12, fmt.Sprintf("min-trips=%d unroll=%d scratch-bytes=%d", 1+seed%5, 2+seed/7%3, []int{40, 100, 8192}[seed/3%3])
	if seed%8 == 0 {
		room, options = 21, ""
	}
	module, calls := generate(seed, room)
	prepared := passtest.Check(t, passtest.Case{IR: module}, preparations[seed%3]...).IR
	return passtest.Case{IR: prepared, Calls: calls, Options: options, MaxSteps: 400_000}
}

func TestGeneratedNests(t *testing.T) {
	var changed, entered, compared uint64
	said := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*nests; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := generatedCase(t, seed)
			outcome := passtest.Check(t, c, loopnest.Pass)
			if slices.ContainsFunc(outcome.Remarks, func(r pass.Remark) bool { return r.Kind == pass.Applied }) != outcome.Changed {
				t.Fatalf("changed is %t, and the remarks are %v", outcome.Changed, outcome.Remarks)
			}
			for _, remark := range outcome.Remarks {
				gist, _, _ := strings.Cut(remark.Message, "%")
				said[gist]++
			}
			if outcome.Changed {
				changed++
				compared += uint64(outcome.Compared)
				if entersNewCode(t, outcome.IR, c.Calls[0]) {
					entered++
				}
			}
		})
	}
	for _, gist := range slices.Sorted(maps.Keys(said)) {
		t.Log(said[gist], gist)
	}
	t.Logf("%d of %d changed, of which %d take the new code on a plain call; %d calls compared", changed, *nests, entered, compared)
	if *nests >= 100 && (changed < *nests/3 || entered < changed*2/3 || compared < 5*changed) {
		t.Error("too few to prove anything")
	}
}

// entersNewCode reports whether a call gets past the test in front of a nest.
func entersNewCode(t *testing.T, module, call string) bool {
	t.Helper()
	m, err := ir.Parse("generated.ll", []byte(module))
	if err != nil {
		t.Fatal(err)
	}
	var args []*ir.Value
	for _, word := range strings.Split(call, "i64 ")[1:] {
		n, _ := strconv.ParseInt(strings.TrimRight(word, "), "), 10, 64)
		args = append(args, ir.Int(ir.I64, n))
	}
	entered := false
	trace := &interp.Tracer{Block: func(_, to *ir.Block) { entered = entered || to.Name() == "nest" }}
	_, _ = interp.Load(m).Call("run", args, interp.Options{MaxSteps: 3000, Trace: trace}) // far enough to tell
	return entered
}

func TestLimits(t *testing.T) {
	module, err := os.ReadFile("testdata/interchange.ll")
	if err != nil {
		t.Fatal(err)
	}
	for options, want := range map[string]string{
		"max-growth=20":                 "left of max-growth",
		"min-gain=10000":                "no other order is expected to be enough faster",
		"scratch-bytes=32 min-gain=400": "would not fit in scratch-bytes",
		"scratch-bytes=64":              "expanded to 16 elements",
	} {
		outcome := passtest.Check(t, passtest.Case{IR: string(module), Options: options}, loopnest.Pass)
		if len(outcome.Remarks) != 1 || !strings.Contains(outcome.Remarks[0].Message, want) || outcome.Changed != (outcome.Remarks[0].Kind == pass.Applied) {
			t.Errorf("%s: want %q, got %v", options, want, outcome.Remarks)
		}
	}
}
