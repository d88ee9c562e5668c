package suite

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/llpass/llpass/internal/sys/files"
)

const suiteVersion = 1

// The limits on what is read, in bytes.
const (
	maxSuite = 1 << 20
	maxData  = 1 << 30 // an input, or an expected output
)

func loadSuite(path string) ([]*Program, error) {
	text, err := files.Read(path, maxSuite)
	if err != nil {
		return nil, err
	}
	top, err := files.DecodeTOML(path, text)
	if err != nil {
		return nil, err
	}
	if version, ok := top["version"].(int64); ok && version > suiteVersion {
		return nil, fmt.Errorf("%s: version %d needs a newer llpass; this one reads version %d", path, version, suiteVersion)
	}
	if version, ok := top["version"]; ok && version != int64(suiteVersion) {
		return nil, fmt.Errorf("%s: want version = %d, a whole number without quotes", path, suiteVersion)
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
		f := &fields{Checker: c, at: "programs." + toml.Key{name}.String(), dir: filepath.Dir(path)}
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
	f.table = f.Table(f.at, value, "source", "flags", "dir", "archive", "build", "run",
		"args", "input", "output", "status", "mask", "train-args", "train-input")
	p := &Program{
		Name: name,
		File: f.path("source"), Flags: f.list("flags"),
		Dir: cmp.Or(f.path("dir"), f.dir), Archives: f.archives(), Build: field[string](f, "build"), Run: field[string](f, "run"),
		Workload: Workload{
			Args: f.list("args"), Input: f.contents("input"),
			Output: f.contents("output"), Status: new(int(field[int64](f, "status"))), Mask: f.patterns("mask"),
		},
	}
	p.Train = f.training(p.Workload)
	switch {
	case name == "":
		f.Fail("programs", "a program needs a name")
	case (p.File == "") == (p.Build == ""), (p.Build == "") != (p.Run == ""):
		f.Fail(f.at, "want either source, or build and run")
	case p.File != "" && LanguageOf(p.File) == Unknown:
		f.Fail(f.at+".source", "want a .ll, .bc, .c, .cpp or .rs file")
	case p.Build != "" && !filepath.IsLocal(p.Run):
		f.Fail(f.at+".run", "want the path of a program inside the folder; its arguments go in args")
	case p.Build != "" && p.Flags != nil, p.File != "" && (f.table["dir"] != nil || p.Archives != nil):
		f.Fail(f.at, "flags goes with source, and dir and archive with build")
	}
	return p
}

// training returns the measured workload with the changes for training, or nil if there are none.
func (f *fields) training(w Workload) *Workload {
	hasArgs, hasInput := f.table["train-args"] != nil, f.table["train-input"] != nil
	if !hasArgs && !hasInput {
		return nil
	}
	w.Output = nil
	if hasArgs {
		w.Args = f.list("train-args")
	}
	if hasInput {
		w.Input = f.contents("train-input")
	}
	return &w
}

// archives reads one table, or a list of them.
func (f *fields) archives() []*Archive {
	at, value := f.at+".archive", f.table["archive"]
	if _, single := value.(map[string]any); single {
		return []*Archive{f.archive(at, value)}
	}
	if _, bare := value.(string); bare {
		f.Fail(at, `want a table, such as {file = "x.tar.gz", sha256 = "..."}`)
	}
	var archives []*Archive
	for i, table := range f.List(at, value) {
		archives = append(archives, f.archive(fmt.Sprintf("%s[%d]", at, i), table))
	}
	return archives
}

func (f *fields) archive(at string, value any) *Archive {
	g := &fields{Checker: f.Checker, at: at, table: f.Table(at, value, "file", "url", "debian", "sha256", "into", "keep")}
	a := &Archive{
		File: field[string](g, "file"), URL: field[string](g, "url"), Debian: field[string](g, "debian"),
		SHA256: strings.ToLower(field[string](g, "sha256")), Into: field[string](g, "into"), Keep: g.list("keep"),
	}
	if a.File != "" && !filepath.IsAbs(a.File) {
		a.File = filepath.Join(f.dir, a.File)
	}
	sum, badSum := hex.DecodeString(a.SHA256)
	isOutside := func(path string) bool { return !filepath.IsLocal(path) }
	switch {
	case a.File == "" && a.URL == "":
		f.Fail(at, "want the archive's file or url")
	case badSum != nil || len(sum) != sha256.Size:
		f.Fail(at+".sha256", "want the 64 hexadecimal digits that sha256sum prints")
	case a.URL != "" && !strings.HasPrefix(a.URL, "https://") && !strings.HasPrefix(a.URL, "http://"):
		f.Fail(at+".url", "want an https or http address")
	case a.Debian != "" && !regexp.MustCompile(`^[a-z0-9][a-z0-9+.-]+$`).MatchString(a.Debian):
		f.Fail(at+".debian", "want the name of a source package")
	case isOutside(cmp.Or(a.Into, ".")) || slices.ContainsFunc(a.Keep, isOutside):
		f.Fail(at, "into and keep want paths inside the folder")
	}
	return a
}

func (f *fields) patterns(key string) []string {
	patterns := f.list(key)
	for i, pattern := range patterns {
		if _, err := regexp.Compile(pattern); err != nil {
			f.Fail(fmt.Sprintf("%s.%s[%d]", f.at, key, i), "%w", err)
		}
	}
	return patterns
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
	data, err := files.Read(path, maxData)
	if err != nil {
		f.Fail(f.at+"."+key, "%w", err)
	}
	return data
}
