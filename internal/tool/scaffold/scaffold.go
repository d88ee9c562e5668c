// Package scaffold writes the module of a new plugin.
//
// The module gets its own copy of the framework, in a folder that a replace
// directive names. So it builds wherever it is taken, with or without llpass's
// sources or a published version of them.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	modulePath = "github.com/llpass/llpass"
	sdkDir     = "sdk"
	nameMark   = "PASSNAME" // in the templates
)

//go:embed template
var templates embed.FS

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
// missing or empty. The sources are those of llpass's module.
func Create(dir, name string, sources fs.FS) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s exists and is not empty", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	sdk, err := sdkFiles(sources)
	if err != nil {
		return err
	}
	own, err := pluginFiles(name)
	if err != nil {
		return err
	}
	own["go.mod"], own["go.sum"] = goMod(name, sdk["go.mod"]), sdk["go.sum"]
	return errors.Join(own.write(dir), sdk.write(filepath.Join(dir, sdkDir)))
}

func pluginFiles(name string) (files, error) {
	own := files{}
	err := fs.WalkDir(templates, "template", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := templates.ReadFile(file)
		target := strings.TrimSuffix(strings.TrimPrefix(file, "template/"), ".txt")
		own[strings.Replace(target, "gitignore", ".gitignore", 1)] = []byte(strings.ReplaceAll(string(text), nameMark, name))
		return err
	})
	return own, err
}

// goMod requires all that llpass's own go.mod does, so that its go.sum fits and nothing has to be resolved.
func goMod(name string, llpassMod []byte) []byte {
	var goLine, required string
	for line := range strings.Lines(string(llpassMod)) {
		switch words := strings.Fields(strings.TrimPrefix(line, "require ")); {
		case strings.HasPrefix(line, "go "):
			goLine = line
		case len(words) >= 2 && strings.Contains(words[0], ".") && strings.HasPrefix(words[1], "v"):
			required += fmt.Sprintf("\t%s %s // indirect\n", words[0], words[1])
		}
	}
	return fmt.Appendf(nil, "module llpass-%s\n\n%s\nrequire %s v0.0.0\n\nrequire (\n%s)\n\nreplace %[3]s => ./%[5]s\n",
		name, goLine, modulePath, required, sdkDir)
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
			for _, imported := range internalImports(string(sdk[name])) {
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

func internalImports(source string) []string {
	var packages []string
	for _, rest := range strings.Split(source, `"`+modulePath+"/internal/")[1:] {
		name, _, _ := strings.Cut(rest, `"`)
		packages = append(packages, path.Join("internal", name))
	}
	return packages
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
