package measure

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/llpass/llpass/internal/sys/files"
	"github.com/llpass/llpass/internal/tool/cc"
	"github.com/llpass/llpass/internal/tool/suite"
)

// buildExecutable builds a program with its compiler or its build command, which runs after prefix.
func (m *Meter) buildExecutable(ctx context.Context, b *Build, v Variant, prefix []string) error {
	if err := v.checkCompiler(); err != nil { // a build command would fail with a vaguer message
		return err
	}
	l, err := m.launcher(ctx, v)
	if err != nil {
		return err
	}
	used, err := m.newDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(used)
	if b.native.dir, err = m.newDir(); err != nil {
		return err
	}

	p := b.Program
	var env []string
	var dir, script string
	if p.Build == "" {
		b.native.run = executable
		dir = p.Dir // where relative paths in its flags start
		script, err = sourceScript(l, v, p, filepath.Join(b.native.dir, executable))
	} else {
		b.native.run = p.Run
		dir, script = b.native.dir, p.Build
		if env, err = l.environment(); err == nil {
			err = m.layOut(ctx, p, dir)
		}
	}
	if err != nil {
		return err
	}
	env = append(env, usedVariable+"="+used, cc.RootVariable+"="+files.Absolute(dir))
	if m.Jobs() > 0 { // -j is spent on whole builds
		env = append(env, "CARGO_BUILD_JOBS=1", "CMAKE_BUILD_PARALLEL_LEVEL=1", "MAKEFLAGS=")
	}

	args := slices.Concat(prefix, []string{"sh", "-ec", script})
	cmd := m.command(ctx, dir, args[0], args[1:]...)
	cmd.Env = slices.Concat(cmd.Env, env, v.Env)
	said := &buildLog{}
	cmd.Stdout, cmd.Stderr = said, said
	began := time.Now()
	err = cmd.Run()
	b.Time = time.Since(began)
	if err != nil {
		return fmt.Errorf("the build failed (%w)%s", err, indented(said.last))
	}
	b.Warnings = said.warnings

	ran := false
	for lang, names := range compilerNames {
		if _, err := os.Stat(filepath.Join(used, names.script)); err == nil {
			ran = true
			m.noteCompiler(ctx, b, v, lang)
		}
	}
	if !ran {
		return fmt.Errorf("the build ran none of $CC, $CXX and $RUSTC, so it missed the pipeline; is %s clean?%s", p.Dir, indented(said.last))
	}
	return nil
}

// layOut fills dir with what a build command starts from.
func (m *Meter) layOut(ctx context.Context, p *suite.Program, dir string) error {
	if len(p.Archives) > 0 || p.Embedded != nil {
		unpacked, err := m.unpacked.get(p, func() (string, error) {
			dir, err := m.newDir()
			if err != nil {
				return "", err
			}
			return dir, p.Unpack(ctx, dir)
		})
		if err != nil {
			return err
		}
		if err := copyFolder(dir, unpacked); err != nil {
			return err
		}
	}
	if p.Dir == "" {
		return nil
	}
	if err := copyFolder(dir, p.Dir); err != nil {
		return err
	}
	return ageObjects(dir, p.Run)
}

// ageObjects makes what an earlier build compiled look older than any source, so
// that make and its kin compile it again. Otherwise it would miss the pipeline.
func ageObjects(dir, run string) error {
	compiled := regexp.MustCompile(`\.(o|obj|lo|a|rlib|dylib|so(\.\d+)*)$`)
	long := time.Unix(86400, 0)
	return eachEntry(dir, func(name string, info fs.FileInfo) error {
		if !info.Mode().IsRegular() || !compiled.MatchString(name) && name != filepath.Clean(run) {
			return nil
		}
		return os.Chtimes(filepath.Join(dir, name), long, long)
	})
}

// sourceScript returns the commands that compile a source file to output.
func sourceScript(l *launcher, v Variant, p *suite.Program, output string) (string, error) {
	lang := suite.LanguageOf(p.File)
	compiler, err := l.script(lang)
	if err != nil {
		return "", err
	}
	if lang != suite.Rust {
		return shellescape.QuoteCommand(slices.Concat([]string{compiler, "-w", "-O2", files.Absolute(p.File)}, p.Flags, []string{"-lm", "-o", output})), nil
	}
	flags, bare, err := rustFlags(p)
	if err != nil {
		return "", err
	}
	rustc := slices.Concat([]string{compiler, files.Absolute(p.File), "-Ccodegen-units=1", "-Cstrip=debuginfo"}, flags)
	if !bare {
		return shellescape.QuoteCommand(append(rustc, "-o", output)), nil
	}
	if v.instrumented {
		return "", errors.New("a no_std program has no runtime to write a profile with")
	}
	clang, err := v.compiler(suite.C)
	library := output + ".a"
	return strings.Join([]string{
		shellescape.QuoteCommand(append(rustc, "-o", library)),
		shellescape.QuoteCommand([]string{clang, library, "-Wl,-S", "-lm", "-o", output}),
		shellescape.QuoteCommand([]string{"rm", library}),
	}, "\n"), err
}
