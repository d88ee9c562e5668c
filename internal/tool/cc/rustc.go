package cc

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/llpass/llpass/framework/pipeline"
	"github.com/llpass/llpass/internal/sys/llvmtool"
)

// RustcLLVM returns the major version of LLVM that the output of rustc -vV names, or 0.
func RustcLLVM(version string) (major int) {
	_, number, _ := strings.Cut(version, "LLVM version: ")
	_, _ = fmt.Sscanf(number, "%d", &major)
	return major
}

// A rustBuild compiles one crate. With -Clinker-plugin-lto, rustc simplifies the
// module and writes bitcode where object code should be; we turn that into
// code, in the library that rustc has made or on its way to the linker.
type rustBuild struct {
	*optimiser
	shim              *shim
	level, relocation string
}

// A crate holds rustc's arguments by name, without dashes. Those of -C are named "C name".
type crate map[string][]string

func parseCrate(args []string) crate {
	c := crate{}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch arg {
		case "-C", "--codegen", "--crate-name", "--crate-type", "--out-dir", "--emit", "--print", "-o":
			if i++; i < len(args) {
				arg += "=" + args[i]
			}
		case "-O":
			arg = "-Copt-level=3"
		}
		for _, start := range []string{"--codegen=", "-C=", "-C"} {
			if option, ok := strings.CutPrefix(arg, start); ok {
				arg = "-C " + option
				break
			}
		}
		if name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); strings.HasPrefix(arg, "-") {
			c[name] = append(c[name], strings.Split(value, ",")...)
		}
	}
	return c
}

