package host_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/llpass/llpass/framework/host"
)

func TestAPlanOfModulePassesDoesWhatItsStepsDo(t *testing.T) {
	const passes = "halve,shift-all<limit=2>,misbehave-all,shift-all,misbehave-all"
	for name, options := range map[string]host.Options{
		"plugin":  {},
		"bundled": {Bundled: []string{testPlugin(t)}},
		"isolate": {Isolate: true},
	} {
		r := request(t, sample, passes)
		r.Remarks = false
		result := mustRun(t, newHost(t, options), r)
		got := fmt.Sprintf("%s %v %q", operations(result.Bytes()), result.Counters, result.Printed)
		if want := `lshr 2, lshr 5, udiv 6 [{halve runs 3} {shift-all shifts 2}] "behave\nbehave\n"`; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestTheGuiltyModulePassIsFound(t *testing.T) {
	for _, how := range []string{"error", "exit3", "invalid"} {
		r := request(t, sample, "misbehave-all,shift-all<limit=3>,misbehave-all<how="+how+">,shift-all")
		r.Remarks = false
		options := host.Options{Bundled: []string{testPlugin(t)}, SkipFailures: true, ReproducerDir: t.TempDir()}
		result := mustRun(t, newHost(t, options), r)
		if len(result.Skipped) != 1 || result.Skipped[0].Pass != "misbehave-all" {
			t.Fatalf("%s: the failures are %v", how, result.Skipped)
		}
		input, _ := os.ReadFile(filepath.Join(result.Skipped[0].Reproducer, "input.ll"))
		got := fmt.Sprintf("%s; %s; %q", operations(input), operations(result.Bytes()), result.Printed)
		if want := `lshr 3, udiv 64, udiv 12; lshr 3, lshr 6, udiv 12; "behave\n"`; got != want {
			t.Errorf("%s: got %s, want %s", how, got, want)
		}
	}
}
