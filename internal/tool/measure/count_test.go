//go:build linux

package measure

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/suite"
)

// project writes files, given as name and text, and returns a program that the script builds from them.
func project(t *testing.T, script string, files ...string) *suite.Program {
	p := &suite.Program{Name: "p", Dir: t.TempDir(), Build: script, Run: "p"}
	for i := 0; i < len(files); i += 2 {
		must(0, os.WriteFile(filepath.Join(p.Dir, files[i]), []byte(files[i+1]), 0o600))(t)
	}
	return p
}

func countOne(t *testing.T, m *Meter, b *Build, args ...string) *Outcome {
	t.Helper()
	return must(m.Count(t.Context(), []Run{{Build: b, Workload: &suite.Workload{Args: args}}}, nil))(t)[0]
}

func TestCountsAddUpThroughForkExecAndThreads(t *testing.T) {
	t.Parallel()
	p := must(suite.Load([]string{"testdata/processes.c"}, nil))(t)[0]
	for _, counter := range []string{Native, Valgrind} {
		m := newMeter(t, Options{Counter: counter, ByFunction: true})
		b := must(m.Build(t.Context(), p, Variant{}))(t)
		once := countOne(t, m, b, "w").Functions["work"].Instructions
		for script, times := range map[string]int64{"wfwfx": 2, "wewew": 3, "twFw": 4, "wsw": 3} {
			got := countOne(t, m, b, script)
			if n := got.Functions["work"].Instructions; n != times*once || once == 0 || got.Failure != "" {
				t.Errorf("%s, %s: work counts %d, want %d times %d; %s", counter, script, n, times, once, got.Failure)
			}
		}
		if got := countOne(t, m, b, "k"); counter == Valgrind && !strings.Contains(got.Failure, "left no count") {
			t.Errorf("a child that was killed: %q", got.Failure)
		}
	}
}

func TestSkippedCodeIsNotCounted(t *testing.T) {
	t.Parallel()
	if runtime.GOARCH != "amd64" {
		t.Skip("the loop is written for x86-64")
	}
	m := newMeter(t, Options{Counter: Valgrind, ByFunction: true})
	p := project(t, "$CC -g -gdwarf-5 -O2 p.c other.c -o p", "other.c", "int other(int x) { return x * x; }", "p.c", `int main(void) {
  long n = 100000, x = 0;
  __asm__ volatile("1: cmp $0, %0; jg 2f; cmp $7, %1; jne 2f; inc %1; 2: dec %0; jnz 1b" : "+r"(n), "+r"(x));
  return x;
}`)
	run := Run{Build: must(m.Build(t.Context(), p, Variant{}))(t), Cycles: true}
	got := must(m.Count(t.Context(), []Run{run}, nil))(t)[0]
	if n := got.Functions["main"].Instructions; n < 400000 || n > 400010 {
		t.Errorf("main counts %d, and its loop runs 400000; %s", n, got.Failure)
	}
	if got.BranchMisses == 0 || got.CacheMisses == 0 || got.Cycles < got.Instructions+10*got.BranchMisses+100*got.CacheMisses {
		t.Errorf("estimates: %+v", got.Cost)
	}
}

func TestSizeAndDigestCoverOwnLibraries(t *testing.T) {
	t.Parallel()
	m := newMeter(t, Options{Counter: Valgrind})
	p := project(t, `mkdir lib; $CC -shared -fPIC -O2 lib.c -o lib/libwork.so; cp lib/libwork.so libwork.so
		$CC -shared -fPIC -O2 -DUNUSED lib.c -o libunused.so
		$CC -O2 -g -Wl,--build-id "$PWD/p.c" -Llib -lwork -o p; date +%N >stamp`,
		"lib.c", `#ifdef UNUSED
__asm__(".text\n.space 100000");
#endif
int work(void) { __asm__ volatile(".rept " PAD "\nnop\n.endr"); return 0; }`,
		"p.c", "#include <stdio.h>\nint work(void);\nint main(int n, char **v) { if (n > 1) puts(__FILE__); return work(); }")
	build := func(pad string) *Build {
		return must(m.Build(t.Context(), p, Variant{Flags: []string{`-DPAD="` + pad + `"`}}))(t)
	}
	small, again, large := build("16"), build("16"), build("4112")
	if grown := large.Size - small.Size; small.Size > 100000 || grown < 4096 || grown > 4096*4 || grown%4096 != 0 {
		t.Errorf("sizes %d and %d, want a difference of 4096 instructions", small.Size, large.Size)
	}
	if small.Digest != again.Digest || small.Digest == large.Digest {
		t.Errorf("digests %s, %s and %s: want only the last to differ", small.Digest, again.Digest, large.Digest)
	}
	if got := countOne(t, m, small); got.Failure != "" || got.Status != 0 {
		t.Errorf("it does not find its library: %s %s", got.Failure, got.Stderr)
	}
}

