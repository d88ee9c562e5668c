// Package text words things for people: suggestions, differences and progress.
package text

import (
	"fmt"
	"strings"
)

// longest bounds the quadratic comparison: nobody mistypes a longer name.
const longest = 100

// Hint returns ` (did you mean "x"?)` for the candidate nearest to name, or ""
// when none is near.
func Hint(name string, candidates []string) string {
	if best := Nearest(name, candidates); best != "" {
		return fmt.Sprintf(" (did you mean %q?)", best)
	}
	return ""
}

// Nearest returns the candidate nearest to name, or "" when none is near. The
// order of the candidates does not matter.
func Nearest(name string, candidates []string) string {
	if len(name) > longest {
		return ""
	}
	name = strings.ToLower(name)
	best, least := "", 0
	for _, c := range candidates {
		lower := strings.ToLower(c)
		d := distance(name, lower)
		near := d <= max(1, (len(name)+1)/3) || len(name) >= 3 && strings.Contains(lower, name)
		if near && (best == "" || d < least || d == least && c < best) {
			best, least = c, d
		}
	}
	return best
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, old, row = old, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := old[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, old[j]+1, row[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
