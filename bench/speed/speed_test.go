// Package speed times the whole llpass command beside LLVM's opt, on real programs:
//
//	go test -bench=Opt -benchtime=5x ./bench/speed
//
// It compiles the programs in testdata, which need clang and Debian's duktape-dev,
// libstb-dev and nlohmann-json3-dev. With -corpus=DIR it takes the .ll files there.
package speed

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass/framework/pass"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/driver"
	"github.com/llpass/llpass/internal/source"
	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/bundled"
)

var (
	corpus = flag.String("corpus", "", "measure the .ll files in this `folder`")
	passes = flag.String("passes", "simplifycfg,loop(loop-flatten),irce,dfa-jump-threading,simplifycfg", "the passes to run")
)

// BenchmarkOpt runs the two commands in turn. Its time is llpass's median, and
// x-speed and x-cpu say how many times more time and CPU time opt takes.
func BenchmarkOpt(b *testing.B) {
	commands := [][]string{{testenv.Llpass(b), "opt"}, {testenv.LLVM(b, "opt", 0)}}
	for _, path := range modules(b) {
		b.Run(benchmarkName(path), func(b *testing.B) {
			var wall, cpu [2][]time.Duration
			out := filepath.Join(b.TempDir(), "out.ll")
			for b.Loop() {
				for i, command := range commands {
					began := time.Now()
					state := run(b, slices.Concat(command, []string{"-S", "-passes=" + *passes, path, "-o", out})...)
					wall[i], cpu[i] = append(wall[i], time.Since(began)), append(cpu[i], state.UserTime()+state.SystemTime())
				}
			}
			b.ReportMetric(median(wall[0]), "ns/op")
			b.ReportMetric(median(wall[1])/median(wall[0]), "x-speed")
			b.ReportMetric(median(cpu[1])/median(cpu[0]), "x-cpu")
		})
	}
}

// BenchmarkInProcess does the work of host and plugin on one thread and with no
// transport, which is what a profile needs.
func BenchmarkInProcess(b *testing.B) {
	steps := configure(b, *passes)
	for _, path := range modules(b) {
		b.Run(benchmarkName(path), func(b *testing.B) {
			text := must(os.ReadFile(path))
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				optimise(text, steps)
			}
		})
	}
}

func optimise(text []byte, steps []*pass.Step) {
	index := must(source.Index("", text))
	must(0, index.CheckMetadata())
	m, units := must(driver.ParseContext(index.Context(false))), make([][]byte, len(index.Funcs))
	for i, unit := range index.Funcs {
		f := must(driver.ParseFunc(m, unit.Text))
		settled := map[*pass.Step]uint64{}
		for _, step := range steps {
			if before := f.Version(); settled[step] != before+1 {
				must(step.RunFunc(f, pass.Request{}))
				settled[step] = before + 1
			}
		}
		if f.Changed() {
			units[i] = must(f.AppendText(make([]byte, 0, len(unit.Text))))
		}
		driver.Release(f)
	}
	must(index.Commit(units))
}

func configure(b *testing.B, list string) (steps []*pass.Step) {
	configured := map[string]*pass.Step{}
	for _, step := range must(pipeline.Parse(list)) {
		key := pipeline.Format([]pipeline.Step{step})
		i := slices.IndexFunc(bundled.Passes(), func(p *pass.Pass) bool { return p.Name == step.Pass })
		if i < 0 {
			b.Fatalf("%s is not a bundled pass", key)
		}
		if configured[key] == nil {
			configured[key] = must(bundled.Passes()[i].Configure(step.Options))
		}
		steps = append(steps, configured[key])
	}
	return steps
}

// modules returns each program as the front end leaves it, with its variables
// promoted, in the middle of -O2, and after -O2 -g. They are kept between runs.
func modules(b *testing.B) []string {
	dir := *corpus
	if dir == "" {
		dir = filepath.Join(must(os.UserCacheDir()), "llpass-speed")
		must(0, os.MkdirAll(dir, 0o777))
		for _, program := range must(filepath.Glob("testdata/*")) {
			compile(b, program, filepath.Join(dir, strings.TrimSuffix(filepath.Base(program), filepath.Ext(program))))
		}
	}
	return must(filepath.Glob(filepath.Join(dir, "*.ll")))
}

func compile(b *testing.B, program, stem string) {
	if _, err := os.Stat(stem + ".debug.ll"); err == nil {
		return
	}
	clang, opt := testenv.LLVM(b, "clang", 0), testenv.LLVM(b, "opt", 0)
	run(b, clang, "-w", "-S", "-emit-llvm", "-O2", "-Xclang", "-disable-llvm-passes", program, "-o", stem+".raw.ll")
	run(b, opt, "-S", "-passes=mem2reg", stem+".raw.ll", "-o", stem+".ssa.ll")
	run(b, opt, "-S", "-passes=thinlto-pre-link<O2>", stem+".raw.ll", "-o", stem+".mid.ll")
	run(b, clang, "-w", "-S", "-emit-llvm", "-O2", "-g", program, "-o", stem+".debug.ll")
}

func benchmarkName(path string) string {
	return "module=" + strings.TrimSuffix(filepath.Base(path), ".ll")
}

func run(b *testing.B, command ...string) *os.ProcessState {
	cmd := exec.Command(command[0], command[1:]...)
	if said, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, said)
	}
	return cmd.ProcessState
}

func median(times []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(times))[len(times)/2])
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
