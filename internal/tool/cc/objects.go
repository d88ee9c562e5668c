package cc

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/files"
)

const (
	storeVariable = "LLPASS_OBJECTS"
	logVariable   = "LLPASS_OBJECT_LOG"
	// RootVariable names the folder of the copy in which a project is being built.
	RootVariable = "LLPASS_BUILD_ROOT"
)

// An objectStore lets builds of one project, each in a fresh copy, compile a
// file only once with the same settings. It takes the headers to be the same
// in every copy, so it must not outlast one run of llpass tune.
type objectStore struct{ dir, log, root string }

// ReuseObjects returns the environment in which llpass cc keeps objects in dir,
// and lists those of one build in the file log.
func ReuseObjects(dir, log string) []string {
	return []string{storeVariable + "=" + dir, logVariable + "=" + log}
}

func objectStoreFromEnvironment() *objectStore {
	s := &objectStore{dir: os.Getenv(storeVariable), log: os.Getenv(logVariable), root: os.Getenv(RootVariable)}
	if s.dir == "" || s.log == "" || s.root == "" || os.Getenv(bypassVariable) != "" {
		return nil
	}
	return s
}

// Compiled is a source file of a build, and its object in the store.
type Compiled struct {
	Source string // with slashes, from the project's folder if it is in there
	Object string
	Path   string // of the source
}

// ReadCompiled returns what a build has compiled, sorted, less the probes of its build system.
func ReadCompiled(log string) ([]Compiled, error) {
	f, err := os.Open(log)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var all []Compiled
	for lines := json.NewDecoder(f); lines.More(); {
		var c Compiled
		if err := lines.Decode(&c); err != nil {
			return nil, err
		}
		if files.IsRegular(c.Path) && !strings.Contains(c.Source, "CMakeFiles/") {
			all = append(all, c)
		}
	}
	slices.SortFunc(all, func(a, b Compiled) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Object, b.Object))
	})
	return slices.Compact(all), nil
}

// reuseOr writes the outputs of a command for one source from the store, or else calls compile and keeps them.
func (s *objectStore) reuseOr(ctx context.Context, compile func() error, line *commandLine, p pipeline.Pipeline, use objectUse) error {
	source := files.Absolute(line.args[line.sources()[0]])
	outputs := line.outputs()
	sum, err := files.SHA256(source)
	if err != nil || outputs == nil {
		return compile()
	}
	stem := filepath.Join(s.dir, s.key(sum, line, p, use))
	unlock, err := files.Lock(ctx, stem+".lock") // another trial may be compiling it now
	if err != nil {
		return err
	}
	defer unlock()

	kept := []string{stem + ".o", stem + ".d"}[:len(outputs)]
	if files.IsRegular(kept[len(kept)-1]) {
		err = copyEach(outputs, kept, s.mask(), s.root)
	} else if err = compile(); err == nil {
		err = copyEach(kept, outputs, s.root, s.mask())
	}
	if err != nil {
		return err
	}
	name := filepath.ToSlash(strings.TrimPrefix(source, s.root+string(filepath.Separator)))
	return s.note(Compiled{Source: name, Object: kept[0], Path: source})
}

// mask stands for the root in what is kept. It is as long, so an object stays valid.
func (s *objectStore) mask() string { return "/" + strings.Repeat("\x01", len(s.root)-1) }

func (s *objectStore) key(sourceSum string, line *commandLine, p pipeline.Pipeline, use objectUse) string {
	words := []string{sourceSum, files.Absolute(".")}
	for i, word := range line.words {
		if i == 0 || line.words[i-1] != "-o" {
			words = append(words, word)
		}
	}
	words = append(words, recipeFlags(p.Recipe, line, use)...)
	before, middle, after := p.Stages()
	words = append(words, pipeline.Format(before), pipeline.Format(middle), pipeline.Format(after))
	return digest(strings.ReplaceAll(strings.Join(words, "\x00"), s.root, ""))
}

// outputs returns the object and, if it is named, the dependency file. It returns nil if the command writes anything else.
func (c *commandLine) outputs() []string {
	others := []string{"-S", "-Wp,-M", "-MJ", "--coverage", "-ftest-coverage", "-gsplit-dwarf", "-fmodule", "--precompile", "-fsave-optimization-record", "-fstack-usage"}
	isJoined := func(arg string) bool {
		return arg != "-o" && strings.HasPrefix(arg, "-o") || arg != "-MF" && strings.HasPrefix(arg, "-MF")
	}
	if !c.has("-c") || c.hasPrefix(others...) || slices.ContainsFunc(c.args, isJoined) {
		return nil
	}
	source := filepath.Base(c.args[c.sources()[0]])
	object := cmp.Or(c.valueOf("-o"), strings.TrimSuffix(source, filepath.Ext(source))+".o")
	if object == "-" || object == os.DevNull {
		return nil
	}
	if dependencies := c.valueOf("-MF"); dependencies != "" && c.has("-MD", "-MMD") {
		return []string{object, dependencies}
	}
	return []string{object}
}

// copyEach copies files, with one folder's path replaced by another.
func copyEach(to, from []string, oldRoot, newRoot string) error {
	for i, path := range from {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if i == 1 { // the dependency file
			forMake := strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$")
			oldRoot, newRoot = forMake.Replace(oldRoot), forMake.Replace(newRoot)
		}
		if err := files.WriteBytes(to[i], bytes.ReplaceAll(data, []byte(oldRoot), []byte(newRoot))); err != nil {
			return err
		}
	}
	return nil
}

func (s *objectStore) note(c Compiled) error {
	f, err := os.OpenFile(s.log, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(f).Encode(c), f.Close())
}
