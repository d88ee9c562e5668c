package report

import (
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass/internal/tool/results"
)

func TestHistoryShowsStepsAndFunctions(t *testing.T) {
	dir := t.TempDir()
	for i, scan := range []float64{1000, 1000, 1500} {
		set := &results.Set{Label: "speed"}
		set.Add("steady", results.Executed, 7000)
		set.Add(markup, results.Executed, 9000+scan)
		set.AddFunction(markup, "main", 9000)
		set.AddFunction(markup, "scan"+markup, scan)
		commit := &results.Commit{ID: string(rune('a' + i)), Subject: markup, Date: time.Unix(int64(i), 0)}
		if err := commit.Save(dir, []*results.Set{set}); err != nil {
			t.Fatal(err)
		}
	}
	history, err := results.LoadHistory(dir)
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := (&Page{History: history}).Write(&page); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		"3 commits, from a to c; 1 with a step": 1,
		"<svg":                                  3,
		`<path class="rose"`:                    1,
		"1,000 → 1,500":                         1,
		"speed &#43;2.47%":                      1, // the mean
		"<code>main":                            0,
		"<marquee":                              0,
	} {
		if got := strings.Count(page.String(), text); got != want {
			t.Errorf("%q is there %d times, want %d", text, got, want)
		}
	}
}
