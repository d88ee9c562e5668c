package host_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/testing/testenv"
)

func division(name string, by int) string {
	return fmt.Sprintf("define i32 @%s(i32 %%x) {\n  %%q = udiv i32 %%x, %d\n  ret i32 %%q\n}\n", name, by)
}

var sample = division("first", 8) + "; kept\n" + division("victim", 64) + division("last", 12)

func testPlugin(t testing.TB) string { return testenv.Build(t, "./internal/testing/testplugin") }

// newHost serves the test passes as a plugin like any other, unless options has a source of passes.
func newHost(t testing.TB, options host.Options) *host.Host {
	if options.Bundled == nil && options.Config == nil {
		options.Plugins = []string{testPlugin(t)}
	}
	h := host.New(options)
	t.Cleanup(h.Close)
	return h
}

func request(t testing.TB, text, passes string) host.Request {
	steps, err := pipeline.Parse(passes)
	if err != nil {
		t.Fatal(err)
	}
	return host.Request{Name: "in.ll", Text: []byte(text), Steps: steps, Remarks: true}
}

func mustRun(t *testing.T, h *host.Host, request host.Request) *host.Result {
	t.Helper()
	result, err := h.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// operations sums a module up as "lshr 3, udiv 64".
func operations(text []byte) string {
	var all []string
	for _, match := range regexp.MustCompile(`(udiv|lshr) i32 %x, (\d+)`).FindAllStringSubmatch(string(text), -1) {
		all = append(all, match[1]+" "+match[2])
	}
	return strings.Join(all, ", ")
}

// Fused, isolated, verified or watched, a pipeline gives the same bytes and the same remarks.
func TestEveryWayOfRunningAgrees(t *testing.T) {
	hosts := map[string]*host.Host{
		"plugin":      newHost(t, host.Options{}),
		"bundled":     newHost(t, host.Options{Bundled: []string{testPlugin(t)}, Jobs: 1}),
		"piped":       newHost(t, host.Options{Bundled: piped(t)}),
		"isolate":     newHost(t, host.Options{Isolate: true, Jobs: 5}),
		"verify each": newHost(t, host.Options{Bundled: []string{testPlugin(t)}, VerifyEach: true}),
	}
	for passes, want := range map[string]string{
		"":                                    "udiv 8, udiv 64, udiv 12",
		"verify":                              "udiv 8, udiv 64, udiv 12",
		"shift":                               "lshr 3, lshr 6, udiv 12",
		"shift<limit=3;no-quiet>":             "lshr 3, udiv 64, udiv 12",
		"halve,print<count>,shift":            "lshr 2, lshr 5, udiv 6",
		"repeat<4>(halve)":                    "udiv 1, udiv 4, udiv 3",
		"repeat<2>(repeat<2>(halve),verify)":  "udiv 1, udiv 4, udiv 3",
		"repeat<99>(halve,shift<limit=0>)":    "lshr 0, lshr 0, udiv 3",
		"functions<^v>(halve,halve),shift":    "lshr 3, lshr 4, udiv 12",
		"functions<^nobody>(shift)":           "udiv 8, udiv 64, udiv 12",
		"halve,shift-all<limit=2>,halve":      "lshr 2, udiv 16, udiv 3",
		"repeat<9>(halve,shift-all<limit=1>)": "lshr 1, lshr 1, udiv 3",
	} {
		first := mustRun(t, hosts["plugin"], request(t, sample, passes))
		if got := operations(first.Bytes()); got != want || !strings.Contains(string(first.Bytes()), "; kept\n") {
			t.Errorf("%s: got %s, want %s", passes, got, want)
		}
		if unchanged := string(first.Bytes()) == sample; unchanged == first.Changed {
			t.Errorf("%s: Changed is %v", passes, first.Changed)
		}
		for name, h := range hosts {
			r := request(t, sample, passes)
			if name == "plugin" {
				r.AfterStep = func(*host.StepResult) error { return nil }
			}
			other := mustRun(t, h, r)
			said := func(r *host.Result) []any { return []any{string(r.Bytes()), r.Remarks, r.Counters, string(r.Printed)} }
			if !reflect.DeepEqual(said(other), said(first)) {
				t.Errorf("%s, %s:\n got %v\nwant %v", passes, name, said(other), said(first))
			}
		}
	}
}

func TestManyFunctionsAndConcurrentRuns(t *testing.T) {
	var text, printed strings.Builder
	for i := range 5000 {
		text.WriteString(division(fmt.Sprint("f", i), 1<<(i%20)))
		fmt.Fprintf(&printed, "f%d 2\n", i)
	}
	h := newHost(t, host.Options{Jobs: 3})
	var runs sync.WaitGroup
	for range 3 {
		r := request(t, text.String(), "shift,print<count>")
		runs.Go(func() {
			result, err := h.Run(t.Context(), r)
			if err != nil {
				t.Error(err)
			} else if want := []host.Counter{{Pass: "udiv-shift", Name: "shifts", N: 5000}}; string(result.Printed) != printed.String() || !reflect.DeepEqual(result.Counters, want) {
				t.Errorf("the printed text is out of order, or the counters are wrong: %v", result.Counters)
			}
		})
	}
	runs.Wait()
}

func TestSettledStepsAreSkipped(t *testing.T) {
	result := mustRun(t, newHost(t, host.Options{}), request(t, division("f", 3), "halve,halve,repeat<5>(halve)"))
	if want := []host.Counter{{Pass: "halve", Name: "runs", N: 1}}; !reflect.DeepEqual(result.Counters, want) {
		t.Errorf("got %v", result.Counters)
	}
}

func TestHooks(t *testing.T) {
	r := request(t, sample, "halve,shift")
	var seen []string
	r.Allow = func(pass, function string) bool { return pass != "halve" || function != "first" }
	r.AfterStep = func(s *host.StepResult) error {
		module, err := s.Module()
		seen = append(seen, s.Pass+": "+operations(module))
		for _, f := range s.Funcs {
			seen = append(seen, fmt.Sprintf("%s %v %s > %s, %d remarks", f.Name, f.Changed, operations(f.Before), operations(f.After), len(f.Remarks)))
		}
		return err
	}
	h := newHost(t, host.Options{})
	mustRun(t, h, r)
	want := []string{
		"halve: udiv 8, udiv 32, udiv 6", "victim true udiv 64 > udiv 32, 0 remarks", "last true udiv 12 > udiv 6, 0 remarks",
		"udiv-shift: lshr 3, lshr 5, udiv 6", "first true udiv 8 > lshr 3, 1 remarks", "victim true udiv 32 > lshr 5, 1 remarks", "last false udiv 6 > udiv 6, 1 remarks",
	}
	if !reflect.DeepEqual(seen, want) {
		t.Errorf("got %q", seen)
	}
	stop := errors.New("stop")
	r.AfterStep = func(*host.StepResult) error { return stop }
	if _, err := h.Run(t.Context(), r); !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}

func TestOptnone(t *testing.T) {
	text := strings.Replace(division("victim", 64), ") {", ") #0 {", 1) + "attributes #0 = { noinline optnone }\n"
	for passes, h := range map[string]*host.Host{
		"shift,print<count>": newHost(t, host.Options{Bundled: []string{testPlugin(t)}}),
		"raw,print<count>":   newHost(t, host.Options{Config: declared(t, "sound"), Plugins: []string{testPlugin(t)}}),
	} {
		result := mustRun(t, h, request(t, text, passes))
		if result.Changed || string(result.Printed) != "victim 2\n" || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], "1 of 1 functions were skipped because they are optnone") {
			t.Errorf("%s: changed %v, printed %q, warnings %q", passes, result.Changed, result.Printed, result.Warnings)
		}
	}
}

