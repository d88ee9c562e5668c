//go:build unix

package measure

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/suite"
)

func expectSameOnHosts(t *testing.T, counter, hosts string, programs []*suite.Program) {
	want := count(t, newMeter(t, Options{Counter: counter, ByFunction: true}), programs, promoted)
	got := count(t, newMeter(t, Options{Counter: counter, ByFunction: true, Hosts: hosts}), programs, promoted)
	for i, p := range programs {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("%s: %s counted %d on the hosts and %d here", p.Name, counter, got[i].Instructions, want[i].Instructions)
		}
	}
}

func TestHostsCountAsHere(t *testing.T) {
	c := testenv.NewCluster(t)
	c.Start("a", "echo a greeting")
	c.Shell = testenv.Tool(t, "tcsh")
	c.Start("b", ":")
	expectSameOnHosts(t, Interp, c.Hosts(), embeddedPrograms(t))
	c.ExpectJobs("a", "b")

	t.Setenv("TMPDIR", "") // as on the workers
	testenv.Tool(t, "make")
	expectSameOnHosts(t, Valgrind, c.Hosts(), must(suite.Load([]string{"testdata/suite/suite.toml"}, nil))(t))
}

func TestHostsOutliveAWorker(t *testing.T) {
	c := testenv.NewCluster(t)
	c.Start("a", ":")
	c.Start("doomed", c.Die("doomed"))
	expectSameOnHosts(t, Interp, c.Hosts(), embeddedPrograms(t))
	c.ExpectJobs("a", "doomed")
}

func TestAllHostsDead(t *testing.T) {
	c := testenv.NewCluster(t)
	c.Start("doomed", c.Die("doomed"))
	m := newMeter(t, Options{Hosts: c.Hosts()})
	_, err := m.Count(t.Context(), buildAll(t, m, embeddedPrograms(t)[:2], none), nil)
	if err == nil || !strings.Contains(err.Error(), "left 2 of 2 programs uncounted") {
		t.Errorf("got %v", err)
	}
}

func TestWorkerCommandSuitsEveryShell(t *testing.T) {
	worker := filepath.Join(t.TempDir(), `it's a "$x" {} \ !1`)
	must(0, writeProgram(worker, "#!/bin/sh\necho \"$@\""))(t)
	m := &Meter{options: Options{Llpass: worker}}
	for _, shell := range []string{"sh", "tcsh", "fish"} {
		cmd := exec.Command(testenv.Tool(t, shell), "-c", m.workerCommand())
		cmd.Env = append(os.Environ(), "HOME="+t.TempDir())
		if said, err := cmd.Output(); string(said) != WorkerCommand+" "+countMode+"\n" {
			t.Errorf("%s: %q, %v", shell, said, err)
		}
	}
}
