package host_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/framework/pipeline"
)

// declared returns a configuration with the test plugin, started with args, under the name "bad".
func declared(t testing.TB, args ...string) *pipeline.Config {
	return &pipeline.Config{Plugins: map[string]pipeline.Plugin{"bad": {Command: testPlugin(t), Args: args}}}
}

func failureOf(t *testing.T, h *host.Host, request host.Request) *host.Failure {
	t.Helper()
	_, err := h.Run(t.Context(), request)
	failure, ok := errors.AsType[*host.Failure](err)
	if !ok {
		t.Fatalf("want a failure, got %v", err)
	}
	return failure
}

// replay runs a reproducer's folder and returns how it fails.
func replay(t *testing.T, dir string, options host.Options) *host.Failure {
	t.Helper()
	config, err := pipeline.Load(filepath.Join(dir, "pipelines.toml"))
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(dir, "input.ll"))
	if err != nil {
		t.Fatal(err)
	}
	options.Config = config
	return failureOf(t, newHost(t, options), host.Request{Name: "input.ll", Text: text, Steps: config.Pipelines[config.Default].Steps})
}

const shortTimeout = 2 * time.Second

func TestMisbehavingPasses(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	for _, c := range []struct{ pass, mode, reason, stack string }{
		{"misbehave<how=error>", "", "failed: out of ideas", ""},
		{"misbehave<how=panic>", "", "failed: panic: boom", "main.goWrong"},
		{"misbehave<how=thread-panic>", "", "exited with status 2", "panic: boom elsewhere"},
		{"misbehave<how=exit0>", "", "exited with status 0", ""},
		{"misbehave<how=exit3>", "", "exited with status 3", "last words"},
		{"misbehave<how=kill>", "", "was killed (signal: killed)", ""},
		{"misbehave<how=loop>", "", "gave no answer within 2s; -timeout", "in main.spin ("},
		{"misbehave<how=freeze>", "", "gave no answer within 2s", ""},
		{"misbehave<how=overflow>", "", "exited with status 2", "main.recurse"},
		{"misbehave<how=flood>", "", "flooded its standard output", "xxxx"},
		{"misbehave<how=invalid>", "", "invalid IR", ""},
		{"raw", "garbage", "returned invalid IR", "oops"},
		{"raw", "undefined", "returned invalid IR", "%nowhere"},
		{"raw", "dangling", "returned invalid IR", "!987654"},
		{"raw", "rename", "returned invalid IR", ""},
		{"raw", "signature", "returned invalid IR", ""},
		{"raw", "empty", "returned invalid IR", ""},
		{"raw", "wrong-id", "answered unit 1073741824, which it was not sent", ""},
		{"raw", "wrong-step", "names a step that is not in the plan", ""},
		{"raw", "hang-up", "ended the stream with units unanswered", ""},
	} {
		t.Run(c.pass+c.mode, func(t *testing.T) {
			t.Parallel()
			options := host.Options{Config: declared(t), ReproducerDir: t.TempDir(), SkipFailures: true}
			if c.mode != "" {
				options.Config, options.Bundled = declared(t, c.mode), []string{testPlugin(t)}
			}
			if strings.HasPrefix(c.reason, "gave no answer") {
				options.Timeout = shortTimeout
			}
			check := func(f *host.Failure) {
				t.Helper()
				if f.Plugin != "bad" || !strings.HasPrefix(c.pass, f.Pass) || f.Func != "victim" || !strings.Contains(f.Reason, c.reason) || !strings.Contains(f.Stack, c.stack) {
					t.Errorf("want %q with %q in its stack, got %v", c.reason, c.stack, f)
				}
			}

			// Skipping the failure loses only that pass on that function.
			text := division("first", 8) + division("victim", 128) + division("last", 12)
			result := mustRun(t, newHost(t, options), request(t, text, "halve,"+c.pass+",shift"))
			if got := operations(result.Bytes()); got != "lshr 2, lshr 6, udiv 6" || len(result.Skipped) != 1 {
				t.Fatalf("got %s with the failures %v", got, result.Skipped)
			}
			check(result.Skipped[0])
			dir := result.Skipped[0].Reproducer
			if input, _ := os.ReadFile(filepath.Join(dir, "input.ll")); !strings.Contains(operations(input), "udiv 64") {
				t.Errorf("the reproducer does not have the function as the pass got it:\n%s", input)
			}
			check(replay(t, dir, host.Options{}))
		})
	}
}

