package da_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/analysis"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/passtest"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/plugins/da"
)

func TestFiles(t *testing.T) { passtest.Run(t, da.Pass, "testdata") }

func analyse(t testing.TB, text string, options map[string]string) pass.Result {
	t.Helper()
	m, err := ir.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	step, err := da.Pass.Configure(options)
	if err != nil {
		t.Fatal(err)
	}
	result, err := step.RunModule(m, pass.Request{Remarks: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// firstAgainstLast returns, for each function, the answer for its first access and its last.
func firstAgainstLast(printed []byte) map[string]string {
	answers := map[string]string{}
	for _, report := range strings.Split(string(printed), "for function '")[1:] {
		name, _, _ := strings.Cut(report, "'")
		pairs := regexp.MustCompile(`da analyze - (.*)!`).FindAllStringSubmatch(report, -1)
		accesses := 0
		for accesses*(accesses+1)/2 < len(pairs) {
			accesses++
		}
		answers[name] = pairs[accesses-1][1]
	}
	return answers
}

func pipe(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return string(out)
}

func TestNestsFromC(t *testing.T) {
	source, err := os.ReadFile("testdata/nests.c")
	if err != nil {
		t.Fatal(err)
	}
	raw := pipe(t, string(source), testenv.LLVM(t, "clang", 22),
		"-O2", "-fno-discard-value-names", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", "-xc", "-")
	nests := regexp.MustCompile(`// (.*)\n(?:NEST\(|\w+ )(\w+)`).FindAllStringSubmatch(string(source), -1)
	for _, preparation := range []string{"mem2reg", "sroa,simplifycfg,loop(loop-rotate),instsimplify,simplifycfg"} {
		got := firstAgainstLast(analyse(t, pipe(t, raw, testenv.LLVM(t, "opt", 22), "-S", "-passes="+preparation), nil).Output)
		if len(got) != len(nests) {
			t.Fatalf("%d functions have %d comments", len(got), len(nests))
		}
		for _, nest := range nests {
			if want, name := nest[1], nest[2]; got[name] != want {
				t.Errorf("%s after %s: got %s, want %s", name, preparation, got[name], want)
			}
		}
	}
}

// A subscript is i*s[0] + j*s[1] + s[2].
type subscript [3]int

// nest stores and then loads bytes of an array, for i and j from 0 to 9.
func nest(store, load subscript) string {
	var body strings.Builder
	for n, s := range []subscript{store, load} {
		fmt.Fprintf(&body, `
  %%x%[1]d = mul nsw i64 %%i, %[2]d
  %%y%[1]d = mul nsw i64 %%j, %[3]d
  %%s%[1]d = add nsw i64 %%x%[1]d, %%y%[1]d
  %%t%[1]d = add nsw i64 %%s%[1]d, %[4]d
  %%p%[1]d = getelementptr inbounds i8, ptr %%a, i64 %%t%[1]d`, n, s[0], s[1], s[2])
	}
	return `define void @f(ptr %a) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %columns
columns:
  %j = phi i64 [ 0, %rows ], [ %j.next, %columns ]` + body.String() + `
  store i8 0, ptr %p0
  %v = load i8, ptr %p1
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, 10
  br i1 %more, label %columns, label %row.end
row.end:
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, 10
  br i1 %again, label %rows, label %done
done:
  ret void
}`
}

func TestOptions(t *testing.T) {
	type options = map[string]string
	only := func(test string) options { return options{"enable-dependence-test": test} }
	for _, test := range []struct {
		options     options
		store, load subscript
		want        string
	}{
		{only("strong-siv"), subscript{1, 0, 2}, subscript{1, 0, 0}, "consistent flow [2 S]"},
		{only("strong-siv"), subscript{1, 0, 10}, subscript{1, 0, 0}, "none"},
		{only("strong-siv"), subscript{1, 0, 0}, subscript{-1, 0, 9}, "flow [* S|<]"},
		{only("weak-crossing-siv"), subscript{1, 0, 0}, subscript{-1, 0, 9}, "flow [<> S]"},
		{only("weak-crossing-siv"), subscript{1, 0, 0}, subscript{-1, 0, 19}, "none"},
		{only("weak-zero-siv"), subscript{1, 0, 0}, subscript{0, 0, 0}, "flow [p<= S|<]"},
		{only("weak-zero-siv"), subscript{0, 0, 9}, subscript{1, 0, 0}, "flow [<=p S|<]"},
		{only("exact-siv"), subscript{2, 0, 1}, subscript{1, 0, 0}, "flow [< S]"},
		{only("exact-rdiv"), subscript{3, 0, 0}, subscript{0, 2, 25}, "flow [* *|<]"},
		{only("exact-rdiv"), subscript{3, 0, 0}, subscript{0, 2, 26}, "none"},
		{only("symbolic-rdiv"), subscript{1, 0, 0}, subscript{0, 1, 10}, "none"},
		{only("gcd-miv"), subscript{3, 2, 0}, subscript{1, 2, 1}, "flow [<> *]"},
		{only("banerjee-miv"), subscript{1, 1, 0}, subscript{1, 1, 18}, "flow [> >]"},
		{only("omega"), subscript{1, 1, 0}, subscript{1, 1, 18}, "consistent flow [-9 -9]"},
		{options{"exact": "false"}, subscript{100, 1, 100}, subscript{100, 1, 1}, "consistent flow [1 -1]"},
		{options{"exact": "false", "delinearize": "false"}, subscript{100, 1, 100}, subscript{100, 1, 1}, "flow [< >]"},
		{options{"work-limit": "1"}, subscript{1, 1, 0}, subscript{1, 1, 18}, "flow [> >]"},
		{options{"normalized-results": "true"}, subscript{100, 1, 1}, subscript{100, 1, 100}, "normalized - consistent anti [1 -1]"},
		{options{"normalized-results": "true"}, subscript{100, 1, 100}, subscript{100, 1, 1}, "consistent flow [1 -1]"},
	} {
		if got := firstAgainstLast(analyse(t, nest(test.store, test.load), test.options).Output)["f"]; got != test.want {
			t.Errorf("%v, store %v, load %v: got %s, want %s", test.options, test.store, test.load, got, test.want)
		}
	}
}

// Each phi needs the one before, and each loop the one around it, so this would take for ever if anything were worked out twice.
func TestDeepNest(t *testing.T) {
	const depth = 40
	var text strings.Builder
	text.WriteString("define void @f(ptr %p0, i64 %i0) {\nloop0:\n")
	for n := 1; n <= depth; n++ {
		fmt.Fprintf(&text, `  br label %%loop%[1]d
loop%[1]d:
  %%i%[1]d = phi i64 [ 0, %%loop%[2]d ], [ %%next%[1]d, %%latch%[1]d ]
  %%p%[1]d = phi ptr [ %%p%[2]d, %%loop%[2]d ], [ %%after, %%latch%[1]d ]
`, n, n-1)
	}
	fmt.Fprintf(&text, "  store i8 0, ptr %%p%d\n  %%after = getelementptr i8, ptr %%p%[1]d, i64 1\n  br label %%latch%[1]d\n", depth)
	for n := depth; n > 0; n-- {
		fmt.Fprintf(&text, `latch%[1]d:
  %%next%[1]d = add i64 %%i%[1]d, 1
  %%more%[1]d = icmp ult i64 %%next%[1]d, %%i%[2]d
  br i1 %%more%[1]d, label %%loop%[1]d, label %%latch%[2]d
`, n, n-1)
	}
	text.WriteString("latch0:\n  ret void\n}\n")
	if remarks := analyse(t, text.String(), nil).Remarks; len(remarks) != depth {
		t.Errorf("got %d remarks", len(remarks))
	}
}

// The golden files hold these answers too, but -update would accept a wrong one.
func TestDependencesThatMustBeFound(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.ll")
	checked := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		m, err := ir.Parse(file, text)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			var name string
			var src, dst int
			if _, err := fmt.Sscanf(line, "; MUST-DEPEND: %s %d %d", &name, &src, &dst); err != nil {
				continue
			}
			d := analysis.DependencesOf(m.Func(name), analysis.DependenceOptions{})
			if checked++; d.Between(d.Accesses()[src], d.Accesses()[dst]).Kind == analysis.Independent {
				t.Errorf("%s: accesses %d and %d of @%s are called independent", file, src, dst, name)
			}
		}
	}
	if checked == 0 {
		t.Error("no file has a MUST-DEPEND line")
	}
}

func TestManual(t *testing.T) {
	testenv.Tool(t, "clang-22")
	testenv.RunManual(t, "docs/passes.md", t.TempDir())
}
