package simplifycfg

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/llpass/llpass/internal/testing/testenv"
)

// BenchmarkTableExtras compares the CPU time of programs whose switches only llpass makes tables of.
func BenchmarkTableExtras(b *testing.B) {
	clang, opt := testenv.LLVM(b, "clang", 0), testenv.LLVM(b, "opt", 0)
	execute := func(b *testing.B, input []byte, command ...string) ([]byte, time.Duration) {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Stdin = bytes.NewReader(input)
		output, err := cmd.Output()
		if err != nil {
			b.Fatalf("%v: %v", command, err)
		}
		return output, cmd.ProcessState.UserTime()
	}
	const passes = "-passes=mem2reg,simplifycfg<switch-to-lookup>"
	compile := []string{clang, "-O2", "-Xclang", "-disable-llvm-passes"}
	source, _ := execute(b, nil, append(compile, "-S", "-emit-llvm", "-o", "-", "testdata/switch/extras.c")...)
	build := func(optimiser ...string) string {
		program := filepath.Join(b.TempDir(), "extras")
		optimised, _ := execute(b, source, append(optimiser, "-S", passes)...)
		execute(b, optimised, append(compile, "-x", "ir", "-o", program, "-")...)
		return program
	}
	ours, theirs := build(testenv.Llpass(b), "opt"), build(opt)
	for i, name := range []string{"outlier", "stride", "variable"} {
		b.Run(name, func(b *testing.B) {
			var ourTotal, theirTotal time.Duration
			for b.Loop() {
				got, ourTime := execute(b, nil, ours, strconv.Itoa(i))
				want, theirTime := execute(b, nil, theirs, strconv.Itoa(i))
				if !bytes.Equal(got, want) {
					b.Fatalf("printed %q, want %q", got, want)
				}
				ourTotal, theirTotal = ourTotal+ourTime, theirTotal+theirTime
			}
			b.ReportMetric(float64(ourTotal)/float64(theirTotal), "time/opt")
		})
	}
}
