package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/results"
)

// A historyView draws each program over the commits.
type historyView struct {
	Summary string
	// Commits holds those that have a step in the first metric, the newest first.
	Commits []commitRow
	Trends  []trendView
}

type commitRow struct {
	*results.Commit
	Rose, Fell int
	Largest    stepView
}

type trendView struct {
	Title  string
	Charts []*lineChart
}

// A lineChart shows each build of one program as a change from its first measurement.
type lineChart struct {
	Name, Anchor string
	Levels       []label
	Commits      []label
	Lines        []lineView
	Steps        []stepView // the newest first
	Unlisted     int
}

type lineView struct {
	Build, Path, Last string
	Series            int
	Breaks            []float64
}

type stepView struct {
	X, Y                          float64
	Commit                        *results.Commit
	Program, Anchor, Build, Delta string
	Rose                          bool
	Movers                        []moverView

	commit int
	size   float64 // as a logarithm
}

type moverView struct{ Name, Full, Counts, Share string }

// The plot, in a picture of 380 by 124.
const lineLeft, lineRight, lineTop, lineBottom = 50.0, 372.0, 8.0, 102.0

// mostSteps is how many steps a chart marks and lists. It keeps the largest.
const mostSteps = 40

func newHistoryView(h *results.History) *historyView {
	v := &historyView{}
	rows := make([]commitRow, len(h.Commits))
	for i, trend := range h.Trends {
		view := trendView{Title: trend.Title}
		if len(trend.Tracks) > 1 {
			view.Charts = append(view.Charts, newLineChart(h, meanTrack(h, trend), "", ""))
		}
		for j, track := range trend.Tracks {
			chart := newLineChart(h, track, trend.Unit, fmt.Sprintf("track-%d-%d", i, j))
			if i == 0 {
				tally(rows, chart.Steps)
			}
			chart.keepLargestSteps()
			view.Charts = append(view.Charts, chart)
		}
		v.Trends = append(v.Trends, view)
	}
	v.Commits = slices.DeleteFunc(rows, func(row commitRow) bool { return row.Commit == nil })
	slices.Reverse(v.Commits)
	first, last := h.Commits[0], h.Commits[len(h.Commits)-1]
	v.Summary = fmt.Sprintf("%d commits, from %s to %s; %d with a step", len(h.Commits), first.ID, last.ID, len(v.Commits))
	if len(h.Commits) == 1 {
		v.Summary = "One commit so far: " + first.ID
	}
	return v
}

func tally(rows []commitRow, steps []stepView) {
	for _, step := range steps {
		row := &rows[step.commit]
		row.Commit = step.Commit
		if step.Rose {
			row.Rose++
		} else {
			row.Fell++
		}
		if step.size > row.Largest.size {
			row.Largest = step
		}
	}
}

// meanTrack returns the geometric mean of the programs. Each change covers those
// that both commits have, so that a new program causes no jump.
func meanTrack(h *results.History, trend *results.Trend) *results.Track {
	mean := &results.Track{Program: "geomean of all programs"}
	for build := range h.Builds {
		ratios, measured := make([][]float64, len(h.Commits)), make([]bool, len(h.Commits))
		for _, track := range trend.Tracks {
			for _, line := range track.Lines {
				for _, point := range line.Points {
					if line.Build != build {
						break
					}
					measured[point.Commit] = true
					if point.Change != nil && point.Change.Ratio > 0 {
						ratios[point.Commit] = append(ratios[point.Commit], point.Change.Ratio)
					}
				}
			}
		}
		line := &results.Line{Build: build}
		for commit := range h.Commits {
			if measured[commit] {
				change := &results.Change{Ratio: cmp.Or(results.Geomean(ratios[commit]), 1)}
				line.Points = append(line.Points, results.Point{Commit: commit, Cell: &results.Cell{Change: change}})
			}
		}
		if line.Points != nil {
			mean.Lines = append(mean.Lines, line)
		}
	}
	return mean
}

