package results

import (
	"errors"
	"fmt"
	"strings"

	"github.com/llpass/llpass/internal/sys/text"
)

// Gate returns an error that lists each program for which one of the named
// metrics rose significantly, by more than limit (0.01 is 1%), and each for
// which that cannot be decided.
func (c *Comparison) Gate(limit float64, names []string) error {
	if len(c.Builds) < 2 {
		return errors.New("the gate cannot decide: there is only a baseline, and nothing to compare with it")
	}
	g := gate{limit: limit}
	for _, name := range names {
		judged := make([]bool, len(c.Builds))
		var columns []string
		for _, t := range c.Tables {
			if t.Metric == name {
				g.check(t, judged)
				columns = t.Columns
			}
		}
		if columns == nil {
			return fmt.Errorf("the gate cannot decide: the results hold no %q to check", name)
		}
		for i := 1; i < len(judged); i++ {
			if !judged[i] {
				g.doubts = append(g.doubts, text.Printable(fmt.Sprintf("%s and %s have no %q to compare", columns[0], columns[i], name)))
			}
		}
	}
	var errs []error
	if g.rises != nil {
		errs = append(errs, fmt.Errorf("worse than the baseline by more than %.4g%%:\n  %s", limit*100, strings.Join(g.rises, "\n  ")))
	}
	if g.doubts != nil {
		errs = append(errs, fmt.Errorf("the gate cannot decide:\n  %s", strings.Join(g.doubts, "\n  ")))
	}
	return errors.Join(errs...)
}

type gate struct {
	limit         float64
	rises, doubts []string
}

// check sets judged for each column in which it finds something to compare.
func (g *gate) check(t Table, judged []bool) {
	for _, row := range t.Rows {
		base := row.Cells[0]
		for i := 1; i < len(row.Cells); i++ {
			cell := row.Cells[i]
			finding := func(what string) string {
				return fmt.Sprintf("%s: %s: %s in %s", text.Printable(row.Name), t.Title, what, text.Printable(t.Columns[i]))
			}
			judged[i] = judged[i] || base != nil && cell != nil
			switch {
			case cell == nil && base != nil:
				g.doubts = append(g.doubts, finding("not measured"))
			case cell == nil:
			case cell.Doubt != "":
				g.doubts = append(g.doubts, fmt.Sprintf("%s: %s in %s: %s", text.Printable(row.Name), t.Title, text.Printable(t.Columns[i]), cell.Doubt))
			case base == nil: // a new program
			case cell.Change == nil:
				g.rises = append(g.rises, finding("from 0 to "+Amount(cell.Value, t.Unit)))
			case cell.Change.Significant && cell.Change.Ratio > 1+g.limit+1e-12:
				g.rises = append(g.rises, finding(cell.Delta()))
			}
		}
	}
}
