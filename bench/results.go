package bench

import (
	"context"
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
// one another, or if it holds a history, its last commit with the one before.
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

// Save writes NAME.txt in dir for each build, in Go's benchmark format.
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

// Record adds the results to the history in dir, for [Load] and llpass report.
// The commit is a revision of the git repository around the current folder, by
// default the one that is checked out, or else any name.
func (r *Results) Record(ctx context.Context, dir, commit string) error {
	found, err := results.FindCommit(ctx, commit)
	if err != nil {
		return err
	}
	return found.Save(dir, r.sets)
}

// Render returns the comparison as "text", "csv", "json" or "markdown".
func (r *Results) Render(format string) ([]byte, error) { return r.comparison.Render(format) }

// Check returns an error that lists each program that is significantly worse
// than the baseline by more than limit, where 0.01 is 1%, and each for which that
// cannot be decided. The metrics are "insts", "cycles", "branch-misses",
// "cache-misses", "size", "time", "runtime" and "memory"; the default is the first.
func (r *Results) Check(limit float64, metrics ...string) error {
	if len(metrics) == 0 {
		metrics = []string{"insts"}
	}
	return r.comparison.Gate(limit, metrics)
}
