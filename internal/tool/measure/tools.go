package measure

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/suite"
)

// toolVersion returns the first line that tool --version prints.
func toolVersion(ctx context.Context, tool string) (string, error) {
	said, err := proc.Command(ctx, tool, "--version").Output()
	first, _, _ := strings.Cut(strings.TrimSpace(string(said)), "\n")
	return first, err
}

// noteTool records the version of a tool that a result depends on.
func (m *Meter) noteTool(ctx context.Context, name, path string) {
	if _, ok := m.tools.Load(name); !ok {
		if version, err := toolVersion(ctx, path); err == nil {
			m.tools.Store(name, version)
		}
	}
}

func (m *Meter) compiler(ctx context.Context, lang suite.Language) (path string, err error) {
	name := "clang"
	switch lang {
	case suite.Rust:
		name = "rustc"
		if path, err = exec.LookPath(cmp.Or(os.Getenv("RUSTC"), name)); err != nil {
			return "", fmt.Errorf("rustc is missing: %w", err)
		}
	case suite.C:
		path, err = llvmtool.Find("clang", 0)
	default:
		path, err = llvmtool.Find("clang++", 0)
	}
	if err == nil {
		m.noteTool(ctx, name, path)
	}
	return path, err
}

// runTool returns what a command prints, or an error with the end of its messages.
func runTool(cmd *proc.Cmd) ([]byte, error) {
	var out, said bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &said
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("%s failed (%w)%s", filepath.Base(cmd.Args[0]), err, indented(said.Bytes()))
	}
	return out.Bytes(), nil
}

// compileCommand returns a command that runs where relative paths in the program's flags start.
func compileCommand(ctx context.Context, p *suite.Program, compiler string, args ...string) *proc.Cmd {
	cmd := proc.Command(ctx, compiler, args...)
	cmd.Dir = p.Dir
	return cmd
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// rustFlags returns rustc's flags for the program's source, and whether that does without std.
func rustFlags(p *suite.Program) (flags []string, bare bool, err error) {
	text, err := os.ReadFile(p.File)
	if err != nil {
		return nil, false, files.ReadError(p.File, err)
	}
	flags = []string{"-O", "-Awarnings", "--crate-name=program"}
	if !slices.ContainsFunc(p.Flags, func(flag string) bool { return strings.HasPrefix(flag, "--edition") }) {
		flags = append(flags, "--edition=2021")
	}
	if bare = bytes.Contains(text, []byte("#![no_std]")); bare {
		flags = append(flags, "--crate-type=staticlib", "-Cpanic=abort", "-Clto=fat")
	}
	return append(flags, p.Flags...), bare, nil
}

// rustModule uses link-time optimisation to bring the library's code into the module.
func (m *Meter) rustModule(ctx context.Context, p *suite.Program) ([]byte, error) {
	rustc, err := m.compiler(ctx, suite.Rust)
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
	flags = append(flags, "-Ccodegen-units=1", "-Cno-prepopulate-passes", "--emit=llvm-ir,link", "--out-dir="+dir, absolute(p.File))
	if _, err := runTool(compileCommand(ctx, p, rustc, flags...)); err != nil {
		return nil, err
	}
	opt, err := llvmtool.Find("opt", 0)
	if err != nil {
		return nil, err
	}
	cmd := proc.Command(ctx, opt, "-S", "-strip-debug", "-passes=internalize,globaldce", "-internalize-public-api-list=main", "program.ll")
	cmd.Dir = dir
	return runTool(cmd)
}

// link turns a module into the program in dir, with no optimisation but the code generator's.
func (m *Meter) link(ctx context.Context, p *suite.Program, text []byte, dir string, more ...string) error {
	clang, err := m.compiler(ctx, suite.CXX)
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
	cmd := compileCommand(ctx, p, clang, args...)
	cmd.Stdin = bytes.NewReader(text)
	_, err = runTool(cmd)
	return err
}

// Module returns the program's IR, as its front end emits it.
func (m *Meter) Module(ctx context.Context, p *suite.Program) ([]byte, error) {
	once, _ := m.modules.LoadOrStore(p, sync.OnceValues(func() ([]byte, error) { return m.frontEnd(ctx, p) }))
	return once.(func() ([]byte, error))()
}

func (m *Meter) frontEnd(ctx context.Context, p *suite.Program) ([]byte, error) {
	lang := suite.LanguageOf(p.File)
	switch {
	case p.Module != nil:
		return p.Module, nil
	case p.Build != "":
		return nil, fmt.Errorf("%s has a build command, and so no one module", p.Name)
	case lang == suite.IR:
		return llvmtool.ReadIR(ctx, p.File, nil)
	case lang == suite.Rust:
		return m.rustModule(ctx, p)
	}
	clang, err := m.compiler(ctx, lang)
	if err != nil {
		return nil, err
	}
	args := slices.Concat([]string{"-O2"}, p.Flags, []string{"-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", absolute(p.File)})
	return runTool(compileCommand(ctx, p, clang, args...))
}
