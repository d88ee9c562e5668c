package tune

import "github.com/llpass/llpass/internal/tool/results"

// The things that can be minimised or limited.
const (
	Instructions = "insts"
	Size         = "size"
	Time         = "time"
	Cycles       = "cycles"
)

// runTime is only reported, as it varies too much to search by.
const runTime = "run time"

// Metrics returns the names of the metrics.
func Metrics() []string { return []string{Instructions, Size, Time, Cycles} }

func (c Cost) of(metric string) float64 {
	switch metric {
	case Size:
		return float64(c.Size)
	case Cycles:
		return float64(c.Cycles)
	}
	return float64(c.Instructions)
}

func (m Measurement) of(metric string) float64 {
	switch metric {
	case Time:
		return float64(m.Time)
	case runTime:
		return float64(m.runTime)
	}
	return m.Cost.of(metric)
}

// ratio returns the geometric mean, over the programs, of a metric's ratio to the base.
func ratio(metric string, got, base []Measurement) float64 {
	ratios := make([]float64, len(got))
	for i, m := range got {
		ratios[i] = max(m.of(metric), 1) / max(base[i].of(metric), 1)
	}
	return results.Geomean(ratios)
}
