package suite

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/llpass/llpass/internal/sys/files"
)

const suiteVersion = 1

func loadSuite(path string) ([]*Program, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, files.ReadError(path, err)
	}
	top, err := files.DecodeTOML(path, text)
	if err != nil {
		return nil, err
	}
	if version, ok := top["version"]; ok && version != int64(suiteVersion) {
		return nil, fmt.Errorf("%s: version %v needs a newer llpass; this one reads version %d", path, version, suiteVersion)
	}
	if top["pipelines"] != nil {
		return nil, fmt.Errorf("%s holds pipelines, not programs: name it with -config", path)
	}
	c := new(files.Checker)
	c.Table("", top, "version", "programs")
	tables := files.As[map[string]any](c, "programs", top["programs"])
	if len(tables) == 0 {
		c.Fail("", "a suite needs a [programs.NAME] table for each program")
	}
	var programs []*Program
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		f := &fields{Checker: c, at: "programs." + name, dir: filepath.Dir(path)}
		programs = append(programs, f.program(name, tables[name]))
	}
	if c.Err != nil {
		return nil, fmt.Errorf("%s: %w", path, c.Err)
	}
	return programs, nil
}

// fields reads the values of one program's table.
type fields struct {
	*files.Checker
	at    string // the table's path
	table map[string]any
	dir   string
}

func (f *fields) program(name string, value any) *Program {
	f.table = f.Table(f.at, value, "source", "flags", "dir", "build", "run", "args", "input", "output", "status")
	p := &Program{
		Name: name, Args: f.list("args"), Input: f.contents("input"),
		File: f.path("source"), Flags: f.list("flags"),
		Dir: cmp.Or(f.path("dir"), f.dir), Build: field[string](f, "build"), Run: field[string](f, "run"),
		Output: f.contents("output"), Status: new(int(field[int64](f, "status"))),
	}
	switch {
	case name == "":
		f.Fail("programs", "a program needs a name")
	case (p.File == "") == (p.Build == ""), (p.Build == "") != (p.Run == ""):
		f.Fail(f.at, "want either source, or build and run")
	case p.File != "" && LanguageOf(p.File) == Unknown:
		f.Fail(f.at+".source", "want a .ll, .bc, .c, .cpp or .rs file")
	case p.Build != "" && !filepath.IsLocal(p.Run):
		f.Fail(f.at+".run", "want the path of a program inside the folder; its arguments go in args")
	case p.Build != "" && p.Flags != nil, p.File != "" && f.table["dir"] != nil:
		f.Fail(f.at, "flags goes with source, and dir with build")
	}
	return p
}

func field[T any](f *fields, key string) T { return files.As[T](f.Checker, f.at+"."+key, f.table[key]) }

func (f *fields) list(key string) []string { return f.Strings(f.at+"."+key, f.table[key]) }

// path returns a file that exists, given relative to the suite, or "".
func (f *fields) path(key string) string {
	path := field[string](f, key)
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.dir, path)
	}
	if _, err := os.Stat(path); err != nil {
		f.Fail(f.at+"."+key, "%w", files.ReadError(path, err))
	}
	return path
}

func (f *fields) contents(key string) []byte {
	path := f.path(key)
	if path == "" {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		f.Fail(f.at+"."+key, "%w", files.ReadError(path, err))
	}
	return data
}
