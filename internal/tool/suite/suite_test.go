package suite

import (
	"os"
	"path/filepath"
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
		"":                             "needs a [programs.NAME] table",
		"version = 2":                  "needs a newer llpass",
		"[pipelines.x]":                "name it with -config",
		"[program.x]":                  `did you mean "programs"`,
		"programs.x = 1":               "programs.x: want a table",
		"[programs.x]\nsorce = 'a.c'":  `programs.x: unknown key "sorce" (did you mean "source"?)`,
		"[programs.x]\nsource = 'b.c'": "b.c",
		"[programs.x]\nbuild = 'make'": "want either source, or build and run",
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