// levels returns each point as a ratio to the first. A break keeps the level.
func levels(line *results.Line) []float64 {
	level := 1.0
	var all []float64
	for _, point := range line.Points {
		if point.Change != nil && point.Change.Ratio > 0 {
			level *= point.Change.Ratio
		}
		all = append(all, level)
	}
	return all
}

// newLineChart takes no unit for a mean, which has only ratios.
func newLineChart(h *results.History, track *results.Track, unit, anchor string) *lineChart {
	extent := []float64{0.995, 1.005} // so that a small change looks small
	for _, line := range track.Lines {
		extent = append(extent, levels(line)...)
	}
	y := newAxis(extent, lineBottom, lineTop)
	x := func(commit int) float64 {
		return round(lineLeft + (lineRight-lineLeft)*(float64(commit)+0.5)/float64(len(h.Commits)))
	}
	c := &lineChart{Name: text.Printable(track.Program), Anchor: anchor, Levels: y.ticks(20), Commits: commitLabels(h, x)}
	for _, line := range track.Lines {
		view := lineView{Build: text.Printable(h.Builds[line.Build]), Series: line.Build % colours}
		heights := levels(line)
		var path strings.Builder
		for i, point := range line.Points {
			at, height := x(point.Commit), y.at(heights[i])
			switch {
			case i == 0:
				fmt.Fprintf(&path, "M%g %g", at, height)
			case point.Break:
				view.Breaks = append(view.Breaks, at)
			case height != y.at(heights[i-1]):
				fmt.Fprintf(&path, "H%gV%g", at, height)
			}
			if point.Step {
				step := newStep(h, point)
				step.X, step.Y = at, height
				step.Program, step.Anchor = c.Name, anchor
				step.Build = view.Build
				c.Steps = append(c.Steps, step)
			}
		}
		last := line.Points[len(line.Points)-1]
		view.Path = fmt.Sprintf("%sH%g", &path, x(last.Commit)+1) // so that a lone point shows
		view.Last = results.Percent(heights[len(heights)-1])
		if unit != "" {
			view.Last = fmt.Sprintf("%s (%s)", results.Amount(last.Value, unit), view.Last)
		}
		c.Lines = append(c.Lines, view)
	}
	return c
}

// commitLabels names the first commit, the last, and the one between.
func commitLabels(h *results.History, x func(int) float64) []label {
	var labels []label
	last := len(h.Commits) - 1
	for _, i := range slices.Compact([]int{0, last / 2, last}) {
		const halfWidth = 30
		id := text.Printable(h.Commits[i].ID)
		labels = append(labels, label{At: min(x(i), lineRight+8-halfWidth), Text: fmt.Sprintf("%.8s", id), Full: id})
	}
	return labels
}

func newStep(h *results.History, point results.Point) stepView {
	ratio := point.Change.Ratio
	step := stepView{Commit: h.Commits[point.Commit], Delta: point.Brief(), Rose: ratio > 1, commit: point.Commit, size: math.Abs(math.Log(ratio))}
	for _, m := range point.Movers {
		name := text.Printable(m.Function)
		step.Movers = append(step.Movers, moverView{
			Name: results.Shorten(name, 60), Full: name,
			Counts: results.Grouped(m.Counts[0]) + " → " + results.Grouped(m.Counts[1]), Share: results.Percent(1 + m.Share),
		})
	}
	return step
}

func (c *lineChart) keepLargestSteps() {
	slices.SortStableFunc(c.Steps, func(a, b stepView) int { return cmp.Compare(b.size, a.size) })
	c.Unlisted = max(0, len(c.Steps)-mostSteps)
	c.Steps = c.Steps[:len(c.Steps)-c.Unlisted]
	slices.SortStableFunc(c.Steps, func(a, b stepView) int { return cmp.Compare(b.commit, a.commit) })
}
