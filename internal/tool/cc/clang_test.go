package cc

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

const everywhere = "before = ['verify']\nmiddle = ['verify']\nafter = ['verify']"

func TestReplacedModulesGiveClangsObjects(t *testing.T) {
	p := newProject(t, "c")
	p.configure(everywhere)
	p.write("odd.c", `static void fence(void) { __asm__ volatile("" ::: "memory"); }
void f(int *p) { fence(); *p = 1; fence(); }
void g(int *p) { fence(); f(p); fence(); }
int run(const char *pc) {
  static void *const ops[4] = {&&bad, &&next, &&bad, &&bad};
  next: goto *ops[*pc++];
  bad: return *pc;
}`)
	p.write("small.c", "int sum(int *a, int n) { int s = 0; while (n--) s += *a++; return s; }")
	for _, flags := range []string{
		"-O0 words.c",
		"-O2 -g -Werror words.c",
		"-O3 -std=c++17 check.cpp",
		"-Os --target=aarch64-linux-gnu words.c",
		"-O2 -g --target=bpf small.c",
		"-O2 --target=amdgcn-amd-amdhsa -nogpulib small.c",
		"-O2 -fsanitize=address,undefined small.c",
		"-O2 -g -frecord-command-line -grecord-command-line -MMD small.c",
		"-O2 -x c - < words.c",
		"-O2 odd.c",
	} {
		script := fmt.Sprintf("$CLANG -c -o a.o %[1]s; mv a.o want.o; llpass cc -always-replace $CLANG -c -o a.o %[1]s; cmp want.o a.o", flags)
		if out, err := p.try(script); err != nil || out != "" {
			t.Errorf("%s: %v: %s", flags, err, out)
		}
	}
	p.expect("$CLANG -O2 -c odd.c -o want.o; llpass cc -passes='llvm(verify)' $CLANG -O2 -c odd.c; cmp want.o odd.o")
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
	p.expect("$CLANG -O2 -MD -MJ want.json -c words.c; llpass cc $CLANG -O2 -MD -MJ entry.json -c words.c; cmp want.json entry.json")
	p.expect("llpass cc env A=1 $CLANG -O2 -S -emit-llvm -o - -- words.c", halved)
	p.expect("llpass cc llpass cc $CLANG -O2 -S -emit-llvm -o - words.c", halved)
	p.expect("llpass cc $CLANG --driver-mode=cl /O2 /c /clang:-emit-llvm /clang:-S /clang:-o- words.c", halved)
	p.expect("llpass cc $CLANG -E words.c", "n / 100")
	p.expect("llpass cc $CLANG --version", "clang version")
	p.expect("llpass cc $CLANG -O2 -c words.c -lm", "'linker' input unused")
	if out := p.expect(`ls -A "$TMPDIR"`); out != "" {
		t.Errorf("left behind: %s", out)
	}
}

func TestEachStageRunsOnce(t *testing.T) {
	p := newProject(t, "c")
	p.configure("before = ['dce']\nmiddle = ['licm']\nafter = ['lcssa']")
	p.write("one.c", "int one(void) { return 1; }")
	p.write("flags", "'--coverage'")
	for _, flags := range []string{"-flto", "-flto=thin", "-flto -ffat-lto-objects", "-save-temps", "@flags", "-fprofile-generate"} {
		out := p.expect("llpass cc -opt-bisect-limit=-1 $CLANG -O2 -c one.c " + flags)
		runs := regexp.MustCompile(`\w+ on one\n`).FindAllString(out, -1)
		if strings.Join(runs, "") != "dce on one\nlicm on one\nlcssa on one\n" {
			t.Errorf("%s: got\n%s", flags, out)
		}
	}
}

func TestCoverageSeesTheSource(t *testing.T) {
	p := newProject(t, "c")
	p.configure("before = ['mem2reg', 'simplifycfg']")
	p.write("flags", "--coverage")
	p.expect("$CLANG -O2 @flags -c words.c; mv words.gcno want; llpass cc $CLANG -O2 @flags -c words.c; cmp want words.gcno")
}

func TestProbesAreSilent(t *testing.T) {
	testenv.Tool(t, "gcc")
	p := newProject(t, "c")
	p.write("kept.c", "__attribute__((optnone, noinline)) int f(void) { return 1; }")
	for _, script := range []string{
		"llpass cc $CLANG -c words.c",
		"llpass cc -passes=dce $CLANG -O2 -c kept.c",
		"llpass cc -passes=dce gcc -r kept.o -o linked.o",
		"rm pipelines.toml; unset LLPASS_CONFIG; llpass cc $CLANG -c words.c; llpass cc gcc -c words.c",
	} {
		if out := p.expect(script); out != "" {
			t.Errorf("%s printed: %s", script, out)
		}
	}
	p.expect("unset LLPASS_CONFIG; llpass cc -passes=dce $CLANG -c words.c", "words.c is compiled without optimisation")
}

