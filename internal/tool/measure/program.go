package measure

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/llpass/llpass/internal/sys/files"
)

// A Program is something to optimise and run: a module, a source file, or a
// folder with a command that builds it.
type Program struct {
	Name  string
	Args  []string
	Input []byte

	file  string   // a module or a source
	flags []string // for the source's compiler

	dir, build, run string

	output *Output // what it must print, if that is known
	status *int    // how it must exit, likewise

	mu   sync.Mutex
	text []byte // the module, once it is read or compiled
}

// A language is what a file holds.
type language int

const (
	langUnknown language = iota
	langIR
	langC
	langCXX
	langRust
)

func languageOf(path string) language {
	switch filepath.Ext(path) {
	case ".ll", ".bc":
		return langIR
	case ".c":
		return langC
	case ".cc", ".cpp", ".cxx", ".C":
		return langCXX
	case ".rs":
		return langRust
	}
	return langUnknown
}

// LoadFS returns a program for each NAME.ll in files, which must print NAME.out.
func LoadFS(files fs.FS) ([]*Program, error) {
	names, err := fs.Glob(files, "*.ll")
	if err != nil {
		return nil, err
	}
	var programs []*Program
	for _, name := range names {
		p := &Program{Name: strings.TrimSuffix(name, ".ll"), file: name, status: new(0)}
		if p.text, err = fs.ReadFile(files, name); err != nil {
			return nil, err
		}
		printed, err := fs.ReadFile(files, p.Name+".out")
		if err != nil {
			return nil, err
		}
		p.output = outputOf(printed)
		programs = append(programs, p)
	}
	return programs, nil
}

// Load returns the programs in modules, source files, folders of those, and TOML
// suites. Those that no suite describes get args.
func Load(paths, args []string) ([]*Program, error) {
	var programs, unnamed []*Program
	for _, path := range paths {
		if filepath.Ext(path) == ".toml" {
			suite, err := loadSuite(path)
			if err != nil {
				return nil, err
			}
			programs = append(programs, suite...)
			continue
		}
		files, err := programFiles(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			p := &Program{file: file, Args: args}
			programs, unnamed = append(programs, p), append(unnamed, p)
		}
	}
	nameByFile(unnamed)
	seen := map[string]bool{}
	for _, p := range programs {
		if seen[p.Name] {
			return nil, fmt.Errorf("two programs are named %q", p.Name)
		}
		seen[p.Name] = true
	}
	return programs, nil
}

func programFiles(path string) ([]string, error) {
	const kinds = ".ll, .bc, .c, .cpp or .rs"
	info, err := os.Stat(path)
	if err != nil {
		return nil, files.ReadError(path, err)
	}
	if !info.IsDir() {
		if languageOf(path) == langUnknown {
			return nil, fmt.Errorf("%s is no program: want a %s file, or a .toml suite", path, kinds)
		}
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, files.ReadError(path, err)
	}
	var files []string
	for _, entry := range entries {
		if !entry.IsDir() && languageOf(entry.Name()) != langUnknown {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no %s file", path, kinds)
	}
	return files, nil
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// nameByFile gives each program the shortest form of its path that is its alone.
func nameByFile(programs []*Program) {
	for _, form := range []func(string) string{filepath.Clean, filepath.Base, stem} {
		uses := map[string]int{}
		for _, p := range programs {
			uses[form(p.file)]++
		}
		for _, p := range programs {
			if p.Name == "" || uses[form(p.file)] == 1 {
				p.Name = form(p.file)
			}
		}
	}
}

// Check returns an error if a run of p failed, or did not do what is expected of
// p, or else differs from base, unless that is nil.
func (p *Program) Check(got, base *Outcome) error {
	if got.Failure != "" {
		return fmt.Errorf("%s", got.Failure)
	}
	output, status := p.output, p.status
	outputFrom, statusFrom := "expected", "expected"
	if base != nil && output == nil {
		output, outputFrom = &base.Output, "baseline"
	}
	if base != nil && status == nil {
		status, statusFrom = &base.Status, "baseline"
	}
	if status != nil && got.Status != *status {
		return fmt.Errorf("exits with status %d, but the %s status is %d%s", got.Status, statusFrom, *status, indented(got.Stderr))
	}
	if output == nil || got.Output.Sum == output.Sum {
		return nil
	}
	want, have := slices.Collect(bytes.Lines(output.Head)), slices.Collect(bytes.Lines(got.Output.Head))
	for i := range max(len(want), len(have)) {
		if i >= len(want) || i >= len(have) || !bytes.Equal(want[i], have[i]) {
			return fmt.Errorf("prints something else on line %d:\n  %s: %s\n  got:      %s", i+1, outputFrom, quoteLine(want, i), quoteLine(have, i))
		}
	}
	return fmt.Errorf("prints something other than the %s output, after the first %d bytes", outputFrom, len(output.Head))
}

func quoteLine(lines [][]byte, i int) string {
	if i >= len(lines) {
		return "nothing more"
	}
	return fmt.Sprintf("%.200q", lines[i])
}

// indented returns the end of what a tool said, to follow a message.
func indented(said []byte) string {
	said = bytes.TrimSpace(said[max(0, len(said)-3000):])
	if len(said) == 0 {
		return ""
	}
	return "\n  " + strings.ReplaceAll(string(said), "\n", "\n  ")
}
