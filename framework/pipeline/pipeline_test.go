package pipeline

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

var spellings = map[string]string{
	"":                      "",
	" a , b ":               "a,b",
	"module(function(a,b))": "a,b",
	"function<eager-inv>(loop-mssa(a),loop(b))": "a,b",
	"function()":                        "",
	"a<x;no-y;n=2>":                     "a<n=2;no-y;x>",
	"a<x;no-x;>":                        "a<no-x>",
	`a<s="1;>">`:                        `a<s="1;>">`,
	"print<da>":                         "print<da>",
	"print<da><normalized-results>":     "print<da><normalized-results>",
	"repeat<3>(a,repeat<2>(b))":         "repeat<3>(a,repeat<2>(b))",
	"functions<^hot_>(a,b)":             "functions<^hot_>(a,b)",
	`functions<"(a|b)">(a)`:             `functions<"(a|b)">(a)`,
	"pipeline<speed>":                   "pipeline<speed>",
	"llvm(function(gvn),default<O2>),a": "llvm(function(gvn),default<O2>),a",
}

func TestParseAndFormat(t *testing.T) {
	for text, want := range spellings {
		if steps, err := Parse(text); err != nil || Format(steps) != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", text, Format(steps), err, want)
		}
	}
	steps, _ := Parse("print<da><no-x;n=2>")
	if want := []Step{{Pass: "print<da>", Options: map[string]string{"no-x": "true", "n": "2"}}}; !reflect.DeepEqual(steps, want) {
		t.Errorf("got %#v", steps)
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a,,b":                           `want the name of a pass at column 3`,
		"a,":                             "want the name of a pass at the end",
		"a b":                            "want a comma or the end at column 3",
		"a<x":                            "want ';' or '>'",
		"function(a":                     "want ')'",
		"a(b)":                           "a takes no list of passes",
		"repeat<0>(a)":                   "from 1 to 1000 turns",
		"repeat(a)":                      "want '<'",
		"functions<[>(a)":                "missing closing ]",
		"llvm()":                         "want LLVM's passes",
		"\xff":                           "not valid UTF-8",
		strings.Repeat("loop(", 100_000): "deeper than the limit of 32",
		strings.Repeat("a,", maxText):    "longer than the limit",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.30q): %v; want %q", text, err, want)
		}
	}
}

// Later versions must go on reading testdata/version1.toml to this.
func TestVersion1(t *testing.T) {
	got, err := Load("testdata/version1.toml")
	if err != nil {
		t.Fatal(err)
	}
	command, _ := filepath.Abs("testdata/bin/llpass-udivshift")
	want := &Config{
		Default: "speed",
		Plugins: map[string]Plugin{"udivshift": {Command: command, Args: []string{"-v"}, Timeout: 30 * time.Second, SHA256: strings.Repeat("0f", 32)}},
		Pipelines: map[string]Pipeline{
			"cleanup": {Steps: []Step{{Repeat: []Step{{Pass: "simplifycfg", Options: map[string]string{"no-keep-loops": "true"}}, {Pass: "dce"}}, Max: 4}}},
			"speed": {Description: "Fewest executed instructions", Steps: []Step{
				{Pass: "mem2reg"},
				{Pipeline: "cleanup"},
				{Pass: "dfajt", Options: map[string]string{"cost-threshold": "80", "early": "false", "mode": "fast"}},
				{Pass: "udivshift", Functions: "^hot_"},
				{LLVM: "gvn"},
			}},
			"build": {Steps: []Step{{Pass: "a"}, {Pass: "b"}, {Pass: "c"}}, Before: []Step{{Pass: "a"}}, Middle: []Step{{Pass: "b"}}, After: []Step{{Pass: "c"}}},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got.Encode(), want.Encode())
	}
	if again, err := Decode("again", got.Encode()); err != nil || !reflect.DeepEqual(again, want) {
		t.Errorf("after Encode: %v\n%s", err, got.Encode())
	}
	steps, err := got.Expand([]Step{{Pipeline: "cleanup"}, {Pipeline: "build", Functions: "f"}})
	if want := "repeat<4>(simplifycfg<no-keep-loops>,dce),functions<f>(a,b,c)"; err != nil || Format(steps) != want {
		t.Errorf("expanded to %s, %v", Format(steps), err)
	}
}

