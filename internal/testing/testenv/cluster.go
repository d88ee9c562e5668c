//go:build unix

package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// A Cluster is a set of sshd processes on loopback, with keys and settings of their own.
type Cluster struct {
	t         *testing.T
	dir, sshd string
	logins    string
	// Shell is the login shell of the workers that start from now on.
	Shell string
}

// NewCluster returns a cluster with no workers yet. The test cannot be parallel.
func NewCluster(t *testing.T) *Cluster {
	Tool(t, "parallel")
	Tool(t, "ssh")
	c := &Cluster{t: t, dir: t.TempDir(), sshd: "/usr/sbin/sshd", Shell: "sh"}
	if _, err := os.Stat(c.sshd); err != nil {
		c.sshd = Tool(t, "sshd")
	}
	t.Setenv("PARALLEL_HOME", c.dir)
	for _, key := range []string{"host-key", "user-key"} {
		c.check(exec.Command(Tool(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", c.path(key)).Run())
	}
	c.write("known-hosts", "worker "+c.read("host-key.pub"))
	return c
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *Cluster) write(name, text string) string {
	c.check(os.WriteFile(c.path(name), []byte(text), 0o600))
	return c.path(name)
}

// Start adds a worker, whose logins run the shell command onJob before each job of llpass.
func (c *Cluster) Start(name, onJob string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	c.check(err)
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	// GNU parallel also logs in to learn about a host, but only a job comes with input.
	login := c.write(name+".sh", fmt.Sprintf(`job=$(cat)
case $job in llpass:*) echo >>%s; %s;; esac
printf '%%s\n' "$job" | %s -c "$SSH_ORIGINAL_COMMAND"`, c.path(name+".jobs"), onJob, c.Shell))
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
		Missing(c.t, "sshd cannot start here: %s", said)
	}
	server := exec.Command(c.sshd, "-D", "-f", config, "-E", c.path(name+".log"))
	c.check(server.Start())
	c.t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(c.path(name + ".pid")); err == nil { // it is written once sshd listens
			break
		} else if time.Now().After(deadline) {
			c.t.Fatalf("sshd did not start: %s", c.read(name+".log"))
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

// Die is a command that ends a worker's server, and the connection that runs it.
func (c *Cluster) Die(name string) string {
	return fmt.Sprintf(`kill -9 "$(cat %s)" $PPID; exit 1`, c.path(name+".pid"))
}

// Hosts returns the path of a file that lists the workers, for -hosts.
func (c *Cluster) Hosts() string { return c.write("hosts", c.logins) }

// ExpectJobs fails the test if one of the named workers has had no job.
func (c *Cluster) ExpectJobs(names ...string) {
	for _, name := range names {
		if _, err := os.Stat(c.path(name + ".jobs")); err != nil {
			c.t.Errorf("worker %s got no job", name)
		}
	}
}

func (c *Cluster) read(name string) string {
	text, err := os.ReadFile(c.path(name))
	c.check(err)
	return string(text)
}

func (c *Cluster) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}
