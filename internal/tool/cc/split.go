package cc

import (
	"context"
	"strings"

	"github.com/llpass/llpass/internal/sys/llvmtool"
)

// A split is clang's optimiser in two halves, as -passes lists for opt. The
// head inlines and simplifies; the tail vectorises and unrolls.
type split struct{ head, tail string }

// split asks clang for its pipeline. It returns nil if opt could not repeat it:
// old versions print none, and a printed pass lacks settings that came from flags.
func (c *compilation) split(ctx context.Context) *split {
	if c.level() == "0" || c.has("-fsanitize", "-fprofile", "-fmemory-profile", "-coverage-", "-ftest-coverage", "-fpass-plugin",
		"-fveclib", "-fpseudo-probe", "-Rpass", "-opt-record-file", "-fembed-bitcode", "-ffat-lto-objects") {
		return nil
	}
	args := c.fromIR("-w", "-emit-llvm-bc", "-o", "-", "-mllvm", "-print-pipeline-passes")
	printed, _, err := llvmtool.Filter(ctx, nil, args[0], args[1:]...)
	if err != nil || llvmtool.IsBitcode(printed) {
		return nil
	}
	return parseSplit(string(printed), c.level())
}

func parseSplit(printed, level string) *split {
	passes, _, _ := strings.Cut(strings.TrimSpace(printed), ",BitcodeWriterPass")
	// This pass manager is printed without its contents.
	unswitch := "simple-loop-unswitch"
	if level == "3" {
		unswitch += "<nontrivial>"
	}
	passes = strings.ReplaceAll(passes, "extra-simple-loop-unswitch-passes", unswitch)
	head, tail, ok := strings.Cut(passes, ",recompute-globalsaa,")
	if !ok {
		return nil
	}
	return &split{"module(" + head + ")", "module(require<profile-summary>,require<globals-aa>," + tail + ")"}
}

// optFlags returns the flags that make opt's passes behave as they do in clang.
func (c *compilation) optFlags() []string {
	var flags []string
	for i, flag := range c.flags[:len(c.flags)-1] {
		if flag == "-mllvm" {
			flags = append(flags, c.flags[i+1])
		}
	}
	if c.has("-inline", "--inline", "-locally-hot", "-unroll-threshold-default") {
		return flags
	}
	// The printed inliner and full unroller have lost the thresholds that go with the level.
	switch c.level() {
	case "3":
		flags = append(flags, "-inlinedefault-threshold=250", "-locally-hot-callsite-threshold=525", "-unroll-threshold-default=300")
	case "s":
		flags = append(flags, "-inlinedefault-threshold=50")
	case "z":
		flags = append(flags, "-inlinedefault-threshold=5")
	}
	return flags
}
