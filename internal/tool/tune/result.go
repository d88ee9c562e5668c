package tune

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/tool/results"
)

// Header starts every file that [Result.TOML] makes.
const Header = "# Written by llpass tune.\n"

// A Result is the winner of a search, and how it compares with the starting pipeline.
type Result struct {
	Pipeline pipeline.Pipeline

	plugins           map[string]pipeline.Plugin
	metrics           []string // the objective first
	searched, heldOut group
	trials, measured  int
}

// A group is some programs, under the starting pipeline and under the winner.
type group struct {
	names         []string
	before, after []Measurement
}

func (t *tuner) result(best []pipeline.Step, before, after []Measurement) *Result {
	r := &Result{Pipeline: t.pipelineOf(best), plugins: t.Measure.Host.Config.Plugins, metrics: []string{t.Objective}}
	for _, metric := range Metrics() {
		if metric != t.Objective && (metric != Time || t.usesTime()) {
			r.metrics = append(r.metrics, metric)
		}
	}
	for i, s := range slices.Concat(t.searched, t.heldOut) {
		g := &r.searched
		if i >= len(t.searched) {
			g = &r.heldOut
		}
		g.names, g.before, g.after = append(g.names, results.Printable(s.Name)), append(g.before, before[i]), append(g.after, after[i])
	}
	seen := map[string]bool{}
	for i, trial := range t.history.Trials {
		isNew := false
		for _, m := range trial.Results {
			isNew, seen[m.Digest] = isNew || !seen[m.Digest], true
		}
		if r.trials = i; isNew && i > 0 {
			r.measured++
		}
	}
	r.Pipeline.Description = fmt.Sprintf("Tuned for %s on %s", t.Objective, strings.Join(r.searched.names, ", "))
	return r
}

// TOML returns a configuration whose default is the winner, under the given name.
func (r *Result) TOML(name string) []byte {
	config := pipeline.Config{Default: name, Plugins: r.plugins, Pipelines: map[string]pipeline.Pipeline{name: r.Pipeline}}
	return append([]byte(Header+"\n"), config.Encode()...)
}

// Report returns a table of each program under the starting pipeline and the winner.
func (r *Result) Report() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%d trials, of which %d gave new code\n", r.trials, r.measured)
	r.table(&out, "searched", r.searched)
	if len(r.heldOut.names) == 0 {
		out.WriteString("\nNo program was held out, so the gain may not carry over to others.\n")
		return out.Bytes()
	}
	r.table(&out, "held out", r.heldOut)
	if ratio(r.metrics[0], r.heldOut.after, r.heldOut.before) > 1 {
		out.WriteString("\nThe held-out programs got worse: search on more programs before relying on this pipeline.\n")
	}
	return out.Bytes()
}

func (r *Result) table(out *bytes.Buffer, title string, g group) {
	out.WriteByte('\n')
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	width := len(title)
	for _, name := range g.names {
		width = max(width, len(name))
	}
	row := func(label, start, tuned string, cell func(metric string) string) {
		cells := []string{fmt.Sprintf("%-*s", width, label), start, tuned}
		for _, metric := range r.metrics {
			cells = append(cells, cell(metric))
		}
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t")+"\t") // a buffer takes everything
	}
	row(title, "start", "tuned", func(metric string) string { return metric })
	for i, name := range g.names {
		row(name, spell(r.metrics[0], g.before[i]), spell(r.metrics[0], g.after[i]), func(metric string) string {
			return percent(ratio(metric, g.after[i:i+1], g.before[i:i+1]))
		})
	}
	row("geomean", "", "", func(metric string) string { return percent(ratio(metric, g.after, g.before)) })
	_ = w.Flush()
}

func spell(metric string, m Measurement) string {
	if metric == Time {
		return m.Time.Round(10 * time.Microsecond).String()
	}
	return fmt.Sprintf("%.0f", m.of(metric))
}
