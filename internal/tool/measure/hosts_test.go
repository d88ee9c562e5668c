//go:build unix

package measure

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/llpass/llpass/internal/testing/testenv"
	"github.com/llpass/llpass/internal/tool/suite"
)

// A cluster is a set of sshd processes on loopback, with keys and settings of their own.
type cluster struct {
	t         *testing.T
	dir, sshd string
	logins    string
}

func newCluster(t *testing.T) *cluster {
	testenv.Tool(t, "parallel")
	testenv.Tool(t, "ssh")
	c := &cluster{t: t, dir: t.TempDir(), sshd: "/usr/sbin/sshd"}
	if _, err := os.Stat(c.sshd); err != nil {
		c.sshd = testenv.Tool(t, "sshd")
	}
	t.Setenv("PARALLEL_HOME", c.dir)
	for _, key := range []string{"host-key", "user-key"} {
		must(exec.Command(testenv.Tool(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", c.path(key)).Output())(t)
	}
	c.write("known-hosts", "worker "+string(must(os.ReadFile(c.path("host-key.pub")))(t)))
	return c
}

func (c *cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *cluster) write(name, text string) string {
	must(0, os.WriteFile(c.path(name), []byte(text), 0o600))(c.t)
	return c.path(name)
}

// start adds a worker, whose logins run the shell command onJob before each job of llpass.
func (c *cluster) start(name, onJob string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(c.t)
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	// GNU parallel also logs in to learn about a host, but only a job comes with input.
	login := c.write(name+".sh", fmt.Sprintf(`job=$(cat)
case $job in llpass:*) echo >>%s; %s;; esac
printf '%%s\n' "$job" | eval "$SSH_ORIGINAL_COMMAND"`, c.path(name+".jobs"), onJob))
	config := c.write(name+".sshd", fmt.Sprintf(`ListenAddress %s
HostKey %s
AuthorizedKeysFile %s
PidFile %s
ForceCommand exec sh %s
AuthenticationMethods publickey
DisableForwarding yes
StrictModes no
UsePAM no
`, address, c.path("host-key"), c.path("user-key.pub"), c.path(name+".pid"), login))
	if said, err := exec.Command(c.sshd, "-t", "-f", config).CombinedOutput(); err != nil {
		testenv.Missing(c.t, "sshd cannot start here: %s", said)
	}
	server := exec.Command(c.sshd, "-D", "-f", config, "-E", c.path(name+".log"))
	must(0, server.Start())(c.t)
	c.t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(c.path(name + ".pid")); err == nil { // it is written once sshd listens
			break
		} else if time.Now().After(deadline) {
			c.t.Fatalf("sshd did not start: %s", must(os.ReadFile(c.path(name+".log")))(c.t))
		}
	}
	client := c.write(name+".ssh", fmt.Sprintf(`HostName 127.0.0.1
Port %d
HostKeyAlias worker
UserKnownHostsFile %s
IdentityFile %s
IdentitiesOnly yes
IdentityAgent none
BatchMode yes
`, address.Port, c.path("known-hosts"), c.path("user-key")))
	c.logins += fmt.Sprintf("1/ssh -F %s %s\n", client, name)
}

// die is a command that ends a worker's server, and the connection that runs it.
func (c *cluster) die(name string) string {
	return fmt.Sprintf(`kill -9 "$(cat %s)" $PPID; exit 1`, c.path(name+".pid"))
}

func (c *cluster) hosts() string { return c.write("hosts", c.logins) }

func (c *cluster) expectJobs(names ...string) {
	for _, name := range names {
		if _, err := os.Stat(c.path(name + ".jobs")); err != nil {
			c.t.Errorf("worker %s got no job", name)
		}
	}
}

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
	c := newCluster(t)
	c.start("a", "echo a greeting")
	c.start("b", ":")
	expectSameOnHosts(t, Interp, c.hosts(), embeddedPrograms(t))
	c.expectJobs("a", "b")

	t.Setenv("TMPDIR", "") // as on the workers
	testenv.Tool(t, "make")
	expectSameOnHosts(t, Valgrind, c.hosts(), must(suite.Load([]string{"testdata/suite/suite.toml"}, nil))(t))
}

func TestHostsOutliveAWorker(t *testing.T) {
	c := newCluster(t)
	c.start("a", ":")
	c.start("doomed", c.die("doomed"))
	expectSameOnHosts(t, Interp, c.hosts(), embeddedPrograms(t))
	c.expectJobs("a", "doomed")
}

func TestAllHostsDead(t *testing.T) {
	c := newCluster(t)
	c.start("doomed", c.die("doomed"))
	m := newMeter(t, Options{Hosts: c.hosts()})
	_, err := m.Count(t.Context(), buildAll(t, m, embeddedPrograms(t)[:2], none), nil)
	if err == nil || !strings.Contains(err.Error(), "left 2 of 2 programs uncounted") {
		t.Errorf("got %v", err)
	}
}
