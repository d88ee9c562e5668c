package tune

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/suite"
)

// supported returns the choices with which the compiler in hand builds a small program.
func (t *tuner) supported(ctx context.Context, choices []*choice) []*choice {
	if len(choices) == 0 || t.probe(ctx, choices...) == nil {
		return choices
	}
	return slices.DeleteFunc(slices.Clone(choices), func(c *choice) bool {
		err := t.probe(ctx, c)
		// No compiler has every stock knob, but a user can install what a profile or LTO needs.
		if err != nil && ctx.Err() == nil && (!c.isStock || c.scope == wholeBuild) {
			t.Log(fmt.Sprintf("leaving out the choice %s: %s", c.name, gist(err)))
		}
		return err != nil
	})
}

// probe builds a program that does nothing with all the choices at once.
func (t *tuner) probe(ctx context.Context, choices ...*choice) error {
	program := &suite.Program{Name: "probe", File: filepath.Join(t.dir, "probe.c"), Dir: t.dir}
	if err := os.WriteFile(program.File, []byte("int main(void) { return 0; }\n"), 0o600); err != nil {
		return err
	}
	var all plan
	for _, c := range choices {
		all.picks = append(all.picks, pick{choice: c, function: "main"})
	}
	v := measure.Variant{Compiler: t.Compiler, Pipeline: all.applyTo(pipeline.Pipeline{})}
	if all.needsProfile() {
		_, err := t.meter.Profile(ctx, []*suite.Program{program}, v)
		return err
	}
	_, err := t.meter.CompileTime(ctx, program, v)
	return err
}
