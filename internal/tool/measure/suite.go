package measure

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/text"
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
	if err := onlyKeys(top, "version", "programs"); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	tables, _ := top["programs"].(map[string]any)
	if len(tables) == 0 {
		return nil, fmt.Errorf("%s: a suite needs a [programs.NAME] table for each program", path)
	}
	var programs []*Program
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		p, err := suiteProgram(name, tables[name], filepath.Dir(path))
		if err != nil {
			return nil, fmt.Errorf("%s: programs.%s: %w", path, name, err)
		}
		programs = append(programs, p)
	}
	return programs, nil
}

func onlyKeys(table map[string]any, known ...string) error {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("unknown key %q%s", key, text.Hint(key, known))
		}
	}
	return nil
}

func suiteProgram(name string, value any, dir string) (*Program, error) {
	table, ok := value.(map[string]any)
	if !ok || name == "" {
		return nil, errors.New("want a table with a name")
	}
	if err := onlyKeys(table, "source", "flags", "dir", "build", "run", "args", "input", "output", "status"); err != nil {
		return nil, err
	}
	f := &fields{table: table, dir: dir}
	p := &Program{
		Name: name, Args: f.list("args"), Input: f.contents("input"),
		file: f.path("source"), flags: f.list("flags"),
		dir: cmp.Or(f.path("dir"), dir), build: field[string](f, "build", "a string"), run: field[string](f, "run", "a string"),
		status: new(int(field[int64](f, "status", "a number"))),
	}
	if table["output"] != nil {
		p.output = outputOf(f.contents("output"))
	}
	switch {
	case f.err != nil:
		return nil, f.err
	case (p.file == "") == (p.build == ""), (p.build == "") != (p.run == ""):
		return nil, errors.New("want either source, or build and run")
	case p.file != "" && languageOf(p.file) == langUnknown:
		return nil, errors.New("source: want a .ll, .bc, .c, .cpp or .rs file")
	case p.build != "" && !filepath.IsLocal(p.run):
		return nil, errors.New("run: want the path of a program inside the folder; its arguments go in args")
	case p.build != "" && p.flags != nil, p.file != "" && table["dir"] != nil:
		return nil, errors.New("flags goes with source, and dir with build")
	}
	return p, nil
}

// fields reads the values of a table, and keeps the first error.
type fields struct {
	table map[string]any
	dir   string
	err   error
}

func (f *fields) fail(key string, err error) {
	if f.err == nil {
		f.err = fmt.Errorf("%s: %w", key, err)
	}
}

func field[T any](f *fields, key, kind string) T {
	value, ok := f.table[key].(T)
	if !ok && f.table[key] != nil {
		f.fail(key, errors.New("want "+kind))
	}
	return value
}

func (f *fields) list(key string) []string {
	var words []string
	for _, value := range field[[]any](f, key, "a list of strings") {
		word, ok := value.(string)
		if !ok {
			f.fail(key, errors.New("want a list of strings"))
		}
		words = append(words, word)
	}
	return words
}

// path returns a file that exists, given relative to the suite, or "".
func (f *fields) path(key string) string {
	path := field[string](f, key, "a file's name")
	if path == "" {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.dir, path)
	}
	if _, err := os.Stat(path); err != nil {
		f.fail(key, files.ReadError(path, err))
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
		f.fail(key, files.ReadError(path, err))
	}
	return data
}
