package suite

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/text"
)

// LoadFS returns a program for each NAME.ll in files, which must print NAME.out.
func LoadFS(files fs.FS) ([]*Program, error) {
	names, err := fs.Glob(files, "*.ll")
	if err != nil {
		return nil, err
	}
	var programs []*Program
	for _, name := range names {
		p := &Program{Name: strings.TrimSuffix(name, ".ll"), File: name, Workload: Workload{Status: new(0)}}
		if p.Module, err = fs.ReadFile(files, name); err != nil {
			return nil, err
		}
		printed, err := fs.ReadFile(files, p.Name+".out")
		if err != nil {
			return nil, err
		}
		p.Output = printed
		programs = append(programs, p)
	}
	return programs, nil
}

// Load returns the programs in modules, source files, folders of those, and TOML
// suites. Those that no suite describes get args. Unless a file has that name,
// "real" stands for the suite of published projects.
func Load(paths, args []string) ([]*Program, error) {
	var programs, unnamed []*Program
	for _, path := range paths {
		if _, err := os.Stat(path); path == realName && err != nil {
			programs = append(programs, realPrograms()...)
			continue
		}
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
			p := &Program{File: file, Workload: Workload{Args: args}}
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

// Pick returns the programs whose names match one of the patterns, which are as
// for [path.Match]. With no patterns it returns all.
func Pick(programs []*Program, patterns []string) ([]*Program, error) {
	if len(patterns) == 0 {
		return programs, nil
	}
	var picked []*Program
	var names []string
	used := map[string]bool{}
	for _, p := range programs {
		names = append(names, p.Name)
		wanted := false
		for _, pattern := range patterns {
			if matches, _ := path.Match(pattern, p.Name); matches || pattern == p.Name {
				used[pattern] = true
				wanted = true
			}
		}
		if wanted {
			picked = append(picked, p)
		}
	}
	for _, pattern := range patterns {
		if !used[pattern] {
			return nil, fmt.Errorf("there is no program %q%s", pattern, cmp.Or(text.Hint(pattern, names), fmt.Sprintf(" among %.300q", names[:min(len(names), 20)])))
		}
	}
	return picked, nil
}

func programFiles(path string) ([]string, error) {
	const kinds = ".ll, .bc, .c, .cpp or .rs"
	info, err := os.Stat(path)
	if err != nil {
		return nil, files.ReadError(path, err)
	}
	if !info.IsDir() {
		if LanguageOf(path) == Unknown {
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
		if !entry.IsDir() && LanguageOf(entry.Name()) != Unknown {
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
			uses[form(p.File)]++
		}
		for _, p := range programs {
			if p.Name == "" || uses[form(p.File)] == 1 {
				p.Name = form(p.File)
			}
		}
	}
}
