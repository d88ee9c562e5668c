package measure

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/llpass/llpass/framework/host"
	"github.com/llpass/llpass/framework/ir"
	"github.com/llpass/llpass/internal/interp"
	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/tool/suite"
)

// maxSource is the size of the largest Rust source, in bytes.
const maxSource = 64 << 20

// buildModule takes a program's IR through the steps of a pipeline.
func (m *Meter) buildModule(ctx context.Context, b *Build, v Variant) error {
	p := b.Program
	lang := suite.LanguageOf(p.File)
	switch {
	case !v.changesCompiler():
	case lang == suite.IR:
		return errors.New("a module gets only a pipeline's steps, and no compiler, flags or profile: name sources, a suite or real")
	default:
		return errors.New("a compiler, flags and a profile need a real build: use -counter=machine")
	}
	text, err := m.Module(ctx, p)
	if err != nil {
		return err
	}
	// Starting the plugins is not the pipeline's work.
	if err := m.host.Check(ctx, v.Pipeline.Steps); err != nil {
		return err
	}
	name := p.File
	if lang != suite.IR {
		name = "the IR of " + name
	}
	if lang != suite.IR || m.CountsMachine() {
		m.noteCompiler(ctx, b, v, lang)
	}
	began := time.Now()
	result, err := m.host.Run(ctx, host.Request{Name: name, Text: text, Steps: v.Pipeline.Steps})
	if err != nil {
		return err
	}
	b.Time = time.Since(began)
	b.module = result.Bytes()
	return nil
}

// inspectModule sets the size and the digest.
func (b *Build) inspectModule() error {
	b.Digest = fmt.Sprintf("%.16x", sha256.Sum256(b.module))
	module, err := ir.Parse(b.Program.Name, b.module)
	if err != nil {
		return err
	}
	for f := range module.Funcs() {
		for v := range f.Instrs() {
			if interp.IsCounted(v) {
				b.Size++
			}
		}
	}
	return nil
}

// rustFlags returns rustc's flags for the program's source, and whether that does without std.
func rustFlags(p *suite.Program) (flags []string, bare bool, err error) {
	text, err := files.Read(p.File, maxSource)
	if err != nil {
		return nil, false, err
	}
	flags = []string{"-O", "-Awarnings", "--crate-name=program"}
	if !slices.ContainsFunc(p.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--edition") }) {
		flags = append(flags, "--edition=2021")
	}
	bare = bytes.Contains(text, []byte("#![no_std]"))
	if bare {
		flags = append(flags, "--crate-type=staticlib", "-Cpanic=abort", "-Clto=fat")
	}
	return append(flags, p.Flags...), bare, nil
}

// rustModule uses link-time optimisation to bring the library's code into the module.
func (m *Meter) rustModule(ctx context.Context, p *suite.Program) ([]byte, error) {
	rustc, err := Variant{}.compiler(suite.Rust)
	if err != nil {
		return nil, err
	}
	flags, bare, err := rustFlags(p)
	if err != nil {
		return nil, err
	}
	if !bare {
		flags = append(flags, "-Clto=fat")
	}
	dir, err := m.newDir()
	if err != nil {
		return nil, err
	}
	flags = append(flags, "-Ccodegen-units=1", "-Cno-prepopulate-passes", "--emit=llvm-ir,link", "--out-dir="+dir, files.Absolute(p.File))
	if _, err := runTool(m.command(ctx, p.Dir, rustc, flags...)); err != nil {
		return nil, err
	}
	opt, err := llvmtool.Find("opt", 0)
	if err != nil {
		return nil, err
	}
	return runTool(m.command(ctx, dir, opt, "-S", "-strip-debug", "-passes=internalize,globaldce", "-internalize-public-api-list=main", "program.ll"))
}

// link turns a module into the program in dir, with no optimisation but the code generator's.
func (m *Meter) link(ctx context.Context, p *suite.Program, text []byte, dir string, more ...string) error {
	clang, err := Variant{}.compiler(suite.CXX)
	if err != nil {
		return err
	}
	args := []string{"-w", "-O2", "-Xclang", "-disable-llvm-passes", "-x", "ir", "-", "-o", filepath.Join(dir, executable)}
	if runtime.GOOS == "linux" {
		// Some releases of valgrind cannot read DWARF 5, and loading libstdc++ takes over a million instructions.
		args = append(args, "-Wl,--strip-debug,--as-needed")
	}
	args = append(args, more...)
	for _, flag := range p.Flags {
		if strings.HasPrefix(flag, "-l") || strings.HasPrefix(flag, "-L") {
			args = append(args, flag)
		}
	}
	cmd := m.command(ctx, p.Dir, clang, args...)
	cmd.Stdin = bytes.NewReader(text)
	_, err = runTool(cmd)
	return err
}

// Module returns the program's IR, as its front end emits it.
func (m *Meter) Module(ctx context.Context, p *suite.Program) ([]byte, error) {
	return m.modules.get(p, func() ([]byte, error) { return m.frontEnd(ctx, p) })
}

func (m *Meter) frontEnd(ctx context.Context, p *suite.Program) ([]byte, error) {
	lang := suite.LanguageOf(p.File)
	switch {
	case p.Module != nil:
		return p.Module, nil
	case p.Build != "":
		return nil, fmt.Errorf("%q has a build command, and so no one module", p.Name)
	case lang == suite.IR:
		return llvmtool.ReadIR(ctx, p.File, nil)
	case lang == suite.Rust:
		return m.rustModule(ctx, p)
	}
	clang, err := Variant{}.compiler(lang)
	if err != nil {
		return nil, err
	}
	args := slices.Concat([]string{"-O2"}, p.Flags, []string{"-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", files.Absolute(p.File)})
	return runTool(m.command(ctx, p.Dir, clang, args...))
}
