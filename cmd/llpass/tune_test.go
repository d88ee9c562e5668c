package main

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

// The page's CMake project is tuned, interrupted, resumed by the page's own command, and built with the result.
func TestTuningPage(t *testing.T) {
	for _, tool := range []string{"cmake", "make", "valgrind", "clang-22", "ld.lld-22", "llvm-profdata-22"} {
		testenv.Tool(t, tool)
	}
	t.Parallel()
	f := newOptFolder(t)
	f.dir, f.plugin = t.TempDir(), ""
	page, err := os.ReadFile("../../docs/tuning.md")
	if err = cmp.Or(err, os.CopyFS(f.dir, os.DirFS("testdata/words"))); err != nil {
		t.Fatal(err)
	}
	_, suite, _ := strings.Cut(string(page), "```toml suite.toml\n")
	suite, _, _ = strings.Cut(suite, "```")
	f.write("suite.toml", suite)

	interruptAfterAGain(t, f.command("tune", "-trials=6", "suite.toml"), os.Interrupt)
	if f.read("tuned.toml") != "" || !strings.Contains(f.read("tuned.state"), `"O3 profile lto"`) {
		t.Fatalf("the interrupted run left the state %s", f.read("tuned.state"))
	}
	testenv.RunManual(t, "docs/tuning.md", f.dir)
	for _, want := range []string{`lto = "full"`, `profile = "tuned.profdata"`, "%  lto\n"} {
		if !strings.Contains(f.read("tuned.toml"), want) {
			t.Errorf("want %s in\n%s", want, f.read("tuned.toml"))
		}
	}
	if strings.Contains(f.read("build/words"), "count_words") {
		t.Error("the library's function was not inlined")
	}
}

// interruptAfterAGain runs llpass tune until it first speaks, which must be of a gain.
func interruptAfterAGain(t *testing.T, cmd *exec.Cmd, signal os.Signal) {
	stderr, err := cmd.StderrPipe()
	if err = cmp.Or(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	if first, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.Contains(first, ": insts -") {
		t.Errorf("the run began with %q", first)
	}
	_ = cmd.Process.Signal(signal)
	_ = cmd.Wait()
}

func TestTuneOnHosts(t *testing.T) {
	cluster := testenv.NewCluster(t)
	cluster.Start("a", ":")
	cluster.Start("b", ":")
	const line = "tune -passes= -try=mem2reg,simplifycfg -trials=3 -hold-out="
	here, away := newOptFolder(t), newOptFolder(t)
	here.expect(line, 0, "insts -")
	away.expect(line+" -hosts="+cluster.Hosts(), 0, "insts -")
	cluster.ExpectJobs("a", "b")
	if got, want := away.read("tuned.toml"), here.read("tuned.toml"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTuneWritesToAPipe(t *testing.T) {
	f := newOptFolder(t)
	if got := f.expect("tune -passes= -try=mem2reg -trials=1 -o /dev/stdout", 0, "insts -"); !strings.Contains(got, "[pipelines.tuned]") || f.read("tuned.state") == "" {
		t.Errorf("got %s", got)
	}
}

func TestTuneSurvivesAKill(t *testing.T) {
	const line = "tune -passes= -try=mem2reg,simplifycfg,licm -trials=24"
	whole, killed := newOptFolder(t), newOptFolder(t)
	whole.expect(line, 0, "trial 8")

	interruptAfterAGain(t, killed.command(strings.Fields(line)...), os.Kill)
	killed.expect(line, 0, "resuming after")
	if got, want := killed.read("tuned.toml"), whole.read("tuned.toml"); got != want || !strings.Contains(got, "mem2reg") {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTuneRefusals(t *testing.T) {
	f := newOptFolder(t)
	f.expect("tune -objective=speed", 2, "want one of insts, size, time")
	f.expect("tune -limit=size", 2, "want a percentage")
	f.expect("tune -limit=speed=1%", 2, "METRIC is one of")
	f.expect("tune -budget=-1s", 2, "must not be negative")
	f.expect("tune -o x -state ./x", 2, "different files")
	f.expect("tune -hold-out=tokns", 1, `did you mean "tokens"`)
	f.expect("tune -trials=1 -hosts=absent", 1, "absent")
	f.expect("tune -o in.ll", 1, "was not written by llpass tune")
	if f.read("in.ll") != divisionIR {
		t.Error("the file was overwritten")
	}
}
