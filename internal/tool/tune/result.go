package tune

import (
	"bytes"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/text"
	"github.com/llpass/llpass/internal/tool/results"
)

// Header starts every file that [Result.TOML] makes.
const Header = "# Written by llpass tune.\n"

// A Result is the winner of a search, and how it compares with the starting pipeline.
type Result struct {
	Pipeline pipeline.Pipeline
	// Profile is what the pipeline's profile must hold, if the search gathered it.
	Profile []byte

	plugins           map[string]pipeline.Plugin
	gains             []Gain
	metrics           []string // the objective first
	estimates         bool     // cycles come from a simulation
	searched, heldOut group
	trials, measured  int
}

// A group is some programs, under the starting pipeline and under the winner.
type group struct {
	names         []string
	before, after []Measurement
}

func (t *tuner) result(before, after *whole, gains []Gain) *Result {
	r := &Result{
		Pipeline:  after.variant.Pipeline,
		plugins:   t.Measure.Host.Config.Plugins,
		gains:     gains,
		metrics:   []string{t.Objective},
		estimates: t.meter.Estimates(),
		trials:    len(t.history.Trials) - 1,
		measured:  t.history.newCode(),
	}
	isKnown := map[string]bool{Instructions: true, Size: true, Time: t.usesTime(), Cycles: t.meter.CountsMachine(), runTime: t.tunesBuild}
	for _, metric := range append(Metrics(), runTime) {
		if metric != t.Objective && isKnown[metric] {
			r.metrics = append(r.metrics, metric)
		}
	}
	for i, s := range t.everyone() {
		g := &r.searched
		if i >= len(t.searched) {
			g = &r.heldOut
		}
		g.names = append(g.names, text.Printable(s.Name))
		g.before = append(g.before, before.timed(i))
		g.after = append(g.after, after.timed(i))
	}
	r.Pipeline.Description = fmt.Sprintf("Tuned for %s on %s", t.Objective, strings.Join(r.searched.names, ", "))
	return r
}

func (w *whole) timed(i int) Measurement {
	m := w.results[i]
	m.runTime = w.runTimes[i]
	return m
}

// TOML returns a configuration whose default is the winner, under the given name.
func (r *Result) TOML(name string) []byte {
	var out bytes.Buffer
	out.WriteString(Header)
	fmt.Fprintf(&out, "# Against the start, %s changed by %s.\n", r.metrics[0], results.Percent(ratio(r.metrics[0], r.searched.after, r.searched.before)))
	r.writeGains(&out, "#")
	config := pipeline.Config{Default: name, Plugins: r.plugins, Pipelines: map[string]pipeline.Pipeline{name: r.Pipeline}}
	fmt.Fprintf(&out, "\n%s", config.Encode())
	return out.Bytes()
}

func (r *Result) writeGains(out *bytes.Buffer, prefix string) {
	for _, g := range r.gains {
		fmt.Fprintf(out, "%s %8s  %s\n", prefix, results.Percent(g.Ratio), text.Printable(g.Label()))
	}
}

// Report returns what each choice gave, and a table of each program under the starting pipeline and the winner.
func (r *Result) Report() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%d trials, of which %d gave new code\n", r.trials, r.measured)
	if len(r.Pipeline.Recipe.Flags)+len(r.Pipeline.Recipe.Files) > 0 {
		r.writeGains(&out, "")
	}
	r.table(&out, "searched", r.searched)
	if len(r.heldOut.names) > 0 {
		r.table(&out, "held out", r.heldOut)
	}
	if r.estimates {
		out.WriteString("\nCycles are estimates, from valgrind's simulation.\n")
	}
	switch {
	case len(r.heldOut.names) == 0:
		out.WriteString("\nNo program or input was held out, so the gain may not carry over to others.\n")
	case ratio(r.metrics[0], r.heldOut.after, r.heldOut.before) > 1:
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
			return results.Percent(ratio(metric, g.after[i:i+1], g.before[i:i+1]))
		})
	}
	row("geomean", "", "", func(metric string) string { return results.Percent(ratio(metric, g.after, g.before)) })
	_ = w.Flush()
}

func spell(metric string, m Measurement) string {
	if metric == Time {
		return m.Time.Round(10 * time.Microsecond).String()
	}
	return fmt.Sprintf("%.0f", m.of(metric))
}