func TestCopyRemakesOnlyObjects(t *testing.T) {
	testenv.Tool(t, "make")
	spaced := filepath.Join(t.TempDir(), "my tmp")
	must(0, os.Mkdir(spaced, 0o700))(t)
	p := project(t, `make; touch "$TMPDIR/left"`,
		"Makefile", "p: parse.o\n\t$(CC) parse.o -o p\nparse.c: parse.y\n\tno-such-yacc\n",
		"parse.y", "", "parse.c", "#include <stdio.h>\nint main(void) { return !fopen(\"new\", \"wx\"); }", "parse.o", "stale")
	for name, age := range map[string]time.Duration{"parse.y": 2 * time.Hour, "parse.c": time.Hour} {
		must(0, os.Chtimes(filepath.Join(p.Dir, name), time.Time{}, time.Now().Add(-age)))(t)
	}
	testenv.Llpass(t)
	t.Setenv("TMPDIR", spaced)
	m := newMeter(t, Options{Counter: Valgrind})
	b := must(m.Build(t.Context(), p, Variant{}))(t)
	for range 2 {
		if got := countOne(t, m, b); got.Failure != "" || got.Status != 0 {
			t.Errorf("a run sees the file of the one before: %+v", got)
		}
	}
	m.Close()
	if left := must(os.ReadDir(spaced))(t); len(left) > 0 {
		t.Errorf("%s is left", left[0].Name())
	}
}

func TestProfileComesFromTheTrainingWorkload(t *testing.T) {
	t.Parallel()
	testenv.LLVM(t, "llvm-profdata", 22)
	m := newMeter(t, Options{Counter: Valgrind})
	// The source is named by its whole path, as CMake does, and each build has another.
	p := project(t, `$CC -O1 "$PWD/p.c" -o p; $CC -O1 -S -emit-llvm "$PWD/p.c"`, "p.c", `#include <stdlib.h>
__attribute__((noinline)) static void tick(void) { __asm__ volatile(""); }
int main(int n, char **v) { for (int i = atoi(v[1]); i > 0; i--) tick(); }`)
	p.Args = []string{"5"}
	p.Train = &suite.Workload{Args: []string{"1234"}}
	b := must(m.Build(t.Context(), p, must(m.Profiled(t.Context(), p, Variant{}))(t)))(t)
	if ir := must(os.ReadFile(filepath.Join(b.native.dir, "p.ll")))(t); !strings.Contains(string(ir), `"function_entry_count", i64 1234`) {
		t.Errorf("tick has no count from the training run:\n%s", ir)
	}
}

// TestCrashUnderPerf uses a stand-in that, like perf, reports a signal only in words.
func TestCrashUnderPerf(t *testing.T) {
	bin := t.TempDir()
	must(0, writeProgram(filepath.Join(bin, "perf"), `#!/bin/sh
test "$1" = --version && exec echo perf version 6.8
share=100.00
while test "$1" != --; do
  case $1 in -o) out=$2;; --no-scale) count=1000;; cycles:u) share=50.00;; esac
  shift
done
shift
test $share = 50.00 && count=500
printf '%s,,instructions:u,1,%s,,\n300,,cycles:u,1,%s,,\n' "$count" $share $share >"$out"
"$@" 2>/dev/null || echo "$1: Segmentation fault" >&2
`))(t)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	m := newMeter(t, Options{Counter: Perf})
	b := must(m.Build(t.Context(), project(t, "$CC p.c -o p", "p.c", "int main(int n, char **v) { return n > 1; }"), Variant{}))(t)
	if got := countOne(t, m, b, "crash"); !strings.Contains(got.Failure, "segmentation fault") {
		t.Errorf("failure: %q", got.Failure)
	}
	got := must(m.Count(t.Context(), []Run{{Build: b, Cycles: true}}, nil))(t)[0]
	if got.Failure != "" || got.Cost != (Cost{Instructions: 1000, Cycles: 600}) {
		t.Errorf("with counters that take turns: %+v, %s", got.Cost, got.Failure)
	}
}

func TestMisalignmentIsAFaultUnlessTheBaselineHasIt(t *testing.T) {
	t.Parallel()
	m := newMeter(t, Options{})
	run := func(align string) *Outcome {
		module := "define i32 @main() {\n  %a = alloca [16 x i8], align 8\n  %p = getelementptr i8, ptr %a, i64 1\n  store i32 0, ptr %p, align " + align + "\n  ret i32 0\n}"
		return countOne(t, m, must(m.Build(t.Context(), &suite.Program{Name: "p", File: "p.ll", Module: []byte(module)}, Variant{}))(t))
	}
	aligned, misaligned := run("1"), run("4")
	if err := Check(&suite.Workload{}, misaligned, aligned); err == nil || !strings.Contains(err.Error(), "align") {
		t.Errorf("against an aligned baseline: %v", err)
	}
	if err := Check(&suite.Workload{}, misaligned, misaligned); err != nil {
		t.Errorf("against a misaligned baseline: %v", err)
	}
}

func TestMasks(t *testing.T) {
	w := &suite.Workload{Output: []byte("a\ntook 1 s\nb\ntook 2 s"), Mask: []string{`^took \d+ s$`}}
	for printed, same := range map[string]bool{"a\ntook 77 s\nb\ntook 3 s": true, "a\ntook 1 s\nc\ntook 2 s": false, "a\nb\ntook 2 s": false} {
		c := newCapture(outputLimit, w.Mask)
		for _, letter := range []byte(printed) {
			must(c.Write([]byte{letter}))(t)
		}
		if err := Check(w, &Outcome{Output: c.output()}, nil); (err == nil) != same {
			t.Errorf("%q: %v", printed, err)
		}
	}
}
