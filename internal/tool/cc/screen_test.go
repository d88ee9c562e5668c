package cc

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/inspect"
)

func planOf(t *testing.T, passes string, adjust func(*Launcher)) *plan {
	t.Helper()
	steps, err := pipeline.Parse(passes)
	if err != nil {
		t.Fatal(err)
	}
	l := &Launcher{Llpass: filepath.Join(t.TempDir(), "missing"), Pipeline: pipeline.Pipeline{Before: steps}, Host: host.Options{Config: &pipeline.Config{}}}
	l.Inspect = &inspect.Settings{BisectLimit: inspect.NoBisect}
	if adjust != nil {
		adjust(l)
	}
	p, err := l.newPlan()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestOnlyUnwatchedLoopPassesAreScreened(t *testing.T) {
	for i, c := range []struct {
		passes string
		adjust func(*Launcher)
		want   int
	}{
		{"flatten,repeat<2>(loop-nest)", nil, 2},
		{"flatten,irce", nil, 1},
		{"flatten,repeat<2>(dce)", nil, 0},
		{"flatten,llvm(licm)", nil, 0},
		{"flatten", func(l *Launcher) { l.Host.Plugins = []string{"mine"} }, 0},
		{"flatten", func(l *Launcher) { l.Host.Config.Plugins = map[string]pipeline.Plugin{"mine": {Command: "mine"}} }, 0},
		{"flatten", func(l *Launcher) { l.Inspect.PrintAfterAll = true }, 0},
		{"flatten", func(l *Launcher) { l.Inspect.RemarksFile = "remarks.yaml" }, 0},
		{"flatten", func(l *Launcher) { l.AlwaysReplace = true }, 0},
	} {
		if got := planOf(t, c.passes, c.adjust).loopDepthFor(before); got != c.want {
			t.Errorf("case %d, %s: got %d, want %d", i, c.passes, got, c.want)
		}
	}
}

// functionWith returns a function with the edges "ab bc", which starts at a and returns at z.
func functionWith(edges string) string {
	cases := map[byte]string{}
	for i, edge := range strings.Fields(edges) {
		cases[edge[0]] += fmt.Sprintf(" i32 %d, label %%%c", i, edge[1])
	}
	text := "define void @f(i32 %x) {\n  br label %a\n"
	for _, block := range []byte("abcd") {
		text += fmt.Sprintf("%c:\n  switch i32 %%x, label %%z [%s ]\n", block, cases[block])
	}
	return text + "z:\n  ret void\n}\ndeclare void @g()\n"
}

// The plans name an llpass that is missing, so a compilation fails if it tries to start one.
func TestHookStartsNothingWithoutLoops(t *testing.T) {
	t.Parallel()
	cache, clang := cache(t.TempDir()), testenv.LLVM(t, "clang", 0)
	c, err := identifyClang(t.Context(), cache, []string{clang})
	if err != nil {
		t.Fatal(err)
	}
	hook, err := c.hook(t.Context(), cache, testenv.Llpass(t))
	if err != nil {
		t.Fatal(err)
	}
	depths := map[string]int{
		"ab ac bd cd":       0,
		"aa":                1,
		"ab ba bc ca":       1, // two back edges
		"aa ab bc cb":       1, // one after the other
		"ab bb ba":          2,
		"ad ab da bc cb cd": 2, // the inner loop leaves for a block that was seen first
	}
	for passes, needed := range map[string]int{"dce": 0, "irce": 1, "loop-flatten": 2} {
		p := planOf(t, passes, nil)
		p.Hook = hook
		installed, err := p.install(cache.path(passes))
		if err != nil {
			t.Fatal(err)
		}
		for edges, depth := range depths {
			args := []string{clang, "-O2", "-S", "-x", "ir", "-", "-o", os.DevNull, pluginFlag + installed}
			_, err := runTool(t.Context(), &Command{Args: args}, functionWith(edges))
			if err != nil && !strings.Contains(err.Error(), "cannot start") {
				t.Fatal(err)
			}
			if started := err != nil; started != (depth >= needed) {
				t.Errorf("%s on %q: started llpass: %v", passes, edges, started)
			}
		}
	}
}

func TestScreenedBuildsGiveTheSameCode(t *testing.T) {
	p := newProject(t, "c")
	p.write("pipelines.toml", "")
	p.write("nest.c", "void f(float *restrict a, float *restrict b) { for (long i = 0; i < 500; i++) for (long j = 0; j < 3; j++) a[i*3+j] += b[i*3+j]; }")
	p.expect(`for f in nest words; do
			llpass cc $CLANG -O2 -c $f.c -o screened.o
			llpass cc -stats $CLANG -O2 -c $f.c -o whole.o
			cmp screened.o whole.o
		done`, "flattened")
}
