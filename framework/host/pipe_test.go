package host_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/internal/protocol/client"
	"github.com/llpass/llpass/internal/protocol/wire"
)

type described struct {
	wire.UnimplementedPassesServer
	description *wire.Description
}

func (d described) Describe(context.Context, *wire.DescribeRequest) (*wire.Description, error) {
	return d.description, nil
}

var setOwn sync.Once

// piped returns an Options.Bundled by which the test plugin is reached as llpass reaches itself.
func piped(t *testing.T) []string {
	command := []string{testPlugin(t), "own"}
	setOwn.Do(func() {
		p, err := client.Start(t.Context(), client.Spec{Command: command[:1], Timeout: time.Minute})
		if err != nil {
			t.Fatal(err)
		}
		defer p.Stop()
		client.SetOwn(&client.Own{Command: command, PipeArgs: []string{"pipe"}, Server: described{description: p.Description}})
	})
	return command
}

func TestMisbehavingPassesBehindAPipe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	for how, reason := range map[string]string{
		"panic": "failed: panic: boom",
		"exit0": "exited with status 0",
		"kill":  "was killed (signal: killed)",
		"loop":  "gave no answer within 2s",
		"flood": "flooded its standard output",
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			options := host.Options{Bundled: piped(t), SkipFailures: true}
			if how == "loop" {
				options.Timeout = shortTimeout
			}
			result := mustRun(t, newHost(t, options), request(t, sample, "halve,misbehave<how="+how+">,shift"))
			if got := operations(result.Bytes()); got != "lshr 2, lshr 5, udiv 6" || len(result.Skipped) != 1 {
				t.Fatalf("got %s with the failures %v", got, result.Skipped)
			}
			if f := result.Skipped[0]; f.Func != "victim" || !strings.Contains(f.Reason, reason) {
				t.Errorf("want %q, got %v", reason, f)
			}
		})
	}
}

func TestAPipeOutlastsPrintingAndRefusals(t *testing.T) {
	h := newHost(t, host.Options{Bundled: piped(t)})
	_, err := h.Run(t.Context(), request(t, sample, "misbehave<how=unheard-of>"))
	if err == nil || !strings.Contains(err.Error(), "unheard-of") {
		t.Errorf("got %v", err)
	}
	result := mustRun(t, h, request(t, sample, "misbehave<how=print>,shift"))
	if got := operations(result.Bytes()); got != "lshr 3, lshr 6, udiv 12" {
		t.Errorf("got %s", got)
	}
}

// There are many more batches than frames to hold them.
func TestAPipeCarriesALargeModule(t *testing.T) {
	var text strings.Builder
	for i := range 20_000 {
		text.WriteString(division(fmt.Sprint("f", i), 1+i%64))
	}
	for _, passes := range []string{"shift", "halve,shift-all,halve"} {
		got := mustRun(t, newHost(t, host.Options{Bundled: piped(t)}), request(t, text.String(), passes))
		want := mustRun(t, newHost(t, host.Options{}), request(t, text.String(), passes))
		if string(got.Bytes()) != string(want.Bytes()) || !got.Changed {
			t.Errorf("%s gives another module than over gRPC", passes)
		}
	}
}
