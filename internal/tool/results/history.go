package results

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"
)

// A History holds the results of a series of commits, from the oldest on.
type History struct {
	Commits []*Commit
	// Builds names what was measured at the commits, such as none and speed.
	Builds []string
	Trends []*Trend
}

// A Commit is one point of a history.
type Commit struct {
	ID, Subject string
	Date        time.Time

	depth int // 0 if it is not known
	sets  []*Set
}

// A Trend follows one metric of every program.
type Trend struct {
	Metric, Title, Unit string
	Tracks              []*Track
}

// A Track follows one metric of one program, with a line for each build.
type Track struct {
	Program string
	Lines   []*Line
}

// A Line holds the commits at which one build of a program was measured.
type Line struct {
	Build  int // in History.Builds
	Points []Point
}

// A Point is one measurement on a line. Its Change is from the point before.
type Point struct {
	*Cell
	Commit int // in History.Commits
	// Break says that it was measured in another way than the point before, so has no Change.
	Break bool
	// Step says that the change is significant, and large enough to matter.
	Step bool
	// Movers are the functions behind a step in instructions.
	Movers []Mover
}

// The least changes that are steps. Among thousands of tests of times, some are significant by chance.
const leastExactStep, leastSampledStep = 0.001, 0.02

// LoadHistory reads a folder of results for a series of commits. It returns nil if path is anything else.
func LoadHistory(path string) (*History, error) {
	if !isFolder(path) {
		return nil, nil
	}
	sets, err := loadFolder(path)
	if err != nil {
		return nil, err
	}
	h := &History{Commits: commitsOf(sets)}
	if h.Commits == nil {
		return nil, nil
	}
	var all []*Set
	for _, commit := range h.Commits {
		all = append(all, commit.sets...)
		for _, s := range commit.sets {
			if !slices.Contains(h.Builds, s.Label) {
				h.Builds = append(h.Builds, s.Label)
			}
		}
	}
	programs := programsOf(all)
	for _, m := range metrics {
		if trend := h.follow(m, programs); trend.Tracks != nil {
			h.Trends = append(h.Trends, trend)
		}
	}
	return h, nil
}

// commitsOf groups sets by their commits, in order, and labels them by their
// builds. It leaves out those of no commit, and returns nil if all are such.
func commitsOf(sets []*Set) []*Commit {
	var commits []*Commit
	byID := map[string]*Commit{}
	for _, s := range sets {
		id := s.Config[CommitKey]
		if id == "" {
			continue
		}
		commit := byID[id]
		if commit == nil {
			commit = &Commit{ID: id, Subject: s.Config[SubjectKey]}
			commit.Date, _ = time.Parse(time.RFC3339, s.Config[DateKey])
			commit.depth, _ = strconv.Atoi(s.Config[DepthKey])
			byID[id] = commit
			commits = append(commits, commit)
		}
		s.Label = cmp.Or(s.Config[BuildKey], "results")
		commit.sets = append(commit.sets, s)
	}
	// Ancestry is the better guide, as dates tie after a rebase. A shallow clone knows none.
	byDepth := !slices.ContainsFunc(commits, func(c *Commit) bool { return c.depth == 0 })
	slices.SortStableFunc(commits, func(a, b *Commit) int {
		if byDepth && a.depth != b.depth {
			return cmp.Compare(a.depth, b.depth)
		}
		return cmp.Or(a.Date.Compare(b.Date), cmp.Compare(a.depth, b.depth))
	})
	return commits
}

// lastCommits returns a set for each of the last n commits, with rows such as "speed/maze".
func lastCommits(commits []*Commit, n int) []*Set {
	var sets []*Set
	for _, commit := range commits[max(0, len(commits)-n):] {
		sets = append(sets, merged(commit.ID, commit.sets))
	}
	return sets
}

func (h *History) follow(m metric, programs []string) *Trend {
	trend := &Trend{Metric: m.name, Title: m.title, Unit: m.shownUnit()}
	for _, name := range programs {
		track := &Track{Program: name}
		for build := range h.Builds {
			if line := h.line(m, name, build); line.Points != nil {
				track.Lines = append(track.Lines, line)
			}
		}
		if track.Lines != nil {
			trend.Tracks = append(trend.Tracks, track)
		}
	}
	return trend
}

func (h *History) line(m metric, program string, build int) *Line {
	line := &Line{Build: build}
	var before measured
	for i, commit := range h.Commits {
		at := slices.IndexFunc(commit.sets, func(s *Set) bool { return s.Label == h.Builds[build] })
		if at < 0 {
			continue
		}
		now := commit.sets[at].find(program)
		point := Point{Cell: summarise(m, now), Commit: i}
		if point.Cell == nil {
			continue
		}
		if line.Points != nil {
			point.follow(m, now, before, line.Points[len(line.Points)-1].Cell)
		}
		line.Points = append(line.Points, point)
		before = now
	}
	return line
}

// follow relates the point, which summarises now, to the one before it.
func (p *Point) follow(m metric, now, before measured, last *Cell) {
	p.Break = otherCounter(before, now) != nil || otherWork(before, now) || before.get(MethodKey) != now.get(MethodKey)
	if p.Break {
		return
	}
	least := leastExactStep
	if m.kind == timed {
		least = leastSampledStep
	}
	if math.Abs(p.Value-last.Value) < least*last.Value || overlap(p.Interval, last.Interval) {
		p.Change = change(last.Value, p.Value, 1, false) // the test would be slow, and decide nothing
		return
	}
	p.judge(m, now, before, last)
	p.Step = p.Doubt == "" && (p.rose() || p.fell())
	if p.Step && m.unit == Executed {
		p.Movers = movers([]measured{before, now}, 5)
	}
}

func overlap(a, b *Interval) bool { return a != nil && b != nil && a.Low <= b.High && b.Low <= a.High }
