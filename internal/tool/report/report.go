// Package report writes measurements, their history, a tuning run and the steps of a
// function as one HTML page, which needs no script and no other file.
package report

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/llpass/llpass/internal/tool/results"
	"github.com/llpass/llpass/internal/tool/tune"
)

// A Page holds what to show. Any part may be nil.
type Page struct {
	Title      string
	Comparison *results.Comparison
	History    *results.History
	Tuning     *tune.History
	Trace      *Trace
}

var (
	//go:embed page.html
	layout string
	//go:embed history.html
	historyLayout string
	//go:embed page.css
	style string
)

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"style":       func() template.CSS { return template.CSS(style) },
		"barChart":    newBarChart,
		"tuningChart": newTuningChart,
		"gainChart":   newGainChart,
		"historyView": newHistoryView,
		"percent":     results.Percent,
	}).Parse(historyLayout + layout)
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}
