package measure

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/sys/proc"
)

// interpret is as strict as the program allows, and notes what it had to overlook.
func (j *job) interpret(ctx context.Context) (*Outcome, error) {
	module, err := ir.Parse(j.Name, j.Module)
	if err != nil {
		return nil, err
	}
	strict, undefined := j.interpretWith(ctx, module, interp.Strict)
	if !undefined {
		return strict, nil
	}
	outcome, _ := j.interpretWith(ctx, module, interp.Normal)
	outcome.Overlooked = strict.Failure
	return outcome, nil
}

// interpretWith also reports whether the program stopped on undefined behaviour.
func (j *job) interpretWith(ctx context.Context, module *ir.Module, rigor interp.Rigor) (_ *Outcome, undefined bool) {
	limited, cancel := proc.WithAwakeTimeout(ctx, j.Timeout)
	defer cancel()
	stdout, stderr := newCapture(outputLimit, j.Mask), &tail{}
	result, err := interp.Load(module).Main(append([]string{"./" + executable}, j.Args...), interp.Options{
		Stdin: bytes.NewReader(j.Input), Stdout: stdout, Stderr: stderr, MaxSteps: j.MaxSteps, Context: limited, Rigor: rigor,
	})
	outcome := &Outcome{Output: stdout.output(), Stderr: stderr.last, Status: int(uint8(result.Exit))}
	if j.ByFunction {
		for _, f := range result.Functions() {
			outcome.add(f.Name, Cost{Instructions: f.Instructions})
		}
	}
	outcome.Instructions = result.Instructions
	stopped, _ := errors.AsType[*interp.Error](err)
	switch {
	case err == nil:
	case limited.Err() != nil:
		outcome.Failure = j.tooSlow()
	case stopped != nil && stopped.Kind == interp.Unsupported && module.Func("main") != nil:
		outcome.Failure = strings.TrimSpace(err.Error()) + "\n  -counter=native gives the same count from a native build"
	default:
		outcome.Failure = err.Error()
	}
	return outcome, stopped != nil && stopped.Kind == interp.Undefined
}
