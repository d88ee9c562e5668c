package bench

import (
	"context"

	"github.com/llpass/llpass/internal/tool/measure"
	"github.com/llpass/llpass/internal/tool/results"
)

// sample takes times and memory, one at a time. Each round visits every column,
// from a different start, so that a drift in the machine's speed favours none.
func (r *run) sample(ctx context.Context) error {
	done, total := 0, r.Samples*len(r.programs)*len(r.columns)
	for round := range r.Samples {
		for j := range r.programs {
			for turn := range r.columns {
				r.Progress("timing", done, total)
				c := r.columns[(round+turn)%len(r.columns)]
				if err := r.sampleOnce(ctx, c.set, c.cells[j]); err != nil {
					return r.blame(c, j, err)
				}
				done++
			}
		}
	}
	return nil
}

func (r *run) sampleOnce(ctx context.Context, set *results.Set, c cell) error {
	p := c.build.Program
	took, err := r.meter.CompileTime(ctx, p, c.variant)
	if err != nil {
		return err
	}
	set.Add(p.Name, results.CompileTime, float64(took))
	if r.RunTime {
		if took, err = r.meter.RunTime(ctx, measure.Run{Build: c.build}); err != nil {
			return err
		}
		set.Add(p.Name, results.RunTime, float64(took))
	}
	if r.Memory {
		peak, err := r.meter.PeakMemory(ctx, p, c.variant)
		if err != nil {
			return err
		}
		set.Add(p.Name, results.PeakMemory, float64(peak))
	}
	return nil
}