func (c crate) last(name string) string {
	if values := c[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func (c crate) isOn(name string) bool {
	return c[name] != nil && !slices.Contains([]string{"no", "n", "off", "false"}, c.last(name))
}

func (c crate) makes(kinds ...string) bool {
	return slices.ContainsFunc(c["crate-type"], func(kind string) bool { return slices.Contains(kinds, kind) })
}

func (r *rustBuild) compile(ctx context.Context, args []string) error {
	plain := r.command(ctx, append([]string{r.shim.Rustc}, args...)...)
	if slices.Equal(args, []string{"-vV"}) {
		// Cargo rebuilds whatever another version of rustc has built.
		err := run(plain)
		fmt.Fprintf(r.Stdout, "llpass: %s\n", r.shim.Stamp)
		return err
	}
	c := parseCrate(expandArgFiles(args))
	r.name = cmp.Or(c.last("crate-name"), "the crate")
	r.level, r.relocation = cmp.Or(c.last("C opt-level"), "0"), cmp.Or(c.last("C relocation-model"), "pic")
	library := c.makes("lib", "rlib")
	switch {
	case c["print"] != nil, c["emit"] != nil && !slices.Contains(c["emit"], "link"):
		return run(plain)
	case c.makes("proc-macro"), strings.HasPrefix(r.name, "build_script_"):
		return run(plain)
	case r.level == "0":
		if os.Getenv("CARGO_PRIMARY_PACKAGE") != "" && !library {
			r.warn("%s is built without optimisation, so the pipeline does not run; try --release", r.name)
		}
		return run(plain)
	case library && c.last("C embed-bitcode") != "no":
		return run(plain) // link-time optimisation will take its bitcode into the final crate
	case c.isOn("C linker-plugin-lto"):
		r.warn("-Clinker-plugin-lto leaves optimisation to the linker, so the pipeline does not run on %s", r.name)
		return run(plain)
	case c.isOn("C lto") && c.last("C lto") == "thin":
		r.warn(`with lto = "thin" the pipeline does not run on %s; "fat" works`, r.name)
		return run(plain)
	}

	// rustc tells the kind of a linker by its name, so the stand-in has the same.
	dir, err := os.MkdirTemp(r.shim.dir, "crate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	linker := cmp.Or(c.last("C linker"), "cc")
	standIn := filepath.Join(dir, filepath.Base(linker))
	if err := r.shim.writeScript(standIn, "link", r.name, r.level, r.relocation, linker); err != nil {
		return err
	}
	plain.Args = append(plain.Args, "-Clinker-plugin-lto", "-Ccodegen-units=1", "-Clinker="+standIn)
	if len(r.Before) > 0 {
		plain.Args = append(plain.Args, "-Cno-prepopulate-passes")
	}
	if err := run(plain); err != nil {
		return err
	}
	stem := filepath.Join(c.last("out-dir"), "lib"+r.name+c.last("C extra-filename"))
	if library {
		err = r.finishArchive(ctx, cmp.Or(c.last("o"), stem+".rlib"), dir)
	}
	if c.makes("staticlib") && err == nil {
		err = r.finishArchive(ctx, cmp.Or(c.last("o"), stem+".a"), dir)
	}
	return err
}

// expandArgFiles replaces each @FILE by its lines.
func expandArgFiles(args []string) []string {
	var all []string
	for _, arg := range args {
		if path, ok := strings.CutPrefix(arg, "@"); ok {
			if text, err := os.ReadFile(path); err == nil {
				all = append(all, strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")...)
				continue
			}
		}
		all = append(all, arg)
	}
	return all
}

// link turns the crate's bitcode into code and calls the real linker.
func (r *rustBuild) link(ctx context.Context, linker string, args []string) error {
	isForPlugin := func(arg string) bool {
		return strings.HasPrefix(arg, "-Wl,-plugin-opt") || strings.HasPrefix(arg, "-plugin-opt")
	}
	for _, arg := range args {
		words := expandArgFiles([]string{arg})
		path, inFile := strings.CutPrefix(arg, "@")
		inFile = inFile && isFile(path)
		for _, word := range words {
			if inFile {
				word = strings.NewReplacer(`\\`, `\`, `\ `, ` `).Replace(word)
			}
			if strings.HasSuffix(word, ".o") && isFile(word) {
				if _, err := r.finishObject(ctx, word); err != nil {
					return err
				}
			}
		}
		if inFile {
			if err := os.WriteFile(path, []byte(strings.Join(slices.DeleteFunc(words, isForPlugin), "\n")+"\n"), 0o600); err != nil {
				return err
			}
		}
	}
	return run(r.command(ctx, append([]string{linker}, slices.DeleteFunc(args, isForPlugin)...)...))
}

// finishArchive turns the members that are bitcode into code, working in dir.
func (r *rustBuild) finishArchive(ctx context.Context, archive, dir string) error {
	names, err := r.filter(ctx, nil, r.shim.Ar, "t", archive)
	if err != nil {
		return err
	}
	members := slices.DeleteFunc(strings.Split(string(names), "\n"), func(name string) bool { return !strings.HasSuffix(name, ".rcgu.o") })
	if len(members) == 0 {
		return nil
	}
	if _, err := r.filter(ctx, nil, r.shim.Ar, append([]string{"x", "--output=" + dir, archive}, members...)...); err != nil {
		return err
	}
	replace := []string{"r", archive}
	for _, name := range members {
		path := filepath.Join(dir, name)
		if was, err := r.finishObject(ctx, path); err != nil {
			return err
		} else if was {
			replace = append(replace, path)
		}
	}
	_, err = r.filter(ctx, nil, r.shim.Ar, replace...)
	return err
}

// finishObject replaces a file of bitcode by code, and reports whether it was one.
func (r *rustBuild) finishObject(ctx context.Context, path string) (bool, error) {
	module, err := os.ReadFile(path)
	if err != nil || !llvmtool.IsBitcode(module) {
		return false, err
	}
	var head []pipeline.Step
	if len(r.Before) > 0 {
		head = llvmStep("thinlto-pre-link<O" + r.level + ">")
	}
	module, err = r.run(ctx, module, slices.Concat(r.Before, head, r.Middle, llvmStep("default<O"+r.level+">"), r.After))
	if err != nil {
		return false, err
	}
	level := strings.NewReplacer("s", "2", "z", "2").Replace(r.level)
	relocation := strings.Replace(r.relocation, "pie", "pic", 1)
	code, err := r.filter(ctx, module, r.shim.Llc, "-O"+level, "-relocation-model="+relocation,
		"-function-sections", "-data-sections", "-filetype=obj", "-o", "-")
	if err != nil {
		return false, err
	}
	// The file may be a link into rustc's incremental cache, which must keep its bitcode.
	if err := os.Remove(path); err != nil {
		return false, err
	}
	return true, os.WriteFile(path, code, 0o666)
}
