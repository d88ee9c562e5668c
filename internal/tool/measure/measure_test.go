package measure

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass"
	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/suite"
)

var (
	none     = pipeline.Pipeline{}
	promoted = pipeline.Pipeline{Steps: []pipeline.Step{{Pass: "mem2reg"}}}
	// halved changes what a program that divides by an even number prints.
	halved = pipeline.Pipeline{Steps: []pipeline.Step{{Pass: "halve"}}}
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func embeddedPrograms(t *testing.T) []*suite.Program {
	return must(suite.LoadFS(os.DirFS(filepath.Join(testenv.Root(t), "bench", "programs"))))(t)
}

func newMeter(t *testing.T, options Options) *Meter {
	if options.Counter != "" && options.Counter != Interp {
		testenv.LLVM(t, "clang++", 22)
	}
	if options.Counter == Valgrind {
		testenv.Tool(t, "valgrind")
	}
	options.Llpass = testenv.Llpass(t)
	options.Host = host.Options{Config: llpass.Stock(), Bundled: []string{options.Llpass, "serve"}, Plugins: []string{testenv.Build(t, "./internal/testing/testplugin")}}
	m := must(New(t.Context(), nil, options))(t)
	t.Cleanup(m.Close)
	return m
}

func buildAll(t *testing.T, m *Meter, programs []*suite.Program, through pipeline.Pipeline) []Run {
	t.Helper()
	var builds []Run
	for _, p := range programs {
		builds = append(builds, Run{Build: must(m.Build(t.Context(), p, Variant{Pipeline: through}))(t)})
	}
	return builds
}

// count runs programs that must pass their checks.
func count(t *testing.T, m *Meter, programs []*suite.Program, through pipeline.Pipeline) []*Outcome {
	t.Helper()
	outcomes := must(m.Count(t.Context(), buildAll(t, m, programs, through), nil))(t)
	for i, p := range programs {
		if err := Check(&p.Workload, outcomes[i], nil); err != nil || outcomes[i].Instructions == 0 {
			t.Fatalf("%s: %d instructions, %v", p.Name, outcomes[i].Instructions, err)
		}
	}
	return outcomes
}

func TestNativeCountEqualsInterpreters(t *testing.T) {
	t.Parallel()
	native, interpreter := newMeter(t, Options{Counter: Native, ByFunction: true}), newMeter(t, Options{ByFunction: true})
	programs := must(suite.Load([]string{"testdata/calls.ll", "testdata/suite/suite.toml"}, nil))(t)
	programs = append(slices.DeleteFunc(programs, func(p *suite.Program) bool { return p.Build != "" }), embeddedPrograms(t)...)
	got, want := count(t, native, programs, promoted), count(t, interpreter, programs, promoted)
	for i, p := range programs {
		if got[i].Instructions != want[i].Instructions || !maps.Equal(got[i].Functions, want[i].Functions) {
			t.Errorf("%s: natively %d %v, interpreted %d %v", p.Name, got[i].Instructions, got[i].Functions, want[i].Instructions, want[i].Functions)
		}
	}
	if got[0].Instructions != 11 {
		t.Errorf("calls.ll: %d instructions, want 11", got[0].Instructions)
	}
}

func TestRealBuildsRunThePipeline(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "make")
	m := newMeter(t, Options{Counter: Valgrind, ByFunction: true})
	programs := must(suite.Load([]string{"testdata/suite/suite.toml"}, nil))(t)
	first, again := count(t, m, programs, promoted), count(t, m, programs, promoted)
	broken := must(m.Count(t.Context(), buildAll(t, m, programs, pipeline.Pipeline{Before: halved.Steps}), nil))(t)
	for i, p := range programs {
		if first[i].Instructions != again[i].Instructions || first[i].Functions["main"].Instructions == 0 {
			t.Errorf("%s: %d then %d instructions, %d in main", p.Name, first[i].Instructions, again[i].Instructions, first[i].Functions["main"].Instructions)
		}
		if err := Check(&p.Workload, broken[i], nil); err == nil || !strings.Contains(err.Error(), `got:      "54 percent\n"`) {
			t.Errorf("%s: got %v, want the wrong output", p.Name, err)
		}
	}
	if settings := m.Settings(); !strings.HasPrefix(settings["valgrind"], "valgrind-") {
		t.Errorf("settings: %v", settings)
	}
	if _, err := os.Stat("testdata/suite/tally"); err == nil {
		t.Error("the build wrote to the suite's own folder")
	}
	if peak := must(m.PeakMemory(t.Context(), programs[0], Variant{Pipeline: promoted}))(t); peak < 1<<20 || peak > 1<<31 {
		t.Errorf("peak memory: %d bytes", peak)
	}

	stale := &suite.Program{Name: "stale", Dir: "testdata/suite", Build: "true", Run: "tally"}
	if _, err := m.Build(t.Context(), stale, Variant{}); err == nil || !strings.Contains(err.Error(), "missed the pipeline") {
		t.Errorf("a build that compiles nothing: %v", err)
	}
}