// Whoever meets a fault in the input, it is reported at its place, and the first one wins.
func TestBadInput(t *testing.T) {
	large := strings.Replace(division("large", 2), "  ret i32 %q", strings.Repeat("  ; padding\n", 9000)+"  ret i64 %q", 1)
	h := newHost(t, host.Options{Bundled: []string{testPlugin(t)}, Config: declared(t, "sound")})
	for text, want := range map[string]string{
		strings.Replace(sample, "%x, 64", "%y, 64", 1) + large: "in.ll:7:",
		sample + "@g = global i32 oops\n":                      "in.ll:14:",
		"!0 = !{!1}\n" + large:                                 "in.ll:1:",
		"@g = global i32 oops\n":                               "in.ll:1:",
	} {
		for _, passes := range []string{"", "shift", "halve,shift", "raw", "shift-all", "functions<^nobody>(shift)"} {
			if _, err := h.Run(t.Context(), request(t, text, passes)); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%s on %.30q: got %v, want %s", passes, text, err, want)
			}
		}
	}
}

func TestBadSteps(t *testing.T) {
	h := newHost(t, host.Options{})
	for passes, want := range map[string]string{
		"shfit":                   `unknown pass "shfit" (did you mean "shift"?)`,
		"instcombine":             "write llvm(instcombine)",
		"shift<limt=1>":           `unknown option "limt" of pass udiv-shift (did you mean "limit"?)`,
		"shift<no-limit>":         `unknown option "no-limit"`,
		"shift<limit=x>":          `takes an integer, not "x"`,
		"shift<quiet=maybe>":      "takes true or false",
		"misbehave<how=nicely>":   `plugin testplugin: option how of pass misbehave: "nicely" is not one of`,
		"functions<f>(shift-all)": "takes no function filter",
		"pipeline<p>":             `unknown pipeline "p"`,
	} {
		if _, err := h.Run(t.Context(), request(t, sample, passes)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", passes, err, want)
		}
	}
}

