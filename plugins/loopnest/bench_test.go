package loopnest_test

import (
	"flag"
	"os"
	"testing"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/plugins/loopnest"
)

var benchmarked = flag.String("module", "testdata/interchange.ll", "the IR for BenchmarkModule")

func BenchmarkModule(b *testing.B) {
	text, err := os.ReadFile(*benchmarked)
	if err != nil {
		b.Fatal(err)
	}
	step, err := loopnest.Pass.Configure(nil)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		b.StopTimer()
		m, err := ir.Parse(*benchmarked, text)
		if err != nil {
			b.Fatal(err)
		}
		b.StartTimer()
		if _, err := step.RunModule(m, pass.Request{}); err != nil {
			b.Fatal(err)
		}
	}
}
