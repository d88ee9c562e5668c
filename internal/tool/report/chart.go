package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/results"
)

// An axis places ratios to a baseline between two coordinates. Its scale is
// logarithmic, so that halving and doubling look as large as each other.
type axis struct {
	low, high float64 // logarithms
	from, to  float64
}

func newAxis(ratios []float64, from, to float64) axis {
	a := axis{from: from, to: to}
	for _, ratio := range ratios {
		if ratio > 0 {
			a.low, a.high = min(a.low, math.Log(ratio)), max(a.high, math.Log(ratio))
		}
	}
	margin := max((a.high-a.low)*0.04, 0.002)
	a.low, a.high = a.low-margin, a.high+margin
	return a
}

func (a axis) at(ratio float64) float64 {
	share := (max(math.Log(ratio), a.low) - a.low) / (a.high - a.low)
	return round(a.from + share*(a.to-a.from))
}

func round(coordinate float64) float64 { return math.Round(coordinate*10) / 10 }

// A label is text at a place on an axis.
type label struct {
	At         float64
	Text, Full string
}

// ticks returns round ratios that are at least gap apart, preferring the roundest.
func (a axis) ticks(gap float64) []label {
	ratios := []float64{1, 10, 0.1, 100, 0.01, 1000, 2, 0.5, 5, 0.2, 20, 50, 3, 1.5}
	for _, step := range []float64{0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002} {
		for i := 1.0; i <= 4; i++ {
			ratios = append(ratios, 1-i*step, 1+i*step)
		}
	}
	var ticks []label
	for _, ratio := range ratios {
		at, position := a.at(ratio), math.Log(ratio)
		if position < a.low || position > a.high || slices.ContainsFunc(ticks, func(t label) bool { return math.Abs(t.At-at) < gap }) {
			continue
		}
		text := fmt.Sprintf("%+.3g%%", (ratio-1)*100)
		if ratio == 1 {
			text = "0"
		} else if ratio >= 2 {
			text = fmt.Sprintf("%g×", ratio)
		}
		ticks = append(ticks, label{At: at, Text: text})
	}
	return ticks
}

// A barChart shows each cell of a table as a change from its row's baseline.
type barChart struct {
	Height, Bottom, Zero float64
	NamesEnd             float64
	Ticks, Rows          []label
	Bars                 []bar
	// Bands are the intervals of the baseline itself.
	Bands  []bar
	Legend []bar
}

type bar struct {
	X, Y, Width, Height, Middle float64
	Series                      int
	Faint                       bool // the change is not significant
	Low, High                   float64
	Text, Tip                   string
}

const (
	plotLeft, plotRight = 112.0, 368.0 // of 440
	barHeight, rowGap   = 13.0, 9.0
	longestName         = 16
	colours             = 6
)

func newBarChart(t results.Table) *barChart {
	rows := slices.DeleteFunc(t.AllRows(), func(row results.Row) bool { return row.Cells[0] == nil || row.Cells[0].Value == 0 })
	if len(t.Columns) < 2 || len(rows) == 0 {
		return nil
	}
	var ratios []float64
	for _, row := range rows {
		for _, cell := range row.Cells {
			if cell != nil && cell.Change != nil {
				ratios = append(ratios, cell.Change.Ratio)
			}
			if cell != nil && cell.Interval != nil {
				ratios = append(ratios, cell.Interval.Low/row.Cells[0].Value, cell.Interval.High/row.Cells[0].Value)
			}
		}
	}
	x := newAxis(ratios, plotLeft, plotRight)
	c := &barChart{Zero: x.at(1), Ticks: x.ticks(44), NamesEnd: plotLeft - 8}
	for i, name := range t.Columns[1:] {
		c.Legend = append(c.Legend, bar{Series: i % colours, Text: name})
	}
	y, height := rowGap/2, barHeight*float64(len(t.Columns)-1)
	for _, row := range rows {
		c.Rows = append(c.Rows, label{At: y + height/2, Text: results.Shorten(text.Printable(row.Name), longestName), Full: row.Name})
		base := row.Cells[0]
		if base.Interval != nil {
			low, high := x.at(base.Interval.Low/base.Value), x.at(base.Interval.High/base.Value)
			c.Bands = append(c.Bands, bar{X: low, Y: y - 2, Width: round(high - low), Height: height + 3})
		}
		for i, cell := range row.Cells[1:] {
			if cell != nil && cell.Change != nil {
				b := newBar(x, cell, base.Value, y+float64(i)*barHeight)
				b.Series, b.Tip = i%colours, row.Name+" under "+t.Columns[i+1]+": "+results.Percent(cell.Change.Ratio)
				c.Bars = append(c.Bars, b)
			}
		}
		y += height + rowGap
	}
	c.Bottom, c.Height = y, y+18
	return c
}

func newBar(x axis, cell *results.Cell, base, y float64) bar {
	zero, end := x.at(1), x.at(cell.Change.Ratio)
	b := bar{
		X: min(zero, end), Y: y, Width: round(math.Abs(end - zero)), Height: barHeight - 1, Middle: y + (barHeight-1)/2,
		Faint: !cell.Change.Significant, Text: cell.Brief(),
	}
	if cell.Interval != nil {
		b.Low, b.High = x.at(cell.Interval.Low/base), x.at(cell.Interval.High/base)
	}
	return b
}
