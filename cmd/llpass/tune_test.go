package main

import (
	"bufio"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
)

func TestTuningPage(t *testing.T) { testenv.RunManual(t, "docs/tuning.md", t.TempDir()) }

func TestTuneSurvivesAKill(t *testing.T) {
	const line = "tune -passes= -try=mem2reg,simplifycfg,licm -trials=24"
	whole, killed := newOptFolder(t), newOptFolder(t)
	whole.expect(line, 0, "trial 8")

	cmd := killed.command(strings.Fields(line)...)
	stderr, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	if first, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.HasPrefix(first, "trial 8: insts -") {
		t.Errorf("the run began with %q", first)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()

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