func TestTheTimeOutIsForOneStepOnOneFunction(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 16 { // one batch, which takes longer than the time-out
		text.WriteString(division(fmt.Sprint("victim", i), 8))
	}
	h := newHost(t, host.Options{Timeout: shortTimeout, Jobs: 1})
	result := mustRun(t, h, request(t, text.String(), "misbehave<how=slow>,shift"))
	if n := strings.Count(operations(result.Bytes()), "lshr 3"); n != 16 {
		t.Errorf("%d of 16 functions changed", n)
	}
}

func TestBadInputIsAnErrorOfPackageIR(t *testing.T) {
	_, err := newHost(t, host.Options{}).Run(t.Context(), request(t, "define void @f() {\n  oops\n}\n", "shift"))
	if e, ok := errors.AsType[*ir.Error](err); !ok || e.File != "in.ll" || e.Line != 2 || e.Caret() != "  oops\n  ^" {
		t.Errorf("got %#v", err)
	}
}

func TestTheFirstFunctionIsBlamed(t *testing.T) {
	var text strings.Builder
	for i := range 2000 {
		text.WriteString(division(fmt.Sprint([]string{"victim", "f"}[min(1, (i+1)%500)], i), 8))
	}
	h := newHost(t, host.Options{})
	for _, how := range []string{"panic", "exit3"} {
		if f := failureOf(t, h, request(t, text.String(), "halve,misbehave<how="+how+">")); f.Func != "victim499" {
			t.Errorf("%s: %v", how, f)
		}
	}
}

func TestAFailureThatDoesNotRepeatIsStillAFailure(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "mark")
	f := failureOf(t, newHost(t, host.Options{}), request(t, sample, fmt.Sprintf("halve,misbehave<how=once;file=%q>", mark)))
	if !strings.Contains(f.Reason, "exited with status 3, though not when") {
		t.Error(f)
	}
}

func TestPluginsThatDoNotStart(t *testing.T) {
	text := filepath.Join(t.TempDir(), "text")
	if err := os.WriteFile(text, []byte("not a program"), 0o755); err != nil {
		t.Fatal(err)
	}
	binary := testPlugin(t)
	for want, plugin := range map[string]pipeline.Plugin{
		`printed "Starting up!" in place of its handshake`:                    {Command: binary, Args: []string{"banner"}},
		"made no handshake within 200ms":                                      {Command: binary, Args: []string{"silent"}, Timeout: 200 * time.Millisecond},
		"status 0 before its handshake: is it an llpass plugin?\n    usage: ": {Command: binary, Args: []string{"quit"}},
		"speaks protocol version 2, but this llpass speaks version 1":         {Command: binary, Args: []string{"version"}},
		"has the wrong checksum":                                              {Command: binary, SHA256: strings.Repeat("0", 64)},
		"cannot be started":                                                   {Command: text},
		"missing":                                                             {Command: text + "-missing"},
	} {
		h := newHost(t, host.Options{Config: &pipeline.Config{Plugins: map[string]pipeline.Plugin{"shift": plugin}}})
		if got := failureOf(t, h, request(t, sample, "shift")).Error(); !strings.HasPrefix(got, "plugin shift, pass shift: ") || !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestPrintingIsShownAndHarmless(t *testing.T) {
	var shown strings.Builder
	h := newHost(t, host.Options{PluginOutput: &shown})
	result := mustRun(t, h, request(t, sample, "misbehave<how=print>"))
	if h.Close(); string(result.Bytes()) != sample || shown.String() != "plugin testplugin printed:\nhello from victim\n" {
		t.Errorf("shown: %q", shown.String())
	}
}

func TestUnsupportedFunction(t *testing.T) {
	const want = "plugin bad cannot read function @victim: what is udiv?"
	result := mustRun(t, newHost(t, host.Options{Config: declared(t, "unsupported")}), request(t, sample, "raw"))
	if result.Changed || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], want) {
		t.Errorf("warnings: %q", result.Warnings)
	}
	strict := newHost(t, host.Options{Config: declared(t, "unsupported"), Strict: true})
	if _, err := strict.Run(t.Context(), request(t, sample, "raw")); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	h := newHost(t, host.Options{Started: func(string, int) { time.AfterFunc(100*time.Millisecond, cancel) }})
	if _, err := h.Run(ctx, request(t, sample, "misbehave<how=loop>")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if !mustRun(t, h, request(t, sample, "shift")).Changed {
		t.Error("the host did not recover")
	}
}

// Later versions must go on replaying testdata/reproducer1.
func TestReproducerVersion1(t *testing.T) {
	if f := replay(t, "testdata/reproducer1", host.Options{Bundled: []string{testPlugin(t)}}); f.Func != "victim" || f.Reason != "failed: panic: boom" {
		t.Error(f)
	}
}
