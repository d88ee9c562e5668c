package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/protocol/replay"
	"github.com/llpass/llpass/internal/testing/testenv"
)

func newHost(t *testing.T) *host.Host {
	h := host.New(host.Options{Plugins: []string{testenv.Build(t, "./internal/tool/check/testdata/wrongpasses")}})
	t.Cleanup(h.Close)
	return h
}

func checkText(t *testing.T, h *host.Host, text, passes string, seed uint64) *Report {
	t.Helper()
	steps, err := pipeline.Parse(passes)
	if err != nil {
		t.Fatal(err)
	}
	report, err := Run(t.Context(), h, Request{Name: "in.ll", Text: []byte(text), Steps: steps, MaxSteps: 100_000, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func readFile(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestWrongPassesAreCaughtAndNamed(t *testing.T) {
	h, victims := newHost(t), readFile(t, "testdata", "victims.ll")
	for _, c := range []struct{ pass, function, difference string }{
		{"add-nsw", "successor", "was -2147483648, and is now poison"},
		{"select-to-branch", "choose", "a branch on poison"},
		{"speculate-division", "guarded_division", "division by zero"},
		{"speculate-load", "guarded_load", "a read of 4 bytes at null"},
		{"speculate-store", "guarded_store", "of @buffer1 were"},
		{"select-to-and", "both", "was false, and is now poison"},
		{"sdiv-to-shift", "quarter", "the result was"},
		{"drop-freeze", "frozen", "and is now poison"},
		{"forward-store", "overwritten", "was 2, and is now 1"},
		{"drop-unused-call", "logs", "no longer happens"},
		{"add-inbounds", "far", "and is now poison"},
		{"drop-fadd-zero", "plus_zero", "was 0, and is now -0"},
		{"drop-last-case", "magic", "was 1, and is now 0"},
		{"ne-to-ult", "distance", "the result was"},
	} {
		for seed := range uint64(3) {
			f := checkText(t, h, victims, "swap-operands,"+c.pass+",swap-operands", seed).Finding
			if f == nil || f.Pass != c.pass || f.Func != c.function || !strings.Contains(f.Difference, c.difference) {
				t.Errorf("%s with seed %d: got %+v", c.pass, seed, f)
			}
		}
	}
	if r := checkText(t, h, victims, "swap-operands", 0); r.Status != Passed || r.Functions != 1 || r.Covered != 1 || r.Calls == 0 {
		t.Errorf("a right pass: got %+v", r)
	}
}

const program = `
@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
define i32 @harmless(i32 %x) {
  %q = sdiv i32 %x, 2
  ret i32 %q
}
define i32 @guilty(i32 %x) {
  %q = sdiv i32 %x, 4
  ret i32 %q
}
define i32 @main() {
  %a = call i32 @harmless(i32 -14)
  %b = call i32 @guilty(i32 %a)
  %c = sdiv i32 0, 2
  call i32 (ptr, ...) @printf(ptr @format, i32 %b)
  ret i32 %c
}`

func TestProgramIsBlamedOnOneFunction(t *testing.T) {
	f := checkText(t, newHost(t), program, "repeat<2>(swap-operands,sdiv-to-shift)", 0).Finding
	if f == nil || f.Call.Func != "" || f.Pass != "sdiv-to-shift" || f.Func != "guilty" ||
		f.Difference != `line 1 of the output was "-1\n", and is now "-2\n"` {
		t.Errorf("got %+v", f)
	}
}

func TestCalleesMayWriteMemory(t *testing.T) {
	const text = "declare void @update(ptr)\ndefine i8 @f(ptr %p) {\n store i8 1, ptr %p\n call void @update(ptr %p)\n %x = load i8, ptr %p\n ret i8 %x\n}"
	h := newHost(t)
	if r := checkText(t, h, text, "forward-store", 0); r.Status != Failed {
		t.Errorf("got %+v", r)
	}
	if r := checkText(t, h, strings.Replace(text, "(ptr)", "(ptr readonly)", 1), "forward-store", 0); r.Status != Passed {
		t.Errorf("with readonly: got %+v", r)
	}
}

func TestWhatCannotBeRunIsInconclusive(t *testing.T) {
	h := newHost(t)
	const changes = "%z = xor i32 1, 2\n"
	for doubt, text := range map[string]string{
		"@fork is not defined":   "declare i32 @fork()\ndefine i32 @main() {\n" + changes + "%p = call i32 @fork()\n ret i32 %p\n}",
		"more than 100000 steps": "define i32 @main() {\n" + changes + "br label %loop\nloop:\n br label %loop\n}",
		"unreachable is reached": "define i32 @f() {\n" + changes + "unreachable\n}",
		"no value can be made":   "define i32 @f(<vscale x 2 x i32> %v) {\n" + changes + "ret i32 %z\n}",
		"inline assembly": "define void @f(i1 %c) {\n" + changes +
			"br i1 %c, label %a, label %b\na:\n call void asm \"nop\", \"\"()\n ret void\nb:\n ret void\n}",
	} {
		if r := checkText(t, h, text, "swap-operands", 0); r.Status != Inconclusive || !strings.Contains(r.Doubts[0], doubt) {
			t.Errorf("%s: got %+v", doubt, r)
		}
	}
	if r := checkText(t, h, program, "swap-operands", 0); r.Status != Unchanged {
		t.Errorf("a pass that does nothing: got %+v", r)
	}
}

func TestReproducerReplays(t *testing.T) {
	h := newHost(t)
	f := checkText(t, h, readFile(t, "testdata", "victims.ll"), "swap-operands,add-nsw", 5).Finding
	dir, err := f.Save(t.TempDir(), &pipeline.Config{})
	if err != nil {
		t.Fatal(err)
	}
	config, err := pipeline.Load(filepath.Join(dir, replay.ConfigFile))
	if err != nil {
		t.Fatal(err)
	}
	passes := pipeline.Format(config.Pipelines[config.Default].Steps)
	if passes != "functions<^successor$>(add-nsw)" {
		t.Errorf("the steps are %s", passes)
	}
	if again := checkText(t, h, readFile(t, dir, replay.InputFile), passes, 0).Finding; again == nil || again.Call.String() != f.Call.String() {
		t.Errorf("got %+v, want the call %s", again, f.Call)
	}
}
