package interp

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/testing/testenv"
)

// BenchmarkPrograms parses and runs the programs of llpass bench.
func BenchmarkPrograms(b *testing.B) {
	files, _ := filepath.Glob(filepath.Join(testenv.Root(b), "bench", "programs", "*.ll"))
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(filepath.Base(file), func(b *testing.B) {
			var instructions int64
			for b.Loop() {
				result, err := load(b, string(text)).Main(nil, Options{})
				if err != nil {
					b.Fatal(err)
				}
				instructions += result.Instructions
			}
			b.ReportMetric(float64(b.Elapsed())/float64(instructions), "ns/instruction")
		})
	}
}

// BenchmarkStart is what a property test pays to make one call in a parsed module.
func BenchmarkStart(b *testing.B) {
	module, args := load(b, counted).m.module, []*ir.Value{ir.Int(ir.I32, 3)}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Load(module).Call("sum", args, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkAgainstLLI compares the processor time of llpass run with that of LLVM's
// interpreter, on the files that the pattern in LLPASS_PROGRAMS matches.
func BenchmarkAgainstLLI(b *testing.B) {
	files, _ := filepath.Glob(os.Getenv("LLPASS_PROGRAMS"))
	if len(files) == 0 {
		b.Skip("LLPASS_PROGRAMS matches no file")
	}
	llpass, lli := testenv.Llpass(b), testenv.LLVM(b, "lli", 0)
	for _, file := range files {
		b.Run(filepath.Base(file), func(b *testing.B) {
			var ours, theirs time.Duration
			for b.Loop() {
				ours += processorTime(b, llpass, "run", file)
				theirs += processorTime(b, lli, "-force-interpreter", file)
			}
			b.ReportMetric(float64(theirs)/float64(ours), "x-lli")
		})
	}
}

func processorTime(b *testing.B, program string, args ...string) time.Duration {
	cmd := exec.Command(program, args...)
	if err := cmd.Run(); err != nil {
		b.Skipf("%s: %v", program, err)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}