func TestAFileWithoutStepsIsADependency(t *testing.T) {
	p := newProject(t, "c")
	p.configure("steps = []")
	p.expect("llpass cc $CLANG -O2 -MMD -c words.c; cat words.d", "pipelines.toml")
}

func TestAStageIsRepeatedWhenLlpassDies(t *testing.T) {
	p := newProject(t, "c")
	p.configure("middle = ['halve']")
	p.write("plugin-once", `#!/bin/sh
if [ -e armed ]; then rm armed; kill -KILL $PPID; exit; fi
exec ./plugin`)
	p.expect(`sed -i s,./plugin,./plugin-once, pipelines.toml; llpass cc $CLANG -O2 -c words.c
		touch armed; llpass cc $CLANG -O2 -S -emit-llvm -o - words.c; test ! -e armed`, ", 50\n")
}

func TestCcache(t *testing.T) {
	testenv.Tool(t, "ccache")
	p := newProject(t, "c")
	p.env = append(p.env, "CCACHE_DIR="+t.TempDir())
	const compile = "llpass cc ccache $CLANG -O2 -c words.c; ccache --print-stats"
	p.expect(compile, "cache_miss\t1")
	p.expect("TMPDIR=$PWD "+compile, "cache_miss\t1")
	p.configure("steps = ['halve']")
	p.expect(compile, "cache_miss\t2")
	p.expect("echo >> plugin; "+compile, "cache_miss\t3")
}

func TestCcacheInFrontKeepsNoObject(t *testing.T) {
	testenv.Tool(t, "ccache")
	if runtime.GOOS != "linux" {
		t.Skip("needs /proc")
	}
	p := newProject(t, "c")
	for _, mode := range []string{"CCACHE_DIRECT=1", "CCACHE_DEPEND=1"} {
		p.env = append(p.env, "CCACHE_DIR="+t.TempDir(), mode)
		const compile = "llpass cc $CLANG -O2 -MD -c words.c"
		p.configure("steps = []")
		p.expect("ccache " + compile + "; mv words.o plain.o")
		p.configure("steps = ['halve']")
		p.expect("ccache " + compile + "; mv words.o halved.o")
		p.expect(compile+"; cmp halved.o words.o; cmp halved.o plain.o || true", "differ")
	}
}

func TestJobsShareAFileOfRemarks(t *testing.T) {
	p := newProject(t, "c")
	const nest = "void %s(int n, int m, int *a) { for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) a[i * m + j]++; }"
	p.write("a.c", fmt.Sprintf(nest, "first"))
	p.write("b.c", fmt.Sprintf(nest, "second"))
	const compile = "llpass cc -pipeline=speed -pass-remarks-output=r.yaml -pass-remarks-filter=flatten $CLANG -O2 -c "
	out := p.expect("echo old > r.yaml;"+compile+"a.c b.c;"+compile+"a.c; cat r.yaml", "first", "second")
	if strings.Count(out, "--- !Passed") != 2 || strings.Contains(out, "old\n") {
		t.Errorf("want one remark of each file:\n%s", out)
	}
}

func TestOddPaths(t *testing.T) {
	testenv.Tool(t, "make")
	p := newProject(t, "c")
	p.configure("steps = ['halve']")
	const script = `dir="$PWD/12:30 %, \"$(printf '\351')"; mkdir "$dir"; mv plugin pipelines.toml "$dir"
		export LLPASS_CONFIG="$dir/pipelines.toml"
		llpass cc $CLANG -O2 -MMD -S -emit-llvm words.c -o words.ll; cat words.ll
		printf 'include words.d\nwords.ll:\n\t@echo again\n' > rules
		make -q -f rules; touch -d 2100-01-01 "$dir/plugin"; make -f rules`
	p.expect(script, ", 50\n", "again")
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
		"llpass cc -print-after=halv $CLANG -c words.c":            `did you mean "halve"`,
		"llpass cc gcc -O2 -c words.c":                             "gcc is not clang",
		"llpass cc -passes='llvm(nonsense)' $CLANG -O2 -c words.c": "nonsense",
	} {
		if out, err := p.try(script); err == nil || !strings.Contains(out, want) {
			t.Errorf("%s: got %v and\n%s\nwant a failure with %q", script, err, out, want)
		}
	}
	p.expect("touch bad.o; llpass cc $CLANG -O2 -c bad.c words.c || test ! -e bad.o -a -e words.o")
}