func TestAsPeopleSaveIt(t *testing.T) {
	clean, err := os.ReadFile("testdata/version1.toml")
	if err != nil {
		t.Fatal(err)
	}
	want, _ := Decode("clean", clean)
	windows := "\ufeff" + strings.ReplaceAll(string(clean), "\n", "\r\n")
	var little, big []byte
	for _, unit := range utf16.Encode([]rune(windows)) {
		little, big = append(little, byte(unit), byte(unit>>8)), append(big, byte(unit>>8), byte(unit))
	}
	for name, text := range map[string]string{
		"BOM and CRLF": windows, "UTF-16LE": string(little), "UTF-16BE": string(big),
		"tabs, no last newline": strings.TrimSpace(strings.ReplaceAll(string(clean), " = ", "\t=\t")),
	} {
		if got, err := Decode(name, []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDecodeErrors(t *testing.T) {
	const p = "[pipelines.p]\n"
	var doubling strings.Builder
	for i := range 30 {
		fmt.Fprintf(&doubling, "pipelines.p%d.steps = ['pipeline<p%d>,pipeline<p%[2]d>']\n", i, i+1)
	}
	for text, want := range map[string]string{
		"defaults = 'x'":  `f.toml: unknown key "defaults" (did you mean "default"?)`,
		"default = 'x'":   `default: unknown pipeline "x"`,
		"version = 2":     "reads version 1, not 2",
		"a = \n":          "f.toml:1:",
		p:                 "pipelines.p: a pipeline needs steps",
		p + "Steps = []":  `unknown key "Steps" (did you mean "steps"?)`,
		p + "steps = 'a'": "pipelines.p.steps: want a list, not a string",
		p + "steps = ['a', {repeat = ['b'], maxx = 2}]":                             `pipelines.p.steps[1]: unknown key "maxx" (did you mean "max"?)`,
		p + "steps = [{repeat = ['b'], max = -1}]":                                  "steps[0].max: a repeat takes from 1",
		p + "steps = [{pass = 'a', llvm = 'b'}]":                                    "exactly one of",
		p + "steps = [{pass = 'a', max = 2}]":                                       "max goes with repeat only",
		p + "steps = [{pass = 'a', functions = '('}]":                               "missing closing )",
		p + "steps = [{pass = 'a', options = {x = [1]}}]":                           "options.x: want a string, a number or a boolean",
		p + "steps = [{pipeline = 'q'}]\n[pipelines.q]\nsteps = [{pipeline = 'p'}]": `pipeline "p" includes itself: p -> q -> p`,
		p + "steps = ['repeat<1000>(repeat<1000>(repeat<2>(a)))']":                  "limit of 1000000",
		doubling.String() + "pipelines.p30.steps = []":                              "more steps than the limit",
		"[plugins.x]\ncommand = 'x'\ntimeout = 5":                                   "plugins.x.timeout: want a duration",
		"[plugins.x]\ncommand = 'x'\nsha256 = 'ab'":                                 "want 64 hexadecimal digits",
		"[plugins.x]\ncommand = \"C:\\Users\"":                                      "single quotes",
		"a = " + strings.Repeat("{a=", 5000):                                        "deeper than the limit",
		"a" + strings.Repeat(".a", 5000) + " = 1":                                   "deeper than the limit",
		strings.Repeat("#", maxText+1):                                              "larger than the limit",
	} {
		c, err := Decode("f.toml", []byte(text))
		if err == nil {
			err = c.Check()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: %v; want %q", text, err, want)
		}
	}
}

// FuzzParse checks that whatever parses is written in a form that means the same.
func FuzzParse(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		steps, err := Parse(text)
		if err != nil {
			return
		}
		_, _ = new(Config).Expand(steps)
		written := Format(steps)
		again, err := Parse(written)
		if err != nil && strings.Contains(err.Error(), "the limit") {
			return // the written form may be a little longer or deeper
		}
		if err != nil || !reflect.DeepEqual(again, steps) {
			t.Fatalf("%q was written as %q, which gives %q, %v", text, written, Format(again), err)
		}
	})
}

// FuzzDecode checks that whatever loads is written in a form that means the same.
func FuzzDecode(f *testing.F) {
	sample, err := os.ReadFile("testdata/version1.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Add([]byte("[[pipelines.p.steps]]\npass = \"\"\"a\"\"\"\n[pipelines.p.steps.options]\n'x y' = 1.5\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		c, err := Decode("fuzz", text)
		if err != nil {
			return
		}
		_ = c.Check()
		again, err := Decode("again", c.Encode())
		if err != nil && strings.Contains(err.Error(), "the limit") {
			return
		}
		if err != nil || !reflect.DeepEqual(again, c) {
			t.Fatalf("%q was written as %q: %v", text, c.Encode(), err)
		}
	})
}
