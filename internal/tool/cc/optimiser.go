package cc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/tool/inspect"
)

// An optimiser takes one module through steps, ours and LLVM's. Between two of
// LLVM's tools the module travels as bitcode, which they read faster.
type optimiser struct {
	*Launcher
	host     *host.Host
	name     string // of the source, for messages
	findOpt  func() (string, error)
	optFlags []string
}

func llvmStep(passes string) []pipeline.Step { return []pipeline.Step{{LLVM: passes}} }

// needsText reports whether the first of steps is ours, which reads no bitcode.
func needsText(steps []pipeline.Step) bool { return len(steps) > 0 && steps[0].LLVM == "" }

// run returns the module after steps, as text or bitcode.
func (o *optimiser) run(ctx context.Context, module []byte, steps []pipeline.Step) ([]byte, error) {
	var err error
	if needsText(steps) && llvmtool.IsBitcode(module) {
		module, err = o.runOpt(ctx, module, "", true)
	}
	for len(steps) > 0 && err == nil {
		if needsText(steps) {
			n := slices.IndexFunc(steps, func(s pipeline.Step) bool { return s.LLVM != "" })
			if n < 0 {
				n = len(steps)
			}
			module, err = o.runOurs(ctx, module, steps[:n])
			steps = steps[n:]
			continue
		}
		passes := steps[0].LLVM
		for steps = steps[1:]; len(steps) > 0 && isModuleList(passes) && isModuleList(steps[0].LLVM); steps = steps[1:] {
			passes += "," + steps[0].LLVM
		}
		module, err = o.runOpt(ctx, module, passes, needsText(steps))
	}
	return module, err
}

// isModuleList reports whether opt surely reads passes as a list of module
// passes. Two such lists mean the same when joined, which saves a process.
func isModuleList(passes string) bool {
	return slices.ContainsFunc([]string{"module(", "cgscc(", "function(", "function<", "default<", "thinlto-pre-link<"},
		func(start string) bool { return strings.HasPrefix(passes, start) })
}

func (o *optimiser) runOurs(ctx context.Context, text []byte, steps []pipeline.Step) ([]byte, error) {
	request := host.Request{Name: "the IR of " + o.name, Text: llvmtool.DropAsmUseLists(text), Steps: steps}
	settings := o.Inspect
	if settings == nil {
		settings = &inspect.Settings{BisectLimit: inspect.NoBisect}
	}
	inspector, err := inspect.Attach(ctx, o.host, &request, settings, o.Stderr)
	if err != nil {
		return nil, err
	}
	result, err := o.host.Run(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.name, err)
	}
	return result.Bytes(), inspector.Report(result)
}

func (o *optimiser) runOpt(ctx context.Context, module []byte, passes string, text bool) ([]byte, error) {
	opt, err := o.findOpt()
	if err != nil {
		return nil, err
	}
	// Some of LLVM's choices follow the order of use lists, which bitcode keeps by default.
	args := slices.Clone(o.optFlags)
	if text {
		args = append(args, "-S", "-preserve-ll-uselistorder")
	}
	if passes != "" {
		args = append(args, "-passes="+passes)
	}
	return o.filter(ctx, module, opt, args...)
}

// filter pipes the module through one of LLVM's tools.
func (o *optimiser) filter(ctx context.Context, module []byte, tool string, args ...string) ([]byte, error) {
	out, said, err := llvmtool.Filter(ctx, module, tool, args...)
	if err != nil {
		return nil, fmt.Errorf("%s: %s failed (%w):\n%.4000s", o.name, filepath.Base(tool), err, bytes.TrimSpace(said))
	}
	_, err = o.Stderr.Write(said)
	return out, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
