package bench_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/llpass/llpass"
	"github.com/llpass/llpass/bench"
	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/results"
)

func ExampleLoad() {
	saved, err := bench.Load("testdata/old", "testdata/new")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(saved.Check(0.01))
	// Output:
	// worse than the baseline by more than 1%:
	//   speed/sort: executed instructions: +5.00% in new
}

func ExampleRun() {
	measured, err := bench.Run(context.Background(), bench.Options{
		Pipelines: []string{"none", "speed"},
		Host:      host.Options{Bundled: []string{"llpass", "serve"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	table, err := measured.Render("text")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", table)
}

// options compares "none" with passes, under the name "mine".
func options(t *testing.T, passes string, files ...string) bench.Options {
	steps, err := pipeline.Parse(passes)
	if err != nil {
		t.Fatal(err)
	}
	config, binary := llpass.Stock(), testenv.Llpass(t)
	config.Pipelines["mine"] = pipeline.Pipeline{Steps: steps}
	return bench.Options{
		Pipelines: []string{"none", "mine"}, Files: files, Samples: -1, Llpass: binary,
		Host: host.Options{Config: config, Bundled: []string{binary, "serve"}, Plugins: []string{testenv.Build(t, "./internal/testing/testplugin")}},
	}
}

func run(t *testing.T, o bench.Options) (*bench.Results, map[string]results.Table) {
	t.Helper()
	measured, err := bench.Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return measured, tables(t, measured)
}

func tables(t *testing.T, measured *bench.Results) map[string]results.Table {
	t.Helper()
	var comparison results.Comparison
	if text, err := measured.Render("json"); err != nil || json.Unmarshal(text, &comparison) != nil {
		t.Fatalf("%v: %s", err, text)
	}
	byMetric := map[string]results.Table{}
	for _, table := range comparison.Tables {
		byMetric[table.Metric] = table
	}
	return byMetric
}

func TestSpeedImprovesEveryEmbeddedProgram(t *testing.T) {
	o := options(t, "")
	o.Pipelines, o.Samples = nil, 6
	measured, got := run(t, o)
	for i, row := range got["insts"].Rows {
		if ratio := row.Cells[1].Change.Ratio; ratio >= 1 {
			t.Errorf("%s: %.3f times the instructions", row.Name, ratio)
		}
		if cell := got["time"].Rows[i].Cells[1]; cell.Samples != 6 || cell.Interval == nil {
			t.Errorf("%s: compile time is %+v", row.Name, cell)
		}
	}

	dir := t.TempDir()
	if err := measured.Save(dir); err != nil {
		t.Fatal(err)
	}
	loaded, err := bench.Load(filepath.Join(dir, "none.txt"), filepath.Join(dir, "speed.txt"))
	if err != nil {
		t.Fatal(err)
	}
	want, _ := measured.Render("text")
	if text, _ := loaded.Render("text"); string(text) != string(want) || !strings.Contains(string(text), "counter: interp") {
		t.Errorf("saved results read\n%s\nwant\n%s", text, want)
	}
}

func TestAttribution(t *testing.T) {
	o := options(t, "repeat<2>(udiv-shift),mem2reg", "testdata/divide.ll")
	o.ByPass, o.ByFunction = true, true
	_, got := run(t, o)
	for metric, want := range map[string][]string{
		"insts":            {"divide 8 5"},
		"size":             {"divide 8 5"},
		results.ByPass:     {"mem2reg 5 8", "udiv-shift 5 5"},
		results.ByFunction: {"divide: eighth 5 2"},
	} {
		var rows []string
		for _, row := range got[metric].Rows {
			rows = append(rows, fmt.Sprintf("%s %.0f %.0f", row.Name, row.Cells[0].Value, row.Cells[1].Value))
		}
		if !slices.Equal(rows, want) {
			t.Errorf("%s: got %q, want %q", metric, rows, want)
		}
	}
}

func TestChangedBehaviourFails(t *testing.T) {
	text, err := os.ReadFile("testdata/divide.ll")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "exits.ll")
	if err := os.WriteFile(path, []byte(strings.Replace(string(text), "ret i32 0", "ret i32 %q", 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = bench.Run(t.Context(), options(t, "halve", "testdata/divide.ll", path))
	const want = `divide under mine: prints something else on line 1:
  baseline: "5\n"
  got:      "10\n"
exits under mine: exits with status 10, but the baseline status is 5`
	if err == nil || err.Error() != want {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestRunTimeAndMemory(t *testing.T) {
	testenv.LLVM(t, "clang++", 22)
	o := options(t, "mem2reg", "testdata/divide.ll")
	o.Samples, o.RunTime, o.Memory = 2, true, true
	_, got := run(t, o)
	for _, metric := range []string{"runtime", "memory"} {
		if rows := got[metric].Rows; len(rows) != 1 || rows[0].Cells[1].Samples != 2 || rows[0].Cells[1].Value <= 0 {
			t.Errorf("%s: %+v", metric, rows)
		}
	}
}

func TestBenchmarkingPages(t *testing.T) {
	testenv.LLVM(t, "clang", 22)
	testenv.Tool(t, "valgrind")
	dir := t.TempDir() // the second page uses a program of the first
	testenv.RunManual(t, "docs/benchmarking.md", dir)
	testenv.RunManual(t, "docs/regressions.md", dir)
}

// program writes a C source, and returns options that count it under valgrind.
func program(t *testing.T, source string) bench.Options {
	testenv.LLVM(t, "clang", 22)
	testenv.Tool(t, "valgrind")
	path := filepath.Join(t.TempDir(), "p.c")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	o := options(t, "", path)
	o.Pipelines, o.Counter = nil, "valgrind"
	return o
}

func TestCountThatVariesIsSampled(t *testing.T) {
	o := program(t, `#include <stdio.h>
int main(int n, char **v) {
  FILE *runs = fopen(v[1], "a");
  fputc('x', runs);
  for (volatile long i = ftell(runs) * 1000; i > 0; i--) {}
}`)
	o.Pipelines, o.Args = []string{"none"}, []string{filepath.Join(t.TempDir(), "runs")}
	measured, got := run(t, o)
	if cell := got["insts"].Rows[0].Cells[0]; got["insts"].Exact || cell.Samples != 6 || cell.Interval == nil {
		t.Errorf("got %+v", cell)
	}
	if text, _ := measured.Render("text"); !strings.Contains(string(text), "varies from run to run for p") {
		t.Errorf("got\n%s", text)
	}
}

func TestBuildsAreComparedAndRecorded(t *testing.T) {
	o := program(t, "int main(void) { int sum = 0; for (int i = 0; i < 100000; i++) sum += i % 3; return sum == 1; }")
	o.Builds = []string{testenv.LLVM(t, "clang", 19) + " -O0 name=old", "-O2 pipeline=speed"}
	measured, got := run(t, o)
	if counts := got["insts"]; !counts.Exact || counts.Rows[0].Cells[1].Change.Ratio > 0.5 || !got["cycles"].Estimate {
		t.Errorf("got %+v", got)
	}
	dir := t.TempDir()
	if err := measured.Save(dir); err != nil {
		t.Fatal(err)
	}
	sets, err := results.Load([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []map[string]string{
		{"clang": "version 19", "flags": "-O0", "steps": "none", "counter": "valgrind"},
		{"clang": "version 22", "flags": "-O2", "steps": "middle="},
	} {
		for key, value := range want {
			if !strings.Contains(sets[i].Config[key], value) {
				t.Errorf("%s has %s: %q, want %q", sets[i].Label, key, sets[i].Config[key], value)
			}
		}
	}
}
