package results

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass/internal/testing/testenv"
)

// read takes a file's lines apart by ";", with "p 5 UNIT" for a result.
func read(label, lines string) (*Set, error) {
	text := "llpass-format: 1 \r\n"
	for line := range strings.SplitSeq(lines, ";") {
		if name, values, _ := strings.Cut(line, " "); len(name) == 1 && name != "#" {
			line = "BenchmarkProgram/name=" + name + " 1 " + values
		}
		text += line + "\n"
	}
	return Read(label, []byte(text))
}

// verdict returns the comparison as text, and then what a gate of 1% says, or else the first error.
func verdict(metric string, files ...string) string {
	var sets []*Set
	for i, lines := range files {
		set, err := read([]string{"old", "new", "third"}[i], lines)
		if err != nil {
			return err.Error()
		}
		sets = append(sets, set)
	}
	c, err := Compare(sets)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%sgate: %v", c.text(), c.Gate(0.01, []string{metric}))
}

func samples(unit string, values ...int) string {
	var lines []string
	for _, value := range values {
		lines = append(lines, fmt.Sprintf("p %d %s", value, unit))
	}
	return strings.Join(lines, ";")
}

func TestVerdicts(t *testing.T) {
	const varies, passes = "Unit insts/op assume=nothing;", "gate: <nil>"
	for _, c := range []struct {
		metric string
		files  []string
		want   []string
	}{
		{"time", []string{samples(CompileTime, 1, 2, 3), samples(CompileTime, 101, 102, 103)}, []string{"too few samples", "need >= 4 samples"}},
		{"time", []string{samples(CompileTime, 1), samples(CompileTime, 9, 8, 7, 6, 5, 4, 3, 2)}, []string{"too few samples"}},
		{"time", []string{samples(CompileTime, 1, 2, 3, 4), samples(CompileTime, 101, 102, 103, 104)}, []string{"worse than"}},
		{"time", []string{samples(CompileTime, 11, 13, 15, 17), samples(CompileTime, 12, 14, 16, 18)}, []string{passes}},
		{"time", []string{samples(CompileTime, 11, 13, 15, 17, 19), samples(CompileTime, 9, 10, 900, 901, 902)}, []string{"samples disagree"}},
		{"time", []string{"p 1 insts/op", samples(CompileTime, 1, 2, 3, 4)}, []string{"not measured in the baseline"}},
		{"insts", []string{"p 1 insts/op"}, []string{"nothing to compare"}},
		{"size", []string{"p 1 size-insts", "p 1 size-bytes"}, []string{`have no "size" to compare`}},
		{"insts", []string{"p 0 insts/op", "p 5 insts/op"}, []string{"from 0 to 5"}},
		{"insts", []string{"p 5 insts/op", "p 5 insts/op;q 9 insts/op"}, []string{passes, "geomean      5     5"}},
		{"insts", []string{"p 5 insts/op", samples(Executed, 5, 5, 500)}, []string{"should be exact disagree", "range from 5 to 500"}},
		{"insts", []string{"p 103 insts/op", varies + samples(Executed, 100, 101, 102, 105, 106, 107)}, []string{passes, "varies from run to run"}},
		{"insts", []string{"p 90 insts/op", varies + samples(Executed, 100, 101, 102, 105, 106, 107)}, []string{"+15.00% in new"}},
		{"insts", []string{"counter: perf;p 9 insts/op;counter: interp;q 1 insts/op", "counter: interp;p 3 insts/op"}, []string{"by perf and in new by interp"}},
		{"insts", []string{"counter: perf;p 9 insts/op;counter: interp;p 1 insts/op"}, []string{"here twice"}},
		{"insts", []string{"goarch: arm64;p 9 insts/op", "goarch: amd64;p 3 insts/op"}, []string{"cannot be compared"}},
		{"insts", []string{"# workload: a;p 9 insts/op", "# workload: b;p 3 insts/op"}, []string{"new vs old: nothing to compare", "cannot decide"}},
		{"insts", []string{"p 9 insts/op", "# method: 2;p 8 insts/op"}, []string{"earlier llpass", "cannot decide"}},
		{"insts", []string{"# flags: -O3;p 9 insts/op", "# clang: 19;p 9 insts/op"}, []string{"new has clang: 19", "new has flags: none", passes}},
		{"insts", []string{"p 100 insts/op 200 est-cycles/op", "p 90 insts/op 220 est-cycles/op"}, []string{"-10.00%   ! but estimated cycles +10.00%", passes}},
		{"cycles", []string{"p 100 insts/op 200 est-cycles/op", "p 90 insts/op 180 est-cycles/op"}, []string{"90   -10.00%\n", passes}},
	} {
		got := verdict(c.metric, c.files...)
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%q: no %q in\n%s", c.files, want, got)
			}
		}
	}
}

func TestHistoryFileStillOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/format1-history.txt")
	if err != nil {
		t.Fatal(err)
	}
	s, err := Read("f", text)
	if err != nil {
		t.Fatal(err)
	}
	if p := s.byName["lexer"]; !p.varies[Executed] || p.functions["scan(char*)"] != 900 || s.Config[CommitKey] != "0123456789ab" {
		t.Errorf("read %+v under %v", p, s.Config)
	}
	if !bytes.Equal(s.Bytes(), text) {
		t.Errorf("written again, the file is\n%s", s.Bytes())
	}
}

func TestNamesStayText(t *testing.T) {
	set := &Set{Label: "\u00a0=label"}
	for _, name := range []string{" =1+1", "\x1b[2J", "@team"} {
		set.Add(name, Executed, 1)
	}
	c := compare(t, set)
	for format, wants := range map[string][]string{
		"csv":      {",' =1+1,'\u00a0=label,", `\x1b[2J`, "'@team"},
		"text":     {`\x1b[2J`},
		"markdown": {"@&#8203;team"},
	} {
		out, _ := c.Render(format)
		for _, want := range wants {
			if !strings.Contains(string(out), want) || bytes.ContainsRune(out, 0x1b) {
				t.Errorf("%s: no %q in %q", format, want, out)
			}
		}
	}
}

func TestCommentFitsAndKeepsTheLargestChange(t *testing.T) {
	sets := []*Set{{Label: "old"}, {Label: "new"}}
	for i := range 2000 {
		for _, m := range metrics {
			name := fmt.Sprint(i, strings.Repeat("_", 200))
			sets[0].Add(name, m.unit, 1000)
			sets[1].Add(name, m.unit, float64(1001+i))
		}
	}
	if comment := compare(t, sets...).markdown(); len(comment) > maxComment || !bytes.Contains(comment, []byte("| 1999")) {
		t.Errorf("%d bytes:\n%.1000s", len(comment), comment)
	}
}

func TestHistoryFollowsAncestry(t *testing.T) {
	git := testenv.Tool(t, "git")
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_COMMITTER_DATE", time.Unix(1e9, 0).Format(time.RFC3339))
	commands := [][]string{{"init"}}
	for range 4 {
		commands = append(commands, []string{"-c", "user.name=t", "-c", "user.email=t", "commit", "--allow-empty", "-m", "A change"})
	}
	for _, args := range commands {
		if said, err := exec.Command(git, args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	for revision, lines := range map[string]string{
		"HEAD~3": "counter: perf;p 500 insts/op", "HEAD~2": "p 100000 insts/op", "HEAD~1": "p 100001 insts/op", "": "p 200002 insts/op",
	} {
		set, _ := read("speed", lines)
		commit, err := FindCommit(t.Context(), revision)
		if err == nil {
			err = commit.Save("history", []*Set{set})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	h, err := LoadHistory("history")
	if err != nil {
		t.Fatal(err)
	}
	got := ""
	for _, p := range h.Trends[0].Tracks[0].Lines[0].Points {
		got += fmt.Sprintln(p.Value, p.Break, p.Step)
	}
	if want := "500 false false\n100000 true false\n100001 false false\n200002 false true\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	last, err := Load([]string{"history"})
	if err != nil {
		t.Fatal(err)
	}
	if err := compare(t, last...).Gate(0.5, []string{"insts"}); err == nil || !strings.Contains(err.Error(), "+100.00% in "+h.Commits[3].ID) {
		t.Errorf("the last two commits: %v", err)
	}
}
