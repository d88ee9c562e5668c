package results

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestFormat1StillOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/format1.txt")
	if err != nil {
		t.Fatal(err)
	}
	s, err := Read("format1.txt", text)
	if err != nil {
		t.Fatal(err)
	}
	if got := s.Samples("json-14", CompileTime); !slices.Equal(got, []float64{2e6, 2.1e6}) {
		t.Errorf("compile times = %v", got)
	}
	if !bytes.Equal(s.Bytes(), text) {
		t.Errorf("written again, the file is\n%s", s.Bytes())
	}
}

func TestAnyNameSurvives(t *testing.T) {
	names := []string{"a b", "a/b", "x-14", "x-", "100%", "%41", "línea\nBenchmarkX 1 2 insts/op", "\xff", "a\u00a0b"}
	s := &Set{}
	for i, name := range names {
		s.Add(name, Executed, float64(i))
	}
	back, err := Read("f", s.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range names {
		if got := back.Samples(name, Executed); !slices.Equal(got, []float64{float64(i)}) {
			t.Errorf("%q is read back as %v", name, got)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "f: no results",
		"BenchmarkX 1 2 ns/op\n": "f:1: not written by llpass",
		"llpass-format: 2\nBenchmarkX 1 2 insts/op\n":   "f:2: results format 2 needs a newer llpass",
		"llpass-format: 1\nBenchmarkX 1 x insts/op\n":   "f:2: ",
		"llpass-format: 1\nBenchmarkX 1 NaN insts/op\n": "f:2: NaN insts/op is not a measurement",
	} {
		if _, err := Read("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// noisySets has clear changes, changes lost in noise and equal values.
func noisySets() []*Set {
	random := rand.New(rand.NewPCG(1, 2))
	var sets []*Set
	for i, label := range []string{"none", "fast", "slow"} {
		s := &Set{Label: label, Config: map[string]string{CounterKey: "interp"}}
		for j, program := range []string{"same", "json-14", "a|b <i>"} {
			factor := 1 + float64(j)*[]float64{0, -0.2, 0.01}[i]
			s.Add(program, Executed, math.Round(123456*factor))
			s.Add(program, SizeBytes, math.Round(5000*factor))
			for range 10 {
				s.Add(program, CompileTime, math.Round(1e6*factor*(1+random.Float64()/10)))
			}
		}
		sets = append(sets, s)
	}
	return sets
}

func compare(t *testing.T, sets ...*Set) *Comparison {
	t.Helper()
	c, err := Compare(sets)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestBenchstatGivesTheSameNumbers(t *testing.T) {
	sets := noisySets()
	args := []string{"tool", "benchstat", "-format=csv"}
	for _, s := range sets {
		path := filepath.Join(t.TempDir(), "results.txt")
		if err := os.WriteFile(path, s.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, s.Label+"="+path)
	}
	out, err := exec.CommandContext(t.Context(), "go", args...).Output()
	if err != nil {
		t.Fatalf("go tool benchstat: %v", err)
	}
	reader := csv.NewReader(bytes.NewReader(out))
	reader.FieldsPerRecord = -1
	lines, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	tables := compare(t, sets...).Tables
	if len(tables) != 3 {
		t.Fatalf("%d tables", len(tables))
	}
	for _, table := range tables {
		start := slices.IndexFunc(lines, func(line []string) bool { return len(line) > 1 && line[1] == table.Unit })
		if start < 0 {
			t.Fatalf("benchstat has no table of %s:\n%s", table.Unit, out)
		}
		for r, row := range table.AllRows() {
			line := lines[start+1+r]
			if name := Unescape(strings.TrimPrefix(line[0], namePrefix)); name != row.Name {
				t.Fatalf("row %q, benchstat has %q", row.Name, name)
			}
			for i, cell := range row.Cells {
				theirs := line[max(1, 4*i-1):] // value, interval, then change and p but for the baseline
				value, _ := strconv.ParseFloat(theirs[0], 64)
				same := math.Abs(value/cell.Value-1) < 1e-12
				sampled := !table.Exact && cell.Samples > 0
				if sampled {
					same = same && theirs[1] == cell.spread()
				}
				if i > 0 {
					same = same && theirs[2] == cell.Delta()
				}
				if i > 0 && sampled {
					same = same && theirs[3] == "p="+strconv.FormatFloat(cell.Change.P, 'f', 3, 64)+" n=10"
				}
				if !same {
					t.Errorf("%s of %s in column %d: %+v %s, benchstat has %q", table.Unit, row.Name, i, cell, cell.Delta(), theirs)
				}
			}
		}
	}
}

func TestFormats(t *testing.T) {
	c := compare(t, noisySets()...)
	for format, want := range map[string]string{
		"text":     "  json-14    123,456    98,765   -20.00%   124,691    +1.00%\n",
		"csv":      "executed instructions,insts/op,json-14,fast,98765,,,1,-20.00%,\n",
		"markdown": `| a\|b \<i\> | 123,456 | 74,074 | -40.00% |`,
	} {
		if out, err := c.Render(format); err != nil || !strings.Contains(string(out), want) {
			t.Errorf("%s: %v, no %q in\n%s", format, err, want, out)
		}
	}
	out, err := c.Render("json")
	var back Comparison
	if err != nil || json.Unmarshal(out, &back) != nil || !reflect.DeepEqual(&back, c) {
		t.Errorf("JSON does not hold the comparison: %v\n%s", err, out)
	}
}

func TestGate(t *testing.T) {
	sets := noisySets()
	partial := &Set{Label: "partial", Config: sets[0].Config}
	partial.Add("same", Executed, 123456)
	for _, test := range []struct {
		set    *Set
		limit  float64
		metric string
		want   string
	}{
		{sets[1], 0, "insts", ""},
		{sets[2], 0.021, "insts", ""},
		{sets[2], 0.015, "insts", "a|b <i>: executed instructions: +2.00% in slow"},
		{sets[2], 0.02, "size", ""},
		{sets[1], 0, "memory", `no "memory"`},
		{partial, 1, "insts", "json-14: executed instructions: not measured in partial"},
	} {
		err := compare(t, sets[0], test.set).Gate(test.limit, []string{test.metric})
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s, %s above %v: got %v, want %q", test.set.Label, test.metric, test.limit, err, test.want)
		}
	}
}

func TestCountersMustAgree(t *testing.T) {
	sets := noisySets()
	sets[1].Config[CounterKey] = "perf"
	if _, err := Compare(sets); err == nil || !strings.Contains(err.Error(), "in fast by perf") {
		t.Errorf("got %v", err)
	}
}

func TestLoadKeepsLabelsApart(t *testing.T) {
	dir := t.TempDir()
	labels := []string{"a/b <c>", "none", "tuned-2", strings.Repeat("é", 300)}
	for _, label := range labels {
		set := &Set{}
		set.Add("p", Executed, 1)
		if err := os.WriteFile(filepath.Join(dir, FileName(label)), set.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sets, err := Load([]string{dir})
	if err != nil || len(sets) != 4 || sets[0].Label != "none" || sets[1].Label != labels[0] || sets[2].Label != "tuned-2" {
		t.Fatalf("got %v, %v", sets, err)
	}
	other := filepath.Join(t.TempDir(), "none.txt")
	if err := os.WriteFile(other, sets[0].Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	if sets, err = Load([]string{filepath.Join(dir, "none.txt"), other}); err != nil || sets[0].Label == sets[1].Label {
		t.Errorf("two files of one name: %v, %v", sets, err)
	}
}