var wholeStd = flag.Bool("rust-std", false, "also count Rust with its whole standard library as IR, which is slow")

func TestOtherLanguages(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "rustc")
	for _, counter := range []string{Native, Valgrind} {
		m := newMeter(t, Options{Counter: counter})
		for file, want := range map[string]string{
			"testdata/throw.cpp":                "caught 8\n",
			"testdata/plain.rs":                 "8\n",
			"../../../bench/programs/signal.rs": string(must(os.ReadFile("../../../bench/programs/signal.out"))(t)),
		} {
			if counter == Native && file == "testdata/plain.rs" && !*wholeStd {
				continue
			}
			programs := must(suite.Load([]string{file}, []string{"x"}))(t)
			if got := string(count(t, m, programs, promoted)[0].Output.Head); got != want {
				t.Errorf("%s, %s: printed %q, want %q", counter, file, got, want)
			}
		}
	}
}

func TestProgramsThatDoNotFinish(t *testing.T) {
	t.Parallel()
	const endless = "define i32 @main() {\n  br label %l\nl:\n  br label %l\n}"
	for _, c := range []struct{ counter, module, want string }{
		{Interp, endless, "did not finish within 200ms"},
		{Interp, "define i32 @main() {\n  unreachable\n}", "unreachable"},
		{Interp, "declare i32 @fork()\ndefine i32 @main() {\n  %p = call i32 @fork()\n  ret i32 %p\n}", "-counter=native"},
		{Interp, "define void @f() {\n  ret void\n}", "main"},
		{Native, endless, "did not finish within 200ms"},
	} {
		t.Run(c.counter, func(t *testing.T) {
			m := newMeter(t, Options{Counter: c.counter, Timeout: 200 * time.Millisecond})
			p := &suite.Program{Name: "p", File: "p.ll", Module: []byte(c.module)}
			outcomes := must(m.Count(t.Context(), buildAll(t, m, []*suite.Program{p}, none), nil))(t)
			if err := Check(&p.Workload, outcomes[0], nil); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestReadPerf(t *testing.T) {
	for text, want := range map[string]int64{
		"# started on a day\n\n1234,,instructions:u,5678,100.00,,\n":                         1234,
		"100,,cpu_atom/instructions/u,1,40.00,,\n23,,cpu_core/instructions/u,1,60.00,,\n":    123,
		"<not counted>,,cpu_atom/instructions/u,0,0.00,,\n7,,cpu_core/instructions/u,1,,,\n": 7,
		"<not supported>,,instructions:u,0,100.00,,\n":                                       0,
	} {
		path := filepath.Join(t.TempDir(), "counts")
		must(0, os.WriteFile(path, []byte(text), 0o600))(t)
		if o, err := readPerf(path); o.Instructions != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v; want %d", text, o.Instructions, err, want)
		}
	}
}
