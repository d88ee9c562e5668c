package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/results"
	"github.com/llpass/llpass/internal/tool/tune"
)

// A tuningChart shows the score of each trial, and the best so far as a line.
type tuningChart struct {
	Objective       string
	Scores, Numbers []label
	Dots            []dot
	Line            string
	Best            *tune.Trial
	Rejected        int
}

type dot struct {
	X, Y       float64
	Class, Tip string
}

func newTuningChart(t *tune.History) *tuningChart {
	const left, right, top, bottom = 56.0, 1230.0, 16.0, 150.0 // of 1240 by 170
	scores := []float64{1}
	for _, trial := range t.Trials {
		if trial.Rejected == "" && trial.Score > 0 {
			scores = append(scores, trial.Score)
		}
	}
	// A few dreadful trials must not flatten the gains, so they sit on the top edge.
	best := slices.Min(scores)
	worst := min(slices.Max(scores), max(1/best, 1.02))
	y := newAxis([]float64{best, worst}, bottom, top)
	x := func(i int) float64 { return round(left + (right-left)*(float64(i)+0.5)/float64(len(t.Trials))) }

	c := &tuningChart{Scores: y.ticks(26), Line: fmt.Sprintf("M%g %g", left, y.at(1))}
	c.Objective = cmp.Or(map[string]string{"insts": "executed instructions", "size": "code size", "time": "compile time"}[t.Objective], t.Objective)
	every := 1
	for i := 0; len(t.Trials)/every > 12; i++ {
		every *= []int{5, 2}[i%2]
	}
	for i, trial := range t.Trials {
		d := dot{X: x(i), Y: y.at(min(trial.Score, worst)), Class: "trial", Tip: results.Percent(trial.Score) + ": " + trial.Label()}
		switch {
		case trial.Rejected != "" || trial.Score <= 0:
			d.Y, d.Class, d.Tip = top/2, "rejected", trial.Rejected+": "+trial.Label()
			c.Rejected++
		case c.Best == nil || trial.Score < c.Best.Score:
			c.Best, d.Class = &trial, "record"
			c.Line += fmt.Sprintf("H%gV%g", d.X, d.Y)
		}
		if c.Dots = append(c.Dots, d); (i+1)%every == 0 {
			c.Numbers = append(c.Numbers, label{At: d.X, Text: strconv.Itoa(i + 1)})
		}
	}
	c.Line += fmt.Sprintf("H%g", right)
	return c
}

// newGainChart returns a bar for what each of the winner's choices gave, or nil if it has none.
func newGainChart(t *tune.History) *barChart {
	const left, right = 200.0, 372.0 // of 440
	if len(t.Gains) == 0 {
		return nil
	}
	var ratios []float64
	for _, g := range t.Gains {
		ratios = append(ratios, g.Ratio)
	}
	x := newAxis(ratios, left, right)
	c := &barChart{Zero: x.at(1), Ticks: x.ticks(44), NamesEnd: left - 8}
	y := rowGap / 2
	for _, g := range t.Gains {
		end := x.at(g.Ratio)
		c.Rows = append(c.Rows, label{At: y + barHeight/2, Text: fmt.Sprintf("%.30s", text.Printable(g.Choice)), Full: g.Label()})
		c.Bars = append(c.Bars, bar{
			X: min(c.Zero, end), Y: y, Width: round(math.Abs(end - c.Zero)), Height: barHeight - 1, Middle: y + barHeight/2,
			Text: results.Percent(g.Ratio), Tip: g.Label(),
		})
		y += barHeight + rowGap/2
	}
	c.Bottom, c.Height = y, y+18
	return c
}
