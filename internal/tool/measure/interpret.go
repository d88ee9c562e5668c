package measure

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
)

func (j *job) interpret(ctx context.Context) (*Outcome, error) {
	module, err := ir.Parse(j.Name, j.Module)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, j.Timeout)
	defer cancel()
	stdout, stderr := newCapture(outputLimit), newCapture(stderrLimit)
	result, err := interp.Load(module).Main(append([]string{"./" + executable}, j.Args...), interp.Options{
		Stdin: bytes.NewReader(j.Input), Stdout: stdout, Stderr: stderr, MaxSteps: j.MaxSteps, Context: limited,
	})
	outcome := &Outcome{Output: stdout.output(), Stderr: stderr.head, Status: int(uint8(result.Exit))}
	if j.ByFunction {
		for _, f := range result.Functions() {
			outcome.add(f.Name, f.Instructions)
		}
	}
	outcome.Instructions = result.Instructions
	switch stopped, _ := errors.AsType[*interp.Error](err); {
	case err == nil:
	case limited.Err() != nil:
		outcome.Failure = j.tooSlow()
	case stopped != nil && stopped.Kind == interp.Unsupported && module.Func("main") != nil:
		outcome.Failure = strings.TrimSpace(err.Error()) + "\n  -counter=native gives the same count from a native build"
	default:
		outcome.Failure = err.Error()
	}
	return outcome, ctx.Err()
}
