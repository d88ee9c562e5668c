package cc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

func TestIdleStepsGiveClangsObjects(t *testing.T) {
	p := newProject(t, "c")
	p.write("asm.c", `static void fence(void) { __asm__ volatile("" ::: "memory"); }
void f(int *p) { fence(); *p = 1; fence(); }
void g(int *p) { fence(); f(p); fence(); }`)
	const everywhere = "before = ['verify']\nmiddle = ['verify']\nafter = ['verify']"
	for _, c := range []struct{ pipeline, flags string }{
		{"steps = []", "-O2 -g words.c"},
		{"before = ['verify']", "-O2 words.c"},
		{"middle = ['verify']", "-O2 -g words.c"},
		{"after = ['verify']", "-O2 words.c"},
		{"before = ['verify']\nafter = ['verify']", "-O2 words.c"},
		{everywhere, "-O0 words.c"},
		{everywhere, "-O1 -Werror words.c"},
		{everywhere, "-O3 -std=c++17 check.cpp"},
		{everywhere, "-Os -std=c++17 check.cpp"},
		{everywhere, "-O2 --target=aarch64-linux-gnu words.c"},
		{everywhere, "-O2 -mllvm -force-vector-interleave=1 words.c"},
		{everywhere, "-O2 -x c - < words.c"},
		{"steps = ['verify', { repeat = ['llvm(verify)'], max = 1 }]", "-O2 asm.c"},
	} {
		p.configure(c.pipeline)
		if out, err := p.try(fmt.Sprintf("$CLANG -c -o want.o %[1]s; llpass cc $CLANG -c -o got.o %[1]s; cmp want.o got.o", c.flags)); err != nil || out != "" {
			t.Errorf("%s with\n%s\n%v: %s", c.flags, c.pipeline, err, out)
		}
	}
}

func TestStagesSeeTheirPlace(t *testing.T) {
	p := newProject(t, "c")
	for stage, want := range map[string][3]bool{ // a stack slot, a call, a vector
		"before": {true, true, false},
		"middle": {false, false, false},
		"after":  {false, false, true},
	} {
		p.configure(stage + " = ['halve']")
		out := p.expect("llpass cc -print-before=halve -filter-print-funcs=sum_of_squares $CLANG -O2 -c words.c", "@sum_of_squares")
		if got := [3]bool{strings.Contains(out, "alloca"), strings.Contains(out, "@square("), strings.Contains(out, " x i32>")}; got != want {
			t.Errorf("%s: got %v, want %v:\n%s", stage, got, want, out)
		}
	}
}

func TestCommandLines(t *testing.T) {
	p := newProject(t, "c")
	p.configure("steps = ['llvm(instcombine)', 'halve', { repeat = ['llvm(dce)'], max = 1 }, 'llvm(function(adce))']")
	const halved = ", 50\n"
	p.expect("llpass cc $CLANGXX -O2 -w check.cpp -x c words.c -o check; ./check", "hundreds: 8")
	p.expect("echo '-O2 -S -emit-llvm -o -' > flags; llpass cc $CLANG @flags words.c", halved)
	p.expect("llpass cc $CLANG -O2 -fsanitize=address -S -emit-llvm -o - words.c", halved, "__asan_report")
	p.expect("llpass cc $CLANG -O2 -fprofile-generate -S -emit-llvm -o - words.c", halved, "__profc_")
	p.expect("llpass cc $CLANG -O2 -g -gsplit-dwarf -c words.c -o 'a \"$b.o'; ls", `a "$b.dwo`)
	p.expect("llpass cc $CLANG -O2 -MJ entry.json -c words.c; cat entry.json", `"file": "words.c"`)
	p.expect("llpass cc $CLANG -E words.c", "n / 100")
	p.expect("llpass cc $CLANG --version", "clang version")
	p.expect("llpass cc $CLANG -O2 -c words.c -lm", "'linker' input unused")
	if out := p.expect(`ls -A "$TMPDIR"`); out != "" {
		t.Errorf("left behind: %s", out)
	}
}

func TestOlderCompilersUseTheirOwnTools(t *testing.T) {
	p := newProject(t, "c")
	p.configure("before = ['halve']\nmiddle = ['halve']\nafter = ['verify']")
	for _, major := range []int{14, 16, 19} {
		testenv.LLVM(t, "opt", major)
		p.expect("llpass cc "+testenv.LLVM(t, "clang", major)+" -O2 -g -S -emit-llvm -o - words.c", "udiv i32 %0, 25")
	}
}

func TestFailures(t *testing.T) {
	p := newProject(t, "c")
	p.write("bad.c", "int f(void) { return missing; }\n")
	for script, want := range map[string]string{
		"llpass cc $CLANG -O2 -c bad.c":                            "bad.c:1:22: error",
		"llpass cc $CLANG -O2 absent.c":                            "no such file or directory: 'absent.c'",
		"llpass cc $CLANG -O2 words.c":                             "main",
		"llpass cc no-such-compiler -c words.c":                    "no-such-compiler: it is not on PATH",
		"llpass cc -passes=halv $CLANG -c words.c":                 `did you mean "halve"`,
		"llpass cc -passes='llvm(nonsense)' $CLANG -O2 -c words.c": "nonsense",
	} {
		if out, err := p.try(script); err == nil || !strings.Contains(out, want) {
			t.Errorf("%s: got %v and\n%s\nwant a failure with %q", script, err, out, want)
		}
	}
	p.expect("touch bad.o; llpass cc $CLANG -O2 -c bad.c words.c || test ! -e bad.o -a -e words.o")
}
