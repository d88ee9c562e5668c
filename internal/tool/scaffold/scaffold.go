// Package scaffold writes the module of a new plugin.
//
// The module gets its own copy of the framework, in a folder that a replace
// directive names. So it builds wherever it is taken, with or without llpass's
// sources or a published version of them.
package scaffold

import (
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/llpass/llpass/internal/sys/proc"
)

const (
	modulePath = "github.com/llpass/llpass"
	sdkDir     = "sdk"
	nameMark   = "PASSNAME" // in the templates
)

//go:embed template
var templates embed.FS

// A Kind is a kind of pass to start from, and the folder of its own templates.
type Kind string

// The kinds of pass.
const (
	FuncPass   Kind = "func"
	ModulePass Kind = "module"
)

// files maps paths with slashes to contents.
type files map[string][]byte

// CheckName reports whether name can be that of a pass, a folder and a program.
func CheckName(name string) error {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	if name == "" || !strings.Contains(letters, name[:1]) || strings.Trim(name, letters+"0123456789-") != "" || strings.HasSuffix(name, "-") {
		return fmt.Errorf("%q is no name for a pass: use lower-case letters, digits and inner hyphens, and start with a letter", name)
	}
	return nil
}

// Create writes a plugin with a pass of the given name to dir, which must be
// missing or empty. The sources are those of llpass's module. A failure leaves nothing.
func Create(dir, name string, kind Kind, sources fs.FS) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s exists and is not empty", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	sdk, err := sdkFiles(sources)
	if err != nil {
		return err
	}
	own, err := pluginFiles(name, kind)
	if err != nil {
		return err
	}
	if own["go.mod"], err = goMod(name, sdk["go.mod"]); err != nil {
		return err
	}
	own["go.sum"] = sdk["go.sum"]
	for name, text := range sdk {
		own[path.Join(sdkDir, name)] = text
	}
	if err := own.writeAtOnce(dir); err != nil {
		return fmt.Errorf("cannot write %s: %w", dir, err)
	}
	return nil
}

func pluginFiles(name string, kind Kind) (files, error) {
	own := files{}
	for _, root := range []string{"template/common", "template/" + string(kind)} {
		err := fs.WalkDir(templates, root, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := templates.ReadFile(file)
			target := strings.TrimSuffix(strings.TrimPrefix(file, root+"/"), ".txt")
			own[strings.Replace(target, "gitignore", ".gitignore", 1)] = []byte(strings.ReplaceAll(string(text), nameMark, name))
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return own, nil
}

// goMod requires all that llpass's own go.mod does, so that its go.sum fits and nothing has to be resolved.
func goMod(name string, llpassMod []byte) ([]byte, error) {
	theirs, err := modfile.Parse("go.mod", llpassMod, nil)
	if err != nil {
		return nil, err
	}
	required := []*modfile.Require{{Mod: module.Version{Path: modulePath, Version: "v0.0.0"}}}
	for _, r := range theirs.Require {
		required = append(required, &modfile.Require{Mod: r.Mod, Indirect: true})
	}
	own := new(modfile.File)
	if err := errors.Join(own.AddModuleStmt("llpass-"+name), own.AddGoStmt(theirs.Go.Version)); err != nil {
		return nil, err
	}
	own.SetRequireSeparateIndirect(required)
	if err := own.AddReplace(modulePath, "", "./"+sdkDir, ""); err != nil {
		return nil, err
	}
	own.Cleanup()
	return own.Format()
}

// sdkFiles returns the public packages, and the internal ones that they import, without tests.
func sdkFiles(sources fs.FS) (files, error) {
	sdk := files{}
	var packages []string
	for _, root := range []string{"framework", "plugins"} {
		found, err := fs.Glob(sources, root+"/*")
		if err != nil {
			return nil, err
		}
		packages = append(packages, found...)
	}
	if err := sdk.read(sources, "LICENSE", "go.mod", "go.sum"); err != nil {
		return nil, err
	}
	for next := 0; next < len(packages); next++ {
		names, err := fs.Glob(sources, packages[next]+"/*.*")
		if err != nil {
			return nil, err
		}
		names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
		if err := sdk.read(sources, names...); err != nil {
			return nil, err
		}
		for _, name := range names {
			imports, err := internalImports(name, sdk[name])
			if err != nil {
				return nil, err
			}
			for _, imported := range imports {
				if !slices.Contains(packages, imported) {
					packages = append(packages, imported)
				}
			}
		}
	}
	return sdk, nil
}

func (f files) read(sources fs.FS, names ...string) (err error) {
	for _, name := range names {
		if f[name], err = fs.ReadFile(sources, name); err != nil {
			return err
		}
	}
	return nil
}

func internalImports(name string, source []byte) ([]string, error) {
	if path.Ext(name) != ".go" {
		return nil, nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	var packages []string
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // it parsed
		if inner, ok := strings.CutPrefix(imported, modulePath+"/internal/"); ok {
			packages = append(packages, path.Join("internal", inner))
		}
	}
	return packages, nil
}

// writeAtOnce writes to a scratch folder in the nearest folder that exists, and then moves everything into place.
func (f files) writeAtOnce(dir string) error {
	existing, missing := filepath.Clean(dir), ""
	for existing != filepath.Dir(existing) {
		if _, err := os.Stat(existing); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = filepath.Join(filepath.Base(existing), missing)
		existing = filepath.Dir(existing)
	}
	stage := filepath.Join(existing, ".llpass-new-"+rand.Text())
	remove, err := proc.Temporary(stage, func() error { return os.Mkdir(stage, 0o777) })
	if err != nil {
		return cause(err)
	}
	defer remove()
	if err := f.write(filepath.Join(stage, missing)); err != nil {
		return cause(err)
	}
	entries, err := os.ReadDir(stage)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(stage, entry.Name()), filepath.Join(existing, entry.Name())))
	}
	return err
}

// cause leaves out the path of a scratch file, which means nothing to the user.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

func (f files) write(dir string) error {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(target, f[name], 0o666); err != nil {
			return err
		}
	}
	return nil
}