func TestPluginsStartOnlyWhenNeeded(t *testing.T) {
	config := &pipeline.Config{Plugins: map[string]pipeline.Plugin{"a": {Command: testPlugin(t), Args: []string{"quit"}}, "raw": {Command: testPlugin(t), Args: []string{"sound"}}}}
	var started []string
	h := newHost(t, host.Options{Config: config, Started: func(plugin string, _ int) { started = append(started, plugin) }})
	mustRun(t, h, request(t, sample, "verify"))
	mustRun(t, h, request(t, sample, "raw"))
	result := mustRun(t, h, request(t, sample, "raw,raw"))
	if !reflect.DeepEqual(started, []string{"raw"}) || operations(result.Bytes()) != "udiv 8, udiv 32, udiv 12" {
		t.Errorf("started %q, got %s", started, operations(result.Bytes()))
	}
}

func TestPluginOnPath(t *testing.T) {
	binary, dir := testPlugin(t), t.TempDir()
	if err := os.Symlink(binary, filepath.Join(dir, "llpass-halve"+filepath.Ext(binary))); err != nil {
		t.Skip(err)
	}
	t.Setenv("PATH", dir)
	h := newHost(t, host.Options{Config: &pipeline.Config{}})
	if got := operations(mustRun(t, h, request(t, sample, "halve")).Bytes()); got != "udiv 4, udiv 32, udiv 6" {
		t.Errorf("got %s", got)
	}
}

func TestLLVMStep(t *testing.T) {
	testenv.LLVM(t, "opt", 0)
	h := newHost(t, host.Options{})
	if got := operations(mustRun(t, h, request(t, sample, "halve,repeat<5>(llvm(instcombine)),halve")).Bytes()); got != "lshr 2, lshr 5, udiv 3" {
		t.Errorf("got %s", got)
	}
	if _, err := h.Run(t.Context(), request(t, sample, "llvm(nonsense)")); err == nil || !strings.Contains(err.Error(), "unknown pass name 'nonsense'") {
		t.Errorf("got %v", err)
	}
}

func TestTextFromLLVMIsReadOnlyWhereAStepCanChangeIt(t *testing.T) {
	const unread = "define void @straight() {\n  oops\n}\n"
	const looping = "define i32 @f(ptr %p) {\n  br label %1\n\n1:\n  %2 = load i32, ptr %p\n  br i1 poison, label %1, label %3\n\n3:\n  ret i32 %2\n}\n"
	h := newHost(t, host.Options{Bundled: []string{testenv.Llpass(t), "serve"}})
	for passes, reads := range map[string]bool{"lcssa": false, "lcssa,dce": true} {
		r := request(t, unread+looping, passes)
		if _, err := h.Run(t.Context(), r); err == nil {
			t.Errorf("%s: text of unknown origin is not verified", passes)
		}
		r.FromLLVM = true
		if result, err := h.Run(t.Context(), r); (err != nil) != reads || err == nil && !result.Changed {
			t.Errorf("%s: got %v", passes, err)
		}
	}
}
