package measure

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

// The limits on a list of hosts, and on the files that a job takes to one, in bytes.
const maxHosts, maxSent = 1 << 20, 512 << 20

func checkHosts(path string) error {
	text, err := files.Read(path, maxHosts)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(text)) {
		if login := strings.TrimSpace(line); login != "" && login[0] != '#' {
			if _, err := exec.LookPath("parallel"); err != nil {
				return errors.New("-hosts needs GNU parallel on PATH (Debian: parallel)")
			}
			return nil
		}
	}
	return fmt.Errorf("%s names no host", path)
}

// runOnHosts fills in outcomes. A job whose host dies is sent again, as long as any host answers.
func (m *Meter) runOnHosts(ctx context.Context, jobs []*job, outcomes []*Outcome, done func()) error {
	const patience = 2 // rounds without an answer
	left, fruitless := len(jobs), 0
	for round := 0; left > 0; round++ {
		before := left
		said, err := m.parallel(ctx, jobs, outcomes, round > 0, func() { left--; done() })
		if err != nil {
			return err
		}
		fruitless++
		if left < before {
			fruitless = 0
		}
		if fruitless == patience {
			return fmt.Errorf("the hosts in %s left %d of %d programs uncounted; each needs this llpass on PATH, and ssh without a password%s",
				m.options.Hosts, left, len(jobs), indented(said))
		}
	}
	return nil
}

// parallel offers the hosts each job that has no outcome yet, and returns their messages.
func (m *Meter) parallel(ctx context.Context, jobs []*job, outcomes []*Outcome, dropDead bool, done func()) ([]byte, error) {
	input, longest, err := m.writeJobs(jobs, outcomes)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(filepath.Dir(input.Name()))
	defer input.Close()

	args := []string{"--plain", "--sshloginfile", files.Absolute(m.options.Hosts), "--pipe", "-N1", "--block", strconv.FormatInt(longest+1, 10), "--retries", "3"}
	if dropDead {
		args = append(args, "--filter-hosts")
	}
	var said bytes.Buffer
	cmd := proc.Foreground(ctx, "parallel", append(args, m.workerCommand())...) // ssh may ask for a passphrase
	cmd.Env = append(os.Environ(), "TMPDIR="+m.tempDir())
	cmd.Stdin, cmd.Stderr = input, &said
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	for lines := bufio.NewReader(answers); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			break
		}
		var a answer
		if decodeLine(line, &a) == nil && a.Outcome != nil && 0 <= a.ID && a.ID < len(jobs) && outcomes[a.ID] == nil {
			outcomes[a.ID] = a.Outcome
			done()
		}
	}
	_ = cmd.Wait() // the missing answers tell what failed
	return said.Bytes(), ctx.Err()
}

// workerCommand returns a command that means the same in sh, csh and fish, as it
// goes through the login shells here and on the host. They agree only on simple
// words and single quotes, so the path's other characters are spelt in octal.
func (m *Meter) workerCommand() string {
	path := "llpass"
	if found, err := exec.LookPath(m.options.Llpass); err == nil {
		path = files.Absolute(found)
	}
	var spelt strings.Builder
	for _, c := range []byte(path) {
		if 'a' <= c && c <= 'z' || c == '/' {
			spelt.WriteByte(c)
		} else {
			fmt.Fprintf(&spelt, `\%03o`, c)
		}
	}
	// A host that has llpass where this one does needs nothing on its PATH.
	return fmt.Sprintf(`sh -c 'p=$(printf "%s"); test -x "$p" || p=llpass; exec "$p" %s %s'`, &spelt, WorkerCommand, countMode)
}

// writeJobs returns an open file with a line for each job that has no outcome.
func (m *Meter) writeJobs(jobs []*job, outcomes []*Outcome) (input *os.File, longest int64, err error) {
	dir, err := m.newDir()
	if err != nil {
		return nil, 0, err
	}
	if input, err = os.Create(filepath.Join(dir, "jobs")); err != nil {
		return nil, 0, err
	}
	var start, end int64
	for i := 0; i < len(jobs) && err == nil; i++ {
		if outcomes[i] != nil {
			continue
		}
		sent := *jobs[i]
		sent.ID = i
		if sent.dir != "" {
			sent.Files, err = packFolder(sent.dir)
		}
		if err == nil {
			err = encodeLine(input, &sent)
		}
		end, _ = input.Seek(0, io.SeekCurrent)
		longest, start = max(longest, end-start), end
	}
	if err == nil {
		_, err = input.Seek(0, io.SeekStart)
	}
	if err != nil {
		input.Close()
	}
	return input, longest, err
}
