package measure

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/sys/llvmtool"
	"github.com/llpass/llpass/internal/sys/proc"
	"github.com/llpass/llpass/internal/tool/suite"
)

// compiler returns the path of the variant's compiler for a language.
func (v Variant) compiler(lang suite.Language) (string, error) {
	dir, name := filepath.Split(v.Compiler)
	namesRustc := v.namesRustc()
	var wanted string
	switch {
	case lang == suite.Rust && namesRustc:
		wanted = v.Compiler
	case lang == suite.Rust:
		wanted = cmp.Or(os.Getenv("RUSTC"), "rustc")
	case lang == suite.C && (name == "" || namesRustc):
		return llvmtool.Find("clang", 0)
	case name == "" || namesRustc:
		return llvmtool.Find("clang++", 0)
	case lang == suite.C:
		wanted = dir + strings.NewReplacer("clang++", "clang", "g++", "gcc", "c++", "cc").Replace(name)
	default:
		wanted = dir + strings.NewReplacer("clang++", "clang++", "clang", "clang++", "gcc", "g++", "cc", "c++").Replace(name)
	}
	path, err := exec.LookPath(wanted)
	if err != nil {
		return "", fmt.Errorf("the compiler %q is missing", wanted)
	}
	return files.Absolute(path), nil
}

func (v Variant) namesRustc() bool { return strings.HasPrefix(filepath.Base(v.Compiler), "rustc") }

// checkCompiler returns an error if the variant names a compiler that is missing.
func (v Variant) checkCompiler() (err error) {
	switch {
	case v.namesRustc():
		_, err = v.compiler(suite.Rust)
	case v.Compiler != "":
		_, err = v.compiler(suite.C)
	}
	return err
}

// toolVersion returns the first line that tool --version prints.
func toolVersion(ctx context.Context, tool string) (string, error) {
	said, err := proc.Command(ctx, tool, "--version").Output()
	first, _, _ := strings.Cut(strings.TrimSpace(string(said)), "\n")
	return first, err
}

// noteCompiler records that b depends on the variant's compiler for a language.
func (m *Meter) noteCompiler(ctx context.Context, b *Build, v Variant, lang suite.Language) {
	name := "rustc"
	if lang != suite.Rust {
		name, lang = "clang", suite.C // clang++ is the same release
	}
	path, err := v.compiler(lang)
	if err != nil {
		return
	}
	if version, err := m.versions.get(path, func() (string, error) { return toolVersion(ctx, path) }); err == nil {
		b.Compilers[name] = version
	}
}

// command returns a command that runs in dir, and leaves no temporary file behind.
func (m *Meter) command(ctx context.Context, dir, name string, args ...string) *proc.Cmd {
	cmd := proc.Command(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "TMPDIR="+m.tempDir())
	return cmd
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
