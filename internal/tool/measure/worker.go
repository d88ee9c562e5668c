package measure

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/proc"
)

// WorkerCommand is the subcommand of llpass that calls [Work].
const WorkerCommand = "measure"

// The worker's modes. The first has a version, as two releases may meet.
const (
	countMode = "count-v2"
	peakMode  = "peak"
)

// A job goes to a worker as one line, and its answer comes back as one, among
// whatever the host's login scripts print.
type answer struct {
	ID      int
	Outcome *Outcome
}

const linePrefix = "llpass:"

func encodeLine(w io.Writer, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "%s%s\n", linePrefix, base64.StdEncoding.EncodeToString(data.Bytes()))
	return err
}

func decodeLine(line string, value any) error {
	_, encoded, ok := strings.Cut(strings.TrimSpace(line), linePrefix)
	if !ok {
		return errors.New("not a message of llpass")
	}
	return gob.NewDecoder(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))).Decode(value)
}

// Work is the body of llpass's worker command.
func Work(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) error {
	if len(args) > 2 && args[0] == peakMode {
		cmd := proc.Command(ctx, args[2], args[3:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
		if err := cmd.Run(); err != nil {
			return err
		}
		peak, ok := cmd.PeakBytes()
		if !ok {
			return errors.New("this system does not report peak memory")
		}
		return os.WriteFile(args[1], strconv.AppendInt(nil, peak, 10), 0o600)
	}
	if len(args) != 1 || args[0] != countMode {
		return fmt.Errorf("this worker speaks %s, not %q: install the same llpass on every host", countMode, args)
	}
	line, err := files.ReadAll("the job", stdin, 4<<30)
	if err != nil {
		return err
	}
	j := &job{}
	if err := decodeLine(string(line), j); err != nil {
		return fmt.Errorf("cannot read the job: %w", err)
	}
	outcome, err := j.runAway(ctx)
	if err != nil {
		return err
	}
	return encodeLine(stdout, answer{j.ID, outcome})
}

// runAway runs a job that has come from another host.
func (j *job) runAway(ctx context.Context) (outcome *Outcome, err error) {
	if j.CounterVersion != "" {
		if version, _ := toolVersion(ctx, j.Counter); version != j.CounterVersion {
			return nil, fmt.Errorf("this host has %s %q, not %q, so its counts would differ", j.Counter, version, j.CounterVersion)
		}
	}
	if j.Counter == Perf && !perfWorks(ctx) {
		return nil, errors.New("perf cannot count instructions on this host")
	}
	dir, remove, err := proc.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	j.dir = dir
	if err := unpackFolder(j.dir, j.Files); err != nil {
		return nil, err
	}
	return j.run(ctx)
}
