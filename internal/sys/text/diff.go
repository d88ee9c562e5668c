package text

import (
	"slices"
	"sort"
	"strings"
)

// A DiffLine is one line of a difference, without its line ending.
type DiffLine struct {
	Op   byte // ' ' in both texts, '-' only in the first, '+' only in the second
	Text string
}

// Diff returns every line of both texts, in order. It anchors on the lines that
// occur once in each, as patience diff does, which takes O(n log n) time and
// suits IR, where most lines are unique.
func Diff(before, after []byte) []DiffLine {
	a, b := split(before), split(after)
	var out []DiffLine
	emit := func(op byte, lines []string) {
		for _, line := range lines {
			out = append(out, DiffLine{op, line})
		}
	}
	from := pair{}
	for _, to := range append(anchors(a, b), pair{len(a), len(b)}) {
		x, y := a[from.a:to.a], b[from.b:to.b]
		head, tail := 0, 0
		for head < min(len(x), len(y)) && x[head] == y[head] {
			head++
		}
		for head+tail < min(len(x), len(y)) && x[len(x)-1-tail] == y[len(y)-1-tail] {
			tail++
		}
		emit(' ', x[:head])
		emit('-', x[head:len(x)-tail])
		emit('+', y[head:len(y)-tail])
		emit(' ', x[len(x)-tail:])
		from = to
	}
	return out
}

func split(text []byte) []string {
	var lines []string
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// A pair is a line number in each text.
type pair struct{ a, b int }

// anchors returns the longest list of unique lines that are in the same order in both texts.
func anchors(a, b []string) []pair {
	type seen struct{ inA, inB, at int }
	lines := map[string]seen{}
	for _, line := range a {
		lines[line] = seen{inA: lines[line].inA + 1}
	}
	for j, line := range b {
		lines[line] = seen{lines[line].inA, lines[line].inB + 1, j}
	}
	var pairs []pair
	var previous, ends []int // indices in pairs; ends[k] ends the best chain of k+1
	for i, line := range a {
		s := lines[line]
		if s.inA != 1 || s.inB != 1 {
			continue
		}
		k := sort.Search(len(ends), func(k int) bool { return pairs[ends[k]].b > s.at })
		if k == len(ends) {
			ends = append(ends, 0)
		}
		if previous = append(previous, -1); k > 0 {
			previous[len(pairs)] = ends[k-1]
		}
		ends[k], pairs = len(pairs), append(pairs, pair{i, s.at})
	}
	if len(ends) == 0 {
		return nil
	}
	var chain []pair
	for i := ends[len(ends)-1]; i >= 0; i = previous[i] {
		chain = append(chain, pairs[i])
	}
	slices.Reverse(chain)
	return chain
}
