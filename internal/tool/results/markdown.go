package results

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/llpass/llpass/internal/sys/text"
)

// maxComment is the length of the longest comment that GitHub takes.
const maxComment = 65536

// markdown returns a comment for a pull request: the verdict and the first table, with the others folded away.
func (c *Comparison) markdown() []byte {
	for rows := 30; ; rows /= 2 {
		if comment := c.comment(rows); len(comment) <= maxComment || rows == 0 {
			return comment
		}
	}
}

func (c *Comparison) comment(rows int) []byte {
	var b bytes.Buffer
	for _, line := range c.Summary() {
		fmt.Fprintf(&b, "**%s**\n\n", escapeMarkdown(line))
	}
	for _, note := range c.Notes {
		fmt.Fprintf(&b, "> Note: %s\n\n", escapeMarkdown(Shorten(text.Printable(note), 500)))
	}
	for i, t := range c.Tables {
		title := escapeMarkdown(text.Printable(t.Title))
		if i == 0 || t.Metric == ByFunction {
			fmt.Fprintf(&b, "**%s**\n\n", title)
			t.writeMarkdown(&b, rows)
			continue
		}
		fmt.Fprintf(&b, "<details><summary>\n\n%s\n\n</summary>\n\n", title)
		t.writeMarkdown(&b, rows)
		b.WriteString("</details>\n\n")
	}
	if settings := c.Settings(); len(settings) > 0 {
		fmt.Fprintf(&b, "<sub>%s</sub>\n", escapeMarkdown(Shorten(strings.Join(settings, " · "), 1000)))
	}
	return b.Bytes()
}

// writeMarkdown writes the table, or if it has more than the given rows, those that changed most.
func (t Table) writeMarkdown(b *bytes.Buffer, most int) {
	all := len(t.Rows)
	if all > most {
		changed := slices.DeleteFunc(slices.Clone(t.Rows), func(row Row) bool { return row.largestChange() == 0 })
		slices.SortStableFunc(changed, func(a, b Row) int { return cmp.Compare(b.largestChange(), a.largestChange()) })
		t.Rows = changed[:min(most, len(changed))]
	}
	shown := len(t.Rows)
	if all > 1 && t.Geomean != nil {
		t.Rows = append(slices.Clip(t.Rows), Row{Name: "geomean", Cells: t.Geomean})
		t.Geomean = nil
	}
	for i, line := range t.Grid() {
		for _, text := range line {
			fmt.Fprintf(b, "| %s ", escapeMarkdown(Shorten(text, 120)))
		}
		b.WriteString("|\n")
		if i > 0 {
			continue
		}
		for column := range line {
			if t.IsWords(column) {
				b.WriteString("|:--")
			} else {
				b.WriteString("|--:")
			}
		}
		b.WriteString("|\n")
	}
	if shown < all {
		fmt.Fprintf(b, "\nThe other %d of %d rows changed less, or not at all.\n", all-shown, all)
	}
	b.WriteByte('\n')
}

// largestChange returns the size of the row's largest significant change, as a logarithm.
func (r Row) largestChange() (size float64) {
	for _, cell := range r.Cells {
		if cell.rose() || cell.fell() {
			size = max(size, math.Abs(math.Log(cell.Change.Ratio)))
		}
	}
	return size
}

func escapeMarkdown(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>|&~#!$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		if r == '@' {
			b.WriteString("&#8203;") // a space of no width, so that nobody is notified
		}
	}
	return b.String()
}
