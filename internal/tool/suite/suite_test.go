package suite

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestBadSuites(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.c"), "")
	for text, want := range map[string]string{
		"":              "needs a [programs.NAME] table",
		"version = 2":   "needs a newer llpass",
		"version = '1'": "a whole number without quotes",
		"[programs.x]\nsource = 'a.c'\nmask = ['(']":                          "mask[0]: error parsing regexp",
		"[programs.x]\nbuild = 'make'\nrun = 'x'\narchive = 'x.tar'":          "archive: want a table",
		"[programs.x]\nbuild = 'make'\nrun = 'x'\narchive = {file = 'x.tar'}": "archive.sha256: want the 64",
		"[programs.x]\nbuild = 'make'\nrun = 'x'\narchive = [{sha256 = ''}]":  "archive[0]: want the archive's file or url",
		"[pipelines.x]":                                 "name it with -config",
		"[program.x]":                                   `did you mean "programs"`,
		"programs.x = 1":                                "programs.x: want a table",
		"[programs.x]\nsorce = 'a.c'":                   `programs.x: unknown key "sorce" (did you mean "source"?)`,
		"[programs.x]\nsource = 'b.c'":                  "b.c",
		"[programs.x]\nbuild = 'make'":                  "want either source, or build and run",
		"[programs.x]\nbuild = 'make'\nrun = '../x'":    "inside the folder",
		"[programs.x]\nsource = 'a.c'\nargs = 'a b'":    "args: want a list,",
		"[programs.x]\nsource = 'a.c'\nargs = [1]":      "args[0]: want a string",
		"[programs.x]\nsource = 'a.c'\nstatus = 'zero'": "status: want an integer",
	} {
		path := filepath.Join(dir, "suite.toml")
		write(t, path, text)
		if _, err := Load([]string{path}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestNames(t *testing.T) {
	programs := []*Program{{File: "x/a.c"}, {File: "x/b.c"}, {File: "x/b.ll"}, {File: "x/c.c"}, {File: "./y/c.c"}}
	nameByFile(programs)
	for i, want := range []string{"a", "b.c", "b.ll", "x/c.c", "y/c.c"} {
		if programs[i].Name != filepath.FromSlash(want) {
			t.Errorf("%s is named %s, want %s", programs[i].File, programs[i].Name, want)
		}
	}
}

func TestTrainingWorkload(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.c", "big", "small"} {
		write(t, filepath.Join(dir, name), name)
	}
	path := filepath.Join(dir, "suite.toml")
	write(t, path, "[programs.a]\nsource = 'a.c'\nargs = ['-v']\ninput = 'big'\noutput = 'big'\ntrain-input = 'small'\n[programs.b]\nsource = 'a.c'")
	programs, err := Load([]string{path}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if w := programs[0].Training(); string(w.Input) != "small" || len(w.Args) != 1 || w.Output != nil || string(programs[0].Input) != "big" {
		t.Errorf("training: %+v", w)
	}
	if programs[1].Training() != &programs[1].Workload {
		t.Error("a program with one workload does not train on it")
	}
}

// TestRealWorkloadsStay keeps results of the published projects comparable between releases.
func TestRealWorkloadsStay(t *testing.T) {
	t.Chdir(t.TempDir())
	all, err := Load([]string{"real"}, nil)
	if err != nil || len(all) < 8 {
		t.Fatalf("%d programs, %v", len(all), err)
	}
	picked, err := Pick(all, []string{"zlib", "expat", "*ml", "double-*"})
	var got []string
	for _, p := range picked {
		got = append(got, p.Name+" "+p.Fingerprint())
	}
	if want := []string{"double-conversion ca8e5d75d1cb", "expat 492ce61e822e", "yaml 8c4ebcdd93eb", "zlib 01009201cb3a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Pick(all, []string{"zlb"}); err == nil || !strings.Contains(err.Error(), `did you mean "zlib"`) {
		t.Errorf("a misspelt name: %v", err)
	}
}

// Later versions must go on reading testdata/version1, which has every key, to this.
func TestReadsVersion1(t *testing.T) {
	t.Chdir("testdata/version1")
	got, err := Load([]string{"suite.toml"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	mask := []string{"^took "}
	archive := &Archive{
		File: "tool.tar.gz", URL: "https://example.com/tool.tar.gz", Debian: "tool",
		SHA256: strings.Repeat("00112233445566778899aabbccddeeff", 2), Into: "src", Keep: []string{"*.c"},
	}
	want := []*Program{
		{
			Name: "one", File: "one.c", Flags: []string{"-DONE"}, Dir: ".",
			Workload: Workload{Args: []string{"-v"}, Input: []byte("large\n"), Output: []byte("small\n"), Status: new(3), Mask: mask},
			Train:    &Workload{Args: []string{"-q"}, Input: []byte("small\n"), Status: new(3), Mask: mask},
		},
		{Name: "project", Dir: "project", Build: "make", Run: "tool", Archives: []*Archive{archive}, Workload: Workload{Status: new(0)}},
	}
	if !reflect.DeepEqual(got, want) {
		text, _ := json.Marshal(got)
		t.Errorf("got %s", text)
	}
}
