package bench

import (
	"os"
	"path/filepath"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/tool/results"
)

// Results hold measurements, and their comparison with a baseline.
type Results struct {
	sets       []*results.Set
	comparison *results.Comparison
}

// Load compares results that [Results.Save] wrote. Each path is a file or a
// folder, and the first is the baseline. A lone folder's files are compared with
// one another.
func Load(paths ...string) (*Results, error) {
	sets, err := results.Load(paths)
	if err != nil {
		return nil, err
	}
	comparison, err := results.Compare(sets)
	if err != nil {
		return nil, err
	}
	return &Results{sets, comparison}, nil
}

// Save writes NAME.txt in dir for each pipeline, in Go's benchmark format.
func (r *Results) Save(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, set := range r.sets {
		if err := files.WriteBytes(filepath.Join(dir, results.FileName(set.Label)), set.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// Render returns the comparison as "text", "csv", "json" or "markdown".
func (r *Results) Render(format string) ([]byte, error) { return r.comparison.Render(format) }

// Check returns an error that lists each program that is significantly worse
// than the baseline by more than limit, where 0.01 is 1%. The metrics are "insts",
// "size", "time", "runtime" and "memory"; the default is the first.
func (r *Results) Check(limit float64, metrics ...string) error {
	if len(metrics) == 0 {
		metrics = []string{"insts"}
	}
	return r.comparison.Gate(limit, metrics)
}
