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

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc"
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

func (m *Meter) compiler(ctx context.Context, lang language) (path string, err error) {
	name := "clang"
	switch lang {
	case langRust:
		name = "rustc"
		if path, err = exec.LookPath(cmp.Or(os.Getenv("RUSTC"), name)); err != nil {
			return "", fmt.Errorf("rustc is missing: %w", err)
		}
	case langC:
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

// Module returns the program's IR, as its front end emits it.
func (m *Meter) Module(ctx context.Context, p *Program) ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var err error
	switch lang := languageOf(p.file); {
	case p.text != nil:
	case p.build != "":
		err = fmt.Errorf("%s has a build command, and so no one module", p.Name)
	case lang == langIR:
		p.text, err = llvmtool.ReadIR(ctx, p.file, nil)
	case lang == langRust:
		p.text, err = m.rustModule(ctx, p)
	default:
		var clang string
		if clang, err = m.compiler(ctx, lang); err == nil {
			args := slices.Concat([]string{"-O2"}, p.flags, []string{"-w", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-o", "-", absolute(p.file)})
			p.text, err = runTool(p.compile(ctx, clang, args...))
		}
	}
	return p.text, err
}

// compile returns a command that runs where relative paths in the program's flags start.
func (p *Program) compile(ctx context.Context, compiler string, args ...string) *proc.Cmd {
	cmd := proc.Command(ctx, compiler, args...)
	cmd.Dir = p.dir
	return cmd
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// rustFlags returns rustc's flags for the program's source, and whether that does without std.
func (p *Program) rustFlags() (flags []string, bare bool, err error) {
	text, err := os.ReadFile(p.file)
	if err != nil {
		return nil, false, files.ReadError(p.file, err)
	}
	flags = []string{"-O", "-Awarnings", "--crate-name=program"}
	if !slices.ContainsFunc(p.flags, func(flag string) bool { return strings.HasPrefix(flag, "--edition") }) {
		flags = append(flags, "--edition=2021")
	}
	if bare = bytes.Contains(text, []byte("#![no_std]")); bare {
		flags = append(flags, "--crate-type=staticlib", "-Cpanic=abort", "-Clto=fat")
	}
	return append(flags, p.flags...), bare, nil
}

// rustModule uses link-time optimisation to bring the library's code into the module.
func (m *Meter) rustModule(ctx context.Context, p *Program) ([]byte, error) {
	rustc, err := m.compiler(ctx, langRust)
	if err != nil {
		return nil, err
	}
	flags, bare, err := p.rustFlags()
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
	flags = append(flags, "-Ccodegen-units=1", "-Cno-prepopulate-passes", "--emit=llvm-ir,link", "--out-dir="+dir, absolute(p.file))
	if _, err := runTool(p.compile(ctx, rustc, flags...)); err != nil {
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
func (m *Meter) link(ctx context.Context, p *Program, text []byte, dir string, more ...string) error {
	clang, err := m.compiler(ctx, langCXX)
	if err != nil {
		return err
	}
	args := []string{"-w", "-O2", "-Xclang", "-disable-llvm-passes", "-x", "ir", "-", "-o", filepath.Join(dir, executable)}
	if runtime.GOOS == "linux" {
		// Some releases of valgrind cannot read DWARF 5, and loading libstdc++ takes over a million instructions.
		args = append(args, "-Wl,--strip-debug,--as-needed")
	}
	args = append(args, more...)
	for _, flag := range p.flags {
		if strings.HasPrefix(flag, "-l") || strings.HasPrefix(flag, "-L") {
			args = append(args, flag)
		}
	}
	cmd := p.compile(ctx, clang, args...)
	cmd.Stdin = bytes.NewReader(text)
	_, err = runTool(cmd)
	return err
}
